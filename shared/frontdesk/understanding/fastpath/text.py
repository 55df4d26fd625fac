"""Turns a message into words and n-grams. Examples and messages take the same road."""

import re
import unicodedata
from itertools import pairwise

HAN = "\u3400-\u4dbf\u4e00-\u9fff"

# Words that any request may have. A dozen examples are too few to learn that "want" says less than "refund".
_COURTESY = "a an the my please pls plz kindly hi hello hey 请 的 吧 啊 呀 呢"
_COMMON = (
    "i me we us our you your it this that these those is am are was were be been do does did have has had will would "
    "can could should may to of for in on at with about and or so if just some any there what want wanna need like "
    "get help tell know give 我 你 您 们 了 吗 想 要 是 一 个 下 帮 这 那 给 把 能 可 以 问"
)
COURTESY_WORDS = frozenset(_COURTESY.split())
COMMON_WORDS = COURTESY_WORDS | frozenset(_COMMON.split())
_COMMON_WEIGHT = 0.35
_CHATTER = frozenset(
    ["ok", "okay", "yes", "yeah", "no", "oh", "well", "thanks", "thank", "sorry", "now", "anymore", "好", "谢", "嗯"]
)

Grams = dict[str, float]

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


def content_words(text: str) -> list[str]:
    return [word for word in words(text) if word not in COMMON_WORDS and word not in _CHATTER]


def is_chinese(text: str) -> bool:
    return bool(re.search(f"[{HAN}]", text))


def wording(text: str) -> str:
    """Equal for texts that differ only in case, punctuation, values and courtesy."""
    tokens = words(text)
    return " ".join([token for token in tokens if token not in COURTESY_WORDS] or tokens)


def word_grams(tokens: list[str]) -> Grams:
    grams = {token: _weight(token) for token in tokens}
    return grams | {f"{first} {second}": (grams[first] + grams[second]) / 2 for first, second in pairwise(tokens)}


def letter_grams(tokens: list[str]) -> Grams:
    """Pieces of words, which survive typing errors and inflection."""
    grams: Grams = {}
    for token in sorted(tokens, key=_weight):
        padded = f" {token} "
        sizes = (3,) if len(token) == 1 else (2, 3, 4, 5)
        pieces = (padded[start : start + size] for size in sizes for start in range(len(padded) - size + 1))
        grams |= dict.fromkeys(pieces, _weight(token))
    return grams


def _weight(token: str) -> float:
    return _COMMON_WEIGHT if token in COMMON_WORDS else 1.0
