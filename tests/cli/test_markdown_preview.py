"""What a reviewer reads at a terminal."""

from rich.console import Console

from gatework.cli.markdown_preview import preview_parts

FRONT = """---
id: gw-afe35bdb5704
source: "/saved/面包.html"
link: "https://bread.example/stale"
category: learn
source_sha256: "940cfd6f"
checksum: "c3c9d16d97d6"
---
"""


def printed(body, front=""):
    console = Console(width=200, color_system=None)
    with console.capture() as capture:
        console.print(preview_parts(front + body)[1])
    return [line.strip("▌ ") for line in capture.get().splitlines() if line.strip("▌ ")]


def test_a_source_that_the_front_matter_names_is_not_repeated_under_each_quote():
    body = (
        "[面包.html](file:///saved/%E9%9D%A2%E5%8C%85.html)\n\n"
        "> — [paragraph 4](https://bread.example/stale#:~:text=Bread%20goes)"
    )
    assert printed(body, FRONT) == ["面包.html", "— paragraph 4"]


def test_every_other_destination_is_printed_once():
    body = "[one](https://bread.example/stale?to=x) [two](https://bread.example/stale?to=x#end)"
    assert printed(body, FRONT) == ["one (https://bread.example/stale?to=x) two"]


def test_code_is_printed_as_it_is():
    assert printed("`[!a] [b](c) [b](c)`") == ["[!a] [b](c) [b](c)"]


def test_a_callout_has_its_title_on_a_line_of_its_own():
    assert printed("> [!summary] In short\n> Bread firms.") == ["In short", "Bread firms."]


def test_only_gateworks_own_hashes_leave_the_front_matter():
    assert preview_parts(FRONT)[0].splitlines() == FRONT.splitlines()[2:5]
    assert preview_parts("---\nid: 7\nchecksum: mine\n---\n")[0] == "id: 7\nchecksum: mine"


def test_a_file_needs_no_front_matter():
    assert (preview_parts("Bread firms.")[0], printed("Bread firms.")) == ("", ["Bread firms."])
