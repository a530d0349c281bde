"""Every message is written in English and in Chinese."""

from pathlib import Path

import pytest

import gatework

from support import english

PACKAGE = Path(gatework.__file__).parent


def found(look):
    for file in english.sources(PACKAGE):
        for line, *texts in look(file.read_text(encoding="utf-8")):
            yield f"{file.relative_to(PACKAGE)}:{line}", *texts


def test_no_message_has_only_one_language():
    assert list(found(english.one_language)) == [], "Make it a Phrase; see support/english.py"


def test_both_languages_of_a_phrase_are_filled_from_the_same_fields():
    def differ(en, zh):
        try:
            return english.fields(en) != english.fields(zh)
        except ValueError:
            return False  # Braces that are text, in a phrase that is never filled.

    assert [where for where, en, zh in found(english.pairs) if differ(en, zh)] == []


@pytest.mark.parametrize(
    "source",
    [
        'raise Refused("Name one.")',
        'raise Refused(f"{path} missing")',
        'message = f"There is no run {run!r}. `gatework runs` lists them."',
        'cause = "is outside the folders" if far else ""',
        'out.warn("Nothing landed")',
        'WORDS = Phrase("The file is empty.", "The file is empty.")',
        '# English only: for a model.\nA = "Answer in JSON."\nB = "The file is empty."',
    ],
)
def test_a_message_in_one_language_is_found(source):
    assert list(english.one_language(source))


@pytest.mark.parametrize(
    "source",
    [
        'raise Refused(Phrase("Name one.", "请指定一个。"))',
        '"""This is a docstring."""',
        'db.query("SELECT id FROM runs WHERE id = ?")',
        '# English only: for a model.\ndef prompt():\n    return "Answer in JSON."',
    ],
)
def test_what_is_paired_or_is_no_message_passes(source):
    assert not list(english.one_language(source))
