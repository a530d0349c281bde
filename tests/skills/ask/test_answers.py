"""`ask`, with a model and without."""

import json
import re

import pytest

from gatework import Refused

from support import notes
from support.ask import ANSWER, QUESTION, agents, ids_in, sentence
from support.chat_server import calls
from support.notes import ARTICLE, CHINESE, RISE

LEVY = "The council paid for the cut with a levy on late parking in the town centre."


def said(run, language="en"):
    return "\n".join(line[language] for line in run.outputs["summary"])


def judged(server):
    return [one for one in server.requests if "claims" in one.fields]


class TestWithNoModel:
    def test_it_gives_three_extracts_the_best_first(self, opened, save):
        path = save()
        save("zh.md", CHINESE)

        run = opened().ask("How did the council pay for the cut?", within=path.parent)

        first = run.outputs["points"][0]
        assert run.outputs["found"] and len(run.outputs["points"]) == 3
        assert (first["quote"], first["source"], first["place"]) == (LEVY, str(path), "paragraph 3")
        assert opened().extract(path).document.text[first["start"] : first["end"]] == LEVY
        assert first["extract"] and run.outputs["refused"] == run.outputs["unread"] == []

    def test_a_chinese_question_needs_not_every_word(self, opened, save):
        run = opened().ask("为什么司机和乘客的纠纷减少了？", within=save("zh.md", CHINESE))

        assert run.outputs["found"] and run.outputs["points"][0]["quote"].startswith("由于多数乘客")

    def test_it_declines_and_still_gives_what_is_closest(self, opened, save):
        run = opened().ask(
            "Which manufacturer supplies the diesel engines of the buses?", within=save()
        )

        assert not run.outputs["found"] and run.outputs["points"]
        assert "does not seem to say" in said(run)

    def test_a_heading_is_no_extract(self, opened, save):
        path = save(text="# Bread\n\n## Can staling be undone?\n\nWarming it melts the crystals.\n")

        points = opened().ask("Can staling be undone?", within=path).outputs["points"]

        assert [point["quote"] for point in points] == ["Warming it melts the crystals."]

    def test_a_short_line_of_a_diary_is_one(self, opened, save):
        path = save(text="parking spot B14\n\ndentist on 3 March\n\nbuy oat milk\n")

        points = opened().ask("Which is my parking spot?", within=path).outputs["points"]

        assert points[0]["quote"] == "parking spot B14"

    def test_an_empty_library_says_what_to_do(self, opened, serve, vault):
        server = serve(agents([]))
        run = opened(server).ask(QUESTION)

        assert not run.outputs["found"] and not server.requests
        assert str(vault) in said(run) and "--in" in said(run, "zh")

    def test_a_follow_up_keeps_the_subject_and_the_place(self, opened, save):
        save("ferry.md", "# The ferry\n\nThe ferry opened in 2019. A ticket costs 3 pounds.\n")
        folder = save(
            "tram.md", "# The tram\n\nThe tram opened in 1999. A ticket costs 2 pounds.\n"
        )
        gatework = opened()
        with pytest.raises(Refused, match="no earlier question"):
            gatework.ask("And the price?", follows="last")

        for subject, price in (("ferry", "3 pounds"), ("tram", "2 pounds")):
            gatework.ask(f"When did the {subject} open?", within=folder.parent)
            run = gatework.ask("And how much does a ticket cost?", follows="last")
            assert price in run.outputs["points"][0]["quote"]

    @pytest.mark.parametrize(("question", "why"), [(" ？", "no words"), ("why " * 501, "2000")])
    def test_a_bad_question_is_refused(self, opened, question, why):
        assert why in opened().ask(question).error


