"""Two builds, shared by every test marked `deploy`: this repository's, and a project's made from the wheel."""

import shutil
import socket
import sys
from pathlib import Path

import pytest

from infra.local_stack import local_stack
from tests.deploy.emulator import ROOT, Sam, run, tool
from tests.deploy.loopback.sitecustomize import loopback_only
from tests.support.site import TINY_SHOP


@pytest.fixture(scope="session")
def sam(tmp_path_factory):
    return Sam(tmp_path_factory.mktemp("sam"))


@pytest.fixture(scope="session")
def sample_build(sam, tmp_path_factory):
    folder = tmp_path_factory.mktemp("sample-build")
    sam("build", "--build-dir", folder)
    yield folder
    shutil.rmtree(folder)


@pytest.fixture(scope="session")
def project(tmp_path_factory):
    """The tiny shop in a folder of its own, with frontdesk installed from a wheel."""
    folder, uv = tmp_path_factory.mktemp("project") / "my shop", [sys.executable, "-m", "uv"]
    run(*uv, "build", "--wheel", "--out-dir", folder / "dist")
    run(*uv, "venv", "--python", sys.executable, folder / ".venv")
    [wheel] = folder.glob("dist/*.whl")
    run(*uv, "pip", "install", f"{wheel}[deploy]", "-c", ROOT / "requirements/dev.txt", "-p", ".venv", cwd=folder)
    write = "import pathlib, frontdesk.deploy.project as project; project.write_deployment(pathlib.Path())"
    run(folder / ".venv/bin/python", "-c", write, cwd=folder)
    (folder / "flows").mkdir()
    shutil.copy(TINY_SHOP, folder / "flows")
    (folder / "flows/.env").write_text("SHOP_TOKEN=from-a-laptop\n")
    yield folder
    shutil.rmtree(folder)


@pytest.fixture(scope="session")
def project_build(sam, project):
    sam("build", cwd=project)
    return project / ".aws-sam/build"


@pytest.fixture(scope="module")
def emulator():
    """ministack on Lambda's Python, with IAM enforced."""
    settings = {"AUTH": "true", "PYTHONPATH": str(Path(__file__).with_name("loopback")), "ORT_DISABLE_TELEMETRY": "1"}
    with local_stack(settings, tool("stack", "ministack")) as url, pytest.MonkeyPatch.context() as patch:
        patch.setenv("AWS_ENDPOINT_URL", url)
        patch.setattr(socket, "getaddrinfo", loopback_only)
        yield url
