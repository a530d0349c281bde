import asyncio
import io

import pytest
from PIL import Image

from gatework.sources.browser import find_browser
from gatework.sources.browser.page_check import look_at, screenshots
from gatework.types import speaking

from support import need
from support.site import Site

HEAD = """<!doctype html><html lang="en"><meta charset="utf-8"><title>Ann Lee</title>
<meta name="viewport" content="width=device-width"><meta name="description" content="Her work">"""
DOT = b'<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"><text>In a file</text></svg>'
REVEAL = """<script>const seen = new IntersectionObserver(all => all.forEach(
  one => one.isIntersecting && one.target.classList.add("in")));
if (!matchMedia("(prefers-reduced-motion: reduce)").matches)
  document.querySelectorAll(".late").forEach(one => seen.observe(one));</script>"""
STYLE = """.late { opacity: 0; transition: opacity 1s; margin-top: 1500px } .late.in { opacity: 1 }
#spin { width: 9px; animation: spin 1s infinite } @keyframes spin { to { rotate: 1turn } }"""

SOUND = f"""{HEAD}<style>{STYLE} :root {{ color-scheme: light dark }}
@media (prefers-reduced-motion: reduce) {{ .late {{ opacity: 1 }} #spin {{ animation: none }} }}
.skip {{ position: absolute; left: -999px }} h1::after {{ content: "Generated" }}
.reader {{ position: absolute; width: 1px; height: 1px; overflow: hidden; white-space: nowrap }}
#block {{ height: 200px; background: red }}
</style><main id="main"><a class="skip" href="#main">Skip</a>
<h1>Ann <em>Lee</em> builds</h1><p class="reader">For screen readers</p><p hidden>Hidden</p>
<div style="overflow-x: auto" tabindex="0"><p style="width: 900px">Scrolls by itself</p></div>
<p><a href="cv.html#jobs" title="Tip" aria-label="CV, in full">CV</a></p>
<p><a href="https://example.invalid/">Elsewhere</a></p><img src="点.svg" alt="Alt">
<svg role="img" aria-label="Chart"><text y="20">Drawn</text></svg><div id="spin"></div>
<noscript><p>No script</p></noscript><p id="now">Replaced</p><p id="later"></p>
<div class="late" id="block"></div><p class="late" style="margin: 0">Revealed</p></main>{REVEAL}
<script>now.textContent = "Scripted"; setTimeout(() => later.textContent = "Delayed", 6e4)</script>
"""
FAULTY = f"""{HEAD}<style>{STYLE}
@media (prefers-color-scheme: dark) {{ #night {{ color: #333; background: #222 }} }}
</style><link rel="stylesheet" href="OTHER/font.css"><main><h1>Ann Lee builds things</h1>
<div id="wide" style="width: 600px">Wide</div><p id="faint" style="color: #ccc">Faint</p>
<div style="overflow-x: hidden"><p id="cut" style="white-space: nowrap">{"word " * 16}</p></div>
<p id="night">Night</p><img id="bare" src="点.svg"><img src="gone.png" alt="Gone">
<img id="garbled" src="garbled.png" alt="Garbled"><p><a id="dead" href="nowhere.html">Dead</a></p>
<p><a id="adrift" href="#none">Adrift</a></p><p><a id="far" href="cv.html#none">Far</a></p>
<p><a id="rooted" href="/cv.html">Rooted</a></p><div id="spin"></div>
<p class="late" id="lost">Lost</p></main>{REVEAL}
<script>console.error("Logged"); fetch("OTHER/count").catch(() => 0); absent()</script>
"""


def look(html):
    need(find_browser(), "no Chrome, Edge or Chromium")
    files = {"点.svg": DOT, "garbled.png": b"?", "cv.html": b'<p id="jobs">'}
    return asyncio.run(look_at(files | {"index.html": html.encode()}, "index.html"))


@pytest.fixture(scope="module")
def sound():
    return look(SOUND)


@pytest.fixture(scope="module")
def faulty():
    with Site() as other:
        return look(FAULTY.replace("OTHER", other.url)), other


def test_a_sound_page_has_only_a_note_on_what_cannot_be_measured(sound):
    (unmeasured,) = sound.faults
    assert (unmeasured.where, unmeasured.serious) == ("#main > svg > text", False)
    assert sound.links == ["#main", "cv.html#jobs", "https://example.invalid/"]


def test_whatever_could_be_read_is_among_the_texts_by_block(sound):
    assert {one.text for one in sound.texts} >= {
        *(
            "Ann Lee",
            "Her work",
            "Ann Lee builds",
            "Generated",
            "Hidden",
            "Tip",
            "CV, in full",
            "Alt",
        ),
        *("Drawn", "In a file", "No script", "Replaced", "Scripted", "Delayed", "Revealed"),
    }


def test_screenshots_show_each_size_and_what_scrolling_reveals(sound):
    shots = {one.name: Image.open(io.BytesIO(one.data)) for one in sound.screenshots}
    assert [shot.width for shot in shots.values()] == [1440, 1440, 768, 768, 360, 360]
    whole = shots["phone-full.jpg"]
    red, green, _ = whole.getpixel((180, whole.height - 120))
    assert red > 240 > 20 > green


@pytest.mark.parametrize(
    ("kind", "where", "words"),
    [
        ("overflow", "#wide", "360px screen"),
        ("overflow", "#cut", "cut off"),
        ("contrast", "#faint", "#cccccc"),
        ("contrast", "#night", "dark scheme"),
        ("accessibility", "#bare", "image-alt"),
        ("link", "index.html", "gone.png"),
        ("link", "#garbled", "not an image"),
        ("link", "#dead", "nowhere.html"),
        ("link", "#adrift", "'none'"),
        ("link", "#far", "'none'"),
        ("link", "#rooted", "relative"),
        ("script", "index.html", "absent is not defined"),
        ("script", "index.html", "Logged"),
        ("motion", "#spin", "still runs"),
        ("motion", "#lost", "never appears"),
        ("request", "index.html", "font.css"),
        ("request", "index.html", "/count"),
    ],
)
def test_each_fault_is_named_once(faulty, kind, where, words):
    alike = [one for one in faulty[0].faults if (one.kind, one.where) == (kind, where)]
    assert [one.serious for one in alike if words in one.message] == [True], faulty[0].faults


def test_another_host_hears_nothing(faulty):
    assert not faulty[1].visits


def test_an_endless_loop_ends_as_a_fault(monkeypatch):
    monkeypatch.setattr(screenshots, "LIMIT_SECONDS", 1)
    (fault,) = look(f"{HEAD}<script>for (;;);</script>").faults
    assert (fault.kind, fault.serious) == ("script", True)
    assert "endless loop" in fault.message


def test_faults_are_said_in_the_language_that_is_spoken():
    need(find_browser(), "no Chrome, Edge or Chromium")
    page = f'{HEAD}<main><h1>Ann</h1><div style="width: 600px">Wide</div><img src="gone.png">'

    with speaking("zh"):
        look = asyncio.run(look_at({"index.html": page.encode()}, "index.html"))

    said = " ".join(fault.message for fault in look.faults)
    assert all(words in said for words in ("横向滚动", "没有 gone.png", "无障碍规则 image-alt"))