class TestWithAModel:
    def test_only_supported_sentences_are_shown_each_judged_by_itself(self, opened, serve, save):
        over = "The levy made drivers happier."
        written = [
            sentence(),
            sentence("Ridership on the night buses rose by 45%."),
            sentence(over, LEVY),
            sentence("Paris is in France.", "Paris is the capital of France."),
        ]
        server = serve(
            agents(written, lambda claim: "unconfirmed" if claim == over else "supported")
        )

        run = opened(server).ask(QUESTION, within=save())

        [point] = run.outputs["points"]
        assert (point["claim"], point["quote"], point["place"]) == (ANSWER, RISE, "paragraph 2")
        assert [one["claim"] for one in run.outputs["refused"]] == [w["claim"] for w in written[1:]]
        answer, refused = said(run).split("Refused")
        assert "45%" not in answer and "45%" in refused
        for request in judged(server):
            assert len(request.field("claims")) == 1 and QUESTION not in json.dumps(request)

    def test_a_sentence_is_held_against_its_own_source_alone(self, opened, serve, save):
        save("other.md", "# Trams\n\nRidership on the trams rose by 45% in the spring.\n")
        server = serve(agents([sentence("Ridership on the night buses rose by 45%.")]))

        run = opened(server).ask(QUESTION, within=save().parent)

        assert not run.outputs["found"] and "No sentence of the answer passed" in said(run)
        assert "trams" in server.requests[0].user and "trams" not in judged(server)[0].user

    def test_it_may_search_again_in_the_other_language_and_read_on(
        self, opened, serve, save, tmp_path
    ):
        more = "\n\n".join(f"Chapter {n} is about something else. " * 12 for n in range(3))
        path = save(text=f"{ARTICLE}\n{more}")

        def librarian(request):
            if not request.results:
                assert request.field("language") == "Chinese"
                assert request.field("library") == "English"
                return calls(("search_library", {"query": "night bus ridership"}))
            if len(request.results) == 1:
                return calls(("read_around", {"sentence": RISE}))
            assert "Chapter 1" in request.results[1]
            found = ids_in(request.results[0])[0]
            return {"sentences": [sentence("夜班公交的客流量增长了30%。", passage=found)]}

        server = serve(agents(librarian))
        run = opened(server).ask("夜班公交客流增长了多少？", within=path)

        assert [point["quote"] for point in run.outputs["points"]] == [RISE]
        assert tmp_path.name not in json.dumps(server.requests)

    def test_where_the_library_does_not_say_nothing_is_added(self, opened, serve, save):
        run = opened(serve(agents([]))).ask("Who drives the night buses?", within=save())

        assert not run.outputs["found"] and run.outputs["points"] == run.outputs["refused"] == []
        assert said(run).startswith("The library does not say.")

    def test_sources_that_disagree_are_both_given_with_their_dates(self, opened, serve, save):
        later = "Ridership on the night buses rose by 12%, the audit found."
        save("audit.md", f"---\ndate: 2025-06-01\n---\n{later}\n")
        both = [sentence(disputed=True), sentence(later, later, disputed=True)]

        shown = said(opened(serve(agents(both))).ask(QUESTION, within=save().parent))

        assert shown.startswith("The sources disagree.")
        assert "“Night buses in Harwick”, undated" in shown and "“audit”, 2025-06-01" in shown

    def test_the_same_question_is_paid_for_once_until_the_library_changes(
        self, opened, serve, save
    ):
        server = serve(agents([sentence()]))
        gatework, folder = opened(server), save().parent
        gatework.ask(QUESTION, within=folder)

        assert gatework.ask(QUESTION, within=folder).usage.model_calls == 0
        save("more.md", "Ridership on the night buses then fell again.")
        assert gatework.ask(QUESTION, within=folder).usage.model_calls == 1

    def test_a_follow_up_is_told_the_checked_answer_only(self, opened, serve, save):
        server = serve(agents([sentence(), sentence("Ridership rose by 45%.")]))
        gatework = opened(server)
        first = gatework.ask(QUESTION, within=save())

        gatework.ask("Why?", follows=first.id)

        [asked] = [one for one in server.requests if "earlier" in one.fields]
        assert asked.field("earlier") == f"Q: {QUESTION}\nA: {ANSWER}" and RISE in asked.user


