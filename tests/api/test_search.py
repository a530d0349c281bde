"""Search over approved notes and their sources."""

from pathlib import Path

import pytest

from support.notes import ARTICLE, CHINESE


@pytest.fixture
def noted(opened, save):
    gatework = opened()
    parking = ARTICLE.replace("Night buses in Harwick", "Parking").replace("night", "day")
    run = gatework.notes(save(), save("zh.md", CHINESE), save("parking.md", parking))
    assert gatework.search("fare") == []
    gatework.approve_all(run.id)
    return gatework


def marked(hits):
    return {hit.snippet[start:end] for hit in hits for start, end in hit.marks}


def test_chinese_words_of_any_length_and_english_stems_are_found(noted):
    for query, words in {
        "票价": {"票价"},
        "卡": {"卡"},
        "客流量": {"客流量"},
        "司机纠纷": {"司机", "纠纷"},
        "DISPUTING driver": {"disputes", "Drivers"},
        '"levy" (council*) -fare:': {"levy", "council", "fare"},
    }.items():
        hits = noted.search(query)
        assert {hit.kind for hit in hits} == {"note", "source"}, query
        assert marked(hits) == words


def test_every_word_must_be_there_and_operators_are_only_words(noted):
    for query in ("fare zebra", "fare OR zebra", "价票", "后夜", '"', "", "gatework"):
        assert noted.search(query) == [], query


def test_titles_come_first(noted):
    titles = [hit.title for hit in noted.search("parking")]
    assert titles == ["Parking"] * 2 + ["Night buses in Harwick"] * 2


def test_search_follows_edits_and_undo_and_outlives_pruning(noted):
    path = Path(noted.search("票价")[0].path)
    text = path.read_text(encoding="utf-8")
    path.write_text(text + "\n斑马\n", encoding="utf-8")
    assert [hit.kind for hit in noted.search("斑马")] == ["note"]
    path.unlink()
    assert (len(noted.search("斑马")), len(noted.search("票价"))) == (0, 2)
    noted.undo(next(one.id for one in noted.queue().decided if one.title == "Parking"))
    assert noted.prune(0).runs
    assert {hit.title for hit in noted.search("levy")} == {"Night buses in Harwick"}
    (noted.settings.home / "search-1.db").unlink()
    assert len(noted.search("levy")) == len(noted.search("票价")) == 2
