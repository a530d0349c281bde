"""How near recognised text is to what was printed or said."""

from difflib import SequenceMatcher


def likeness(recognised, original):
    """From 0 to 1, by letters and digits. A model's last digits differ between processors, and
    with them its choice of punctuation or of a doubtful character."""
    one, other = ("".join(filter(str.isalnum, text)) for text in (recognised, original))
    return SequenceMatcher(None, one, other, autojunk=False).ratio()
