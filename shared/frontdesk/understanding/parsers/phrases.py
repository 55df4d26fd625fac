"""Set phrases. Each must be the whole message, give or take politeness: anything more is someone else's to read."""

import re
from enum import StrEnum
from functools import cache

from frontdesk.understanding.parsers.cues import is_negated
from frontdesk.understanding.parsers.text import HAN, fold, words


class Phrase(StrEnum):
    CANCEL = "cancel"
    SKIP = "skip"
    REPEAT = "repeat"
    HUMAN = "human"
    GREETING = "greeting"
    THANKS = "thanks"
    GOODBYE = "goodbye"
    HELP = "help"
    DONE = "done"
    ALL = "all"
    STATUS = "status"
    OPTIONS = "options"
    SMALL_TALK = "small_talk"


_LONGEST = 200
_MOST_WORDS = 24
# Listed, not guessed by edit distance: one letter turns "not" into "now" and "yet" into "yes".
_SPELLINGS = {
    "yes": "y|ye+s+|yse|yea+h*|ye+p+|yu+p+|ya|yah|yeh|yess?ir|aye",
    "no": "n|no+|nope+|na+h+|naw|noep",
    "ok": "o+k+|okay+|okey|oky|okie|k|kk|alright|alrighty",
    "please": "pl[sz]+|plea?se+|pleas|plese|pelase|plase",
    "thanks": "thx|thnx|thanx|thnks|thks|ty|tks|thansk|thankyou|thanks+",
    "confirm": "confrim|comfirm|confim|conferm",
    "cancel": "cancle|cancell|canel|cansel|cacel",
    "human": "humna|huamn|humen",
    "agent": "agnet|agant|aget",
    "representative": "rep|repres[a-z]{3,9}ve",
    "someone": "somebody|somone|someon|anyone|anybody|some1",
    "speak": "speek|spek|spaek",
    "talk": "tlak|takl",
    "hello": "hi+|he+y+|hel+o+|hiya|heya|howdy|hallo|greetings|yo",
    "you": "u",
    "want to": "wanna",
    "never mind": "nvm|nevermind|nm",
}
_POLITE = (
    r"please|kindly|thanks?(?: you)?(?: (?:so|very) much| a lot)?|many thanks|cheers|oh|ah|well|then|now|just"
    r"|谢谢[你您]?|谢了|多谢|麻烦[你您]?了?|请|[吧啊呀哈啦哦喔]|[🙂😊🙏]"
)
_FILLER = (
    rf"{_POLITE}|ok|hello|sorry|actually|so|and|um+|uh+|hm+|great|perfect|cool|good|awesome"
    r"|[你您]好|好的?|嗯|那就?|还是|[问了呢]|我想|我要|帮我|给我"
)
_YES = (
    r"yes|ok|sure(?: thing)?|of course|absolutely|definitely|certainly|correct|exactly|affirmative|all right|agreed?"
    r"|(?:i )?confirm(?:ed| it| that)?|i (?:agree|do|am sure)|im sure|go ahead|go for it|(?:lets )?do (?:it|that)"
    r"|please do|proceed|(?:thats|that is|its|it is) (?:right|correct|fine|ok)|fine|that works|true"
    r"|(?:that )?(?:sounds|looks) (?:good|right|fine|great)|[👍✅👌]"
    r"|是的?|对的?|對|好[的嘞滴]?|可以的?|行|嗯|没错|没问题|我?(?:确认|確認|确定|同意)|当然|要的?|需要|就这样办"
)
_NO = (
    r"no(?: way)?|negative|false|(?:absolutely|definitely|certainly|of course) not|not (?:now|really|yet|today|at all)"
    r"|(?:i )?(?:dont|do not)(?: (?:do|want) (?:it|that|this|to)| confirm"
    r"| proceed| think so| agree)?|(?:id )?rather not"
    r"|(?:(?:thats|that is|its) )?(?:wrong|incorrect|not (?:right|correct))|(?:i )?decline|[👎❌]"
    r"|[我先]?不(?:是的?|对|要|用|行|可以|好|需要|同意|确认|必)?了?|否|没有|错了"
)

