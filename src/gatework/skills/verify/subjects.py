"""The subject for a sentence that opens with a pronoun, from the sentence before it.

A wrong subject makes a true sentence an error. So there is none unless the sentence before opens
with its subject, and names nothing else that the pronoun could mean.
"""

import re
from dataclasses import dataclass

from gatework.text.language import HAN


@dataclass(frozen=True)
class Resolved:
    sentence: str
    subject: str


_PRONOUN = re.compile(r"(It|Its|They|Their|He|His|She|Her|This ([a-z]+)) (?=\w)")
_VERB = re.compile(
    r"is|are|was|were|has|have|had|will|can|[a-z]{2,}[a-df-z]ed|agreed|rose|fell|grew|began|became"
    r"|won|led|took|made|said|wrote|left|spent|sold|built|ran|went|came|lost|met|held|found|paid"
    r"|lies|stands|runs|remains|carries|employs|costs|covers|serves|makes|uses|lives?|works"
    r"|offers|provides|includes|contains|consists|allows|requires|operates|says|holds|gave|got"
)
_ADVERB = re.compile(r"also|now|then|first|still|later|[a-z]{4,}ly")
_OPENING = re.compile(r"(?:In|On|By|Since) (?:[A-Z][a-z]+ |\d{1,2},? ){0,2}\d{4}, ")
_APPOSITION = re.compile(r", (?:an?|the|who|which|\d+)\b[^,]{0,80},(?= )| \([^()]{1,80}\)")
_NO_SUBJECT = re.compile(
    r"(?i:it|its|they|their|he|his|she|her|this|that|these|those|there|here|we|our|i|my|you|your|no"
    r"|not|none|neither|some|most|many|few|all|each|every|both|one|only|if|when|while|after|before"
    r"|although|because|but|however|yet|so|in|on|at|by|for|from|with|as|to|who|which|what|or|since"
    r"|today|yesterday|last|next|nobody|nothing|another|other|several|such)"
)
_PLURAL = re.compile(r"[A-Za-z]{2,}[^sui'’]s|people|children|staff|police|men|women")
_DUMMY = re.compile(
    r"It (?:\w+ ){0,2}(?:seem|appear|take|took|turn|follow|happen"
    r"|help|matter|depend|rain|snow|mean)"
    r"|It (?:\w+ )?(?:is|was|be|been|remains|became|makes|costs?) (?:[\w'’,-]+ ){0,7}"
    r"(?:that|to|whether|if|who|when|how|why|what|until)\b|It (?:is|was) (?:worth|time)\b"
)
_AGENT = re.compile(
    r"It (?:\w+ )?(?:said|says|announced|reported|plans|expects|hired|employs|intends|denied)\b"
)
_BODY = re.compile(r"company|firm|council|bank|agency|government|ministry|board|group|university")
# A noun after one of these says where or when, and is seldom what a pronoun takes up.
_SETTING = re.compile(
    r"\b(?:in|on|at|since|during|across|over|near|by|from|between) (?:the|its|their|his|her) "
    r"(?:(?:first|second|third|last|same) )?[\w-]+(?: of (?:the )?[\w-]+)?"
    r"|\b(?:in|on|at|since|across|near|from|to) [A-Z]\w+(?: [A-Z]\w+)*"
    r"|\b(?:years|months|weeks|days|hours|minutes|times|dollars|pounds|euros|points)\b"
)
# What follows a verb that has no object, or only one that "it" cannot mean.
_NO_OBJECT = re.compile(
    r"\W|\d|\Z|(?:in|on|at|by|to|from|last|\w+ly|two|three|four|five|six|seven|eight|nine|ten)\b"
)
_PERSON = re.compile(
    r"\b(?:wife|husband|son|daughter|mother|father|brother|sister|friend|partner|colleague|man"
    r"|woman|boss|successor|predecessor|doctor|teacher|president|minister|manager|director)\b"
)

