"""How alike the structures of some sites are, beside one template filled with the same resumes.

    python benchmarks/sites.py SITE SITE... --resumes RESUME RESUME...

Each SITE is a folder with an index.html. Each RESUME is read by rules and rendered in one and the
same built-in layout. Both measures run from 0 to 1, and ignore text, attributes and styles:

paths  the Jaccard index of the runs of three nested tags, however often each occurs
order  difflib's ratio of the tags with their depths, in document order, repeated siblings once
"""

import argparse
from collections.abc import Iterator
from difflib import SequenceMatcher
from itertools import combinations
from pathlib import Path
from statistics import mean
from tempfile import TemporaryDirectory

from lxml import etree

from gatework import Document, Gatework
from gatework.skills.site.design import recommend
from gatework.skills.site.facts import read_by_rules
from gatework.skills.site.rule_based import render

Shape = tuple[str, tuple["Shape", ...]]


def shape(element: etree._Element) -> Shape:
    """Return the tree of tags. A longer list is no other structure, so like siblings count once."""
    children = element.iterchildren(etree.Element) if element.tag != "svg" else ()
    kept = (shape(child) for child in children if child.tag not in ("script", "style"))
    return str(element.tag), tuple(dict.fromkeys(kept))


def paths(tree: Shape, above: tuple[str, ...] = ()) -> Iterator[tuple[str, ...]]:
    path = (*above, tree[0])
    yield path
    for child in tree[1]:
        yield from paths(child, path)


def similarity(first: str, second: str) -> tuple[float, float]:
    """Return the measures `paths` and `order` for two pages."""
    parser = etree.HTMLParser(encoding="utf-8")
    roots = (etree.fromstring(page.encode(), parser) for page in (first, second))
    bodies = (next(root.iter("body")) for root in roots)
    one, other = (list(paths(shape(body))) for body in bodies)
    a, b = ({path[-3:] for path in found} for found in (one, other))
    x, y = ([(len(path), path[-1]) for path in found] for found in (one, other))
    return len(a & b) / len(a | b), SequenceMatcher(None, x, y, autojunk=False).ratio()


def templated(resumes: list[Path]) -> dict[str, str]:
    """Return each resume's page, all in the design that rules recommend for the first."""
    profiles = {}
    with TemporaryDirectory() as home, Gatework(home=home, model="offline") as gatework:
        for resume in resumes:
            if resume.suffix == ".json":
                document = Document(str(resume), resume.read_text(encoding="utf-8-sig"))
            else:
                document = gatework.extract(resume).document
            if document is None:
                raise SystemExit(f"{resume} cannot be read. `gatework extract` says why.")
            profiles[str(resume)] = read_by_rules(document)
    design = recommend(next(iter(profiles.values())))
    return {name: render(profile, design)["index.html"] for name, profile in profiles.items()}


def report(title: str, pages: dict[str, str]) -> None:
    rows = {f"{a} / {b}": similarity(pages[a], pages[b]) for a, b in combinations(pages, 2)}
    rows["mean"] = mean(r[0] for r in rows.values()), mean(r[1] for r in rows.values())
    print(f"paths  order  {title}")
    for name, (by_paths, by_order) in rows.items():
        print(f"{by_paths:5.2f}  {by_order:5.2f}  {name}")
    print()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("sites", nargs="+", type=Path)
    parser.add_argument("--resumes", nargs="+", type=Path, required=True)
    given = parser.parse_args()
    if len(set(given.sites)) < 2 or len(set(given.resumes)) != len(set(given.sites)):
        parser.error("Name at least two sites, and the resume of each.")
    indexes = [site / "index.html" for site in given.sites]
    if missing := [path for path in (*indexes, *given.resumes) if not path.is_file()]:
        parser.error(f"{missing[0]} is not a file.")
    report("the sites", {str(path.parent): path.read_text(encoding="utf-8") for path in indexes})
    report("one fixed template", templated(given.resumes))


if __name__ == "__main__":
    main()
