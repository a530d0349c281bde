"""What rules do for a post: keep asides out, take out what is named, split, and warn."""

import pytest

from gatework import Refused

RAIN, SOLD = "The rain bothered me less than I expected.", "I sold my car in October."
FLATS = "Two punctures in week one, both on the canal path."
LATE = "Don't mention that I was late for the board meeting."
STUDY = (
    "# Cycling\n\nThe city's 2026 survey covered 1,200 commuters. Cyclists saved an average of £140"
    " a month. The canal path is closed to bicycles at night."
)


@pytest.fixture
def post(save, tmp_path):
    def post(gatework, notes, **inputs):
        usual = {"notes": [str(save("mine.md", notes))], "platforms": "linkedin"}
        return gatework.run("post", usual | {"to": str(tmp_path / "outbox")} | inputs)

    return post


def version(run):
    return run.outputs["versions"][0]


def remarks(run):
    return "\n".join(run.waits[0].detail["remarks"])


def test_asides_are_left_out_and_named(post, opened):
    private = [
        LATE,
        "- TODO: ask Dave if I can mention his crash. He may mind.",
        "- [ ] find the receipt",
        "Note to self: this sounds smug",
        "My boss hated it (don't mention this).",
        "I cried twice. Leave that out.",
        "The pay cut hurt.",
        "Do not mention the pay cut.",
        "To do:\n- oil the chain\n- email Sue",
        "待办：问老王能不能写他摔车",
        "别提我开会迟到。",
        "工资的事不要写。",
        "工资降了两千。",
    ]
    public = [
        SOLD,
        "I had nothing to do on Sundays.",
        "I don't mention it to drivers.",
        "Don't buy a cheap lock.",
        "My to-do list got shorter.",
        "骑车别提多开心了。",
        "我特别提到了头盔。",
    ]
    notes = "\n\n".join(["# Cycling", *private, *public, "## TODO", "Buy lights.", "## End", RAIN])

    run = post(opened(), notes)

    assert version(run)["text"].split("\n\n") == [*public, "End", RAIN]
    [named] = [one for one in version(run)["remarks"] if "for you alone" in one]
    assert all(word in named for word in (LATE, "Dave", "receipt", "老王", "Buy lights"))


def test_a_writer_neither_reads_a_to_do_nor_may_state_an_aside(post, opened, serve):
    def respond(request):
        if "claims" in request.fields:
            claims = request.field("claims")
            return {"verdicts": [{"id": one["id"], "verdict": "supported"} for one in claims]}
        said = [(SOLD, SOLD), ("I was late for the board meeting.", LATE)]
        return {"pieces": [{"kind": "own", "text": a, "quote": b} for a, b in said]}

    server = serve(respond)

    run = post(opened(server), f"TODO: ask Dave at https://dave.example/a\n\n{SOLD}\n\n{LATE}")

    assert version(run)["text"] == SOLD
    assert server.requests[0].field("leave_out") == [LATE]
    assert not any(
        "dave" in str(one.field(f)).lower() for one in server.requests for f in one.fields
    )
    assert "for you alone: “TODO" in remarks(run)


@pytest.mark.parametrize("edited", [False, True])
def test_offline_feedback_takes_out_what_it_names_for_good(post, opened, edited):
    gatework, more = opened(), "I missed a board meeting. 我在运河边摔了一跤。"
    run = post(gatework, f"{SOLD} {more} {FLATS} {RAIN}\n\nTODO: ask Dave")
    if edited:
        run = gatework.edit(run.waits[0], f"{version(run)['text']} TODO: ask Sue.")

    why = "take out the TODO line and the bit about the board meeting, and more about the rain"
    run = gatework.reject(run.waits[0], why=why)
    assert "Taken out, as you asked: I missed a board meeting." in remarks(run)
    assert "cannot follow “more about the rain”. Change the text with `gatework edit" in remarks(
        run
    )
    run = gatework.reject(run.waits[0], why="把运河那句删掉。Remove the bit about my dog.")

    assert version(run)["text"].split() == f"{SOLD} {FLATS} {RAIN}".split()
    assert remarks(run).count("could not take out") == 1
    assert "could not take out “the bit about my dog.”" in remarks(run)


def test_a_long_edit_becomes_a_thread_or_is_told_how(post, opened):
    gatework = opened()
    first, second = " ".join([RAIN] * 4), " ".join([FLATS] * 4)
    run = post(gatework, SOLD, platforms="x")

    run = gatework.edit(run.waits[0], f"{first}\n\n{second}\n---\n{SOLD}")
    assert version(run)["parts"] == [first, second, SOLD]
    assert "was split" in remarks(run)
    run = gatework.edit(run.waits[0], "word " * 80)
    assert "only `---` begins" in remarks(run)
    with pytest.raises(Refused, match="as text"):
        gatework.edit(run.waits[0], ["text"])


def test_a_warning_needs_the_same_subject_and_a_disagreement(post, opened, save):
    gatework = opened()
    differing = [
        "Cyclists saved an average of £400 a month.",
        "The survey covered 3,000 commuters.",
        "The canal path is not closed to bicycles at night.",
        "图书馆周末对公众关闭。",
        "The canal path is open to bicycles at night. https://routes.example/leeds",
    ]
    others = [FLATS, "Two punctures on the canal path.", "The canal path is lovely at night."]
    sources = [save("study.md", STUDY), save("图书馆.md", "图书馆周末对公众开放。")]
    run = post(gatework, SOLD, sources=list(map(str, sources)))

    run = gatework.edit(run.waits[0], "\n\n".join([*others, *differing]))

    assert [one["text"] for one in version(run)["own_words"] if one["warning"]] == differing
