"""The value of one numeral, written in digits, English words or Chinese characters."""

import re
from collections.abc import Sequence
from decimal import Decimal

_SMALL = "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen"
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
ENGLISH = (
    {word: value for value, word in enumerate(f"{_SMALL} seventeen eighteen nineteen".split())}
    | {word: 10 * value for value, word in enumerate(_TENS.split(), 2)}
    | {"fourty": 40}
)
SCALES = {"dozen": 12, "hundred": 100, "thousand": 1000, "grand": 1000, "million": 10**6, "billion": 10**9}

_FIRSTS = "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth thirteenth fourteenth"
ORDINALS = {
    word: value
    for value, word in enumerate(f"{_FIRSTS} fifteenth sixteenth seventeenth eighteenth nineteenth".split(), 1)
} | {"twentieth": 20, "thirtieth": 30}

_HAN_DIGITS = {char: value for value, char in enumerate("零一二三四五六七八九")} | {"〇": 0, "两": 2, "兩": 2}
_HAN_UNITS = {"十": 10, "百": 100, "千": 1000, "万": 10**4, "萬": 10**4, "亿": 10**8}
HAN_DIGIT = f"[{''.join(_HAN_DIGITS)}]"
HAN_UNIT = f"[{''.join(_HAN_UNITS)}]"
HAN_NUMERAL = f"[{''.join(_HAN_DIGITS | _HAN_UNITS)}]"


def from_digits(text: str, *, money: bool) -> Decimal | None:
    """Read grouping and decimal marks. "12,50" is an amount but no plain number, and "1.200" is the reverse."""
    if re.fullmatch(r"\d*\.?\d+|[1-9]\d{0,2}(?:(?:,\d\d)*(?:,\d{3})+)(?:\.\d+)?", text):
        return None if money and re.fullmatch(r"[1-9]\d{0,2}\.\d{3}", text) else Decimal(text.replace(",", ""))
    if re.fullmatch(r"\d{1,3}(?:\.\d{3})+(?:,\d\d?)?", text) or (money and re.fullmatch(r"\d+,\d\d?", text)):
        return Decimal(text.replace(".", "").replace(",", "."))
    return None


def from_english(tokens: Sequence[str]) -> tuple[Decimal, int]:
    """The longest number that starts `tokens`, and how many of them it takes."""
    total = group = used = 0
    room = 100  # The next word must be below this: "twenty five" goes on, "five twenty" does not.
    ceiling = 10**12
    for index, token in enumerate(tokens):
        if token == "a" and index == 0:
            group, room = 1, 0
        elif token == "and" and used == index > 0 and room == 100:
            continue
        elif token in ENGLISH and ENGLISH[token] < room and (ENGLISH[token] or index == 0):
            group += ENGLISH[token]
            room, used = (10 if ENGLISH[token] >= 20 else 0), index + 1
        elif token in ("hundred", "dozen") and group < 100 and (group or index == 0):
            group, room, used = (group or 1) * SCALES[token], (100 if token == "hundred" else 0), index + 1
        elif 1000 <= SCALES.get(token, 0) < ceiling and group:
            ceiling = SCALES[token]
            total, group, room, used = total + group * ceiling, 0, 100, index + 1
        else:
            break
    value = Decimal(total + group)
    if used and list(tokens[used : used + 1]) == ["point"]:
        digits = ""
        for token in tokens[used + 1 :]:
            if ENGLISH.get(token, 10) > 9:
                break
            digits += str(ENGLISH[token])
        if digits:
            value, used = value + Decimal(f"0.{digits}"), used + 1 + len(digits)
            if used < len(tokens) and tokens[used] in SCALES:
                value, used = value * SCALES[tokens[used]], used + 1
    return value, used


def from_chinese(text: str) -> Decimal | None:
    """Read 三十五, 两万五, 1.5万, 三点五 or 一零零二. Rough counts such as 三四 ("three or four") give None."""
    whole, _, fraction = text.partition("点")
    if fraction:
        base = from_chinese(whole)
        digits = "".join(str(_HAN_DIGITS[char]) for char in fraction if char in _HAN_DIGITS)
        return None if base is None else (base + Decimal(f"0.{digits}")) * _HAN_UNITS.get(fraction[-1], 1)
    if len(text) > 2 and all(char in _HAN_DIGITS for char in text):
        return Decimal("".join(str(_HAN_DIGITS[char]) for char in text))
    total = section = Decimal(0)
    digit: Decimal | None = None
    place, ceiling = 1, 10**4  # What a last bare digit counts: the 五 of 三百五 is fifty.
    tokens = re.findall(r"\d+(?:\.\d+)?|.", text)
    for token in tokens:
        unit = _HAN_UNITS.get(token)
        if unit is None:
            if digit:
                return None
            digit = Decimal(_HAN_DIGITS.get(token, token))
            place = place if digit and len(token) == 1 else 1
            continue
        if unit >= 10**4 and (section or digit):
            total, section, ceiling = total + (section + (digit or 0)) * unit, Decimal(0), 10**4
        elif unit < ceiling and (digit or unit == 10):
            section, ceiling = section + (digit or 1) * unit, unit
        else:
            return None
        digit, place = None, unit // 10
    return total + section + (digit or 0) * place