_PERSON = (
    r"(?:(?:a|an|the|some|your|one of your) )?(?:(?:real|live|actual|human|customer|service|support|care) ){0,3}"
    r"(?:humans?(?: being)?|person|people|agents?|operators?|representatives?|manager|supervisor|advis[eo]rs?"
    r"|staff(?: member)?|member of staff|employee|some(?:one|body)(?: real| else)?"
    r"|customer (?:service|support|care|assistance)|support(?: team)?|live chat|human (?:help|assistance))"
    r"(?: (?:from|in|at|on) (?:your |the )?(?:customer )?(?:team|support|service|staff))?"
)
_WISH = (
    r"(?:i (?:really )?(?:want|need|would like|demand|have|wish|would rather|prefer)|id (?:like|rather|prefer)|want"
    r"|need|(?:(?:how|where) )?(?:can|could|may|do|would|will) (?:i|you)|let me|is it possible|is there (?:a|any) way"
    r"|how)(?: please| just)?(?: help me)?(?: to)?|help me(?: to)?"
)
_REACH = (
    r"(?:speak|talk|chat)(?:ing)?(?: directly)? (?:to|with)|(?:get|give|find)(?: me)?|have|contact|reach|call"
    r"|(?:connect|transfer|put|pass|switch|hand|escalate|send|forward|direct|get|be (?:connected|transferred|put))"
    r"(?: me| this)?(?: through| over| in touch)? (?:to|with)|is there"
)
_WANTS_PERSON = re.compile(
    r"\b(?:(?:speak|talk|chat)(?:ing)? (?:to|with)|contact(?:ing)?|reach|call|(?:in touch|through) (?:to|with)"
    rf"|(?:connect|transfer|pass)(?: me)? (?:to|with)) {_PERSON}\b|(?:转|找|联系)(?:人工|客服|真人)"
)
_THIS = r"(?: (?:it|that|this)(?: one| question| step| part)?)?"
_CASE = r"(?:it|that|this|(?:my|the) (?:(?:refund |return )?(?:request|approval)|refund|case))"
_PHRASES = {
    Phrase.HUMAN: (
        r"(?:(?:this|that|it|you)(?:s|re| is| are)? (?:useless|ridiculous"
        r"|(?:not|isnt|arent) (?:helping|working|helpful)) )?"
        rf"(?:(?:no (?!need|want))?(?:{_WISH}) )?(?:(?:{_REACH}) )?{_PERSON}"
        r"(?: (?:(?:i can|to) (?:talk|speak) (?:to|with)|right (?:now|away)|immediately|asap|instead|there|available"
        r"|about (?:this|it|that)|not a (?:bot|robot|machine))){0,3}|escalate(?: this)?"
        r"|(?:能不能|可不可以|可以|能|怎么|如何|我需要|有没有|有)?(?:帮我|给我)?(?:转接?到?|轉|找|接|联系|叫|换|要|呼叫|[和跟])?"
        r"(?:一?[个下位])?(?:你们的?)?(?:(?:人工|真人)(?:客服|服务)?|客服(?:人员)?|工作人员|经理|主管)"
        r"(?:说话|聊聊?|沟通|谈谈?|在吗)?吗?"
    ),
    Phrase.CANCEL: (
        r"(?:no )?(?:(?:forget(?: about)?|never mind|cancel|stop|abort"
        rf"|quit){_THIS}|(?:drop|leave|scrap|scratch) (?:it|that)"
        r"|(?:i|ive|i have) changed my mind|(?:dont|do not) bother|(?:lets|i want to) stop|start over)"
        r"|算了|取消|不[办弄退]了|停止?|退出|当我没说|我?改主意了|不用了 ?算了|算了 ?不[用要]了"
    ),
    Phrase.SKIP: (
        rf"(?:(?:can (?:i|we)|lets|i want to|ill) )?skip{_THIS}|pass|next"
        r"(?: question)?|no comment|leave it (?:blank|empty)"
        r"|(?:(?:id|i would|i) )?(?:rather not|prefer not to|dont want to) (?:say|answer)"
        r"|跳过(?:这个|这一步)?|略过|我?不想(?:说|回答|填)|不方便说|不填"
    ),
    Phrase.REPEAT: (
        r"(?:(?:can|could|would) you (?:please )?)?(?:repeat(?: it| that| the question| yourself)?(?: again)?"
        r"|say (?:that |it )?again)|come again|again|pardon(?: me)?|what(?: was that| did you (?:just )?say)?|huh"
        r"|one more time|what was the question|i (?:didnt|did not) (?:catch|get|hear) that"
        r"|能?(?:再说|重复|再讲)(?:一[遍次下])?吗?|你?(?:刚才)?说什么|什么|我?没[听看]清楚?"
    ),
    Phrase.HELP: (
        r"help(?: me)?|i need (?:some )?help|(?:can|could) you help(?: me)?|(?:main )?menu|what do you do"
        r"|(?:what|how)(?: else)? can you (?:do(?: for me)?|help(?: me)?(?: with)?)|what can i (?:ask(?: you)?|do here)"
        r"|帮助|菜单|帮帮我|[你您]?都?(?:能|会|可以)(?:帮我)?[做干]些?(?:什么|啥|嘛)|你?有(?:什么|哪些)功能"
    ),
    Phrase.DONE: (
        r"(?:no )?(?:(?:thats|that is|thatll be|that will be|that was) (?:all|it|everything)(?: i need(?:ed)?)?"
        r"|nothing(?: else| more)?|no more|(?:(?:im|i am|were|all) )?(?:done|finished|all set)|im (?:good|fine))"
        r"(?: for (?:now|today))?|就这些|就这样|就这么多|没有?(?:别的|其他的?)(?:问题|事)?了?|没有?了|没事了"
    ),
    Phrase.ALL: (
        r"(?:all|both)(?: of (?:them|it|those|these)| (?:of )?(?:the |my )?items| three| four)?|them (?:all|both)"
        r"|everything|every (?:one|item)|the (?:whole|entire) (?:order|thing|lot)|the lot"
        r"|(?:全部|所有)(?:的|商品)?(?:都要)?|全?都[要是]|全都|[两三]个都要?|整单|整个订单"
    ),
    Phrase.STATUS: (
        rf"(?:(?:is|was|has) {_CASE} (?:been |still )?)?(?:approved?|reviewed|pending)(?: yet| already)?"
        r"|(?:its|it is|it was|i) approved?(?: it| this)?|approve (?:it|this"
        rf"|that)|(?:is|has) {_CASE} (?:done|gone through)(?: yet)?"
        r"|(?:is there |are there |do you have )?(?:any )?(?:updates?|news"
        rf"|progress)(?: (?:on|about|with) {_CASE})?(?: yet)?"
        rf"|(?:hows|how is) {_CASE} (?:going|coming along)|(?:whats|what is) (?:happening|going on)(?: with {_CASE})?"
        rf"|(?:(?:whats|what is) the )?status(?: update)?(?: (?:of|on) {_CASE})?|(?:im |i am )?still waiting"
        rf"|how much longer|when will {_CASE} be (?:approved|reviewed)|(?:did"
        rf"|has) (?:someone|they|you) approved? {_CASE}(?: yet)?"
        r"|(?:我的)?(?:退款)?(?:申请)?(?:已经?)?(?:(?:审批|审核|批准|通过|批){1,2}[好完过]?了?(?:吗|没有?)?"
        r"|(?:审批|审核|处理)?(?:进度|进展|结果)?(?:怎么样|如何)了?|处理[好完]了[吗没]|进度)"
        r"|有(?:什么|新)?(?:进展|消息|结果|更新)了?[吗没]|还要等?多久"
    ),
    Phrase.OPTIONS: (
        r"(?:(?:what|which) are |(?:can you )?(?:show|list|tell|give)(?: me)? )?(?:(?:my|the) )?"
        r"(?:(?:available|possible|valid|accepted) )?(?:options|choices|reasons)(?: again)?"
        r"|(?:what|which)(?: kinds? of)? (?:reasons|options|choices|answers|ones) "
        r"(?:count|qualify|are (?:there|allowed|valid|accepted|available|ok)"
        r"|do you accept|can i (?:choose|pick|give|use)(?: from)?)|(?:what|which) (?:options|choices) do i have"
        r"|what can i (?:choose|pick|say)(?: from)?|what counts(?: as a "
        r"(?:valid )?reason)?|like what|such as|for example"
        r"|都?有?(?:哪些|什么)(?:选项|选择|原因|理由)(?:可以选?|可选|算|行)?|我?(?:可以|能)选(?:什么|哪些)|都?有哪些|选项|比如"
    ),
    Phrase.GOODBYE: (
        r"(?:good ?)?bye+(?: for now)?|byebye|see (?:you|yes)(?: later| soon)?|cya|good ?night|take care"
        r"|have a (?:good|nice|great) (?:day|one|evening|night)|再见|再見|拜拜?|晚安|回头见"
    ),
    Phrase.THANKS: (
        r"(?:thanks|thank you)(?: (?:so|very) much| a (?:lot|million|bunch)| again)?"
        r"(?: for (?:(?:all )?(?:your|the) help|helping(?: me)?|that|everything))?|many thanks|cheers|much appreciated"
        r"|(?:i )?appreciate (?:it|that|your help)|(?:非常|太)?"
        r"(?:谢谢|謝謝|感谢|多谢)[你您]?(?:的帮助)?|谢[了啦]|辛苦了"
    ),
    Phrase.GREETING: (
        r"hello(?: there| again)?|good (?:morning|afternoon|evening|day)|morning|are you there|how are you"
        r"|[你您]们?好|嗨|哈[喽啰罗]|在[吗么不]|有人在?吗|(?:早上|上午|中午|下午|晚上)好|早安?"
    ),
    Phrase.SMALL_TALK: (
        r"(?:are you|is this|am i (?:talking|speaking) (?:to|with)) "
        r"(?:an? )?(?:(?:ro|chat)?bot|ai|human|real(?: person)?)"
        r"|(?:who|what) are you|(?:whats|what is) your name|tell me a joke|lol|(?:ha){2,}"
        r"|[你您]是(?:不是)?(?:机器人|真人|ai|谁)吗?|[你您]叫什么(?:名字)?|讲个笑话"
    ),
}


