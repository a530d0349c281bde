import pytest

from gatework.skills.verify.subjects import with_subject

BRIDGE = "The Harwick Bridge opened in 1932."


@pytest.mark.parametrize(
    ("before", "sentence", "read_as"),
    [
        (BRIDGE, "It carries four lanes.", "The Harwick Bridge carries four lanes."),
        (BRIDGE, "Its deck is steel.", "The Harwick Bridge's deck is steel."),
        (BRIDGE, "This bridge is grey.", "The Harwick Bridge is grey."),
        ("In 2019, a new clinic opened.", "It has ten beds.", "The new clinic has ten beds."),
        ("Acme is a maker of pumps.", "It employs 300.", "Acme employs 300."),
        ("Acme reported a loss.", "It also plans cuts.", "Acme also plans cuts."),
        ("Rye is a grain that likes the cold.", "It is dark.", "Rye is dark."),
        ("Ann Lee, a chemist, won the Abel Prize.", "She is 40.", "Ann Lee is 40."),
        ("Night buses are cheap.", "They run hourly.", "Night buses run hourly."),
        ("Marie Curie was born in Warsaw.", "She won twice.", "Marie Curie won twice."),
        ("港珠澳大桥于2018年通车。", "它全长55公里。", "港珠澳大桥全长55公里。"),
        ("青禾科技是一家芯片公司。", "该公司有300名员工。", "青禾科技有300名员工。"),
        ("青禾公司发布了新手机。", "该公司有300名员工。", "青禾公司有300名员工。"),
        ("青禾公司成立于2010年。", "其总部在杭州。", "青禾公司的总部在杭州。"),
        ("屠呦呦出生于宁波。", "她发现了青蒿素。", "屠呦呦发现了青蒿素。"),
    ],
)
def test_a_pronoun_gets_the_only_subject_that_it_can_mean(before, sentence, read_as):
    assert with_subject(sentence, before).sentence == read_as


@pytest.mark.parametrize(
    ("before", "sentence"),
    [
        ("The council approved the plan.", "It costs $5 million."),
        ("The council voted for a levy.", "It starts in May."),
        ("Acme bought Zeta.", "It makes pumps."),
        ("The plant makes steel.", "It is sold abroad."),
        (BRIDGE, "It is likely that tolls will rise."),
        (BRIDGE, "It took six years to build."),
        (BRIDGE, "This cut journeys by half."),
        (BRIDGE, "They cheered."),
        ("No bridge opened in 1932.", "It carries four lanes."),
        ("Drivers blamed cyclists.", "They ignore the lights."),
        ("Marie Curie met Irene Joliot.", "She won twice."),
        ("Tom Hale thanked his brother.", "He had paid."),
        ("青禾公司发布了新手机。", "它重180克。"),
        ("青禾公司收购了蓝田公司。", "该公司有300名员工。"),
        ("杭州市位于浙江。", "该市场很大。"),
        ("青禾公司成立于2010年。", "其中一半是工程师。"),
        ("王明担任李华的助手。", "他今年40岁。"),
        ("专家认为大桥是必要的。", "它全长55公里。"),
    ],
)
def test_a_pronoun_that_could_mean_something_else_is_left(before, sentence):
    assert with_subject(sentence, before) is None


def test_the_user_sees_their_own_words_and_what_they_were_read_as(cli, save):
    lanes, tolls = "The Harwick Bridge carries four lanes.", "The Harwick Bridge has no tolls."
    text = save("text.md", f"{BRIDGE} It carries four lanes. It has no tolls.\n\nIt has no tolls.")
    command = "verify", text, "--against", save("source.md", f"{BRIDGE} {lanes} {tolls}")

    verdicts, printed = cli(*command, "--json"), cli(*command).stdout

    assert [(v["claim"], v["score"] > 0.98) for v in verdicts[1:]] == [
        *(("It carries four lanes.", True), ("It has no tolls.", True), ("It has no tolls.", False))
    ]
    assert f"2. It carries four lanes.\n  Read as  {lanes}" in printed


def test_a_sentence_copied_with_its_pronoun_is_checked_as_it_is(opened, save):
    words = f"{BRIDGE} It carries four lanes."

    result = opened().verify(save("text.md", words), save("source.md", words))

    assert (result.passed, result.run.outputs["readings"]) == (True, [])
