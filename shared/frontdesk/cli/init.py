"""`frontdesk init`: a new project, with a small assistant and what deploys it."""

from __future__ import annotations

import shlex
from pathlib import Path

import click

from frontdesk.deploy.project import write_deployment

_STARTER = Path(__file__).with_name("starter")
_IGNORED = (".aws-sam/", ".env", ".frontdesk/", ".venv/", "__pycache__/")


@click.command()
@click.argument("directory", metavar="DIR", type=click.Path(file_okay=False, path_type=Path))
def init(directory: Path) -> None:
    """Make a project: a small assistant with tests in DIR/flows, and its AWS template. No file is overwritten."""
    flows = directory / "flows"
    try:
        if flows.is_file() or (flows.is_dir() and any(flows.iterdir())):
            raise click.ClickException(f"{directory} already has flows. Move that away, or choose another folder.")
        written = [*write_deployment(directory), *_write_assistant(directory), *_write_gitignore(directory)]
        (flows / "knowledge").mkdir()
    except OSError as error:
        raise click.ClickException(f"Cannot write {error.filename}: {error.strerror}.") from None
    click.echo("".join(f"Wrote {path}\n" for path in sorted(written)))
    click.echo(f"Markdown that you put in {flows / 'knowledge'} is answered from, with citations.\n")
    enter = [] if directory.samefile(".") else [f"cd {shlex.quote(str(directory))}"]
    click.echo("\n  ".join(["Next:", *enter, "frontdesk test", "frontdesk serve"]))


def _write_assistant(directory: Path) -> list[Path]:
    # By suffix, because an installer leaves bytecode beside the action.
    sources = (file for file in _STARTER.rglob("*") if file.suffix in (".yml", ".py"))
    return [_create(directory / file.relative_to(_STARTER), file.read_bytes()) for file in sources]


def _write_gitignore(directory: Path) -> list[Path]:
    path = directory / ".gitignore"
    if path.exists():
        click.echo(f"Kept {path}. Make sure that it lists {', '.join(_IGNORED)}")
        return []
    return [_create(path, "".join(f"{name}\n" for name in _IGNORED).encode())]


def _create(path: Path, content: bytes) -> Path:
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("xb") as file:
        file.write(content)
    return path
