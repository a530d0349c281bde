"""Documents with known text, marks and nesting are written in each format, and read again."""

import random

import pytest

from gatework.sources.formats import parse

from support.files import make_epub

WORDS = ["ferry", "harbour", "crew", "Über", "渡轮", "港口的船", "timetable", "pier", "fuel"]
CONTAINERS = {
    "list": ("<ul><li>", "</li></ul>", "- "),
    "quote": ("<blockquote>", "</blockquote>", "> "),
    "frame": ("<div><section>", "</section></div>", ""),
}


def piece(chance):
    """Return one stretch as HTML, as Markdown, and as it must be read."""
    word, n, m = chance.choice(WORDS), chance.randrange(1, 999), chance.randrange(10)
    raised, lowered = f"{n}<sup>{m}</sup>", f"{word}<sub>{m}</sub>"
    return chance.choice(
        [
            (word, word, word),
            (f"<b>{word}</b>", f"**{word}**", word),
            (raised, raised, f"{n}{'⁰¹²³⁴⁵⁶⁷⁸⁹'[m]}"),
            (lowered, lowered, f"{word}{'₀₁₂₃₄₅₆₇₈₉'[m]}"),
            (f"<del>{word} {n}</del>", f"~~{word} {n}~~", f"~~{word} {n}~~"),
            (f"{n}<sup><a href='#n'>{m}</a></sup>", f"{n}[^{m}]", f"{n}[{m}]"),
            (f"{n}&#8209;{m}", f"{n}\u2011{m}", f"{n}\u2011{m}"),
            ("time&shy;table", "time\xadtable", "timetable"),
            ("<ruby>港<rt>gǎng</rt></ruby>", "<ruby>港<rt>gǎng</rt></ruby>", "港"),
            (f"<math><msub><mi>x</mi><mn>{n}</mn></msub></math>", *[f"$x_{{{n}}}$"] * 2),
        ]
    )


def document(seed):
    chance = random.Random(seed)
    html, markdown, expected = [], [], []
    for number in range(chance.randint(3, 12)):
        parts = zip(*(piece(chance) for _ in range(chance.randint(3, 14))), strict=True)
        as_html, as_markdown, text = (f"Part {number} says {' and '.join(p)} here." for p in parts)
        depth = chance.choice([0, 0, 1, 2, 5, 12, 25, 300])
        around = chance.choices(list(CONTAINERS.values()), k=depth)
        opened, closed = "".join(c[0] for c in around), "".join(c[1] for c in reversed(around))
        html.append(f"{opened}<p>{as_html}</p>{closed}")
        markdown.append("".join(c[2] for c in around) + as_markdown)
        expected.append(text)
    return "".join(html), "\n\n".join(markdown), expected


@pytest.mark.parametrize("seed", range(25))
@pytest.mark.parametrize("kind", ["html", "epub", "markdown"])
def test_every_paragraph_is_found_again_in_order(kind, seed, tmp_path):
    html, markdown, expected = document(seed)
    data = {
        "html": f"<html><nav><a href='/'>Home</a></nav><article>{html}</article>".encode(),
        "epub": make_epub(tmp_path / "a.epub", {"": html}).read_bytes(),
        "markdown": markdown.encode(),
    }
    found = parse(data[kind], kind)

    assert [line.lstrip("-> ") for line in found.text.split("\n") if line] == expected
    assert found.gaps == ()