_ZH_PRONOUN = re.compile(r"它(?!们)|[他她](?![们人])|其(?![中他它实次余间后一二三])|该")
_ZH_CLAUSE = re.compile(
    rf"(?:\d{{4}} ?年(?:\d{{1,2}}月)?，)?"
    rf"(?P<subject>[{HAN}A-Za-z·《》][{HAN}A-Za-z\d·《》 ]{{1,17}}?)"
    r"(?P<verb>(?<![但于总还])是|位于|坐落|(?:成立|始建|建成|创办|创立|诞生|出生|毕业|[建生])于|全长|占地"
    r"|(?<![由对关至属高低大小多少])于(?=\d)|(?<![现存所正])在(?=\d)|(?=\d{4} ?年)|[去今]年"
    r"|发布|宣布|推出|表示|担任|拥有|共有|已经?|计划|完成|获得|实现|提出|采用|启动|覆盖|投资|招募|由)"
)
_ZH_NO_SUBJECT = re.compile(
    r"^(?:[这那该其它他她我你据在从自当若如虽但而因由对截随根每各有没无不部]|目前|此|同时|近|[一所]些)"
    r"|[和与及的了也都还已曾将并不未]$|[和与及、]|认为|指出|显示|发现|称|说"
)
_ZH_ALONE = re.compile(
    r"(?:是|位于|坐落|..?于|全长|占地).*"
    r"|[于在]?[\d年月日 去今]+(?:正式|建成)?"
    r"(?:通车|开通|开业|开放|成立|上市|建成|竣工|启用|投产|上线)"
    r"(?:运营)?[。，].*"
)
_ZH_OTHER = re.compile(r"[了与和]|推出|发布|收购|生产|开发|设有|拥有|旗下")
_ZH_NAME = re.compile(
    "[王李张刘陈杨黄赵吴周徐孙马朱胡郭何林罗郑梁谢宋唐许韩冯邓曹彭曾肖田董袁潘蒋蔡余杜叶程苏魏吕丁沈姚卢钟屠钱鲁]"
    rf"[{HAN}]{{1,2}}(?<![市省县国司行])(?:教授|博士|院士|先生|女士|医生)?|[{HAN}]{{1,6}}·[{HAN}]{{1,6}}"
)
_ZH_PEOPLE = re.compile(
    r"[与和跟妻夫父母儿女兄弟姐妹]|师从|导师|学生|助手|同事|朋友|会见|任命|接替"
)
_ZH_COMPOUND = re.compile("市[场民长]|[校院厂馆行省县][长区士方份业为]|桥梁")


def with_subject(sentence: str, before: str) -> Resolved | None:
    """Return `sentence` with the subject of `before` in place of its pronoun, if that is safe."""
    if pronoun := _PRONOUN.match(sentence):
        return _english(sentence, pronoun, before)
    if pronoun := _ZH_PRONOUN.match(sentence):
        return _chinese(sentence, pronoun[0], before)
    return None


def _english(sentence: str, pronoun: re.Match[str], before: str) -> Resolved | None:
    subject, rest = _clause(before)
    if not subject or _DUMMY.match(sentence):
        return None
    head = " ".join(subject).split(" of ")[0].split()[-1]
    plural = "and" in subject or bool(_PLURAL.fullmatch(head))
    named = all(word[0].isupper() for word in subject) and subject[0] not in ("The", "A", "An")
    kind = re.match(r"(?:is|was|are|were) (?:an?|the|one of the) ([\w -]+)", rest)
    others = _SETTING.sub("", rest)
    # A sentence that says what a thing is makes it the topic, whatever else it names.
    defines = bool(kind and not kind[0].split()[1].startswith("the"))
    quotes = not defines and re.search(r"\b(?:said|says|that|but|while|whereas)\b|[;:“\"]", rest)
    if noun := pronoun[2]:
        fits = noun == head.lower() or bool(kind and noun in kind[1].split()[:3] and named)
        fits = fits and bool(_VERB.fullmatch(sentence[pronoun.end() :].split()[0]))
    elif pronoun[1] in ("They", "Their"):
        rivals = any(map(_PLURAL.fullmatch, re.findall(r"[\w'’]+", others)[1:]))
        fits = plural and not (rivals or quotes or re.search(r"[A-Z]\w+ and [A-Z]", others))
    elif pronoun[1] in ("It", "Its"):
        acts = _AGENT.match(sentence) and (named or _BODY.fullmatch(head.lower()))
        fits = not plural and (defines or (not quotes and _is_alone(others, bool(acts))))
    else:
        others = re.sub(r"\b(?:the|an?) (?:[a-z\d]+ )?[A-Z]\w*(?: (?:of )?[A-Z]\w*)*", "", others)
        fits = named and not (re.search("[A-Z]", others) or _PERSON.search(others))
    if not fits:
        return None
    words = re.sub(r"^(?:An?|the|an?) ", "The ", " ".join(subject))
    owns = pronoun[1] in ("Its", "Their", "His", "Her")
    ending = ("'" if words.endswith("s") else "'s") * owns
    return Resolved(f"{words}{ending} {sentence[pronoun.end() :]}", words)


