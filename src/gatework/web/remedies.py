"""Rewrites a message's remedies for someone in a browser, who can pass no flag.

A run's failures and remarks are stored as text, for every face, so this works on text.
"""

import re

from gatework.text import language_of
from gatework.types import Phrase

_START = Phrase("On Start, choose {job}.", "请在“开始”页选择 {job}。")
_SETTINGS = Phrase("See Settings.", "请查看“设置”页。")
# What a command or a flag comes to in the console. The first that fits a clause counts.
_REMEDIES = {
    r"--budget": Phrase(
        "Press Resume on the run's page, and give a higher budget.",
        "请在这次运行的页面点击“继续运行”，并给出更高的预算。",
    ),
    r"--again": Phrase(
        "To redo it, tick “Do it again” on Start.", "如需重做，请在“开始”页勾选“重新做一遍”。"
    ),
    r"--allow": Phrase(
        "The owner can allow a folder in Settings.", "所有者可以在“设置”中添加允许读取的文件夹。"
    ),
    r"--vault": Phrase("Choose the vault in Settings.", "请在“设置”中选择笔记库。"),
    r"--to\b": Phrase("Choose the folder in Settings.", "请在“设置”中选择文件夹。"),
    r"gatework setup|--(?:verifier-)?(?:model|base-url)"
    r"|(?:Set|Check|请设置|请检查) \w+_KEY": Phrase(
        "Choose the model and its key in Settings.", "请在“设置”中选择模型并填写密钥。"
    ),
    r"gatework (?:resume|resolve)": Phrase(
        "Press Resume on the run's page.", "请在这次运行的页面点击“继续运行”。"
    ),
    r"gatework edit": Phrase("Use Edit in Review.", "请在“审核”页点击“编辑”。"),
    r"gatework undo": Phrase("Review can undo it.", "可以在“审核”页撤销。"),
    r"gatework restore": Phrase("Review can restore it.", "可以在“审核”页恢复。"),
    r"gatework (?:review|approve|reject)|--why": Phrase("See Review.", "请查看“审核”页。"),
    r"gatework (?:runs|show|trace|board)": Phrase("See Runs.", "请查看“运行”页。"),
    r"gatework (?:routines (?!install|notify)|tokens|doctor)|--(?:at|cron|watch)\b": _SETTINGS,
    r"gatework ask": Phrase("Ask in the Library.", "请在“资料库”页提问。"),
    r"gatework (?:run )?(?P<job>(?<=run )[\w-]+|notes|site|verify|compare)": _START,
    r"--(?P<job>materials|repository|branch)": Phrase(
        "Fill in {job} on Start.", "请在“开始”页填写 {job}。"
    ),
}
# These have no counterpart here, so their clause is only left out.
_OTHERS = (
    r"gatework (?:index|move|browser|routines)"
    r"|--(?:home|debug|in|continue|workflow|yes|relayed|only-new|override|add-dir|not-happened|folder)\b"
)
_OURS = re.compile(rf"(?<![a-z-])(?:{'|'.join((*_REMEDIES, _OTHERS)).replace('?P<job>', '?:')})")
_QUOTED = r"“[^”]*”|「[^」]*」"
_SENTENCE = re.compile(rf"(?:{_QUOTED}|`[^`]*`|\.(?!\s|$)|[^.。\n])+[.。]?")
_ASIDE = re.compile(r" ?[(（][^()（）]*[)）]")
_CLAUSE = re.compile(
    rf"(?:;|；|, (?=or |and )|，(?=或|并))?(?:{_QUOTED}|`[^`]*`|(?!, (?:or|and) |，[或并])[^;；])+"
)


def for_browser(text: str, *, in_settings: bool = False) -> str:
    """Return `text` with what to do in the console in place of each command and flag."""
    if not _OURS.search(text):
        return text
    said = {_SETTINGS.en, _SETTINGS.zh} if in_settings else set()
    return _SENTENCE.sub(lambda found: _rewritten(found[0], said), text).strip()


def _rewritten(sentence: str, said: set[str]) -> str:
    if not _is_ours(sentence):
        return sentence
    indent, body = sentence[: -len(sentence.lstrip())], sentence.strip().rstrip(".。")
    language = language_of(re.sub(r"`[^`]*`|[ -~]{20,}", "", sentence) or sentence)
    dropped = [one for one in _ASIDE.findall(body) if _is_ours(one)]
    for aside in dropped:
        body = body.replace(aside, "")
    clauses = _CLAUSE.findall(body)
    dropped += filter(_is_ours, clauses)
    # Alternatives to a remedy that is gone would read as fragments.
    clauses = clauses[:1] if clauses and clauses[0] in dropped else clauses
    kept = "".join(_lead(one) if one in dropped else one for one in clauses)
    ending = "" if kept.endswith((":", "：", "”")) else Phrase(".", "。").say(language)
    parts = [kept + ending] if kept else []
    for remedy in filter(None, map(_remedy, dropped)):
        if (words := remedy.say(language)) not in said:
            said.add(words)
            parts.append(words)
    rewritten = Phrase(" ", "").say(language).join(parts)
    return rewritten and indent + re.sub("[:：]$", Phrase(".", "。").say(language), rewritten)


def _is_ours(text: str) -> bool:
    return bool(_OURS.search(_unquoted(text)))


def _unquoted(text: str) -> str:
    """What is quoted is the user's, or a source's. Positions stay as they are."""
    return re.sub(_QUOTED, lambda quoted: " " * len(quoted[0]), text)


def _lead(clause: str) -> str:
    """Keep what a clause quotes, or what leads up to its colon, as in "To post item N: …"."""
    command = _OURS.search(_unquoted(clause))
    found = command and re.match(
        r"(?s).*[”」]|(?!, or |，或).{10,}(?::(?= )|：)", clause[: command.start()]
    )
    return found[0] if found else ""


def _remedy(clause: str) -> Phrase | None:
    for pattern, words in _REMEDIES.items():
        if found := re.search(pattern, _unquoted(clause)):
            return words.fill(**found.groupdict())
    return None