def read_yes_no(text: str) -> bool | None:
    """A plain yes or no. This is consent to move money, so a doubt, a condition or anything more gives None."""
    message = _normal(text)
    if message is None or re.search(r"\?|\.\.|…", fold(text)):
        return None
    if _made_of(message, _YES, rf"{_POLITE}|great|perfect") and not re.search(r"^[哦喔啊]|\boh\b", message):
        return True
    return False if _made_of(message, _NO, rf"{_POLITE}|sorry|im (?:good|fine)") else None


def read_phrase(text: str) -> Phrase | None:
    """The set phrase that the whole message is, if any."""
    message = _normal(text)
    if message is None:
        return None
    for phrase, pattern in _PHRASES.items():
        if _made_of(message, pattern, _FILLER):
            return phrase
    closing = f"{_FILLER}|{_PHRASES[Phrase.DONE]}|{_PHRASES[Phrase.THANKS]}"
    return Phrase.GOODBYE if _made_of(message, _PHRASES[Phrase.GOODBYE], closing) else None


def mentions_wanting_a_person(text: str) -> bool:
    """Looser than the set phrase: it may stand anywhere in the message, so it is for when nothing else fits."""
    return not is_negated(text) and _WANTS_PERSON.search(words(text)) is not None


def _normal(text: str) -> str | None:
    if len(text) > _LONGEST:
        return None
    return " ".join(
        next((right for right, typed in _SPELLINGS.items() if re.fullmatch(typed, word)), word)
        for word in words(text).split()
    )


@cache
def _piece(pattern: str) -> re.Pattern[str]:
    return re.compile(pattern)


def _made_of(message: str, core: str, filler: str) -> bool:
    """Whether the message splits into cores and fillers, with at least one core.

    Walking the cuts keeps this polynomial, where one repeated regex would backtrack exponentially.
    """
    cuts = [match.start() for match in re.finditer(rf"(?<=[^ ])(?= |$)|(?<=[^ a-z0-9])|(?<=[^ ])(?=[{HAN}])", message)]
    if len(cuts) > _MOST_WORDS:
        return False
    reached = {0: False}
    for cut in [0, *cuts]:
        if cut not in reached:
            continue
        start = cut + (message[cut : cut + 1] == " ")
        for end in (end for end in cuts if end > start):
            if _piece(core).fullmatch(message, start, end):
                reached[end] = True
            elif _piece(filler).fullmatch(message, start, end):
                reached[end] = reached.get(end, False) or reached[cut]
    return reached.get(len(message), False)