class TestNotesAsEvidence:
    WORDING = "Patronage of the owl service jumped by 30% once tickets got cheaper."

    @pytest.fixture
    def note(self, opened, serve, save, vault):
        gatework = opened(serve(points=lambda _: [{"claim": self.WORDING, "quote": RISE}]))
        gatework.approve_all(gatework.notes(save()).id)
        [note] = vault.rglob("*.md")
        return note

    def test_a_notes_wording_leads_to_its_source(self, opened, note, save):
        [point, *_] = opened().ask("Did patronage of the owl service jump?").outputs["points"]

        assert (point["quote"], point["source"], point["note"]) == (RISE, str(save()), str(note))

    @pytest.mark.parametrize("without_quote", [False, True])
    def test_a_models_wording_is_never_its_own_evidence(self, opened, serve, note, without_quote):
        if without_quote:
            lines = note.read_text(encoding="utf-8").splitlines(keepends=True)
            note.write_text("".join(one for one in lines if ">" not in one), encoding="utf-8")
        server = serve(agents([sentence(self.WORDING, self.WORDING)]))

        for within in ((), note):
            run = opened(server).ask("Did patronage of the owl service jump?", within=within)
            assert not run.outputs["found"] and len(run.outputs["refused"]) == 1
        assert "Patronage" not in server.requests[0].field("passages")

    def test_in_another_home_the_notes_quotes_stand_for_its_source(
        self, opened, note, save, tmp_path
    ):
        gatework = opened(home=tmp_path / "other", database_url="")

        points = gatework.ask("Did patronage of the owl service jump?").outputs["points"]

        assert [(p["quote"], p["source"], p["place"]) for p in points] == [
            (RISE, str(save()), "as quoted in your note")
        ]

    def test_the_users_words_are_cited_as_theirs(self, opened, serve, note, vault):
        added, diary = "I counted 14 riders on the 2 am bus.", "My bicycle lock's code is 4471."
        note.write_text(f"{note.read_text(encoding='utf-8')}\n- {added}\n", encoding="utf-8")
        (vault / "Bicycle.md").write_text(diary, encoding="utf-8")
        clipping = "---\nsource: https://example.org/locks\n---\nA lock's code has 4 digits."
        (vault / "Clipping.md").write_text(clipping, encoding="utf-8")

        run = opened(serve(agents([sentence("You counted 14 riders.", added)]))).ask(
            "How many riders?"
        )
        [point] = run.outputs["points"]
        assert (point["own"], point["source"], point["place"]) == (
            True,
            str(note),
            "added to the note",
        )
        assert "Your own note" in said(run)

        points = opened().ask("What is my bicycle lock's code?").outputs["points"]
        assert [(point["title"], point["own"]) for point in points[:2]] == [
            ("Bicycle", True),
            ("Clipping", False),
        ]

    def test_a_source_that_has_changed_since_its_note_is_said_to_have(self, opened, note, save):
        save(text=ARTICLE.replace("30%", "3%"))

        gatework = opened()
        assert "The original has changed" in said(gatework.ask(QUESTION))

        gatework.approve_all(gatework.notes(note.parents[2] / "saved").id)
        points = gatework.ask(QUESTION).outputs["points"][:2]
        assert {("30%" in p["quote"], bool(p["caution"])) for p in points} == {
            (True, True),
            (False, False),
        }

    def test_a_sentence_put_after_a_point_is_the_users(self, opened, note):
        added = "My neighbour Gwen rides it every Friday."
        text = note.read_text(encoding="utf-8").replace(self.WORDING, f"{self.WORDING} {added}")
        note.write_text(text, encoding="utf-8")

        points = opened().ask("When does Gwen ride the owl service?").outputs["points"]

        assert [point["quote"] for point in points if point["own"]] == [added]

    def test_a_kept_point_that_was_refused_is_no_evidence(self, opened, serve, save):
        gatework = opened(serve(extra=[notes.INVENTION]))
        [wait] = gatework.notes(save()).waits
        gatework.approve(wait, keep=list(wait.detail["options"]))

        points = opened().ask("Did night bus ridership double?").outputs["points"]

        assert points and all(point["quote"] in ARTICLE for point in points)
        assert opened().search("unconfirmed") == []


