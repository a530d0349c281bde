import pytest

from gatework.evidence.word_overlap import SIGNALS, overlap

EN = (
    "The council in Leeds approved a new library on Monday. "
    "Ticket prices rose sharply across northern railways. "
    "Doctors called the treatment effective."
)
ZH = "市议会周一批准新建一座图书馆。北方铁路的票价今年大幅上涨。医生认为这种疗法有效。"


def signals(claim, source):
    return overlap(claim, source, source)


@pytest.mark.parametrize(
    ("claim", "source"),
    [
        ("Ticket prices rose sharply across northern railways.", EN),
        ("A doctor calls the treatments effective.", EN),
        ("北方铁路的票价今年大幅上涨。", ZH),
    ],
)
def test_a_copy_raises_no_doubt_even_when_inflected(claim, source):
    assert not any(signals(claim, source).values())


@pytest.mark.parametrize(
    ("signal", "doubtful", "faithful"),
    [
        ("en_mostly_absent", "Farmers burned tyres.", "The council backed a new library."),
        ("en_missing_name", "The council in York approved it.", "Happily, Leeds approved it."),
        ("en_opposite_word", "Ticket prices fell.", "Ticket prices increased."),
        ("en_opposite_word", "The treatment is ineffective.", "The treatment is effective."),
        ("en_stitched", "Doctors approved the railways.", "Leeds approved a library."),
        ("en_neighbours_apart", "The council called railways.", "The council approved it."),
        ("zh_absent_characters", "农民焚烧轮胎。", "票价上涨。"),
        ("zh_absent_pairs", "书生上路。", "票价今年大幅上涨。"),
        ("zh_out_of_order", "图书馆批准市议会。", "市议会批准图书馆。"),
        ("zh_neighbours_apart", "医生批准涨价。", "票价上涨。"),
    ],
)
def test_each_signal_tells_its_distortion_from_a_faithful_claim(signal, doubtful, faithful):
    source = ZH if signal.startswith("zh") else EN
    assert signals(doubtful, source)[signal] > 0
    assert signals(faithful, source)[signal] == 0


def test_words_from_elsewhere_in_the_source_are_outside_the_passage_but_not_absent():
    found = overlap("Doctors approved.", "Doctors called the treatment effective.", EN)
    assert (found["en_outside_passage"], found["en_mostly_absent"]) == (0.5, 0)


def test_a_passage_with_both_directions_opposes_neither():
    assert signals("Rents fell.", "Prices rose and rents dropped.")["en_opposite_word"] == 0


@pytest.mark.parametrize("claim", ["", "…", "the", "涨", "Prices fell.", "ＧＤＰ上涨了"])
@pytest.mark.parametrize("source", ["", EN, ZH])
def test_any_input_gives_the_same_signals_between_zero_and_one(claim, source):
    found = signals(claim, source)
    assert tuple(found) == SIGNALS
    assert all(0 <= value <= 1 for value in found.values())
