"""Finds the paths, links and KEY=VALUE pairs in a request, so that their words do not vote."""

import re
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import PurePath

from gatework.router.attachments import Attachment, by_name, name_key, own_names
from gatework.text.language import HAN

# The nth thing found is replaced by the nth of these private-use characters.
MARK, _FIRST = "[\ue000-\uf8ff]", 0xE000
_CHAR = r"""[^\s"'“”‘’「」《》`,;<>|()，。；：！？、（）]"""
QUOTED = r"""(?:"[^"]+"|(?<![a-z])'[^']+'|“[^”]+”|‘[^’]+’|「[^」]+」|《[^》]+》|`[^`]+`)"""
_SUFFIX = r"\.(?:[a-z][a-z0-9]{1,7}|7z)(?![a-z0-9/\\_-]|\.[a-z0-9])"
_ROOT = r"(?:~|\.\.?|[a-z]:|\\)[/\\]"
_PARTICLE = "[里中下内]面?的|里|目录|文件夹|这|那|[保另]?存[到进入在]|放[到进在]|[和与跟](?=[!-~])"
# Left to `re` to compile and keep: that takes longer than importing all the rest.
_THING = (
    "(?i)"
    rf"(?a:\b(?P<key>[a-z_]\w*))=(?P<value>{QUOTED}|[^\s，。；]+)|(?P<quoted>{QUOTED})"
    r"|(?P<email>(?a:(?<![\w./\\-])[\w.+-]+@[a-z][\w-]*(?:\.[a-z][\w-]*)+))"
    r"|(?P<link>(?:https?://|www\.)[!#-&(-;=?-~]*[a-z0-9/=_#-])"
    rf"|(?<![a-z0-9])(?:{_ROOT}|/)(?:(?!{_ROOT}){_CHAR})*?{_SUFFIX}"
    rf"|(?<![a-z0-9])(?:{_ROOT}|(?<![{HAN}])/|/(?=[a-z])){_CHAR}+?"
    rf"(?={_PARTICLE}|(?<=[a-z0-9/])[{HAN}](?!{_CHAR}*/)(?<![/\\].)|[.?!:]*(?!{_CHAR}))"
    rf"|(?:(?<=\s)(?:(?![把将和与跟]|一下)[\w./\\*-])+?|(?a:[\w./\\*-]+?)|[{HAN}]{{1,2}}){_SUFFIX}"
    rf"|(?<!\S)[\w.-]+/(?!\S)|(?P<unsure>(?a:[\w-]+(?:/[\w-]+)+/?))"
)
_DESTINATION = re.compile(
    r"(\b(to|into)|\b(save|put|store|file(?! in| under))\b[a-z ]{0,20}\b(in|under)"
    r"|[到至进]|[存放写][在入])\s*((the|my) )?(folder )?$",
    re.IGNORECASE,
)
_AND = r" ?(?:,? ?(?:and|or|plus|as well as) |[,，、&和与跟及或]|以及|还有) ?"
_THE = r"(?:(?:everything|all) in )?(?:(?:the|my) )?(?:(?:file|folder) )?"
_FOLDER = r" ?(?:folder\b|directory\b|文件夹|目录)"
_NAME_ENDS = rf"{_FOLDER}|\s*(?:$|[^\w\s]|[{HAN}])| (?:and|to|into|in|for|please|except|but)\b"
_MADE = r"(?:\b(?:take|make|write|as)|[做写记成]) ?$"
_EXCLUDES = (
    r"(?:\b(?:except(?: for)?|exclud(?:e|ing)|(?:but )?not(?: from| including)?|(?:all )?but"
    r"|without|skip(?:ping)?|ignor(?:e|ing)|omit|minus|leav(?:e|ing) out|apart from|other than"
    r"|instead of|rather than|(?:don['’]?t|do not) (?:include|use|read)) "
    rf"|(?:除[了去]|排除|跳过|忽略|去掉|别[用管看读]"
    rf"|不(?:包[括含]|含|是|[要用]{{1,2}}[管看读]?)) ?){_THE}$"
)
# "Don't compare a.md and b.md, summarise them" denies only the verb.
_DENIES_A_VERB = r"(?:\b(?:don['’]?t|do not) (?!forget|miss)\w+ |(?:不[要用]|别)(?!忘|漏)\w\w ?)$"
_IS_EXCLUDED = (
    r" ?(?:除外|[以之]外|(?:is )?excluded\b"
    r"|[就先]?(?:跳过|不[要用必](?:[管看读做]|处理|总结)?)了?(?=$|[,，。;；]))"
)
_KINDS = {
    "link": r"^https?://",
    "document": r"\.(pdf|docx?|pptx?|xlsx?|odt|rtf|epub|md|txt)$",
    "article": r"\.(m?html?|mht|webarchive|eml|md|txt)$",
    "feed": r"\.(rss|atom|opml|xml)$|[/.](feeds?|rss|atom)/?$",
    "resume": r"(r[eé]sum[eé]|(?<![a-z])cv(?![a-z])|简历)[^/\\]*$",
    "folder": r"^(?!https?://)(.*[/\\])?[^./\\]*$",
}


