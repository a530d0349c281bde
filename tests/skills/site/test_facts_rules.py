import json
from pathlib import Path

import pytest
from PIL import Image

from gatework import Document, Refused
from gatework.skills.site.facts import public_view, read_by_rules
from gatework.skills.site.facts.by_rules import fill
from gatework.skills.site.facts.doubts import doubts_about
from gatework.skills.site.facts.job_requirements import demands, rows, unusable
from gatework.skills.site.facts.materials import weigh
from gatework.skills.site.facts.personal_details import without_personal
from gatework.skills.site.pictures import published

EXAMPLES = Path(__file__).parents[3] / "examples" / "resumes"
HEAD = "Ann Lee\nann@lee.example\nEXPERIENCE\n"
ZH_HEAD = "姓名：王芳\n邮箱：wf@wang.example\n一、工作经历\n"


def example(name):
    return Document(name, (EXAMPLES / name).read_text(encoding="utf-8"))


def read(text):
    return read_by_rules(Document("cv.txt", text))


def jobs(profile):
    return [
        (
            profile.text("title", e.id),
            profile.text("organisation", e.id),
            profile.text("point", e.id),
        )
        for e in profile.entries
    ]


@pytest.mark.parametrize(
    "opening",
    [
        "{when} {role}, {body}",
        "{when}\n{body}\n{role}",
        "{role} at {body} ({when})",
        "{role}\n{body} | Austin, TX | {when}",
        "{body} — {role}\n{when}",
        "{body}\n{role} {when}",
        "Company: {body}\nRole: {role}\nDates: {when}",
    ],
)
@pytest.mark.parametrize("bullet", ["- ", "\uf0b7 ", ""])
def test_an_english_entry_is_read_in_any_order(opening, bullet):
    wanted = [("Nurse", "Oakfield", "Ran the night ward"), ("Tutor", "Elm Tree", "Trained ten")]
    text = "".join(
        opening.format(role=role, body=body, when="03/2019 to Jun 2020") + f"\n{bullet}{point}\n"
        for role, body, point in wanted
    )
    assert jobs(read(HEAD + text)) == wanted


@pytest.mark.parametrize(
    "opening",
    [
        "{body} | {role} | {when}",
        "公司 | 职位 | 时间\n{body} | {role} | {when}",
        "{when} {body} {role}",
        "{body}（{when}）\n{role}",
        "时间：{when} 单位：{body} 职位：{role}",
    ],
)
@pytest.mark.parametrize("bullet", ["1、", "● ", ""])
def test_a_chinese_entry_is_read_in_any_order(opening, bullet):
    wanted = [("语文教师", "育才中学", "负责两个班的教学"), ("产品经理", "星河", "完成三次改版")]
    text = "".join(
        opening.format(role=role, body=body, when="2019年3月—至今") + f"\n{bullet}{point}\n"
        for role, body, point in wanted
    )
    profile = read(ZH_HEAD + text)
    assert (profile.text("name"), jobs(profile)) == ("王芳", wanted)


def test_a_wrapped_bullet_is_one_fact():
    first = "Moved the records of every ward in the county to one system and"
    profile = read(f"{HEAD}Nurse, Oakfield 2019-2020\n- {first}\ntrained its users\n")
    assert jobs(profile)[0][2] == f"{first} trained its users"


@pytest.mark.parametrize(
    ("line", "secret"),
    [
        ("Date of birth: 4 May 1990", "1990"),
        ("Female | 31 years old | Married", "Female|31|Married"),
        ("女 | 28岁 | 中共党员", "女|28|党员"),
        ("本人今年28岁，已婚，热爱教学。", "28|已婚"),
        ("身份证号：110101199003071234", "1101"),
        ("Expected salary: $90,000", "90,000"),
        ("Led sales; call (212) 555-0100", "555"),
        ("Lives at 12 Mill Road, Leeds", "Mill"),
        ("证明人：李明 13900139000", "李明|139"),
        ("References\nDr Bo Chan, bo@chan.example", "Chan|chan"),
    ],
)
@pytest.mark.parametrize("after", ["ann@lee.example\n", "- Ran the ward\n"])
def test_private_details_reach_no_builder(line, secret, after):
    text = f"{HEAD}Nurse, Oakfield 2019-2020\n- Ran the ward\n".replace(after, f"{after}{line}\n")
    seen = json.dumps(public_view(read(text)), ensure_ascii=False)
    assert "Ran the ward" in seen
    assert not [word for word in secret.split("|") if word in seen]


