import random

import pytest

from gatework.sources import print_layout

from support.pdfs import EM, HEIGHT, WIDTH, annotation, font, line, lines, read, rule, show, text_of

BODY = lines(["The review draws on ticket records and on interviews with crews."], y=600)


@pytest.mark.parametrize(
    ("parts", "expected"),
    [
        (["It held 10", ("^", "6"), " cells."], "It held 10⁶ cells."),
        (["It held 10", ("^", "-3"), ", or less."], "It held 10⁻³, or less."),
        (["Add H", ("_", "2"), "O at V", ("_", "max"), "."], "Add H₂O at V_{max}."),
        (["It takes 2", ("^", "k/2"), " steps."], "It takes 2^{k/2} steps."),
        (["On the 21", ("^", "st"), " day."], "On the 21st day."),
        (["Dated by ", ("^", "14"), "C alone."], "Dated by ¹⁴C alone."),
        (["It rose in 2019", ("^", "3"), " by 12%", ("^", "4")], "It rose in 2019[3] by 12%[4]"),
        (["It rose.", ("^", "12"), " Then it fell."], "It rose.[12] Then it fell."),
        (["As reported", ("^", "3"), " here."], "As reported³ here."),
        (["Ann Lee", ("^", "1,2"), ", Bo Wu", ("^", "*")], "Ann Lee[1,2], Bo Wu[*]"),
        (["At 25 ", ("^", "o"), "C or 77", ("^", "0"), "F."], "At 25 °C or 77°F."),
        ([("^", "1"), "Harbour Office"], "[1] Harbour Office"),
        (["He is ", ("~", "not"), " liable."], "He is ~~not~~ liable."),
    ],
)
def test_marks_are_written_apart_from_the_words_beside_them(parts, expected):
    assert text_of(line(*parts)) == expected


def test_a_figure_that_is_raised_but_no_smaller_is_an_exponent():
    assert (
        text_of("BT /Latin 10 Tf 60 700 Td (10) Tj 4 Ts (6) Tj 0 Ts ( cells) Tj ET") == "10⁶ cells"
    )


@pytest.mark.parametrize("note", [[("^", "2"), "See the annex."], ["2 See the annex."]])
def test_a_footnote_claims_its_mark_and_leaves_the_exponents(note):
    sentence = line("As reported", ("^", "2"), ", 25 m", ("^", "2"), " held 10", ("^", "2"), ".")
    text = text_of(sentence + BODY + line(*note, y=100, size=8))

    assert text.startswith("As reported[2], 25 m² held 10².")
    assert text.endswith("\n\n[2] See the annex.")


@pytest.mark.parametrize(
    ("parts", "expected"),
    [
        (["With x", ("^", "2"), " in 250", ("^", "2"), " cases."], "With x² in 250[2] cases."),
        (["It has 10", ("^", "2"), " cases."], "It has 10[2] cases."),
        (["It has 3 × 10", ("^", "2"), " cases."], "It has 3 × 10² cases."),
        (["It has 25", ("^", "2"), " or 36", ("^", "2"), "."], "It has 25² or 36²."),
    ],
)
def test_a_note_with_no_other_mark_takes_the_one_least_like_an_exponent(parts, expected):
    page = line(*parts) + BODY + line(("^", "2"), "See the annex.", y=100, size=8)

    assert text_of(page).startswith(expected)


@pytest.mark.parametrize(
    ("early", "late", "expected"),
    [
        (
            show("It has 10", 60, 700) + show("fungi.", 124, 700),
            show("8", 114, 703.5, 7),
            "It has 10⁸ fungi.",
        ),
        ("BT /Latin 10 Tf 60 700 Td [(Add H) -420 (O.)] TJ ET ", show("2", 90, 698, 7), "Add H₂O."),
        (
            show("He is", 60, 700) + show("liable.", 116, 700),
            show("not", 94, 700),
            "He is not liable.",
        ),
        (show("It has 10", 60, 700), show("8", 114, 703.5, 7), "It has 10⁸"),
    ],
)
def test_text_that_is_drawn_last_goes_back_into_its_line(early, late, expected):
    first, last = text_of(early + BODY + late).split("\n\n")

    assert (first, last[-6:]) == (expected, "crews.")


def test_a_small_fraction_is_neither_an_exponent_nor_struck():
    half = show("1", 91, 704, 7) + rule(91, 702.5, 4.2) + show("2", 91, 696.5, 7)

    assert text_of(show("Add 3", 60, 700) + half + show("cups.", 101, 700)) == "Add 3 1/2 cups."


