"""Find an assistant's Markdown files and read them."""

import os
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from frontdesk.errors import ConfigurationError

SUFFIXES = {".md", ".markdown"}


@dataclass(frozen=True)
class Document:
    source: str
    text: str


def read_documents(folders: Sequence[Path]) -> list[Document]:
    documents = []
    for folder in folders:
        for path in folder.rglob("*"):
            relative = path.relative_to(folder)
            hidden = any(part.startswith(".") for part in relative.parts)
            if path.suffix.lower() in SUFFIXES and not hidden and path.is_file():
                documents.append(Document(_source(relative), _read(path)))
    # Sorted, so that the machine that builds the index and the one that loads it agree on its hash.
    return sorted(documents, key=lambda document: (document.source, document.text))


def _source(path: Path) -> str:
    try:
        return unicodedata.normalize("NFC", os.fsencode(path.as_posix()).decode())
    except UnicodeDecodeError as error:
        raise ConfigurationError(f"The name of the document {path.as_posix()!a} is not UTF-8. Rename it.") from error


def _read(path: Path) -> str:
    not_utf8 = f"{path} is not UTF-8 text. Save it again with the UTF-8 encoding."
    try:
        text = path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError as error:
        raise ConfigurationError(not_utf8) from error
    except OSError as error:
        raise ConfigurationError(f"{path} cannot be read: {error.strerror}.") from error
    if "\0" in text:  # UTF-16 without its mark decodes without complaint.
        raise ConfigurationError(not_utf8)
    return unicodedata.normalize("NFC", text)
