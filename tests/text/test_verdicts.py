from gatework.text.verdicts import markdown_doubt_line, without_doubt_lines


def test_a_notes_doubt_lines_are_left_out_in_either_language():
    doubts = [markdown_doubt_line("40, not 14", "en", "  "), markdown_doubt_line("四十", "zh", " ")]
    assert doubts == ["  **Doubt**: 40, not 14", " **疑点**：四十"]

    kept = ["- A point", "**Doubt**: the reader's own words"]
    assert without_doubt_lines("\n".join([*doubts, *kept])) == "\n".join(["", "", *kept])
