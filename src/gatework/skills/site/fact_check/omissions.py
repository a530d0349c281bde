"""Finds the facts and public contacts that a page does not show."""

from collections.abc import Mapping
from urllib.parse import unquote

from gatework.text import words

from ..profile import Contact, Fact, Profile
from . import site_text
from .restatements import bare_link, figures, holds, tokens


def omitted(profile: Profile, files: Mapping[str, str]) -> list[Fact | Contact]:
    """A fact that was shortened or reworded is there, so long as half of its words are."""
    contents = site_text.read(files)
    blocks = [one.text for one in contents.blocks if one.tag not in ("title", "attribute")]
    links = {bare_link(unquote(one.text)) for one in contents.links}
    page = tuple(token for text in blocks for token in tokens(text))
    items = profile.public()
    wordings = {tokens(one.text) for one in items}

    def is_shown(item: Fact | Contact) -> bool:
        if item.kind in ("link", "email"):
            address = bare_link(unquote(item.text))
            spelt = {bare_link(word) for text in blocks for word in text.split()}
            return address in links | spelt or _stands_alone(tokens(address), page, wordings)
        if item.kind == "phone" and any(_digits(item.text) == _digits(one) for one in links):
            return True
        if _stands_alone(tokens(item.text), page, wordings):
            return True
        others = (text for text in blocks if tokens(text) not in wordings)
        return any(_is_part_of(text, item, items) for text in others)

    return [one for one in items if tokens(one.text) and not is_shown(one)]


def _stands_alone(
    said: tuple[str, ...], page: tuple[str, ...], wordings: set[tuple[str, ...]]
) -> bool:
    """A title such as "Engineer" is not shown merely because "Senior Engineer" is."""
    text = f" {' '.join(page)} "
    for longer in wordings:
        if len(longer) > len(said) and holds(longer, said):
            text = text.replace(f" {' '.join(longer)} ", " | ")
    return f" {' '.join(said)} " in text


def _is_part_of(text: str, item: Fact | Contact, items: list[Fact | Contact]) -> bool:
    """Say whether a block is `item` in fewer or other words, and no other fact fits it better."""
    if item.kind == "period":
        years = {one for one in figures(item.text) if len(one) == 4}
        return bool(years) and years <= figures(text)
    said = set(words(text))

    def shared(one: Fact | Contact) -> int:
        return len(said & set(words(one.text)))

    ours = shared(item)
    enough = ours * 2 >= len(set(words(item.text))) or ours == len(said) > 2
    return enough and ours == max(map(shared, items))


def _digits(text: str) -> str:
    return "".join(filter(str.isdigit, text))[-8:]
