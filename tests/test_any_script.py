"""Names in any script, in files' names and in a terminal's tables."""

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from analytics.cli.shared import Format, print_table
from analytics.output.exports import file_name


@pytest.mark.parametrize(
    ("parts", "name"),
    [
        (["Biology 9A (demo)", "Zoe\u0308 O’Neill"], "biology-9a-demo-zoë-o-neill"),
        (["प्रिया शर्मा"], "प्रिया-शर्मा"),
        (["สมศักดิ์ ใจดี"], "สมศักดิ์-ใจดี"),
        (["../..", "a/b\\c:d\u202e"], "a-b-c-d"),
        (["Con"], "con_"),
        (["?", ""], "studypath"),
        # 100 bytes hold 33 letters, and the 33rd would lose its vowel.
        (["ดี" * 60, "Ana"], "ดี" * 16 + "-ana"),
    ],
)
def test_a_file_is_named_in_its_own_letters(parts, name):
    assert file_name(*parts) == name


@given(st.lists(st.tuples(st.text(min_size=1), st.integers(1, 300)), min_size=1, max_size=3))
def test_a_name_fits_with_the_longest_ending_that_a_download_gets(parts):
    name = file_name(*(text * times for text, times in parts), "𠮷" * 99)
    assert len(f"{name}-{'0' * 16}.html (99).crdownload".encode()) <= 255


def test_a_table_lines_up_in_a_terminal(capsys):
    table = pd.DataFrame({"name": ["王小明", "Zoe\u0308", "ดี"], "n": [1, 20, 3]})
    print_table(table, Format.table)
    lines = ["name     n", "王小明   1", "Zoe\u0308     20", "ดี        3"]
    assert capsys.readouterr().out.splitlines() == lines