@pytest.mark.parametrize(
    ("drawn", "expected"),
    [
        (rule(96, 703, 18), "He is ~~not~~ liable."),
        ("96 702.6 18 0.6 re f", "He is ~~not~~ liable."),
        ("q 2 0 0 2 0 0 cm 48 351.3 9 0.3 re f Q", "He is ~~not~~ liable."),
        (rule(96, 698.5, 18), "He is not liable."),
        (rule(96, 709, 18), "He is not liable."),
        (rule(20, 703, 550), "He is not liable."),
        ("1 g 96 702.6 18 0.6 re f", "He is not liable."),
        ("1 1 0 rg 96 698 18 11 re f", "He is not liable."),
    ],
)
def test_only_a_line_through_the_words_strikes_them(drawn, expected):
    assert text_of(line("He is not liable.") + drawn) == expected


def test_a_strike_out_annotation_goes_on_across_a_line_end():
    quads = "/QuadPoints [240 709 288 709 240 697 288 697 60 696 102 696 60 684 102 684]"
    page = lines(["The owner of the boat is then not con-", "sidered liable."])
    text = text_of(page, annotations=[annotation("StrikeOut", (60, 684, 288, 709), quads)])

    assert text == "The owner of the boat is then ~~not considered~~ liable."


@pytest.mark.parametrize(
    ("spec", "codes", "expected"),
    [
        (font("ABCDEF+CMR10", unnamed=b"\x0b\x0e"), b"e\x0borts, o\x0ece", "efforts, office"),
        (font("CMR9", unicode={0x41: "↵"}), b"eAorts", "efforts"),
        (font("CMMI10", unicode={0x41: "↵"}), b"A", "α"),
        (font("SFRM1000", unnamed=b"\x1c\x15"), b"\x1cve 2\x156", "five 2–6"),
        (font("CMSY10", unnamed=b"\x14"), b"A\x14B", "A≤B"),
        (font("Calibri", unicode={0x41: "Ɵ"}), b"naAon", "nation"),
        (font("SymbolMT", unicode={0x6D: "\uf06d", 0x41: "\uf0b3"}), b"Am", "≥μ"),
        (font("SymbolMT", unicode={0x6D: "m", 0x41: "×"}), b"Am", "×μ"),
        (font("ABCDEF+StandardSymbolsPS", unicode={0x6D: "m"}), b"m", "μ"),
        (font("StandardSymL", unicode={0x6D: "\uf0b3"}), b"m", "≥"),
        (font("OpenSymbol", unicode={0x6D: "\uf06d", 0x41: "\uf0fe", 0x42: "+"}), b"mAB", "μ☑+"),
        (font("Dingbats", unicode={0x41: "4", 0x42: "✗"}), b"AB", "✔✗"),
        (font("DejaVuSans"), b"\xfe \xa8", "☑ ☐"),
        (font("DejaVuSans"), b"\xfea\xf0", "það"),
        (font("Wingdings-Regular", unicode={0x41: "\uf0fc"}), b"A", "✓"),
        (font("Georgia", unicode={0x2D: "\xad"}), b"2-6", "2-6"),
        (font("Georgia", unicode={0x2D: "-\xad‐"}), b"2-6", "2-6"),
        (font("Georgia", unicode={0x2D: "‑"}), b"2-6", "2‑6"),
        (font("FontAwesome", unicode={0x41: "\uf095"}), b"A555", "555"),
    ],
)
def test_a_glyph_is_told_by_its_font_when_its_unicode_fails(spec, codes, expected):
    page = line("It reads ", ("F", codes), " here.")

    assert text_of(page, fonts={"F": spec}) == f"It reads {expected} here."


@pytest.mark.parametrize(
    "spec",
    [
        font("Odd", unnamed=b"A"),
        font("Odd", unicode={0x41: "\ue123"}),
        font("Odd", unicode={65: "\x01"}),
    ],
)
def test_a_glyph_that_cannot_be_told_is_shown_and_named_in_a_gap(spec):
    document = read(BODY, line("Give 5 ", ("F", b"Ag"), " a day."), fonts={"F": spec})

    assert document.text.endswith("Give 5 \ufffdg a day.")
    (gap,) = document.gaps
    assert "pages: 2" in gap.en and "第 2 页" in gap.zh


def test_an_accent_that_is_drawn_over_a_letter_joins_it():
    assert text_of(show("G¨", 60, 700) + show("odel said `a` so", 66, 700)) == "Gödel said `a` so"


@pytest.mark.parametrize(
    ("second", "joined"), [("6 hours in all.", "2-6 hours in all."), ("6. It is long.", "2-6. It")]
)
def test_a_hyphen_between_figures_is_kept_at_a_line_end(second, joined):
    assert joined in text_of(lines(["The crossing to the island takes 2-", second]))


def test_a_drop_cap_begins_its_word():
    rest = lines(["he harbour authority published a", "review of the ferry."], x=90)

    assert text_of(show("T", 60, 674, 44) + rest).startswith("The harbour authority")


