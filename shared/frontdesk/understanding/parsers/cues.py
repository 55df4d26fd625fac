"""Hints about what kind of message this is. Any part of the message may give one."""

import re

from frontdesk.understanding.parsers.text import HAN, fold, words

_OPENING = (
    r"(?:^|[.,;!?\n] ?)"
    r"(?:(?:hi|hello|hey|ok|okay|so|and|but|also|oh|wait|sorry|actually|btw|now|then|hm+|um+|h(?:old|ang) on) ){0,4}"
)
_QUESTION = re.compile(
    # The mark that starts a link's query asks nothing.
    r"\?(?![a-z0-9_%.-]{1,40}=)"
    rf"|{_OPENING}(?:(?:what|where|who|how|why|which)(?:'?s)?\b|when (?:is|are|was|will|would|do|does|did|can)\b"
    r"|(?:is|are|was|were|does|did|can|could|would|will|should|may|has)(?:n'?t)? "
    r"(?:i|you|u|we|it|they|there|this|that|my|the|your)\b|(?:do|have|am) (?:i|you|u|we|they)\b)"
    r"|\btell me (?:more )?about (?!my\b)|\b(?:like|want) to know (?:more )?about (?!my\b)"
    r"|吗|嗎|呢\W{0,3}$|请问|(?<!没)(?<!没有)什么(?![都也])|怎么|怎样|如何|为啥|哪(?!怕)|多少|多久|几[天点号个时]"
    r"|是否|有没有|([是能要会可行对])不\1"
)
_REQUEST = re.compile(
    rf"{_OPENING}(?:i (?:(?:also|just|really|still) )?(?:want|need|wanna|would like|wish)\b|i'?d (?:also )?like\b"
    r"|(?:want|need) to\b|(?:can|could|would|will) (?:you|u)\b|(?:can|could|may) i\b|(?:please|pls|plz|kindly) [a-z]"
    r"|help me\b|let me\b|(?:cancel|refund|return|exchange|track|change|update|check|show|tell|send|give|find|replace"
    r"|modify|book|add|remove|delete|reset|recommend|list|look up|reschedule|connect|transfer)"
    r"(?: (?!(?:is|was|has|policy|street|st|road|rd|lane|ave)\b)[a-z0-9#]|\W{0,3}$))"
    r"|帮我|帮忙|给我|麻烦[你您帮]|请(?!问)|我[还也]?(?:想|要|需要)|能不能|能否"
    r"|(?:^|[,.;! ])(?:取消|退款|退货|换货|查询?|修改|申请|推荐)"
)
_CORRECTION = re.compile(
    r"\bi meant?\b|\bactually\b|\bmake (?:it|that)\b|\bchange (?:it|that) to\b|\binstead\b|\bmy (?:mistake|bad)\b"
    r"|\bcorrection\b|\btypo\b|\boops\b|\bscratch that\b|\b(?:it|that) should (?:be|have been)\b|\bno,? wait\b"
    r"|\b(?:no|nope|sorry|wait)[,.! ]{1,3}(?:it'?s|it is|it was|the other|not that|order\b|#?\d)|\d,? not #?\d"
    r"|\bwrong (?:one|number|order number)\b|(?<!对)不对"
    r"|[改换][成为]|[说写打搞弄记填输]错|应该是|其实是|我是说|我说的是|我的意思是"
    r"|(?<!是)不是[^,;]{0,20}[,; 而]是"
)
_NEGATION = re.compile(
    r"\b(?:not|no(?! \d)|never|neither|nor|none|nothing|without|cannot|rather than|instead of"
    r"|(?:do|does|did|is|are|was|were|wo|would|ca|could|should|have|has|had|need|ai)nt)\b|[不没沒别別勿甭未]|无[需须法]",
    re.ASCII,
)
_ONLY_LOOKS_NEGATED = re.compile(
    "([是能要会可行对好])不\\1|有没有|不好意思|对不起|不错|没错|没问题|[特区分类级性识告]别|别的|未来"
    # Not knowing how to do something is a way of asking for it.
    r"|\b(?:(?:do not|dont) know|not sure|no idea) (?:how|what|where)\b|不知道(?:怎么|如何)"
)
_REFERENCE = re.compile(
    r"\b(?:that|this|the same|same|those|these|the previous|said) "
    r"(?:ones?|orders?|items?|products?|packages?|parcels?)\b"
    r"|\b(?:cancel|refund|return|exchange|track|change|send|ship|replace|check|for|about|of|on|with|want)"
    r" (?:it|them|(?:that|this|those|these)(?= (?:too|please|instead|then|now|as well)|$))\b"
    r"|\b(?:where (?:is|are)|wheres|when (?:will|does|is|did)|has|how much (?:is|was)) (?:it|they|that)\b|\bthe same$"
    r"|[那这該该此](?:一?[个件笔单款](?!月|星期|礼拜)|订单|商品|包裹)|同一[个笔单件]|刚才[那的]|它"
)
_APOLOGY = re.compile(
    r"(?:(?:sorry|oops|actually|no|nope|wait|oh|my (?:bad|mistake)|correction)\b|不好意思|对不起|抱歉|不对|不是(?=,)|哦"
    r"|我?[说写打搞填]错了)[\s,.!:;—-]{0,6}",
    re.ASCII,
)
_FRAME = re.compile(
    r"(?:i meant?(?: to (?:say|type|write))?|it'?s|it is|that'?s|that is"
    r"|(?:it |that )?should be|(?:please )?make (?:it|that)"
    r"|(?:please )?change (?:it|that) to)[\s,:]{1,4}|(?:我是说|我说的是"
    r"|我的意思是|应该是|其实是|请?(?:帮我)?[改换][成为])[\s,:]{0,4}"
)


def is_question(text: str) -> bool:
    return bool(_QUESTION.search(fold(text).strip()))


def is_request(text: str) -> bool:
    return bool(_REQUEST.search(fold(text).strip()))


def is_correction(text: str) -> bool:
    return bool(_CORRECTION.search(fold(text)))


def is_negated(text: str) -> bool:
    return bool(_NEGATION.search(_ONLY_LOOKS_NEGATED.sub(" ", words(text))))


def refers_back(text: str) -> bool:
    return bool(_REFERENCE.search(words(text)))


def strip_lead_in(text: str) -> str:
    """Drop a leading "sorry, I meant" or "it's". What follows stays exactly as typed, and is never emptied."""
    folded = fold(text)
    position = len(text) - len(text.lstrip())
    kept = 0
    while apology := _APOLOGY.match(folded, position):
        position = apology.end()
        # With no comma or frame after it, the word may be the answer's own: "No. 5 Mill Lane", "no longer needed".
        if "," in apology[0] or apology[0].startswith(("actually", "oops")):
            kept = position
    if frame := _FRAME.match(folded, position):
        kept = frame.end()
    elif kept and folded[position : position + 1] == "是":
        kept = position + 1
    return text[kept:] if text[kept:].strip() else text


def language_of(text: str) -> str | None:
    """Either "zh" or "en", or None for what both would type: an id, an email address, "ok", a product's name."""
    han = len(re.findall(f"[{HAN}]", text))
    english = [
        word for word in words(re.sub(r"\S+", _unless_id, fold(text))).split() if word.isascii() and word.isalpha()
    ]
    if han and han >= len(english) - 1:
        return "zh"
    telling = [word for word in english if len(word) > 1 and word not in ("ok", "okay")]
    return "en" if len(telling) > 1 or telling in (["hello"], ["help"], ["thanks"]) else None


def _unless_id(token: re.Match[str]) -> str:
    return "" if re.search(r"[\d@/_]", token[0]) else token[0]