@dataclass(frozen=True)
class Disk:
    """What may be known of the user's files: the `names` in the working folder, and tests.

    `attached` has the files that came with the request, by their names.
    """

    names: Collection[str] = ()
    exists: Callable[[str], bool] = lambda _: False
    has_library: Callable[[], bool] = bool
    attached: Mapping[str, Attachment] = field(default_factory=dict)


@dataclass(frozen=True)
class Place:
    """A path or link, or the value of `key`. A `bare` one may be just words, as "and/or" is.

    One that is `excluded` is `written` with the words that say so, and is no input.
    """

    value: str
    written: str
    key: str = ""
    destination: bool = False
    bare: bool = False
    excluded: bool = False
    attachment: Attachment | None = None

    def kinds(self) -> set[str]:
        name = self.value.lower()
        known = {kind for kind, pattern in _KINDS.items() if re.search(pattern, name)}
        return known | set(re.findall(r"\.\w+$", name))


def find_places(request: str, disk: Disk) -> tuple[str, list[Place]]:
    """Return the request with a mark for each place that is not bare, and the places in order."""
    request, text, at = re.sub(MARK, " ", request), "", 0
    places: list[Place] = []
    plain_names: dict[int, int] = {}
    names = "|".join(re.escape(name) for name in disk.names if name[1:] and name in request)
    thing = re.compile(_THING)
    local = re.compile(rf"(?<![a-zA-Z0-9_.])(?:{names or '(?!)'})(?![a-zA-Z0-9_])")
    attached = _attached_names(request, disk)
    while found := [m for m in (one.search(request, at) for one in (attached, thing, local)) if m]:
        match = min(found, key=lambda one: one.start())
        if found[0].re is attached and _runs_into(match, found[0]):
            match = found[0]
        (start, end), parts = match.span(), match.groupdict()
        text += request[at:start]
        destination = bool(_DESTINATION.search(text[-40:]))
        unsure = parts.pop("unsure", None)
        if not any(parts.values()) and not (destination and parts and not request[end:].strip()):
            end = _existing_end(request, start, end, disk)
        key = parts.get("key") or ""
        if key and (name := attached.match(request, match.start("value"))):
            end = max(end, name.end())
        written, at = request[start:end], end
        value = unquoted(written.removeprefix(f"{key}=") if key else written)
        value = f"https://{value}" if value.startswith("www.") else value
        shaped = bool(key or re.search(rf"[/\\]|{_SUFFIX}", value, re.IGNORECASE))
        if parts.get("email") and not Place(value, written).kinds() & {"document", "article"}:
            shaped = False
        attachment = disk.attached.get(name_key(value))
        # In topic=sleep, the word is meant, though sleep.md is attached.
        if attachment and key and name_key(value) == name_key(PurePath(attachment.called).stem):
            attachment = attachment if attachment.members else None
        value = attachment.path if attachment else value
        if shaped or disk.exists(value):
            bare = not (shaped or parts.get("quoted")) or bool(unsure and not disk.exists(value))
            places.append(Place(value, written, key, destination, bare, attachment=attachment))
            if bare and disk.exists(value):
                plain_names[len(text)] = len(places) - 1
            written = written if bare else chr(_FIRST + len(places) - 1)
        text += written
    text = _mark_names(text + request[at:], places, plain_names)
    return _mark_exclusions(text, places), places


def with_attachments(
    request: str, disk: Disk, attachments: Sequence[Attachment]
) -> tuple[str, Disk]:
    """Return the request, followed by the attachments that it does not name, and their disk."""
    names = by_name(attachments)
    paths = {one.path for one in names.values()}
    known = replace(disk, attached=names, exists=lambda path: path in paths or disk.exists(path))
    named = [one for one in find_places(request, known)[1] if one.attachment and not one.bare]
    meant = {one.value for one in named}
    # To name a file in a folder is to mean that file, and not the folder as well.
    meant |= {str(top) for one in named if not one.excluded for top in PurePath(one.value).parents}
    left = {name: one for name, one in own_names(attachments).items() if one.path not in meant}
    # The first input is what the work is done on: most likely a pasted text, least a folder.
    implied = sorted(left, key=lambda name: (not left[name].pasted, bool(left[name].members)))
    listed = " ".join(f'"{name}"' for name in implied)
    names = {name: replace(one, implied=one.path not in meant) for name, one in names.items()}
    # On a line of their own, they are no part of a text that the request ends with.
    return f"{request}\n{listed}".strip(), replace(known, attached=names)


