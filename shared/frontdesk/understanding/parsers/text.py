"""The forms of a message that the parsers match against."""

import re

_FOLDED = (
    {code: chr(code - 0xFEE0).lower() for code in range(0xFF01, 0xFF5F)}
    | {code: chr(code).lower() for code in range(ord("A"), ord("Z") + 1)}
    | {ord(old): new for old, new in zip("\u3000\xa0\u202f’‘“”−–。￥￡", "   ''\"\"--.¥£", strict=True)}
)
HAN = "\u3400-\u9fff"


def fold(text: str) -> str:
    """Lower-case and half-width, character for character, so offsets still point into `text`."""
    return text.translate(_FOLDED)


def words(text: str) -> str:
    """Folded words with single spaces between them and no apostrophes. Emoji stay, because they can say no."""
    bare = re.sub(r"['\u200b-\u200d\ufe0f\ufeff\U0001f3fb-\U0001f3ff]", "", fold(text))
    return " ".join(re.sub(r"""[.,!?;:~"()*\-—…、]""", " ", bare).split())