@pytest.mark.parametrize(
    "point",
    [
        "Served 1 200 000 000 requests in 2019-2020",
        "Studied the gender pay gap and salary bands",
        "为3-6岁儿童设计课程，服务群众2000人",
    ],
)
def test_ordinary_points_are_left_whole(point):
    assert jobs(read(f"{HEAD}Nurse, Oakfield 2019-2020\n- {point}\n"))[0][2] == point


def test_a_line_that_fits_nowhere_is_listed():
    text = "Ann Lee\nNurse\nCat person\nSKILLS\nTriage\n"
    assert fill(Document("cv", text), "en", {}).left_out == ["Cat person (could not be placed)"]


@pytest.mark.parametrize("text", ["", "Buses\n\nRidership rose in 2020.", '{"a": 1}', '{"basics"'])
def test_what_is_no_resume_is_refused(text):
    with pytest.raises(Refused, match=r"cv\.txt"):
        read(text)


@pytest.mark.parametrize(
    ("periods", "asked"),
    [
        (["2019-2020", ""], "When was"),
        (["May 2021 - Jan 2021"], "ends before"),
        (["2010-2012", "2016-2018"], "48 months"),
        (["2015-Present", "2016-2018"], "overlap"),
        (["2015-2018", "2018-Present"], None),
    ],
)
def test_dates_raise_doubts(periods, asked):
    profile = read(HEAD + "".join(f"Nurse, Oak Ltd {when}\n- Ran it\n" for when in periods))
    questions = [doubt.question for doubt in doubts_about(profile, "en")]
    assert [asked in question for question in questions] == ([True] if asked else [])


def test_a_material_supports_one_point_and_disputes_another():
    notes = (
        "We cut the p99 latency of card authorisation from 480 ms to 150 ms.\n\n"
        "Our route planner in Go saved 11% of fuel across 300 vans."
    )
    profile, [doubt] = weigh(read_by_rules(example("mara-okafor.md")), Document("n", notes), "en")
    assert "130 ms" in doubt.question and "150 ms" in doubt.question
    assert [f.text[:13] for f in profile.facts if len(f.evidence) > 1] == ["Built a route"]


def test_each_requirement_has_one_row_whatever_the_model_offers():
    profile, job = read_by_rules(example("mara-okafor.md")), example("job-platform-engineer.md")
    row = {"kind": "bonus_signal", "match": "strong_match", "reason": "model", "facts": ["F2"]}
    offered = [
        row | {"quote": "Open-source work on a ledger"},
        row | {"quote": "Open-source work on a ledger", "match": "transferable"},
        row | {"quote": "Fluent Japanese", "facts": []},
        row | {"quote": "Experience running Kubernetes in production", "facts": ["F999"]},
        row | {"quote": "Plays the oboe"},
    ]
    found = rows(job, profile, "en", offered)
    assert [one.kind[:4] for one in found] == ["core"] * 2 + ["hard"] * 2 + ["bonu"] * 2
    assert [one.id for one in found if one.reason == "model"] == ["R5"]
    assert [one.id for one in found if one.match == "unmatched"] == ["R4", "R6"]
    assert all(one.evidence for one in found if one.match != "unmatched")
    assert unusable(job, profile, offered) == [one["quote"] for one in offered[2:]]


JOB = [
    "We need a leader for a pastry team of ten.",
    "You will design seasonal menus and train junior staff.",
    "Sugar sculpture and a HACCP Level 4 certificate are required.",
]


@pytest.mark.parametrize(
    ("story", "asked", "gap"),
    [
        ("We are a hotel. ", JOB, " "),
        ("我们是一所小学。", ["负责语文教学。", "须持教师资格证。"], ""),
    ],
)
def test_each_sentence_of_a_paragraph_is_a_requirement(story, asked, gap):
    found = demands(Document("job", story + gap.join(asked)))
    assert [one.text for one in found] == asked
    assert (found[0].kind, found[-1].kind) == ("core_capability", "hard_requirement")


