"""Naming the two files, and doubting their order."""

import os
from pathlib import Path

import pytest

from gatework import Document
from gatework.skills.compare.alignment import align
from gatework.skills.compare.version_names import short_names

TEXT = "The Buyer must pay within 30 days. Refunds are not given."


def warned(old, new, was="", now=""):
    found = align(Document(old, f"{was}\n\n{TEXT}"), Document(new, f"{now}\n\n{TEXT}"))
    return any("reversed" in warning.en for warning in found.warnings)


@pytest.mark.parametrize(
    ("earlier", "later"),
    [
        ("old.docx", "new.pdf"),
        ("LeaseOld.pdf", "LeaseNew.pdf"),
        ("lease.pdf", "lease_new.pdf"),
        ("lease (old).pdf", "lease.pdf"),
        ("terms-draft.md", "terms-final.md"),
        ("terms_v9.md", "terms_v10.md"),
        ("spec v1.9.md", "spec v1.10.md"),
        ("旧合同.docx", "新合同.docx"),
        ("合同.docx", "合同（新）.docx"),
        ("论文初稿.docx", "论文终稿.docx"),
        ("章程第二版.pdf", "章程第三版.pdf"),
        ("terms-2024-12-01.pdf", "terms-2025-02-01.pdf"),
        ("terms 20250301.pdf", "terms 20250302.pdf"),
        ("terms Dec 2024.pdf", "terms March 2025.pdf"),
        ("制度2025年3月.pdf", "制度2025年11月.pdf"),
        ("2024-final.pdf", "2025-draft.pdf"),
        ("/docs/old/terms.pdf", "/docs/new/terms.pdf"),
        ("/docs/2024/terms.pdf", "/docs/2025/terms.docx"),
        ("https://example.com/v1/terms", "https://example.com/v2/terms"),
    ],
)
def test_names_in_the_wrong_order_are_warned_of(earlier, later):
    assert warned(later, earlier)
    assert not warned(earlier, later)


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("a.md", "b.md"),
        ("lease.pdf", "lease (1).pdf"),
        ("lease.pdf", "lease-draft.pdf"),
        ("New York lease.pdf", "lease.pdf"),
        ("renewal.pdf", "household.pdf"),
        ("新员工手册.pdf", "员工手册.pdf"),
        ("terms 2025.pdf", "terms 2025-03.pdf"),
        ("terms copy 2025-03-01.pdf", "terms copy 2024-01-01.pdf"),
        ("terms_20250301_101500.pdf", "terms_20240101_090000.pdf"),
        ("合同 副本2025-03-01.pdf", "合同 2024-01-01.pdf"),
        ("/mail 2025/terms.pdf", "/signed 2024/terms.pdf"),
    ],
)
def test_names_that_say_nothing_of_age_raise_no_alarm(one, other):
    assert not warned(one, other) and not warned(other, one)


def test_the_texts_own_dates_outrank_the_day_of_saving_but_not_old_and_new():
    dates = "Effective 1 March 2023.", "Effective 1 March 2024."

    assert not warned("t-2025-06-01.pdf", "t-2024-06-01.pdf", *dates)
    assert warned("new.pdf", "old.pdf", *dates)
    assert warned("old.pdf", "new.pdf", *reversed(dates))
    assert warned("a.pdf", "b.pdf", "签订日期：2025年3月1日", "签订日期：2024年3月1日")
    assert not warned("a.pdf", "b.pdf", "Printed date: 2025-03-01", "Printed date: 2024-03-01")


def test_files_of_one_name_are_told_apart_by_their_folders():
    assert short_names("/x/a/t.pdf", "/x/b/u.pdf") == ("t.pdf", "u.pdf")
    assert short_names("/x/a/in/t.pdf", "/x/b/in/t.pdf") == ("a/in/t.pdf", "b/in/t.pdf")


def test_the_run_warns_of_names_and_never_of_when_a_file_was_copied(opened, tmp_path):
    first, second = tmp_path / "合同初稿.md", tmp_path / "合同终稿.md"
    for path in (first, second):
        path.write_text(TEXT, encoding="utf-8")
    os.utime(second, (0, 0))
    gatework = opened(lang="zh")

    right, swapped = gatework.compare(first, second), gatework.compare(second, first)

    assert right.outputs["warnings"] == []
    assert "旧版：合同初稿.md；新版：合同终稿.md。" in [
        one["zh"] for one in right.outputs["summary"]
    ]
    [warning] = swapped.outputs["warnings"]
    assert "合同终稿.md 被当作旧版" in warning["zh"]
    assert warning["zh"] in Path(swapped.outputs["report"]).read_text(encoding="utf-8")
