"""A message that picks from a list by position."""

import re

from frontdesk.understanding.parsers.numerals import ENGLISH, HAN_NUMERAL, ORDINALS, from_chinese
from frontdesk.understanding.parsers.text import fold, words

_LONGEST = 120
_ORDINAL = rf"(?:{'|'.join(ORDINALS)}|[1-9]\d?(?:st|nd|rd|th))"
_CARDINAL = rf"(?:{'|'.join(ENGLISH)}|[1-9]\d?)"
_HAN = rf"(?:{HAN_NUMERAL}{{1,3}}|[1-9]\d?)"
_PIECE = re.compile(
    r" ?(?:(?:"
    rf"(?P<edge>first|last|top) (?P<many>two|three|four|five)\b|(?P<han_edge>前|最后|后)(?P<han_many>{_HAN})[个件项]"
    rf"|(?P<back>{_ORDINAL}) (?:to |from )?(?:the )?last\b|倒数第(?P<han_back>{_HAN})"
    rf"|(?P<ordinal>{_ORDINAL})\b|(?P<named>last|final|bottom|top|middle|former|latter)\b"
    rf"|第 ?(?P<han>{_HAN})(?!\d)"
    r")(?: ones?\b)?"
    rf"|(?:# ?|no )(?P<marked>[1-9]\d?)\b|(?P<cardinal>{_CARDINAL})\b"
    rf"|(?P<han_cardinal>{HAN_NUMERAL})(?![个件]|{HAN_NUMERAL})"
    r"|(?P<han_named>最后|中间)|(?<=[个那这后])一个"
    r"|(?:the|and|also|plus|please|pls|thanks|thank you|ok|okay|just|only|its|it is|id like|i want|ill take|i choose"
    r"|i pick|take|pick|choose|go with|numbers?|options?|choice|items?|orders?)\b|[&+]"
    r"|我要|我选|就是|还有|以及|选项|订单|谢谢|那个|这个|[请选要就是和跟与的个件项条笔单款号吧啊])",
    re.ASCII,
)


def read_ordinals(text: str, count: int) -> list[int] | None:
    """Zero-based positions among `count` choices, if the whole message picks by position and all are in range."""
    folded = fold(text)
    # "2.5", "1-3", "-1" and "no, 2" would lose their meaning with their punctuation; "one second" picks nothing.
    if len(text) > _LONGEST or re.search(r"\d[.:]\d|-\d|\bno ?[,!]|\bone second|\bthe one\b", folded):
        return None
    rest, position = words(text), 0
    picks: list[int] = []
    while position < len(rest):
        piece = _PIECE.match(rest, position)
        if not piece:
            return None
        picks += _positions(piece, count)
        position = piece.end()
    if not picks or not all(0 <= pick < count for pick in picks):
        return None
    return list(dict.fromkeys(picks))


def _positions(piece: re.Match[str], count: int) -> list[int]:
    if many := piece["many"] or piece["han_many"]:
        size = min(_value(many), count + 1)
        start = count - size if (piece["edge"] or piece["han_edge"]) in ("last", "最后", "后") else 0
        return list(range(start, start + size))
    if back := piece["back"] or piece["han_back"]:
        return [count - _value(back)]
    if named := piece["named"] or piece["han_named"]:
        if named in ("middle", "中间"):
            return [count // 2 if count % 2 else -1]
        return [0 if named in ("top", "former") else count - 1]
    number = piece["ordinal"] or piece["han"] or piece["marked"] or piece["cardinal"] or piece["han_cardinal"]
    return [_value(number) - 1] if number else []


def _value(word: str) -> int:
    if digits := re.match(r"\d+", word):
        return int(digits[0])
    return (ENGLISH | ORDINALS)[word] if word.isascii() else int(from_chinese(word) or 0)
