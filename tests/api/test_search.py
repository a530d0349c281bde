"""Search over approved notes and their sources."""

import shutil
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


def test_operators_are_only_words(noted):
    for query in ("zebra OR yak", "价票", "后夜", '"', "", "zebra*"):
        assert noted.search(query) == [], query


def test_with_no_text_that_has_every_word_the_nearest_come_and_say_so(noted):
    assert {hit.match for hit in noted.search("fare council")} == {"all"}
    hits = noted.search("fare zebra")
    assert {hit.match for hit in hits} == {"some"} and marked(hits) == {"fare"}
    assert noted.search("夜班公交的客流量为什么增长")[0].title == "夜班公交试点"


def test_traditional_and_simplified_find_each_other(noted, vault):
    assert marked(noted.search("司機糾紛")) == {"司机", "纠纷"}
    (vault / "觀星.md").write_text("昨晚用望遠鏡看了土星。", encoding="utf-8")
    assert marked(noted.search("望远镜")) == {"望遠鏡"}


def test_irregular_and_british_forms_find_each_other(opened, vault):
    vault.mkdir()
    (vault / "a.md").write_text("They built it, and organised a party.", encoding="utf-8")
    assert marked(opened().search("build organize")) == {"built", "organised"}


def test_our_own_words_are_not_found(noted):
    for query in ("gatework", "extracts", "verified", "paragraph", "摘录", "checksum"):
        assert noted.search(query) == [], query


def test_a_hit_has_its_own_file_and_place(noted, save):
    hits = {hit.kind: hit for hit in noted.search("补贴")}
    note, source = hits["note"], hits["source"]
    assert note.file == note.path == source.path and Path(note.file).is_file()
    assert source.file == source.source == note.source == str(save("zh.md", CHINESE))
    assert source.place == "paragraph 3"


def test_every_word_may_be_in_another_passage_or_in_the_users_addition(noted, vault):
    filler = "\n\n".join(["Nothing of note happened on this day, nor on the next one. " * 6] * 5)
    (vault / "diary.md").write_text(f"A walrus.\n\n{filler}\n\nAn ocelot.", encoding="utf-8")
    assert [(hit.title, hit.match) for hit in noted.search("ocelot walrus")] == [("diary", "all")]
    with Path(noted.search("补贴")[0].path).open("a", encoding="utf-8") as note:
        note.write("\n斑马\n")
    assert [(hit.kind, hit.match) for hit in noted.search("斑马 补贴")] == [("note", "all")]


def test_titles_come_first(noted):
    titles = [hit.title for hit in noted.search("parking")]
    assert titles == ["Parking"] * 2 + ["Night buses in Harwick"] * 2


def test_search_follows_edits_and_undo_and_outlives_pruning(noted):
    path = Path(noted.search("票价")[0].path)
    text = path.read_text(encoding="utf-8")
    path.write_text(text + "\n斑马\n", encoding="utf-8")
    assert [hit.kind for hit in noted.search("斑马")] == ["note"]
    moved = path.rename(path.parent.parent / "renamed.md")
    assert {(hit.kind, hit.path) for hit in noted.search("票价")} == {
        ("note", str(moved)),
        ("source", str(moved)),
    }
    noted.undo(next(one.id for one in noted.queue().decided if one.title == "Parking"))
    assert noted.prune(0).runs
    assert {hit.title for hit in noted.search("levy")} == {"Night buses in Harwick"}
    shutil.rmtree(noted.settings.home / "library")
    assert len(noted.search("levy")) == len(noted.search("票价")) == 2
    moved.unlink()
    assert noted.search("斑马") == noted.search("票价") == []


def test_the_commands_say_what_matched_and_what_was_not_searched(cli, save):
    folder = save().parent
    save("broken.pdf", "%PDF-1.4 and no more")

    done = cli("search", "fare", "zebra", "--in", folder)
    assert "Nothing has all" in done.stdout and "buses.md, paragraph 2" in done.stdout
    assert "not searched" in done.stderr
    assert [one["source"] for one in cli("index", "--in", folder, "--json")["unread"]] == [
        str(folder / "broken.pdf")
    ]
