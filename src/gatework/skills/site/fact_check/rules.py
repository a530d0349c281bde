"""All that can be decided about a site without a model. No judge overrules it."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from gatework import Phrase

from . import leaks, site_text
from .misplaced_facts import entry_name, misplaced
from .restatements import HAN, Facts, figures, holds, tokens
from .site_text import HEADINGS, Block

_PRIVATE = Phrase(
    "This file holds a private contact ({kind}). Remove it from text, links, comments and code.",
    "此文件含有未公开的联系方式（{kind}）。请从正文、链接、注释和代码中删除。",
)
_UNMET = Phrase(
    "No confirmed fact mentions “{term}”. Remove it, and do not put a synonym in its place.",
    "已确认的事实中没有「{term}」。请删除，也不要换成近义词。",
)
_FIGURE = Phrase(
    "No fact holds the number {number}. Copy a fact's own figure, or remove it; compute none.",
    "事实中没有数字 {number}。请照抄事实中的数字或删除，不要自行推算。",
)
_LINK = Phrase(
    "This address is neither a public contact nor a fact. Copy one exactly, or remove the link.",
    "这个地址既不是公开的联系方式，也不在事实中。请照抄已有地址，或删除链接。",
)
_NAME = Phrase(
    "The page does not show the person's name. Write it as text, in the <h1>.",
    "页面上没有本人姓名。请以文字写在 <h1> 中。",
)
_SCRIPTED = Phrase(
    "A script holds words that are no fact. Put all wording in the HTML, and only reveal it.",
    "脚本中含有事实之外的文字。请把文字都写在 HTML 中，脚本只负责显示。",
)
_MISPLACED = Phrase(
    "This belongs to “{owner}” but stands under “{under}”. Move it, or name “{owner}” beside it.",
    "这属于「{owner}」，却放在「{under}」之下。请移回原处，或在旁边注明「{owner}」。",
)
_TITLES = HEADINGS | {"a", "button", "summary", "dt", "th", "label", "title", "attribute"}
_NUMBERING = re.compile(r"[\W_]*(?:(0\d|\d\d)(?:\s+|$)|(\d\d?)\s*(?:[.)、/·—–](?!\d)|$))")
_COPYRIGHT = re.compile(
    r"(?i)(?:(?:©|\(c\)|copyright|版权所有)\s*)+(?:20\d\d)?|all rights reserved"
)
_SENTENCE = re.compile(
    rf"[{HAN}]{{2}}|^\W*(?:[A-Z][a-z'’]*|[A-Z]{{2,}}|\d+[+%])[,:]?[ -][A-Za-z\d]{{2}}"
    r"|(?:(?<!\S)[A-Za-z]{2,},? ){3}[A-Za-z]{2}"
)


@dataclass(frozen=True)
class Untrue:
    """Something that the site may not say. `reason` tells a builder how to mend it."""

    text: str
    where: str
    reason: str


def apply_rules(
    facts: Facts, files: Mapping[str, str], seen: Sequence[Block] = (), links: Sequence[str] = ()
) -> tuple[list[Untrue], list[Block]]:
    """Return what is refused, and the blocks left for the verifier.

    `seen` and `links` are what a browser found, which includes what scripts wrote.
    """
    language = facts.profile.language
    contents = site_text.read(files)
    written = "".join(token for block in contents.blocks for token in tokens(block.text))
    added = [block for block in seen if "".join(tokens(block.text)) not in written]
    blocks = _without_ornament([*contents.blocks, *added])
    terms, names = leaks.unmet_terms(facts)
    refused: list[tuple[Block, Phrase]] = []
    undecided = []

    for block in _unexplained(blocks, facts):
        said = tokens(block.text)
        if term := next((term for term in terms if holds(said, tokens(term))), None):
            refused.append((block, _UNMET.fill(term=term)))
        elif numbers := figures(block.text) - facts.figures:
            refused.append((block, _FIGURE.fill(number=min(numbers))))
        else:
            undecided.append(block)
    refused += _behind_the_page(contents, list(files), links, names, facts)
    for block, owner, under in misplaced(blocks, facts):
        reason = _MISPLACED.fill(owner=entry_name(facts, owner), under=entry_name(facts, under))
        refused.append((block, reason))
    body = (b for b in blocks if b.tag not in ("title", "attribute"))
    if "".join(facts.name) not in "".join(token for b in body for token in tokens(b.text)):
        refused.append((Block(facts.profile.text("name"), "index.html", "h1"), _NAME))

    # A builder and a judge read what is returned, so a private contact is never quoted in it.
    for contact, pattern in leaks.private_patterns(facts):
        refused = [one for one in refused if not leaks.reveals(one[0].text, pattern)]
        undecided = [block for block in undecided if not leaks.reveals(block.text, pattern)]
        holders = [path for path, text in files.items() if leaks.reveals(text, pattern)]
        if not holders and leaks.reveals(" ".join([*(b.text for b in seen), *links]), pattern):
            holders = ["index.html"]
        reason = _PRIVATE.fill(kind=contact.kind)
        refused += [(Block(f"[{contact.kind}]", path, "file"), reason) for path in holders]
    untrue = (Untrue(block.text, block.where, why.say(language)) for block, why in refused)
    return list(dict.fromkeys(untrue)), undecided


def _behind_the_page(
    contents: site_text.Contents,
    files: list[str],
    links: Sequence[str],
    names: list[str],
    facts: Facts,
) -> list[tuple[Block, Phrase]]:
    """Return what is refused in scripts, comments, attributes and links."""
    refused = []
    for block in contents.literals:
        said = tokens(block.text)
        if _SENTENCE.search(block.text) and not (
            facts.repeats(said) or facts.asserts_nothing(said)
        ):
            refused.append((block, _SCRIPTED))
    paths = [Block(path, path, "file") for path in files]
    for block in (*contents.asides, *contents.literals, *contents.links, *paths):
        for term in leaks.names_in(block.text, names):
            refused.append((replace(block, text=term), _UNMET.fill(term=term)))
    found = {block.text for block in contents.links}
    late = [link for link in links if link not in found]
    for block in (*contents.links, *(Block(link, "index.html", "a") for link in late)):
        if leaks.is_foreign(block.text, facts):
            refused.append((block, _LINK))
    return refused


def _without_ornament(blocks: list[Block]) -> list[Block]:
    """Remove copyright marks, and numbers that count up from one through the page."""
    starts = [match for block in blocks if (match := _NUMBERING.match(block.text))]
    numbers = {int(match[1] or match[2]) for match in starts}
    last = next(n for n in range(1, 101) if n not in numbers) - 1

    def plain(block: Block) -> Block:
        text = _COPYRIGHT.sub("", block.text)
        if (match := _NUMBERING.match(text)) and int(match[1] or match[2]) <= last:
            text = text[match.end() :]
        return replace(block, text=text.strip(), parts=tuple(map(plain, block.parts)))

    return [plain(block) for block in blocks]


def _unexplained(blocks: Sequence[Block], facts: Facts, titled: bool = False) -> Iterator[Block]:
    """Yield the blocks that neither repeat the facts nor are labels."""
    for n, block in enumerate(blocks):
        said = tokens(block.text)
        title = titled or block.tag in _TITLES
        if facts.repeats(said) or (title and facts.asserts_nothing(said)):
            continue
        if _is_pulled_out(n, blocks, facts):
            continue
        if not block.parts or _mixes_entries(block, facts):
            if title or not (len(said) < 5 and facts.asserts_nothing(said)):
                yield block
        else:
            yield from _unexplained(block.parts, facts, title)


def _is_pulled_out(n: int, blocks: Sequence[Block], facts: Facts) -> bool:
    """Say whether a block is a large figure, beside its unit or the fact that it repeats."""
    said = tokens(blocks[n].text)
    if len(said) > 3 or not figures(blocks[n].text):
        return False
    after = [tokens(block.text) for block in blocks[n + 1 : n + 3]]
    near = [said + one for one in after[:1]] + after + [tokens(b.text) for b in blocks[n - 1 : n]]
    return any(holds(one, said) and facts.owners(one) for one in near)


def _mixes_entries(block: Block, facts: Facts) -> bool:
    """Say whether a line pairs one entry's title with another's organisation."""
    named = [
        [f for f in facts.profile.facts if tokens(f.text) == tokens(part.text)]
        for part in block.parts
        if part.tag != "a"
    ]
    titles = {f.entry for same in named for f in same if f.kind == "title"}
    employers = {f.entry for same in named for f in same if f.kind == "organisation"}
    return bool(titles and employers and not titles & employers)
