"""A real `frontdesk serve`, in a process of its own."""

import os
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

FRONTDESK = Path(sys.executable).with_name("frontdesk")


@contextmanager
def served(folder, *arguments, **environment):
    """Yields its URL. It runs in `folder`, which therefore holds its store."""
    environment = os.environ | {"FRONTDESK_EMBEDDINGS": "none"} | environment
    command = [FRONTDESK, "serve", *arguments, "--port", "0"]
    with subprocess.Popen(command, cwd=folder, env=environment, stdout=subprocess.PIPE, text=True) as server:
        try:
            announced = server.stdout.readline()
            assert "http://127.0.0.1:" in announced
            yield announced[announced.index("http://") :].split()[0].rstrip("/")
        finally:
            server.kill()