class TestAVaultAsPeopleKeepIt:
    @pytest.fixture(autouse=True)
    def notes_of_ones_own(self, vault):
        vault.mkdir()
        for name, text in {
            "2026-03-02": "## Log\n- Ran 8 km",
            "2026-03-09": "## Log\n- Ran 12 km\n- Saw the physio about my knee",
            "Priya": '---\nbirthday: 1988-07-23\ncompany: "[[Northwind]]"\n---\n',
            "Car": "Skoda Octavia\nTyre pressure: 2.3 bar\nMOT due 11 October",
            "House": "# Water\n\nThe stopcock is under the sink. ^stopcock\n\nStopcock",
            "Bikes": "| Bike | Kg |\n|---|---|\n| Tern | 12.5 |\n| Brompton | 11.3 |",
            "周会": "# 周会\n\n时间：2026年6月3日\n参会：李明、赵芳\n\n星河项目推迟到七月上线。",
            "清单": "- 护照\n- 转换插头",
            "物业": "~~物业费由我交。~~\n\n物业费改由房东交。",
            "Tasks": "- Tom\n  - get quotes\n- Joanna\n  - write the assessment",
        }.items():
            (vault / f"{name}.md").write_text(text, encoding="utf-8")

    @pytest.mark.parametrize(
        ("question", "quote", "more"),
        [
            ("How many km on 9 March?", "Ran 12 km", {"title": "2026-03-09"}),
            ("When is Priya's birthday?", "birthday: 1988-07-23", {"own": True}),
            ("What is the car's tyre pressure?", "Tyre pressure: 2.3 bar", {}),
            ("Where is the stopcock?", "The stopcock is under the sink.", {}),
            ("星河项目何时上线", "星河项目推迟到七月上线。", {"date": "2026-06-03"}),
            ("物业费谁交", "物业费改由房东交。", {}),
            ("How heavy is the Brompton?", "Brompton | 11.3", {"columns": "Bike | Kg"}),
        ],
    )
    def test_the_line_that_answers_comes_first(self, opened, question, quote, more):
        first = opened().ask(question).outputs["points"][0]

        assert first["quote"] == quote and more.items() <= first.items()

    def test_a_files_name_and_properties_are_searched(self, opened):
        for words, title in (
            ("2026-03-09", "2026-03-09"),
            ("house", "Water"),
            ("northwind", "Priya"),
        ):
            assert [(hit.title, hit.match) for hit in opened().search(words)] == [(title, "all")]

    def test_the_words_asked_are_not_an_answer(self, opened):
        assert not opened().ask("我的护照号码是多少").outputs["found"]

    def test_a_line_that_recurs_is_cited_where_it_was_found(self, opened, serve, vault):
        days = "## Monday\n\nFed the walrus.\n\n## Friday\n\nFed the walrus.\n"
        (vault / "Zoo.md").write_text(f"# Zoo\n\n{days}", encoding="utf-8")

        def librarian(request):
            [friday] = re.findall(r"\[(\w+)\].*\nFriday", request.field("passages"))
            return {
                "sentences": [sentence("You fed the walrus.", "Fed the walrus.", passage=friday)]
            }

        [point] = opened(serve(agents(librarian))).ask("Was the walrus fed?").outputs["points"]

        assert point["place"] == "“Friday”, paragraph 5"

    def test_a_rows_quote_is_not_swapped_for_a_row_of_another_table(self, opened, serve, vault):
        bought = "|品名|品牌|价格|\n|-|-|-|\n|空调|格力|9600|"
        covered = "|品名|年限|\n|-|-|\n|冰箱|3|\n|空调|6|"
        (vault / "账单.md").write_text(f"{bought}\n\n## 家电保修\n\n{covered}", encoding="utf-8")

        run = opened(serve(agents([sentence("空调保修6年。", "空调 | 6")]))).ask("空调保修几年")

        assert [(p["quote"], p["columns"]) for p in run.outputs["points"]] == [
            ("空调 | 6", "品名 | 年限")
        ]

    def test_a_long_silence_ends_a_subtitles_sentence(self, opened, save):
        cues = {"00:01": "大家好今天讲家庭理财", "03:10": "应急金要留够六个月的生活费"}
        timed = (f"00:{at},000 --> 00:{at},900\n{words}\n\n" for at, words in cues.items())

        run = opened().ask("应急金要留多少", within=save("讲座.srt", "".join(timed)))

        assert [run.outputs["points"][0][key] for key in ("quote", "place")] == [
            cues["03:10"],
            "3:10 处",
        ]

    def test_a_daily_note_says_when(self, opened, serve):
        seen = sentence("You saw the physio on 9 March 2026.", "Saw the physio about my knee")
        wrong = sentence("You saw the physio on 9 July 2026.", "Saw the physio about my knee")
        server = serve(agents([seen, wrong]))

        run = opened(server).ask("When did I see the physio, and who is to get quotes?")

        assert [(p["claim"], p["date"]) for p in run.outputs["points"]] == [
            (seen["claim"], "2026-03-09")
        ]
        assert "- Tom\n  - get quotes\n- Joanna" in server.requests[0].field("passages")


