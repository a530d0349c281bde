"""A long text in pieces. One call on all of it would hold up every other thread, and Ctrl-C."""

_PIECE_CHARS = 100_000


def in_pieces(text: str) -> list[str]:
    """Cut `text` after line ends only, so that no word is parted."""
    pieces, start = [], 0
    while (cut := text.find("\n", start + _PIECE_CHARS)) >= 0:
        pieces.append(text[start : cut + 1])
        start = cut + 1
    return [*pieces, text[start:]]
