"""Small operations on the XML of Office files, whose namespaces differ in the strict flavour."""

from lxml import etree

Element = etree._Element


def local(element: Element) -> str:
    """Return the element's name without its namespace. An unresolved entity has none."""
    return element.tag.rpartition("}")[2] if isinstance(element.tag, str) else ""


def prefix(element: Element) -> str:
    """Return the element's namespace in braces, to which a name can be added."""
    return str(element.tag).removesuffix(local(element))


def attribute(element: Element | None, name: str, default: str = "") -> str:
    """Return the attribute of this name, in whichever namespace."""
    for key, value in element.items() if element is not None else ():
        if key.rpartition("}")[2] == name:
            return value
    return default


def relation_id(element: Element) -> str:
    return next((value for key, value in element.items() if key.endswith("}id")), "")


def is_true(value: str | None) -> bool:
    return value in ("1", "true", "on")


def integer(value: str | None, default: int = 0) -> int:
    try:
        return int(value or "")
    except ValueError:
        return default


def remove(element: Element) -> None:
    """Remove an element, and keep the text that follows it."""
    if (parent := element.getparent()) is None:
        return
    if element.tail and (before := element.getprevious()) is not None:
        before.tail = (before.tail or "") + element.tail
    elif element.tail:
        parent.text = (parent.text or "") + element.tail
    parent.remove(element)


def choose_alternatives(root: Element, understood: set[str]) -> None:
    """Of content that is given twice, for new programs and for old, keep one form."""
    choices = list(root.iter("{*}AlternateContent"))
    for choice in choices:
        forms = list(choice)
        # A fallback requires nothing.
        usable = [form for form in forms if set(form.get("Requires", "").split()) <= understood]
        for form in forms:
            if form is not (usable or forms)[0]:
                choice.remove(form)
    if choices:
        etree.strip_tags(root, "{*}AlternateContent", "{*}Choice", "{*}Fallback")