class TestInAHost:
    def test_briefs_go_round_and_a_source_that_leaves_meanwhile_is_refused(self, opened, save):
        gatework, folder = opened(model="host"), save().parent
        other = save("levy.md", "# Levy\n\nThe levy on night parking is 2 pounds.\n")
        run = gatework.ask("夜班公交客流增长了多少？", within=folder)
        assert not run.outputs["found"] and run.outputs["points"] == []

        search = {"calls": [{"name": "search_library", "arguments": {"query": "night ridership"}}]}
        run = gatework.answer(run.waits[0].id, json.dumps(search))
        assert RISE in run.waits[0].detail["prompt"]
        other.unlink()
        gatework.index(folder)
        gone = sentence("停车费是2英镑。", "The levy on night parking is 2 pounds.")
        written = {"sentences": [sentence("夜班公交的客流量增长了30%。"), gone]}
        run = gatework.answer(run.waits[0].id, json.dumps(written))
        [brief] = run.waits
        assert brief.detail["agent"] == "verifier" and run.outputs["points"] == []
        run = gatework.answer(brief.id, '{"verdicts": [{"id": "1", "verdict": "supported"}]}')

        assert run.status == "done" and [point["quote"] for point in run.outputs["points"]] == [
            RISE
        ]
        assert "已不在资料库中" in run.outputs["refused"][0]["reason"]

    def test_a_chat_window_can_answer(self, opened, save):
        gatework = opened(model="paste")
        run = gatework.ask(QUESTION, within=save())

        for reply in (
            {"sentences": [sentence()]},
            {"verdicts": [{"id": "1", "verdict": "supported"}]},
        ):
            assert RISE in gatework.paste(run.id).text
            run = gatework.paste(run.id, json.dumps(reply)).run

        assert [point["claim"] for point in run.outputs["points"]] == [ANSWER]


def test_the_command_answers_one_question_or_a_batch(cli, save, tmp_path):
    folder, rows = save().parent, tmp_path / "rows.jsonl"
    save("broken.pdf", "%PDF-1.4 and no more")
    asked = [{"id": "b", "question": "Who weighs a walrus?"}, {"id": 7, "question": QUESTION}]
    rows.write_text("\r\n".join(map(json.dumps, asked)), encoding="utf-16")

    shown = cli("ask", *QUESTION.split(), "--in", folder).stdout
    assert f"1. {RISE}" in shown and "Not searched:" in shown and "Searched by meaning: 0%" in shown

    answers = cli("ask", "--batch", rows, "--in", folder, "--json")
    assert [(one["id"], one["found"]) for one in answers] == [("b", False), (7, True)]
    assert [one["source"] for one in answers[1]["unread"]] == [str(folder / "broken.pdf")]
    assert "Use either" in cli("ask", "--batch", rows, "--save", status=2).stderr


def test_a_bad_row_is_refused_by_its_number(opened):
    with pytest.raises(Refused, match=r"Row 2 has no text as its question"):
        opened().ask_batch([{"question": QUESTION}, {"id": 2}])
