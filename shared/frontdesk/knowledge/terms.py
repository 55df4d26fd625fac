"""The terms by which text is matched: English stems, and Chinese characters alone and in pairs."""

import re
import unicodedata
from itertools import pairwise

import Stemmer

_HAN = "\u3400-\u4dbf\u4e00-\u9fff"
_RUN = re.compile(rf"([{_HAN}]+)|([^\W_{_HAN}]+)")

# Questions are mostly made of words that a policy seldom uses, which BM25 would take for rare and telling.
_ENGLISH_STOP = re.compile(
    r"a|about|after|again|all|already|also|am|an|and|any|anything|are|aren|as|at|be|because|been|before|being|but|by"
    r"|can|cannot|could|d|did|didn|do|does|doesn|don|for|from|get|gets|getting|got|had|happen|happens|has|hasn|have"
    r"|haven|he|hello|her|here|hey|hi|his|how|i|if|in|into|is|isn|it|its|just|know|like|ll|long|m|many|may|me|might|much"
    r"|must|my|need|no|not|of|ok|okay|on|once|or|our|please|possible|re|s|shall|she|should|so|some|something|still|t"
    r"|tell"
    r"|than|thank|thanks|that|the|their|them|then|there|these|they|this|those|to|up|us|ve|want|was|wasn|we|were|what"
    r"|when|where|whether|which|while|who|why|will|with|won|would|yes|yet|you|your|yours"
)
_CHINESE_STOP = re.compile(
    "请问|你好|您好|谢谢|你们|我们|可不可以|可以|能不能|是不是|有没有|是否|怎么办|怎么样|怎么|怎样|如何|为什么|什么时候|什么"
    "|哪些|哪里|哪儿|多少|多久|多长时间|一下|这个|那个|如果|已经|需要|[我你您的了吗呢吧啊呀么是有在能要想还都就和或把被请]"
)
# Terms that help where documents use them, and say nothing of the topic where they do not.
INCIDENTAL = frozenset({"take", "polici", "政", "策", "政策"})
# Phrases whose words mean something else one at a time.
_IDIOMS = (
    (re.compile(r"\bmoney back\b"), "refund"),
    (re.compile(r"\bsen(?:d|t|ding)((?: \w+){0,2}) back\b"), r"return\1"),
)


def terms(text: str) -> list[str]:
    stemmer = Stemmer.Stemmer("english", 0)  # One for each call: a stemmer is cheap, and not safe across threads.
    text = unicodedata.normalize("NFKC", text).casefold()
    for idiom, meaning in _IDIOMS:
        text = idiom.sub(meaning, text)
    found: list[str] = []
    for chinese, word in _RUN.findall(text):
        if word and not _ENGLISH_STOP.fullmatch(word):
            found.append(stemmer.stemWord(word))
        for run in _CHINESE_STOP.split(chinese):
            found += run
            found += map("".join, pairwise(run))
    return found


def share_found(query: str, text: str) -> float:
    """The share of the query's terms that the text holds."""
    wanted = set(terms(query)) - INCIDENTAL
    return len(wanted.intersection(terms(text))) / max(len(wanted), 1)
