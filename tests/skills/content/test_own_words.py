"""A post may rest on the user's own words, which are listed as theirs and never as verified."""

import pytest

from gatework.runtime.senders import sent_by

from support.notes import CHINESE, RISE

QUIT = "I played it for 2 months and quit"
WRONG = RISE.replace("30%", "80%")


def piece(kind, text, quote="", starts="nothing"):
    return {"kind": kind, "text": text, "quote": quote, "starts": starts}


FACT, OWN = piece("fact", RISE, RISE), piece("own", f"{QUIT}.", QUIT)


def agents(write, **answer):
    """The judge passes whatever the rules let through, but for taxis, and 80% against a source."""

    def verdict(claim, source):
        if "80%" in claim["claim"] and RISE in source:
            return {"verdict": "contradicted", "quote": RISE}
        return {"verdict": "unconfirmed" if "taxi" in claim["claim"] else "supported"}

    def respond(request):
        if "claims" not in request.fields:
            return {"pieces": write(request) if callable(write) else write} | answer
        source = request.field("source")
        return {"verdicts": [{"id": c["id"]} | verdict(c, source) for c in request.field("claims")]}

    return respond


@pytest.fixture
def post(save, tmp_path):
    def post(gatework, **inputs):
        usual = {"sources": [str(save())], "platforms": "linkedin", "to": str(tmp_path / "outbox")}
        return gatework.run("post", {k: v for k, v in (usual | inputs).items() if v})

    return post


def version(run):
    return run.outputs["versions"][0]


def remarks(run):
    return "\n".join(run.waits[0].detail["remarks"])


def theirs(run):
    return [one["text"] for one in version(run)["own_words"]]


def test_an_angle_is_kept_and_listed_as_the_users_everywhere(post, opened, serve):
    server = serve(agents([OWN, FACT]))
    gatework = opened(server)

    run = post(gatework, angle=QUIT)

    assert version(run)["text"] == f"{QUIT}. {RISE}"
    assert [verdict["claim"] for verdict in version(run)["verdicts"]] == [RISE]
    assert theirs(run) == [f"{QUIT}."]
    assert remarks(run) == f"Facts supported by the sources: 1\nYour own words: {QUIT}."
    shown = gatework.examine(run.waits[0].id)
    assert [(one.speaker, one.verdict) for one in shown.points] == [
        ("user", "unconfirmed"),
        ("", "supported"),
    ]
    for name in ("draft.md", "version-linkedin.md"):
        assert f"- Your own words: {QUIT}." in (run.folder / name).read_text(encoding="utf-8")
    judged = [one.field("source") for one in server.requests if "claims" in one.fields]
    assert not any(QUIT in source and RISE in source for source in judged)


@pytest.mark.parametrize(
    ("angle", "written"),
    [
        ("咳了2个月", piece("fact", "我咳了2个月。", "咳了2个月")),
        ("咳了2个月", piece("opinion", "咳了2个月。")),
        ("咳了2个月", piece("own", "我咳了两个月。", "我咳了2个月")),
        ("这游戏不值得买", piece("opinion", "这游戏不值得买。")),
        (
            "咳了2个月。天很冷。看了3次医生。",
            piece("own", "我咳了2个月，看了3次医生。", "咳了2个月。看了3次医生。"),
        ),
        (
            "Played it for 2 months. It rained. Quit after 90 hours.",
            piece("own", "I played it for 2 months and quit after 90 hours.", "Played it for 2"),
        ),
    ],
)
def test_a_rewording_stands_alone_unmarked_whatever_its_label(post, opened, serve, angle, written):
    run = post(opened(serve(agents([written]))), angle=angle, sources=None)

    assert theirs(run) == [version(run)["text"]] == [written["text"]]
    assert version(run)["verdicts"] == version(run)["opinions"] == []
    assert "No model" not in str(run.outputs["summary"])


@pytest.mark.parametrize(
    "invented",
    [
        piece("own", "I played it for 6 months.", QUIT),
        piece("own", "I took a taxi home after I quit.", QUIT),
        piece("own", "I sold my console.", "I sold my console."),
        piece("own", "I sold my console."),
        piece("own", "I played it for 2 months as ridership rose by 30%.", f"{QUIT}. {RISE}"),
        piece("fact", "Ridership rose by 30% in the 2 months that I played it.", RISE),
    ],
    ids=lambda one: one["text"],
)
def test_an_invention_or_a_mixture_passes_as_neither(post, opened, serve, invented):
    server = serve(agents([invented, FACT]))
    gatework = opened(server)

    run = post(gatework, angle=QUIT)

    assert (version(run)["text"], theirs(run)) == (RISE, [])
    assert f"Left out: {invented['text']}" in remarks(run)
    assert f"Your words that this does not state: “{QUIT}”" in remarks(run)
    assert not any(one.speaker for one in gatework.examine(run.waits[0].id).points)
    assert "one sentence for each" in next(
        one.field("faults")[0] for one in server.requests if "faults" in one.fields
    )