def test_ruby_readings_are_left_out_but_a_small_line_above_is_not():
    ruby = show("とうきょう", 60, 711, 4, font="Han")
    label = show("name", 60, 611, 6) + show("上海港", 60, 600, font="Han")
    text = text_of(
        show("東京", 60, 700, font="Han") + ruby + show("の港。", 80, 700, font="Han") + label
    )

    assert text.split() == ["東京の港。", "name", "上海港"]


def test_columns_of_chinese_are_read_downwards_and_from_the_right():
    text = "茶树喜欢多雾的山地，叶片生长缓慢，因此保留了更多的香气。"
    page = "".join(
        show(c, 400 - at // 15 * 15, 700 - at % 15 * 10, font="Han") for at, c in enumerate(text)
    )

    assert text_of(page) == text


@pytest.mark.parametrize("one_by_one", [False, True])
@pytest.mark.parametrize(
    ("standing", "expected"),
    [
        ([*".امهرد 1,250.5 رعسلا"], "السعر 1,250.5 درهما."),
        ([*"ديدج Windows 11 ماظن"], "نظام Windows 11 جديد"),
        ([*"%25 ةبسنب"], "بنسبة 25%"),
        ([*"(חודה יפל) 25%-ב הלע"], "עלה ב-25% (לפי הדוח)"),
        ([*")חודה יפל( הלע"], "עלה (לפי הדוח)"),
        ([*"The words םלוע םולש mean peace."], "The words שלום עולם mean peace."),
        (["\ufee1", "\ufefc", "\ufeb3"], "سلام"),
        (["م", "لا", "س"], "سلام"),
    ],
)
def test_right_to_left_words_come_in_the_order_of_reading(standing, expected, one_by_one):
    codes = {sign: 0x41 + at for at, sign in enumerate(dict.fromkeys(standing))} | {" ": 0x20}
    drawn = bytes(codes[sign] for sign in standing)
    parts = [("F", bytes([code])) for code in drawn] if one_by_one else [("F", drawn)]
    spec = font("Naskh", unicode={code: sign for sign, code in codes.items()})

    assert text_of(line(*parts), fonts={"F": spec}) == expected


def test_text_that_the_layout_loses_is_named_in_a_gap(monkeypatch):
    paragraphs = print_layout._paragraphs
    monkeypatch.setattr(print_layout, "_paragraphs", lambda *given: paragraphs(*given)[1:])

    (gap,) = read(line("Fares rose by 12 per cent.") + BODY).gaps
    assert "Fares rose by 12 per cent." in gap.en


WORDS = ["harbour", "ferry", "crew", "fares", "island", "review", "northern", "pier", "fleet"]


def _word(choose):
    """Return how a word is drawn, and how it must be read."""
    word, digit = choose.choice(WORDS), choose.randrange(10)
    return choose.choice(
        [
            *[([word], word)] * 8,
            ([f"4,2{digit}0"], f"4,2{digit}0"),
            (["10", ("^", str(digit))], "10" + "⁰¹²³⁴⁵⁶⁷⁸⁹"[digit]),
            (["co", ("_", str(digit))], "co" + "₀₁₂₃₄₅₆₇₈₉"[digit]),
            (["v", ("_", word)], f"v_{{{word}}}"),
            ([f"{word},", ("^", f"1{digit}")], f"{word},[1{digit}]"),
            (["is ", ("~", word), " a"], f"is ~~{word}~~ a"),
        ]
    )


@pytest.mark.parametrize("seed", range(40))
def test_known_text_is_found_again_under_any_furniture(seed):
    choose = random.Random(seed)
    size = choose.choice([9, 10, 12])
    numbered, stamped, turned = (choose.random() < 0.5 for _ in range(3))
    top = WIDTH if turned else HEIGHT
    expected, pages = [], []
    for number in range(1, choose.randint(2, 4) + 1):
        page = line("Harbour Quarterly", y=top - 30, size=8) + line(str(number), x=300, y=30)
        for row in range(12):
            parts, width = [choose.choice(WORDS) + ". Then"], 0
            expected.append(parts[0])
            while width < 300:
                drawn, written = _word(choose)
                parts += [" ", *drawn]
                expected.append(written)
                widths = (
                    len(p) if isinstance(p, str) else len(p[1]) * (1 if p[0] == "~" else 0.7)
                    for p in parts
                )
                width = sum(widths) * size * EM
            y = top - 100 - row * size * 1.4
            page += line(str(number * 12 + row), x=20, y=y, size=7) * numbered
            page += line(*parts, y=y, size=size)
        page += show("DRAFT", 150, 350, 60, turn="0.8 0.6 -0.6 0.8", grey=0.8) * stamped
        pages.append(f"q 0 1 -1 0 595 0 cm {page} Q" if turned else page)

    words = text_of(*pages).split()

    assert words.count("DRAFT") == stamped
    assert [word for word in words if word != "DRAFT"] == " ".join(expected).split()