def _attached_names(request: str, disk: Disk) -> re.Pattern[str]:
    said = name_key(request)
    names = sorted((name for name in disk.attached if name and name in said), key=len, reverse=True)
    either = "|".join(re.escape(name).replace("/", r"[/\\]") for name in names) or "(?!)"
    return re.compile(rf"(?i)(?<![a-z0-9_./\\-])(?:{either})(?![a-z0-9_/\\=@-]|\.[a-z0-9]|://)")


def _runs_into(path: re.Match[str], name: re.Match[str]) -> bool:
    """With no space before a name, as in 对比甲.md, words are easily taken for its beginning."""
    lead = path.string[path.start() : name.start()]
    is_plain = not any(path.groupdict().values()) and not re.search(r"[/\\]", lead)
    return is_plain and name.start() < path.end() <= name.end()


def _mark_names(text: str, places: list[Place], names: dict[int, int]) -> str:
    """Mark the plain names that are surely places. `names` has their indices, by position."""
    for start, index in names.items():
        place = places[index]
        before, after = text[:start], text[start + len(place.written) :]
        if _is_place(before, after) and not (place.destination or re.search(_MADE, before)):
            places[index] = replace(place, bare=False)
            shift = len(place.written) - 1
            rest = {at - shift * (at > start): one for at, one in names.items() if at != start}
            # Its neighbour in a list may now be sure as well.
            return _mark_names(before + chr(_FIRST + index) + after, places, rest)
    return text


def _is_place(before: str, after: str) -> bool:
    """It is listed with a place, is called a folder, or is read from or left out."""
    leads = rf"(?i){MARK}(?:{_FOLDER})?{_AND}{_THE}$|(?:\bfrom |根据 ?)$|{_EXCLUDES}"
    return bool(
        re.match(rf"(?i){_AND}{_THE}{MARK}|{_FOLDER}", after)
        or (re.search(leads, before) and re.match(_NAME_ENDS, after, re.IGNORECASE))
    )


def _mark_exclusions(text: str, places: list[Place]) -> str:
    """The marks of "except a.md and b.md" come to stand for all of those words."""
    joins = _AND.replace("[,，", "[")
    lists = rf"(?i){MARK}(?:(?:, ?{MARK})*{joins}{MARK})*"
    for found in reversed([*re.finditer(lists, text)]):
        before, after = text[: found.start()], text[found.end() :]
        has_others = any(not p.destination for p in marked(before + after, places))
        lead = re.search(_EXCLUDES, before, re.IGNORECASE)
        lead = lead or (re.search(_DENIES_A_VERB, before, re.IGNORECASE) if has_others else None)
        trail = re.match(_IS_EXCLUDED, after)
        if lead and (more := re.match(rf"(?:[,，] ?{MARK})+(?=$|[,，。.])", after)):
            end = found.end() + more.end()
        else:
            end = found.end() + (trail.end() if trail else 0)
        start = lead.start() if lead else found.start()
        named = marked(text[start:end], places)
        if (lead or trail) and not any(one.key for one in named):
            written, marks = unmarked(text[start:end], places), re.findall(MARK, text[start:end])
            for mark, place in zip(marks, named, strict=True):
                places[ord(mark) - _FIRST] = replace(place, written=written, excluded=True)
            text = text[:start] + marks[0] + text[end:]
    return text


def _existing_end(request: str, start: int, end: int, disk: Disk) -> int:
    """Spaces and Chinese hide where a path ends, so the longest one that exists wins."""
    for stop in range(min(len(request), start + 260), start + 1, -1):
        path, rest = request[start:stop], request[stop:end]
        whole = not re.match(r"[a-zA-Z0-9_/\\-]|\.\w", request[stop:]) and path[-1] not in " ./\\"
        if whole and re.fullmatch(f"[{HAN}]*", rest) and disk.exists(path):
            return stop
    return end


def marked(text: str, places: list[Place]) -> list[Place]:
    return [places[ord(mark) - _FIRST] for mark in re.findall(MARK, text)]


def unmarked(text: str, places: list[Place]) -> str:
    return re.sub(MARK, lambda mark: marked(mark[0], places)[0].written, text)


def unquoted(text: str) -> str:
    return text[1:-1] if re.fullmatch(QUOTED, text) else text


def mark_of(place: Place, places: list[Place]) -> str:
    return chr(_FIRST + places.index(place))