@pytest.mark.parametrize(
    "leak",
    [
        piece("own", "Make it shorter.", "Make it shorter"),
        piece("own", "I made it shorter.", "Make it shorter"),
        piece("opinion", "Make it shorter!"),
    ],
)
def test_feedback_gives_its_statement_and_never_its_instruction(post, opened, serve, leak):
    link = "https://me.example/log"
    redone = [leak, OWN, FACT, piece("link", link)]
    gatework = opened(serve(agents(lambda r: redone if "feedback" in r.fields else [FACT])))

    why = f"Make it shorter, and say that {QUIT}. Link to {link}"
    run = gatework.reject(post(gatework).waits[0], why=why)

    assert version(run)["text"] == f"{QUIT}. {RISE}\n{link}"
    assert theirs(run) == [f"{QUIT}.", link]
    assert "was an instruction" in remarks(run)


def test_feedback_that_may_have_been_a_statement_is_named(post, opened, serve):
    gatework = opened(serve(agents([FACT])))

    run = gatework.reject(post(gatework).waits[0], why="Shorter. Support never answered.")

    assert "“Support never answered.” was taken as an instruction" in remarks(run)
    assert "Shorter" not in remarks(run)


@pytest.mark.parametrize("offline", [False, True])
def test_an_edit_stays_word_for_word_and_a_conflict_is_quoted(post, opened, serve, offline):
    gatework = opened() if offline else opened(serve(agents([FACT])))
    run = post(gatework)
    mine = f"{QUIT}.  Really!\n- my log: https://me.example/a_(b)\n\n\n---\n{WRONG}\n#buses"
    text = f"{version(run)['text']}\n\n{mine}"

    run = gatework.edit(run.waits[0], {"text": text})

    assert version(run)["text"] == text
    assert f"Your own words: {QUIT}." in remarks(run)
    assert QUIT not in str(version(run)["verdicts"])
    [warned] = [one for one in version(run)["own_words"] if one["warning"]]
    assert (warned["text"], f"“{RISE}”" in warned["warning"]) == (WRONG, True)
    assert run.waits[0].detail["doubts"][0]["doubts"] == [warned["warning"]]
    landed = version(gatework.approve(run.waits[0]))["receipt"]["path"]
    with open(landed, encoding="utf-8") as file:  # noqa: PTH123
        assert file.read() == f"{text}\n"


def test_rules_warn_of_another_figure_and_not_of_an_experience(post, opened, save):
    gatework, wrong = opened(), "夜班公交的客流量增长了80%。"
    run = post(gatework, sources=[str(save("公交.md", CHINESE))])

    run = gatework.edit(run.waits[0], {"text": f"坐了2个月夜班公交。夜班公交真好。{wrong}"})

    assert [one["text"] for one in version(run)["own_words"] if one["warning"]] == [wrong]


def test_an_angle_that_contradicts_a_source_is_kept_with_a_warning(post, opened, serve):
    run = post(opened(serve(agents([piece("own", WRONG, WRONG)]))), angle=WRONG)

    assert version(run)["text"] == WRONG
    assert RISE in version(run)["own_words"][0]["warning"]


@pytest.mark.parametrize(
    "redone",
    [
        [FACT],
        [FACT, piece("own", "I quit after 2 months.", f"{QUIT}.")],
        [piece("fact", f"{RISE} {QUIT}.", RISE)],
    ],
    ids=["lost", "reworded", "run together"],
)
def test_an_edit_survives_feedback_whatever_the_writer_does(post, opened, serve, redone):
    server = serve(
        agents(lambda r: redone if "keep" in r.fields else [FACT], dropped=[OWN["text"]])
    )
    gatework = opened(server)
    run = gatework.edit(post(gatework).waits[0], {"text": f"{RISE} {QUIT}."})

    for why in ("Shorter", "Warmer"):
        run = gatework.reject(run.waits[0], why=why)

    assert (version(run)["text"], theirs(run)) == (f"{RISE} {QUIT}.", [f"{QUIT}."])

    if redone == [FACT]:
        run = gatework.reject(run.waits[0], why="Remove the last sentence")
        assert version(run)["text"] == RISE
        assert f"Taken out of your edit, after your feedback: {QUIT}." in remarks(run)


