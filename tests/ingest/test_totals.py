"""A word for a total in a column's title, against the column's numbers."""

import pytest

from tests.ingest.uploads import read

MARKS = [(7, 8, 3), (6, 5, 9), (2, 9, 4), (9, 1, 8), (4, 4, 10), (10, 7, 1), (5, 2, 6), (8, 10, 7)]


def last_column(title, formula):
    lines = [
        f"Kid {chr(65 + n)}x,{a},{b},{c},{formula(a, b, c):g}" for n, (a, b, c) in enumerate(MARKS)
    ]
    table, batch = read("\n".join([f"Name,A /10,B /10,C /10,{title} /30", *lines]))
    return batch.assessments["is_total"].iloc[-1], any(
        "do not add up to it" in n for n in table.notes
    )


def unrelated(a, b, c):
    return (a * 7 + b * c) % 23


@pytest.mark.parametrize(
    "title",
    ["Total war essay", "Total war", "Sum of two", "Essay on the sum", "Quiz: moving average"],
)
def test_work_with_such_a_word_is_an_item_unless_it_adds_up(title):
    assert last_column(title, unrelated) == (False, False)
    assert last_column(title, lambda a, b, c: b + c) == (True, False)


@pytest.mark.parametrize(
    "title", ["Total", "Total for the term", "Total del curso", "Autumn average"]
)
def test_a_total_that_does_not_add_up_is_reported(title):
    assert last_column(title, unrelated) == (True, True)
    assert last_column(title, lambda a, b, c: 0.2 * a + 0.3 * b + 1.5 * c) == (True, False)


def test_a_count_of_right_answers_is_a_total():
    text = "Name,A /1,B /1,C /1,Right /3\nAda,1,1,0,2\nBo,1,1,1,3\nCy,0,1,0,1\nDi,1,0,1,2\n"
    assert read(text)[1].assessments["is_total"].tolist() == [False, False, False, True]
