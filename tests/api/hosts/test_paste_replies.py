import json

import pytest

from gatework.api.hosts.paste_replies import LAST_LINE, find_answers

A, B = "Taaaaa1", "Tbbbbb2"
ONE = {"reason": "a_b，好", "category": "learn"}
TWO = {"points": [{"claim": "c", "quote": "q"}], "tags": ["x", "y"]}
one, two = (json.dumps(answer, ensure_ascii=False) for answer in (ONE, TWO))
WHOLE = f'{{"{A}": {one},\n"{B}": {two}}}'
REPLIES = {
    "bare": WHOLE,
    "prose": f"Here are {A} and {B}:\n```json\n{WHOLE}\n```\nShall I shorten {B}? {'.' * 200}{{}}",
    "fences": f"### {A}\n```json\n{one}\n```\n**{B}**\n```\n{two}\n```",
    "buttons": f"任务{A}\njson\n复制\n下载\n{one}\n{B}:\njson\nCopy code\n{two}",
    "list": f'[{{"task": "{A}", "answer": {one}}}, {{"task": "{B}", "answer": {two}}}]',
    "thinking": f'<think>\n"{A}": {{"draft": 1}}\n</think>\n{WHOLE}',
    "curly": "".join(p + "“”"[n % 2] for n, p in enumerate(WHOLE.split('"')))[:-1],
    "full-width": WHOLE.replace(":", "：").replace(",", "，").replace("{", "｛").replace("}", "｝"),
    "trailing commas": WHOLE.replace("}", ",}").replace("]", ",]"),
    "missing commas": WHOLE.replace('", "c', '"\n"c'),
    "comments": WHOLE.replace('"c",', '"c", // it\'s short\n'),
    "markdown": WHOLE.replace("_", r"\_").replace("[", r"\[").replace("]", r"\]"),
    "python": WHOLE.replace('"', "'"),
    "whole page": f'"{A}": {{…}}\r\n{LAST_LINE}\r\n\ufeff{WHOLE}',
}


@pytest.mark.parametrize("kind", REPLIES)
def test_answers_are_found_as_chat_windows_give_them(kind):
    assert find_answers(REPLIES[kind], [A, B]) == {A: ONE, B: TWO}


@pytest.mark.parametrize("kind", REPLIES)
@pytest.mark.parametrize("after", ["", "\n```\nShall I go on?"])
def test_wherever_a_reply_is_cut_no_part_of_an_answer_passes_for_all_of_it(kind, after):
    reply = REPLIES[kind]
    for end in range(len(reply)):
        found = find_answers(reply[:end] + after, [A, B])
        assert found.get(A) in (None, ONE)
        assert found.get(B) in (None, TWO)


@pytest.mark.parametrize(
    "words",
    [
        'He said "no", and left',
        '所谓"内卷"，就是"竞争"',
        "他说：“好”，“不好”。",
        'a 5" disk\nand a second line',
        'send {"a": "b"} to it',
        r"match \d in C:\Users",
        "it's <think> inside",
    ],
)
def test_the_words_inside_a_broken_string_are_kept_exactly(words):
    reply = f'{A}: {{"quote": "{words}", "claim": "{words}",}}'
    assert find_answers(reply, [A]) == {A: {"quote": words, "claim": words}}


@pytest.mark.parametrize("cut", ['{"quote": "send {"a": "b"}', '{"points": [{"a": "b"}, ...]}'])
def test_an_answer_that_only_looks_closed_is_unfinished(cut):
    assert find_answers(f"{A}: {cut}", [A]) == {A: None}


def test_a_cut_answer_does_not_borrow_the_end_of_the_next():
    assert find_answers(f'{A}: {{"reason": "cu\n{B}: {two}}}', [A, B]) == {A: None, B: TWO}


def test_only_a_single_task_may_be_answered_without_its_label():
    assert find_answers(f"Sure: {one}", [A]) == {A: ONE}
    assert find_answers(one, [A, B]) == {}
    assert find_answers(f"{B}: {one}", [A]) == {}