@pytest.mark.parametrize("whole", [[], JOB, [" ".join(JOB)]])
def test_a_models_rows_for_the_parts_of_a_requirement_are_kept(whole):
    parts = ["Sugar sculpture", "a HACCP Level 4 certificate"]
    row = {"kind": "hard_requirement", "reason": "model", "facts": ["F2"]}
    offered = [row | {"quote": one, "match": "partial_match"} for one in whole]
    offered += [row | {"quote": one, "match": "unmatched"} for one in parts]
    profile = read_by_rules(example("mara-okafor.md"))
    found = rows(Document("job", " ".join(JOB)), profile, "en", offered)
    assert {one.quote for one in found if one.reason == "model"} == {*whole, *parts}
    assert all(any(said in one.quote for one in found) for said in JOB[:2])


@pytest.mark.parametrize(
    "address",
    [
        "14 Alder Row, Leeds LS6 2AB",
        "Flat 2, 7 The Headrow, Newcastle upon Tyne, NE1 4ST",
        "3 Mill Terrace Leeds LS6 2AB",
        "88 Broadway, New York, NY 10006",
        "40 Rideau, Ottawa, ON K1N 5W8",
        "5/21 Esplanade, Manly NSW 2095",
        "Rose Cottage, Otley LS21 1AA",
        "12 rue des Lilas, 75011 Paris",
        "Lindenstraße 5, 10969 Berlin",
    ],
)
def test_an_address_is_private_whatever_its_street_is_called(address):
    head = f"Ann Lee\n\nann@lee.example · {address}\n\n## Experience\n\n"
    profile = read(head + "Engineer, Acme Ltd 2019 - 2021\n- Cut costs")
    assert [(one.kind, one.text) for one in profile.contacts if not one.public] == [
        ("address", address)
    ]


@pytest.mark.parametrize(
    "text", ["Ran 40 Nodes, Amazon S3 5TB each", "Led 3 Teams, Leeds and York"]
)
def test_figures_beside_names_are_no_address(text):
    assert without_personal(text) == (text, [])


def test_a_photo_is_published_upright_and_without_its_position(tmp_path):
    exif = Image.Exif()
    exif[0x0112], exif[0x8825] = 6, {1: "N", 2: (51.0, 30.0, 0.0)}
    Image.new("RGB", (40, 30)).save(tmp_path / "me.jpg", exif=exif)
    (tmp_path / "broken.jpg").write_bytes(b"no picture")

    picture = published(tmp_path / "me.jpg")

    assert (picture.width, picture.height) == (30, 40)
    assert Image.open(tmp_path / "me.jpg").getexif().get_ifd(0x8825)
    assert b"Exif" not in picture.data
    with pytest.raises(OSError, match="broken"):
        published(tmp_path / "broken.jpg")


def test_a_point_that_begins_with_a_colon_is_read():
    profile = read(HEAD + "Engineer, Acme Ltd 2019 - 2021\n- : cut costs")
    assert any("cut costs" in fact.text for fact in profile.facts)


def test_json_keeps_figures_as_typed_and_survives_half_an_emoji():
    text = r'{"basics": {"name": "Ann \ud83d"}, "education": [{"score": 3.50}]}'
    facts = fill(Document("cv.json", text), "en", {}).facts
    assert [fact.text for fact in facts] == ["Ann ?", "Score: 3.50"]


def test_json_that_is_nested_without_end_is_refused():
    with pytest.raises(Refused, match="nested too deeply"):
        read('{"basics":' + "[" * 20_000 + "]" * 20_000 + "}")


def test_an_endless_word_is_no_place():
    # Looking for one in it took quadratic time.
    profile = read(f"{HEAD}Engineer, Acme Ltd 2019 - 2021 | A{'a' * 50}, TX")
    assert "location" not in {fact.kind for fact in profile.facts}


def test_only_the_separators_before_a_private_detail_go_with_it():
    kept = "Wrote" + " " * 20_000 + "it"
    assert without_personal(f"{kept}, | ann@lee.example") == (kept, [("email", "ann@lee.example")])


def test_a_title_that_a_full_stop_parts_from_a_contact_is_the_headline():
    profile = read("Ana Reis\nData engineer, Lisbon. ana@example.com\nSKILLS\nSQL, Python\n")

    assert profile.text("headline") == "Data engineer, Lisbon"
    assert [one.text for one in profile.contacts] == ["ana@example.com"]
