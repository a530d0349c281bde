"""The pages as the server renders them."""

import re

import pytest

from gatework.api import AsyncGatework
from gatework.plugins.registry.skills import translated_for
from gatework.web.render import markdown


@pytest.mark.parametrize(
    ("path", "headers", "language"),
    [
        ("/runs", {}, "en"),
        ("/runs", {"Accept-Language": "zh-CN,zh;q=0.9"}, "zh-CN"),
        ("/runs", {"Accept-Language": "zh-CN", "Cookie": "lang=en"}, "en"),
        ("/runs?lang=zh", {"Cookie": "lang=en"}, "zh-CN"),
    ],
)
def test_the_address_beats_the_cookie_which_beats_the_browser(client, path, headers, language):
    assert f'<html lang="{language}"' in client.get(path, headers=headers).text


def test_markdown_makes_no_element_that_runs_loads_or_styles():
    text = "<script>1</script> ![a](/a.png) [b](javascript:go()) **c**\n\n|d|\n|-:|\n|e|"
    made = markdown(text)
    assert "<strong>c</strong>" in made and "<td>e</td>" in made
    assert not re.search('<script|<img|href="javascript|style=', made)


@pytest.mark.anyio
async def test_the_built_in_workflows_describe_themselves_in_chinese():
    offered = [one for one in (await AsyncGatework().workflows()).values() if not one.internal]
    for workflow in offered:
        asked = [words for one in workflow.inputs.values() for words in (one.ask, one.description)]
        for words in filter(None, [workflow.description, *asked]):
            assert translated_for(workflow.file, words).zh != words
