"""Which edges a workflow's drawing has, and where they run."""

import re
from itertools import combinations

import pytest

from gatework.flow import parse_workflow
from gatework.flow.graph import graph_of
from gatework.plugins.registry.skills import BUILT_IN
from gatework.runtime.catalogue import Catalogue
from gatework.web.graph import draw

TEXT = """name: edges
steps:
  a: {uses: core.value, with: {value: [1]}}
  b: {uses: core.value, with: {value: "{{ a }}"}}
  gated: {uses: core.value, when: "{{ a }}", with: {value: "{{ b }}"}}
  lenient: {uses: core.value, with: {value: "{{ gated | default(0) }} {{ a }} {{ b }}"}}
  list:
    each: "{{ a }}"
    steps:
      again:
        repeat: {until: "{{ n > b }}", max: 2}
        steps:
          n: {uses: core.value, when: "{{ lenient }}", with: {value: 1}}
  last: {uses: core.value, with: {value: "{{ list }}"}}
"""


def layers(drawing):
    yield drawing
    for box in drawing.boxes:
        yield from layers(box.inner) if box.inner else ()


def test_each_edge_says_how_it_decides():
    drawn = {
        (edge.source, edge.target, edge.link.kind, edge.link.optional, edge.link.implied)
        for layer in layers(draw(parse_workflow(TEXT, "edges")))
        for edge in layer.edges
    }
    assert drawn == {
        ("a", "b", "plain", False, False),
        ("a", "gated", "when", False, False),
        ("b", "gated", "plain", False, False),
        ("a", "lenient", "plain", False, True),
        ("b", "lenient", "plain", False, False),
        ("gated", "lenient", "plain", True, False),
        ("a", "list", "each", False, False),
        ("b", "list", "inner", False, False),
        ("lenient", "list", "inner", False, False),
        ("b", "list.again", "until", False, False),
        ("lenient", "list.again", "inner", False, False),
        ("lenient", "list.again.n", "when", False, False),
        ("list.again.n", "list.again", "until", False, False),
        ("list", "last", "plain", False, False),
    }


def test_the_editor_shows_them(tab, install):
    install("workflows/edges.yaml", TEXT)
    tab.goto("/workflows/edges")
    edge = tab.locator('.edge.decides[data-from="a"][data-to="gated"]')
    edge.wait_for(state="attached")
    assert tab.locator(".edge.optional[data-from]").get_attribute("data-from") == "gated"
    assert "↻ until" in tab.locator(".port text").all_text_contents()
    tab.locator('.node[data-path="gated"]').press("Enter")
    assert "lit" in edge.get_attribute("class")


def waits_of(graph, layer):
    """Pair what the scheduler has each step wait for with what is drawn into it."""
    for box in layer.boxes:
        node = graph.nodes[box.step.name]
        yield node.after, {edge.link.source for edge in layer.edges if edge.target == box.path}
        yield from waits_of(node.inner, box.inner) if box.inner else ()


@pytest.mark.parametrize("file", sorted(BUILT_IN.glob("*/workflows/*.yaml")), ids=lambda f: f.stem)
def test_a_built_in_has_every_edge_and_none_runs_through_a_box(file, tmp_path):
    workflow = Catalogue(tmp_path).workflow(file)[0]
    drawing = draw(workflow)
    assert all(waited <= drawn for waited, drawn in waits_of(graph_of(workflow), drawing))
    for layer in layers(drawing):
        boxes = [(b.x, b.y, b.x + b.width, b.y + b.height) for b in (*layer.boxes, *layer.ports)]
        for one, other in combinations(boxes, 2):
            assert one[1] != other[1] or one[2] < other[0] or other[2] < one[0]
        for edge in layer.edges:
            for x, y in re.findall(r"(\d+) (\d+)(?=C)", edge.route)[1:]:
                assert not any(a < int(x) < c and b < int(y) < d for a, b, c, d in boxes)
