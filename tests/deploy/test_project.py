"""A project's files, and builds that are refused before anything is installed."""

import shutil

import pytest
from click.testing import CliRunner

from frontdesk.cli.main import main
from frontdesk.deploy.project import write_deployment
from frontdesk.errors import ConfigurationError
from tests.support.site import TINY_SHOP


@pytest.fixture
def folder(tmp_path):
    write_deployment(tmp_path)
    (tmp_path / "flows").mkdir()
    shutil.copy(TINY_SHOP, tmp_path / "flows")
    return tmp_path


def refusal(folder):
    result = CliRunner().invoke(main, ["layer", str(folder), "--output", str(folder / "layer")])
    assert result.exit_code == 1
    return result.output


def test_writing_a_deployment_again_overwrites_nothing(folder):
    (folder / "template.yaml").write_text("mine")
    with pytest.raises(ConfigurationError, match=r"already has template\.yaml"):
        write_deployment(folder)
    assert (folder / "template.yaml").read_text() == "mine"


@pytest.mark.parametrize(
    ("file", "old", "new", "message"),
    [
        ("flows/tiny_shop.yml", "action: utter_refunded", "action: utter_refund", "tiny_shop.yml:"),
        ("template.yaml", "Architecture: x86_64", "Architecture: arm", "'x86_64' or 'arm64'"),
        ("template.yaml", "Embeddings: local", "Embeddings: multilingual", "Embeddings"),
        ("template.yaml", "\nMappings:", "\nMapping:", "needs Mappings.Build.Layer"),
        ("template.yaml", "\nMappings:", "\nMappings: [", "not valid YAML"),
        ("template.yaml", "Runtime: python3.13", "Runtime: python3.99", "uv python install 3.99"),
    ],
)
def test_a_fault_stops_the_build_and_is_named(folder, file, old, new, message):
    # As Notepad saves it.
    (folder / file).write_text((folder / file).read_text().replace(old, new), "utf-8-sig", newline="\r\n")
    assert message in refusal(folder)
    assert not (folder / "layer").exists()


def test_a_build_leaves_a_folder_that_is_in_use_alone(folder):
    (folder / "layer").mkdir()
    (folder / "layer/notes.txt").touch()
    assert "is not empty" in refusal(folder)
    assert [file.name for file in (folder / "layer").iterdir()] == ["notes.txt"]
