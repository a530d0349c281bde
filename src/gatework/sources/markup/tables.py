"""Tables of values, told from those that lay out a page, whichever tags they are made of."""

from lxml.html import HtmlElement

_MAX_CELL_CHARS = 500
_MAX_HEADED_CELL_CHARS = 3000
_ROLES = {"table": "table", "grid": "table", "rowgroup": "tbody", "row": "tr"}
_ROLES |= {"cell": "td", "gridcell": "td", "columnheader": "th", "rowheader": "th"}
# arXiv's pages.
_CLASSES = {"ltx_tabular": "table", "ltx_tr": "tr", "ltx_td": "td"}


def rewrite(root: HtmlElement, markup: str) -> None:
    has_cells = "cell" in markup and any(word in markup for word in ('cell"', "cell'", "=cell"))
    if not (has_cells or "ltx_td" in markup):
        return
    for element in root.iter("div", "span"):
        named = next(iter(element.get("class", "").split()), "")
        if tag := _ROLES.get(element.get("role", "")) or _CLASSES.get(named):
            element.tag = tag


def rows_of(table: HtmlElement) -> list[HtmlElement]:
    """Return its own rows, and not those of a table inside it."""
    return [row for row in table.iter("tr") if next(row.iterancestors("table")) is table]


def holds_data(table: HtmlElement) -> bool:
    if table.get("role") == "presentation" or next(table.iter("h1", "h2"), None) is not None:
        return False
    rows = [list(row.iterchildren("td", "th")) for row in rows_of(table)]
    if not any(len(row) > 1 for row in rows):
        return False
    is_headed = any(cell.tag == "th" for row in rows for cell in row)
    if table.find(".//pre") is not None or (not is_headed and table.find(".//table") is not None):
        return False
    most = _MAX_HEADED_CELL_CHARS if is_headed else _MAX_CELL_CHARS
    return all(len(" ".join(cell.text_content().split())) <= most for row in rows for cell in row)
