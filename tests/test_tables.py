import re

import pytest

from melbot.tables import TextTable

TABLE = TextTable(["word", "<n>"], [["007", "1e3"], ["a|b_$", "1.50"], ["\x01", "x\ny"]])


def test_markdown_keeps_cells_as_text():
    assert TABLE.markdown().split("\n") == [
        r"| word     | \<n\> |",
        r"| :------- | ----: |",
        r"| 007      |   1e3 |",
        r"| a\|b\_\$ |  1.50 |",
        r"| \\x01    | x\\ny |",
    ]


def test_latex_keeps_cells_as_text():
    lines = [" ".join(line.split()) for line in TABLE.latex().split("\n")]
    assert lines[0] == r"\begin{tabular}{lr}"
    assert lines[4:6] == [r"007 & 1e3 \\", r"a\textbar{}b\_\$ & 1.50 \\"]


def test_html_keeps_cells_as_text_and_gives_each_its_side():
    cells = re.findall(r'<t[dh] style="text-align: (\w+);?">(.*?)</t[dh]>', TABLE.html())
    assert [side for side, _ in cells] == ["left", "right"] * 4
    assert [text for _, text in cells[:4]] == ["word", "&lt;n&gt;", "007", "1e3"]


@pytest.mark.parametrize("form", ["plain", "markdown", "latex", "html"])
def test_a_table_may_have_no_rows(form):
    assert "total" in getattr(TextTable(["opener", "total"], []), form)()
