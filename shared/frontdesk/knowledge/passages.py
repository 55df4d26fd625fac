"""Cut Markdown into plain-text passages that are short enough to quote."""

import hashlib
import html
import re
import textwrap
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import PurePosixPath
from typing import TYPE_CHECKING

from frontdesk.knowledge.base import Passage
from frontdesk.knowledge.documents import Document
from frontdesk.knowledge.terms import share_found

if TYPE_CHECKING:
    from markdown_it.tree import SyntaxTreeNode

# Counted in UTF-8, where a Chinese character weighs about as much as it says.
MAX_BYTES = 700

_FRONT_MATTER = re.compile(
    # A key must follow the dashes, or else they are a rule above the text.
    r"\A\s*---[ \t]*\n(?=(?:#.*\n)*\n*[\w\"'-]+[ \t]*:|---)(?s:.*?)^(?:---|\.\.\.)[ \t]*$"
    r"|\A\s*\+\+\+[ \t]*\n(?s:.*?)^\+\+\+[ \t]*$",
    re.MULTILINE,
)
_UNSEEN_HTML = re.compile(r"<!--.*?(?:-->|\Z)|<(script|style)\b.*?</\1>", re.DOTALL | re.IGNORECASE)
_TAG = re.compile(r"<[^<>]*>")
_WRAPPED_CHINESE = re.compile(r"(?<=[\u3001-\u9fff\uff00-\uffef])\n(?=[\u3001-\u9fff\uff00-\uffef])")
_SENTENCE_END = re.compile(r"(?<=[.!?] )(?<!^\d\. )(?<!^\d\d\. )(?![a-z])|(?<=[。！？\n])", re.MULTILINE)


@dataclass(frozen=True)
class Entry:
    """A passage and the headings above it, outermost first, which help to find it."""

    passage: Passage
    headings: tuple[str, ...]


def _passage_id(*parts: str) -> str:
    return hashlib.sha256("\0".join(parts).encode()).hexdigest()[:10]


def split_document(document: Document) -> Iterator[Entry]:
    for headings, blocks in _sections(document.text):
        headings = headings or (PurePosixPath(document.source).stem,)
        for text in _quotable("\n\n".join(blocks)):
            identifier = _passage_id(document.source, *headings, text)
            yield Entry(Passage(identifier, document.source, headings[-1], text), headings)


def excerpt(source: str, title: str, text: str, query: str, score: float) -> Passage | None:
    """The part to quote from a text that another system cut, and that may be of any length. None if it is blank."""
    best = max(_quotable(text), key=lambda piece: share_found(query, piece), default=None)
    return Passage(_passage_id(source, title, best), source, title, best, score) if best else None


def _quotable(text: str) -> list[str]:
    """Split between paragraphs if that is enough, or else between sentences, or else between words."""
    return [piece.strip() for piece in _pack(_pieces(text)) if piece.strip()]


def sentences(text: str) -> list[str]:
    return [sentence for sentence in _SENTENCE_END.split(text) if sentence]


def _pieces(text: str) -> Iterator[str]:
    # A paragraph that ends in a colon introduces the next one.
    for paragraph in re.split(r"(?<=[^:：]\n\n)", text):
        if len(paragraph.encode()) <= MAX_BYTES:
            yield paragraph
            continue
        for sentence in sentences(paragraph):
            if len(sentence.encode()) <= MAX_BYTES:
                yield sentence
            else:
                yield from textwrap.wrap(sentence, MAX_BYTES // 4, drop_whitespace=False, replace_whitespace=False)


def _pack(pieces: Iterable[str]) -> Iterator[str]:
    current = ""
    for piece in pieces:
        if len((current + piece).encode()) > MAX_BYTES:
            yield current
            current = ""
        current += piece
    yield current


def _sections(text: str) -> Iterator[tuple[tuple[str, ...], list[str]]]:
    from markdown_it import MarkdownIt
    from markdown_it.tree import SyntaxTreeNode

    tokens = MarkdownIt("commonmark").enable(["table", "strikethrough"]).parse(_FRONT_MATTER.sub("", text))
    trail: dict[str, str] = {}
    blocks: list[str] = []
    for node in SyntaxTreeNode(tokens).children:
        plain = _block(node)
        if plain and node.type == "heading":
            yield tuple(trail.values()), blocks
            trail = {tag: title for tag, title in trail.items() if tag < node.tag} | {node.tag: plain}
            blocks = []
        elif plain:
            blocks.append(plain)
    yield tuple(trail.values()), blocks


def _block(node: "SyntaxTreeNode") -> str:
    match node.type:
        case "inline":
            return " ".join(_WRAPPED_CHINESE.sub("", _inline(node)).split())
        case "fence" | "code_block":
            return node.content.strip()
        case "html_block":
            return " ".join(html.unescape(_TAG.sub(" ", _UNSEEN_HTML.sub("", node.content))).split())
        case "bullet_list":
            return "\n".join(f"- {_block(item)}" for item in node.children)
        case "ordered_list":
            numbered = enumerate(node.children, int(node.attrs.get("start", 1)))
            return "\n".join(f"{number}. {_block(item)}" for number, item in numbered)
        case "table":
            # Each row names its columns, so it still reads in a chat bubble or when the table is cut.
            header, *rows = ([_block(cell) for cell in row.children] for part in node.children for row in part.children)
            return "\n".join(
                "; ".join(f"{name}: {cell}" if name else cell for name, cell in zip(header, row, strict=True) if cell)
                for row in rows
            )
        case _:
            return "\n".join(filter(None, map(_block, node.children)))


def _inline(node: "SyntaxTreeNode") -> str:
    match node.type:
        case "text" | "code_inline":
            return node.content
        case "softbreak" | "hardbreak":
            return "\n"
        case "html_inline":
            return "\n" if node.content.lower().startswith("<br") else ""
        case "s":  # Struck out: quoting it as plain text would bring a withdrawn promise back.
            return ""
    text = "".join(map(_inline, node.children))
    address = str(node.attrs.get("href", ""))
    if address.startswith(("http://", "https://")) and address != text:
        return f"{text} ({address})"
    return text