def _clause(sentence: str) -> tuple[list[str], str]:
    """Return the words of a sentence's subject, and the rest from its verb on."""
    opening = _OPENING.match(sentence)
    words = _APPOSITION.sub("", sentence[opening.end() if opening else 0 :], count=1).split()
    for count, word in enumerate(words[:8]):
        # In "The revised plan", the second word is no verb.
        if _VERB.fullmatch(word.rstrip(".")) and count > (words[0].lower() in ("the", "a", "an")):
            subject = words[: count - bool(count > 1 and _ADVERB.fullmatch(words[count - 1]))]
            return subject, " ".join(words[count:])
        if _NO_SUBJECT.fullmatch(word) or not re.fullmatch(r"[\w.&'’-]+", word):
            break
    return [], ""


def _is_alone(rest: str, acts: bool) -> bool:
    """Say whether `rest`, the predicate, leaves "it" nothing else to mean."""
    if acts:
        return not re.search(rf"\b[A-Z]|\b(?:{_BODY.pattern})\b", rest)
    # Who made a thing is seldom taken up by "it".
    rest = re.sub(r"^((?:is|was) \w+) (.*?)by (?:the )?[\w-]+(?: [A-Z][\w-]*)*", r"\1 \2", rest)
    if re.search(r"\b(?:an?|the|its|this|his|her|their)\b", rest):
        return False
    # "Acme bought Zeta" and "The plant makes steel" have objects; "The bridge opened in" has none.
    after = re.sub(r"^\w+ ?", "", rest)
    state = re.match(r"(?:is|was|has been) ", rest)
    bare = _NO_OBJECT.match(after)
    return bool((state or bare) and not re.search(r"\b[A-Z]", after))


def _chinese(sentence: str, pronoun: str, before: str) -> Resolved | None:
    clause = _ZH_CLAUSE.match(before)
    if not clause or _ZH_NO_SUBJECT.search(subject := clause["subject"].strip()):
        return None
    rest, after = before[clause.start("verb") :], sentence[1:]
    person = _ZH_NAME.fullmatch(subject)
    if pronoun == "该":
        noun = _shared_noun(subject, rest, after)
        return Resolved(subject + after[len(noun) :], subject) if noun else None
    if pronoun in "他她":
        fits = person and not _ZH_PEOPLE.search(rest)
    else:
        defines = rest.startswith("是一")
        alone = defines or (_ZH_ALONE.fullmatch(rest) and not _ZH_OTHER.search(rest))
        fits = alone if pronoun == "其" or not person else None
    joint = "的" if pronoun == "其" and not re.match("[于在是为已将曾也还]", after) else ""
    return Resolved(subject + joint + after, subject) if fits else None


def _shared_noun(subject: str, rest: str, after: str) -> str:
    """Return the noun after 该, if the subject is one of its kind and nothing else is."""
    kind = re.match(r"是一[^，。]*", rest)
    for noun in (after[:size] for size in (4, 3, 2, 1)):
        if len(noun) == 1 and (noun not in "市省县校院桥行厂馆" or _ZH_COMPOUND.match(after)):
            continue
        if subject.endswith(noun) and noun not in rest:
            return noun
        if kind and kind[0].endswith(noun) and rest.count(noun) == 1:
            return noun
    return ""
