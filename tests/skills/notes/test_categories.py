import re

import pytest

from gatework.skills.notes.categories import CATEGORIES, classify_by_rules
from gatework.types import Document
from gatework.types.documents import Block

CASES = [
    ("learn", "Inertia refers to a principle of motion. Researchers tested it in an experiment."),
    ("learn", "惯性是指物体保持运动状态的性质。研究人员用实验说明了它的原理。"),
    ("borrow", "Step 1 is to install the pump. Make sure it is dry, and keep a checklist."),
    ("borrow", "第一步是安装水泵并检查接口。第二步按照清单逐项配置。"),
    ("supplement", "The city announced a new bridge, a spokesperson said in a statement."),
    ("supplement", "据悉，该市近日向记者宣布新建一座跨江大桥。"),
    ("archive", "Every kettle is 40% off with this coupon, with free shipping for a limited time."),
    ("archive", "本馆明天闭馆一天，预约暂停。特此通知，敬请谅解。"),
]


@pytest.mark.parametrize(("expected", "text"), CASES)
def test_the_reason_quotes_only_words_that_the_source_holds(expected, text):
    category, reason = classify_by_rules(Document("x", text))
    quoted = re.findall("“(.+?)”", reason.en)
    assert category == expected
    assert category in CATEGORIES
    assert quoted
    assert all(word in text.lower() and word in reason.zh for word in quoted)


def test_a_page_without_prose_is_archived():
    category, reason = classify_by_rules(Document("x", "Home\n\nTutorial\n\nTips"))
    assert (category, reason.en) == ("archive", "No statement worth quoting was found.")


def test_one_repeated_word_does_not_decide_and_the_doubt_is_said():
    text = "The old template hung on the workshop wall for years. " * 12
    category, reason = classify_by_rules(Document("x", text))
    assert category == "supplement"
    assert "No clear sign" in reason.en


def test_a_title_or_code_listings_can_show_a_method():
    text = "Generators keep memory low on large files.\n\nx = 1\n\ny = 2"
    blocks = (Block(44, 49, "code"), Block(51, 56, "code"))
    assert classify_by_rules(Document("x", text))[0] == "archive"
    assert classify_by_rules(Document("x", text, title="How to read logs"))[0] == "borrow"
    category, reason = classify_by_rules(Document("x", text, blocks=blocks))
    assert category == "borrow"
    assert "listings: 2" in reason.en
