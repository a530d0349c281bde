import json
from pathlib import Path

import pytest
from PIL import Image

from support.doubts import Flaky, doubt
from support.files import make_docx

MARA = Path(__file__).parents[3] / "examples" / "resumes" / "mara-okafor.md"
READ = """name: reading
inputs:
  resume: {type: path}
  materials: {type: json, default: []}
steps:
  read:
    uses: site.read
    with: {resume: "{{ inputs.resume }}", materials: "{{ inputs.materials }}"}
outputs:
  reading: "{{ read }}"
"""
SMALL = """Ann Lee

ann@lee.example | 212-555-0100

## Experience

Nurse, Oak Ltd 2019-2021

- Helped to run the night ward

Tutor, Elm Ltd 2017-2019

- Trained 40 students
"""


@pytest.fixture
def read(opened, save):
    def read(resume, server=None, **more):
        run = opened(server).run(save("reading.yaml", READ), {"resume": str(resume), **more})
        assert not run.failures, run.failures
        return run.outputs["reading"]

    return read


def texts(reading, kind):
    return [fact["text"] for fact in reading["profile"]["facts"] if fact["kind"] == kind]


@pytest.mark.corpus
def test_real_resumes_give_their_names_organisations_and_schools(read, corpus):
    for line in (corpus / "resumes" / "expected.jsonl").read_text(encoding="utf-8").splitlines():
        wanted = json.loads(line)
        reading = read(corpus / "resumes" / wanted["file"])
        assert texts(reading, "name") == [wanted["name"]]
        for name in wanted["organisations"] + wanted["schools"]:
            assert any(name in found for found in texts(reading, "organisation"))
        for words in wanted["must_contain"]:
            assert any(words in found for found in texts(reading, "point"))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "gbk", "utf-16"])
def test_a_text_file_keeps_its_lines(read, tmp_path, encoding):
    lines = [
        "张伟",
        "求职意向：Java开发工程师 期望薪资：20k",
        "教育背景 Education",
        "北京大学 计算机科学与技术 硕士 2016.09 - 2019.06",
        "主修课程：数据结构、操作系统",
    ]
    (tmp_path / "cv.txt").write_bytes("\r\n".join(lines).encode(encoding))
    reading = read(tmp_path / "cv.txt")
    assert texts(reading, "name") + texts(reading, "organisation") == ["张伟", "北京大学"]
    assert texts(reading, "point") == lines[-1:]


def test_a_word_file_of_tables_is_read(read, tmp_path):
    about = [["姓名", "王芳", "性别", "女"], ["电话", "13800138000", "邮箱", "wf@wang.example"]]
    work = [["时间", "单位", "职位"], ["2019.9-至今", "育才中学", "语文教师"]]
    reading = read(make_docx(tmp_path / "cv.docx", [about, "# 工作经历", work]))
    said = [fact["text"] for fact in reading["profile"]["facts"]]
    assert said == ["王芳", "语文教师", "育才中学", "2019.9-至今"]


def test_links_and_pictures_are_kept_and_a_broken_picture_is_named(read, save):
    folder = save("more/broken.png", "not a picture").parent
    Image.new("RGB", (640, 480)).save(folder / "Tide Clock.png")
    reading = read(MARA, materials=[str(folder)])
    [asset] = reading["profile"]["assets"]
    assert (asset["path"], asset["width"], asset["entry"]) == ("assets/1-tide-clock.png", 640, "N5")
    assert [Path(one["source"]).name for one in reading["unread"]] == ["broken.png"]
    assert "https://code.example.org/mokafor" in [c["text"] for c in reading["profile"]["contacts"]]