def test_offline_feedback_adds_to_an_edit_and_names_what_it_cannot_do(post, opened):
    gatework = opened()
    run = gatework.edit(post(gatework).waits[0], {"text": f"{QUIT}."})

    run = gatework.reject(run.waits[0], why="I hate buses. Make it shorter. Add: Never again.")

    assert version(run)["text"] == f"{QUIT}.\n\nNever again."
    assert "Rules cannot follow “Make it shorter.”" in remarks(run)
    assert "does not state: “I hate buses.”" in remarks(run)


def test_a_typed_link_stays_where_the_writer_may_put_none(post, opened, save):
    gatework = opened()
    run = post(gatework, sources=[str(save("公交.md", CHINESE))], platforms="xiaohongshu")
    text = "我的夜班车。\n\n咳了2个月，记录在 https://me.example/log"

    run = gatework.edit(run.waits[0], {"text": text})

    assert version(run)["text"] == text
    assert "不宜放链接" in remarks(run)


def test_relayed_words_are_marked_so_through_later_rounds(post, opened):
    gatework = opened()
    with sent_by("agent"):
        run = post(gatework, angle=f"{QUIT}.", sources=None)
    run = gatework.edit(run.waits[0], {"text": f"{QUIT}. I miss it."})
    run = gatework.reject(run.waits[0], why="Shorter")

    assert [one["speaker"] for one in version(run)["own_words"]] == ["relayed", "user"]
    assert f"relayed by an agent: {QUIT}." in remarks(run)


def test_offline_an_angle_alone_is_the_post(post, opened):
    run = post(
        opened(), angle="咳了2个月，换了枕头就好了。语气轻松点", sources=None, platforms=None
    )

    assert [one["platform"] for one in run.outputs["versions"]] == ["wechat", "xiaohongshu"]
    assert version(run)["parts"] == ["咳了2个月，换了枕头就好了。"]
    assert "原文摘录" not in str(run.outputs)


@pytest.mark.parametrize(("angle", "opening"), [(QUIT, QUIT), ("the levy", "From the source:")])
def test_offline_a_statement_leads_the_extracts_and_a_subject_does_not(
    post, opened, angle, opening
):
    text = version(post(opened(), angle=angle))["text"]

    assert text.startswith(opening)
    assert f"“{RISE}”" in text


def test_offline_long_notes_become_a_thread_and_the_rest_is_named(post, opened, save):
    days = [f"On day {n} I walked to work along the canal and felt better." for n in range(60)]
    notes = save("walk.md", "# Walking\n\n" + " ".join(days))

    run = post(opened(), notes=[str(notes)], sources=None, platforms="x")

    assert (run.outputs["topic"], len(version(run)["parts"])) == ("Walking", 12)
    assert theirs(run) == days[:48]
    assert f"does not state: “{days[48]}”" in remarks(run)


def test_notes_reach_the_writer_apart_from_the_sources(post, opened, serve, save):
    server = serve(agents([OWN, FACT]))
    notes = save("mine.md", f"{QUIT}.")

    run = post(opened(server), notes=[str(notes)], sources=[str(save().parent)])

    assert QUIT in server.requests[0].field("notes")
    assert QUIT not in server.requests[0].field("sources")
    assert theirs(run) == [f"{QUIT}."]


@pytest.mark.parametrize("angle", ["", "Make it funny"])
def test_with_nothing_to_write_from_it_asks(post, opened, angle):
    gatework = opened()
    [question] = post(gatework, angle=angle, sources=None).waits

    assert question.title == "What do you want to say?"
    assert theirs(gatework.answer(question.id, QUIT)) == [QUIT]


def test_the_answer_may_be_a_file(post, opened, save):
    gatework = opened()
    [question] = post(gatework, sources=None).waits

    assert RISE in version(gatework.answer(question.id, str(save())))["text"]


def test_beside_a_digest_an_angle_may_be_about_an_item_or_stand_alone(post, opened, save):
    gatework = opened()
    gatework.run("digest", {"sources": [str(save().parent)]})
    [question] = post(gatework, angle=QUIT, sources=None).waits

    assert question.detail["choices"] == ["0", "1"]
    assert version(gatework.answer(question.id, "0"))["text"] == QUIT
