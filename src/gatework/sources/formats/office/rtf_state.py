"""The settings that hold within a group of an RTF file."""

from typing import Literal, NamedTuple

from gatework.sources.formats.office import style_markers

SETTINGS = ("f", "uc", "plain", "v", "deleted", "strike", "striked", "ul", "ulnone")
POSITIONS = ("super", "sub", "nosupersub", "up", "dn")

Mode = Literal["text", "fonts", "instruction", "other", "math", "dropped"]


class State(NamedTuple):
    mode: Mode = "text"
    font: int | None = None
    script: int = 0
    moved: int = 0
    struck: int = 0
    hidden: bool = False
    deleted: bool = False
    note: int = 0
    fallback: int = 1
    underlined: int = 0
    running: bool = False
    """Whether it is in a header or a footer, whose text is kept from the parser."""


def changed(state: State, name: str, number: int | None) -> State:
    on = number != 0
    if name == "plain":
        return State(state.mode, note=state.note, fallback=state.fallback, running=state.running)
    if name in ("up", "dn"):
        offset = (6 if number is None else number) * (1 if name == "up" else -1)
        return state._replace(
            moved=style_markers.by_position(offset, style_markers.MIN_HALF_POINTS)
        )
    if name in ("super", "sub", "nosupersub"):
        script = {"super": style_markers.RAISED, "sub": style_markers.LOWERED}.get(name, 0)
        return state._replace(script=script * on)
    if name in ("strike", "striked"):
        return state._replace(struck=style_markers.STRUCK * on)
    if name in ("ul", "ulnone"):
        return state._replace(underlined=style_markers.UNDERLINED * (on and name == "ul"))
    if name == "f":
        return state._replace(font=number)
    if name == "uc":
        return state._replace(fallback=max(0, number or 0))
    return state._replace(hidden=on) if name == "v" else state._replace(deleted=on)