def test_a_model_cannot_invent_inflate_or_move_an_achievement(read, serve, save):
    facts = [
        {"kind": "title", "quote": "Nurse"},
        {"kind": "organisation", "quote": "Oak Ltd"},
        {"kind": "period", "quote": "2019-2021"},
        {"kind": "point", "quote": "run the night ward"},
        {"kind": "point", "quote": "Trained 40 students"},
        {"kind": "point", "quote": "Won a medal"},
        {"kind": "point", "quote": "Helped to run the night ward", "text": "Ran 12 night wards"},
    ]

    def respond(request):
        if "verdicts" in request.schema["properties"]:
            claims = request.field("claims")
            return {"verdicts": [{"id": c["id"], "verdict": "supported"} for c in claims]}
        assert "555-0100" not in request.user
        entry = {"section": "work", "opens": "Nurse, Oak Ltd 2019-2021", "facts": facts}
        return {"about": [{"kind": "name", "quote": "Ann Lee"}], "entries": [entry]}

    reading = read(save("cv.md", SMALL), serve(respond))
    assert texts(reading, "point") == ["Helped to run the night ward"]
    left_out = "\n".join(reading["left_out"])
    assert "Trained 40 students (belongs to another entry)" in left_out
    assert "Won a medal (not in the resume)" in left_out
    assert "Ran 12 night wards (not verified" in left_out
    assert "Tutor, Elm Ltd 2017-2019 (passed over" in left_out


def test_the_reader_is_not_shown_a_home_address(read, serve, save):
    seen = []
    resume = SMALL.replace("212-555-0100", "14 Alder Row, Leeds LS6 2AB")
    read(save("cv.md", resume), serve(lambda request: seen.append(request.user) or {}))
    assert "Oak Ltd" in seen[0] and "Alder" not in seen[0] and "LS6" not in seen[0]


def test_two_labelled_groups_on_one_line_are_two_entries(read, serve, save):
    groups = {"Computer": "Excel", "Language": "Spanish"}
    entries = [
        {"section": "skills", "opens": label, "facts": [{"kind": "point", "quote": skill}]}
        for label, skill in groups.items()
    ]
    answer = {"about": [{"kind": "name", "quote": "Ann Lee"}], "entries": entries}
    resume = save(
        "cv.md", "Ann Lee\n\nann@lee.example\n\n## Skills\n\nComputer: Excel Language: Spanish\n"
    )

    reading = read(resume, serve(lambda request: answer))

    assert texts(reading, "point") == ["Computer: Excel", "Language: Spanish"]


def test_rules_stand_in_for_a_model_that_fails(read, serve):
    reading = read(MARA, serve(lambda request: {"nonsense": True}))
    assert (reading["profile"]["method"], texts(reading, "name")) == ("rules", ["Mara Okafor"])
    assert "The model failed" in reading["remarks"][0]


def test_the_facts_are_shown_again_after_an_amendment(opened, tmp_path):
    gatework = opened()
    [first] = gatework.run("site", {"resume": str(MARA), "to": str(tmp_path / "site")}).waits
    assert "900123: **private**" in first.detail["body"]
    [second] = gatework.answer(first.id, "show phone; frobnicate").waits
    assert "900123: **public**" in second.detail["body"]
    assert "frobnicate: not understood" in second.detail["body"]
    assert first.title not in [wait.title for wait in gatework.answer(second.id, "ok").waits]


def rewording(request):
    if "verdicts" in request.schema["properties"]:
        return {"verdicts": [{"id": "1", "verdict": "supported"}]}
    facts = [
        {"kind": "title", "quote": "Nurse"},
        {"kind": "organisation", "quote": "Oak Ltd"},
        {"kind": "period", "quote": "2019-2021"},
        {"kind": "point", "quote": "Helped to run the night ward", "text": "Helped run the ward"},
    ]
    entry = {"section": "work", "opens": "Nurse, Oak Ltd 2019-2021", "facts": facts}
    return {"about": [{"kind": "name", "quote": "Ann Lee"}], "entries": [entry]}


def test_a_doubted_fact_is_marked_until_the_user_rewords_it(opened, serve, save, monkeypatch):
    doubt(monkeypatch, "Helped")
    gatework, resume = opened(serve(rewording)), save("cv.md", SMALL)
    [asked] = gatework.site(resume, to=resume.parent / "site").waits
    assert "`F5` Helped run the ward **(Doubt: The source says" in asked.detail["body"]
    [asked] = gatework.answer(asked.id, "F5: Helped on the night ward").waits
    assert "Doubt" not in asked.detail["body"]


def test_rules_do_not_stand_in_for_a_judge_that_fails(opened, serve, save):
    gatework = opened(serve(Flaky(rewording, fails_on="")))
    run = gatework.run(save("reading.yaml", READ), {"resume": str(save("cv.md", SMALL))})
    assert [one.code for one in run.failures] == ["judge-failed"]
