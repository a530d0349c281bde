from gatework import Document, Verdict
from gatework.skills.notes.note_markdown import write_note
from gatework.text import key_sentences
from gatework.types import Block

from support.notes import RISE

OWN = RISE + " The council paid for the cut with a levy. Drivers on night buses saw fewer disputes."
COMMENT = "Night buses in the city are 40% dirtier since the council cut the fare for riders."
TEXT = f"{OWN}\n\n{COMMENT}"
START = TEXT.index(COMMENT)
THREAD = Document("thread", TEXT, "Buses", blocks=(Block(START, len(TEXT), "comment", "Kim"),))


def note(document, verdicts=(), extracts=()):
    return write_note(
        id="gw-0",
        document=document,
        category="learn",
        model="m",
        language="en",
        verdicts=verdicts,
        extracts=extracts,
        cautions=(),
        gaps=(),
    ).text


def test_extracts_are_the_authors_words_while_there_are_enough():
    assert all(end <= START for _, end in key_sentences(THREAD))


def test_a_commenters_point_is_attributed_whatever_the_model_wrote():
    verdict = Verdict(
        "1", "Buses got dirtier.", "supported", 1, COMMENT, "", start=START, end=len(TEXT)
    )

    assert "- Comment by Kim: Buses got dirtier." in note(THREAD, [verdict])
    assert "— Comment by Kim" in note(THREAD, extracts=[(START, len(TEXT))])


def test_a_note_on_recognised_text_says_so():
    text = note(Document("scan.pdf", RISE, "Buses", origin="ocr"), extracts=[(0, len(RISE))])

    assert "origin: ocr" in text
    assert "(OCR)" in text
