import json

import pytest

from gatework import Refused

from support.notes import ARTICLE, RISE

REPLIES = {
    "classifier": json.dumps({"category": "borrow", "reason": "A policy to learn from."}),
    "note-taker": json.dumps({"points": [{"claim": RISE, "quote": RISE}]}),
    "verifier": json.dumps({"verdicts": [{"id": "1", "verdict": "supported", "quote": RISE}]}),
}


def write(file, replies, heading="===== Reply {} =====", encoding="utf-8"):
    text = "".join(f"{heading.format(id)}\n{reply}\n\n" for id, reply in replies.items())
    file.write_text(text, encoding=encoding)


def answer(batch, **how):
    write(batch.answer_file, dict.fromkeys(batch.briefs, REPLIES[batch.agent]), **how)


@pytest.fixture
def gatework(opened):
    return opened(model="host")


@pytest.fixture
def run(gatework, save):
    return gatework.notes(*(save(f"{n}.md", f"{ARTICLE}\nThis is report {n}.\n") for n in range(4)))


@pytest.mark.parametrize(
    "how",
    [
        {},
        {"heading": "## Reply {}:"},
        {"heading": "== Brief {} (1 of 4) ==\r", "encoding": "utf-16"},
    ],
)
def test_a_run_takes_one_reply_file_for_each_agent(gatework, run, how):
    while run.batches:
        for batch in run.batches:
            answer(batch, **how)
        done = gatework.answer_all(run.id)
        assert done.refused == {}
        run = done.run

    assert [wait.kind for wait in run.waits] == ["approval"] * 4
    assert len(list(run.folder.glob("briefs/*/*.answer*"))) == 3


@pytest.mark.parametrize("mended_in", ["the same file", "the next batch's file", "its own file"])
def test_a_bad_reply_loses_no_other_and_can_be_mended_anywhere(gatework, run, mended_in):
    batch, right = run.batches[0], REPLIES["classifier"]
    broken, wrong, good, absent = batch.briefs
    bad = {broken: '{"category": "learn", "reason": "cut', wrong: '{"category": "learn"}'}
    write(batch.answer_file, bad | {good: right})

    done = gatework.answer_all(run.id)

    assert done.accepted == [good]
    assert "not valid JSON" in done.refused[broken]
    assert "'reason' is a required property" in done.refused[wrong]
    assert f"===== Reply {absent} =====" in done.refused[absent]
    assert all(str(batch.answer_file) in why for why in done.refused.values())

    mended = dict.fromkeys(done.refused, right)
    if mended_in == "the same file":
        write(batch.answer_file, mended)
    else:
        if mended_in == "its own file":
            for id in mended:
                (batch.file.parent / f"{id}.answer.json").write_text(right, encoding="utf-8")
        else:
            write(done.run.batches[0].answer_file, mended)
        # The bad replies are now the newest.
        write(batch.answer_file, bad)
    done = gatework.answer_all(run.id)
    assert (set(done.accepted), done.refused) == (set(mended), {})


def test_a_writers_file_cannot_answer_for_the_verifier(gatework, run):
    for batch in run.batches:
        answer(batch)
    [judged] = gatework.answer_all(run.id).run.batches
    write(run.batches[1].answer_file, dict.fromkeys(judged.briefs, REPLIES["verifier"]))

    with pytest.raises(Refused, match="No reply has been written"):
        gatework.answer_all(run.id)
    assert (judged.agent, judged.fresh) == ("verifier", True)


def test_a_file_that_cannot_be_read_is_named_and_the_other_batch_is_kept(gatework, run):
    unread, other = run.batches
    unread.answer_file.mkdir()
    answer(other)

    done = gatework.answer_all(run.id)

    assert set(done.accepted) == set(other.briefs)
    assert all("cannot be read" in done.refused[id] for id in unread.briefs)
