import pytest

from support.pdfs import line, lines, read, show, text_of

PRICES = [["Item", "Adult", "Child"], ["Day return", "12", ""], ["Bicycle", "", "4.50"]]
WRITTEN = "Item | Adult | Child\nDay return | 12\nBicycle | | 4.50"
PROSE = [
    "The harbour authority published a",
    "review of the ferry service, with",
    "figures for each of the 12 routes",
    "that it runs between the islands.",
]


def table(rows, columns=(60, 160, 240)):
    return "".join(
        show(text, x, 700 - 14 * at)
        for at, row in enumerate(rows)
        for text, x in zip(row, columns, strict=False)
        if text
    )


def test_each_row_has_its_line_and_each_figure_its_column():
    document = read(line("The fares are as follows.", y=716) + table(PRICES) + lines(PROSE, y=658))

    (block,) = document.blocks
    assert (block.kind, document.text[block.start : block.end]) == ("table", WRITTEN)
    assert (document.text.split("\n\n")[-1], document.gaps) == (" ".join(PROSE), ())


def test_a_row_may_be_drawn_in_one_go():
    assert text_of(lines(f"{a:<14}{b:>5}{c:>9}".rstrip() for a, b, c in PRICES)) == WRITTEN


def test_a_cell_that_is_drawn_last_is_in_its_row():
    page = table([*PRICES, ["Dog", "2", "1"]]) + show("6", 240, 686)

    assert text_of(page).split("\n")[1] == "Day return | 12 | 6"


def test_a_wrapped_cell_stays_in_its_row():
    wrapped = lines(["Day re-", "turn"], y=686) + show("12", 160, 686)
    last = show("Dog", 60, 659) + show("2", 160, 659) + lines(["only on", "deck"], x=240, y=659)

    assert text_of(table(PRICES[:1]) + wrapped + last).split("\n")[1:] == [
        "Day return | 12",
        "Dog | 2 | only on deck",
    ]


@pytest.mark.parametrize(
    "page",
    [
        lines(PROSE) + lines(PROSE, x=300),
        table(zip(PROSE, PROSE, strict=True), (60, 300)),
        table([["1.", "Rope"], ["2.", "Nails"], ["3.", "Tar"]], (60, 90)),
        table([["a = b", "(1)"], ["c = d", "(2)"], ["e = f", "(3)"]]),
    ],
)
def test_columns_of_prose_lists_and_numbered_equations_are_no_tables(page):
    assert "|" not in text_of(page)
