"""The files that make a folder deployable with `sam build && sam deploy`."""

from __future__ import annotations

import shutil
from pathlib import Path

from frontdesk.errors import ConfigurationError

_FILES = (
    "template.yaml",
    "functions/chat/app.py",
    "functions/approve/app.py",
    "functions/expire/app.py",
    "infra/layer/Makefile",
    "infra/layer/requirements.txt",
)


def write_deployment(folder: Path) -> list[Path]:
    """Write them beside `folder`/flows, and return their paths. If any is there already, none is written."""
    package = Path(__file__).parents[1]
    # An editable install does not see the wheel's copy.
    source = next(root for root in (package / "_starter", package.parents[1]) if (root / _FILES[0]).is_file())
    if taken := [name for name in _FILES if (folder / name).exists()]:
        raise ConfigurationError(f"{folder} already has {', '.join(taken)}. Move that away, or choose another folder.")
    for name in _FILES:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(source / name, folder / name)
    return [folder / name for name in _FILES]
