"""Turns a message into words and n-grams. Examples and messages take the same road."""

import re
import unicodedata
from collections import Counter

HAN = "\u3400-\u4dbf\u4e00-\u9fff"

_TOKEN = re.compile(r"[#$€£¥￥＃]?[A-Za-z0-9０-９]+(?:[-_.,/:@+]+[A-Za-z0-9０-９]+)*%?")
_NAME_WITH_DIGITS = re.compile(r"\d{1,3}[a-z]{1,2}|[a-z]+-?\d", re.IGNORECASE)
_WORD = re.compile(rf"[{HAN}]|[^\W_{HAN}]+")
_CONTRACTIONS = [
    (re.compile(pattern), replacement)
    for pattern, replacement in (
        (r"[’‘`]", "'"),
        (r"\b(?:can'?t|cannot)\b", "can not"),
        (r"\bwon'?t\b", "will not"),
        (r"\b(do|does|did|is|are|was|were|has|have|had|would|could|should|need|must|ai)n'?t\b", r"\1 not"),
        (r"\b(what|where|when|who|how|that|there|here)'?s\b", r"\1 is"),
        (r"\bit's\b", "it is"),
        (r"\bi'?m\b", "i am"),
        (r"'re\b", " are"),
        (r"'ve\b", " have"),
        (r"'ll\b", " will"),
        (r"'d\b", " would"),
    )
]


def without_values(text: str) -> str:
    """Drop numbers, ids and e-mail addresses, which say nothing about the request. "401k" and "PS5" are words."""

    def keep(match: re.Match[str]) -> str:
        token = match[0]
        is_value = "@" in token or (any(map(str.isdigit, token)) and not _NAME_WITH_DIGITS.fullmatch(token))
        return "" if is_value else token

    return _TOKEN.sub(keep, text)


def normalize(text: str) -> str:
    text = unicodedata.normalize("NFKC", text).casefold()
    for pattern, replacement in _CONTRACTIONS:
        text = pattern.sub(replacement, text)
    return text


def words(text: str) -> list[str]:
    """Chinese has no spaces, so each of its characters counts as a word."""
    return _WORD.findall(normalize(without_values(text)))


def word_grams(tokens: list[str]) -> Counter[str]:
    return Counter([*tokens, *map(" ".join, zip(tokens, tokens[1:], strict=False))])


def letter_grams(tokens: list[str]) -> Counter[str]:
    """Pieces of words, which survive typing errors and inflection."""
    grams: Counter[str] = Counter()
    for token in tokens:
        padded = f" {token} "
        sizes = (3,) if len(token) == 1 else (2, 3, 4, 5)
        grams.update(padded[start : start + size] for size in sizes for start in range(len(padded) - size + 1))
    return grams
