"""Ordinary mess changes nothing, and a file past a limit is refused."""

import csv
import io
import json
import zipfile
from datetime import datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from analytics.errors import AnalyticsError
from analytics.ingest.options import Question
from analytics.ingest.reading.numbers import parse_numbers
from analytics.ingest.reading.plain_table import read_table
from tests.ingest.uploads import bad_cells, file, read, reasons, rows, workbook

CLEAN = (
    "learner_id,name,Quiz (out of 10)\n007,Zoë O’Neill,7.5\nNA,Renée Dubois,9\n8,André Müller,\n"
)
PEOPLE = [("007", "Zoë O’Neill"), ("NA", "Renée Dubois"), ("8", "André Müller")]
CELLS = [line.split(",") for line in CLEAN.splitlines()]


def zipped(**members):
    with zipfile.ZipFile(content := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in members.items():
            archive.writestr(name, data)
    return content.getvalue()


def ods(table, row_attributes=""):
    cells = "".join(
        f"<table:table-row {row_attributes}>"
        + "".join(
            f'<table:table-cell office:value-type="string"><text:p>{c}</text:p></table:table-cell>'
            for c in row
        )
        + "</table:table-row>"
        for row in table
    )
    body = (
        '<office:document-content><office:body><office:spreadsheet><table:table table:name="A">'
        f"{cells}</table:table></office:spreadsheet></office:body></office:document-content>"
    )
    members = {"content.xml": body, "META-INF/manifest.xml": "<manifest:manifest/>"}
    return zipped(mimetype="application/vnd.oasis.opendocument.spreadsheet", **members)


MESS = {
    "semicolons and decimal commas": CLEAN.replace(",", ";").replace("7.5", "7,5"),
    "UTF-16 with tabs": CLEAN.replace(",", "\t").encode("utf-16"),
    "Windows-1252": CLEAN.replace("\n", "\r\n").encode("cp1252"),
    "byte order mark and bare CR": CLEAN.replace("\n", "\r").encode("utf-8-sig"),
    "headers in capitals": CLEAN.replace("learner_id,name", "LEARNER ID,Name "),
    "stray spaces": CLEAN.replace(",", " , ").replace("Zoë ", "Zoë \xa0"),
    "title rows": "Autumn marks,,\nClass:,9A\n\n" + CLEAN,
    "a separator hint": "sep=,\n" + CLEAN,
    "footer and average": CLEAN + "Average,,8.25\n\nExported on 3 March 2025\n",
    "empty rows": CLEAN.replace("\n", "\n,,\n\n"),
    "trailing cells left off": CLEAN.replace("Müller,", "Müller"),
    "percent and fraction": CLEAN.replace("7.5", "75%").replace(",9", ",9/10"),
    "a dash for no mark": CLEAN.replace("Müller,", "Müller,-"),
    "text kept by a formula": CLEAN.replace("007", '"=""007"""'),
    "xlsx": workbook(
        Marks=[["Marks"], [], CELLS[0], [*CELLS[1][:2], 7.5], CELLS[2], [8, PEOPLE[2][1]]]
    ),
    "ods": ods(CELLS),
    "JSON": json.dumps([dict(zip(CELLS[0], row, strict=True)) for row in CELLS[1:]]),
    "zip": zipped(**{"a/marks.csv": CLEAN, "__MACOSX/._marks.csv": "\0", "README.md": "Hello"}),
}


@pytest.mark.parametrize("content", MESS.values(), ids=MESS)
def test_mess_changes_nothing(content):
    table, batch = read(content)
    assert rows(batch.people, "source_id", "name") == PEOPLE
    assert rows(batch.scores, "person", "score", "max_score") == [(0, 7.5, 10), (1, 9, 10)]
    assert "rejected" not in set(table.dropped()["fate"])


@given(
    st.lists(
        st.lists(st.text("ab ,;\"'é7", max_size=6), min_size=2, max_size=2), min_size=1, max_size=6
    ),
    st.sampled_from(",;\t|"),
    st.sampled_from(["\n", "\r\n", "\r"]),
)
def test_whatever_a_csv_writer_writes_is_read_back(cells, separator, line_end):
    table = [[f"s{number}", *row] for number, row in enumerate(cells)]
    written = io.StringIO()
    csv.writer(written, delimiter=separator, lineterminator=line_end).writerows(
        [["id", "name", "group"], *table]
    )
    assert (
        read_table(file(written.getvalue().encode("utf-8-sig"))).cells.to_numpy().tolist() == table
    )


@given(st.binary(max_size=60) | st.text('id,name;"\n\r7/: -[{', max_size=60))
def test_any_bytes_are_read_or_refused_in_words(content):
    try:
        table, _ = read(content)
    except AnalyticsError as error:
        assert error.problem.endswith(".")
    else:
        assert table.live.sum() + len(table.dropped()) == len(table.cells)


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["1.234,5", "2,5", "1.500"], [1234.5, 2.5, 1500]),
        (["1,234.5", "2.5", "1,500"], [1234.5, 2.5, 1500]),
        (["1 234,5", "−3", "0,125", "1e2"], [1234.5, -3, 0.125, 100]),
        (["7.125", "85 %", "3.5 / 4"], [7.125, 85, 3.5]),
    ],
)
def test_one_decimal_mark_holds_for_a_column(cells, values):
    table = read_table(file("id;x\n" + "".join(f"s;{cell}\n" for cell in cells)))
    assert parse_numbers(table, 1)["value"].tolist() == values


def test_other_columns_settle_the_decimal_mark():
    table = read_table(file("id;x;y\ns1;63,1;1.736\ns2;58,4;950\n"))
    assert parse_numbers(table, 2)["value"].tolist() == [1736, 950]


def test_a_comma_that_could_be_either_is_asked_about():
    text = "learner_id;resource_id;score\ns1;r1;7,125\n"
    with pytest.raises(Question, match="--decimal"):
        read(text)
    assert read(text, decimal="comma", max_scores={"*": 10})[1].scores["score"].tolist() == [7.125]


def test_a_bad_row_is_rejected_with_its_line_and_the_rest_loads():
    table, batch = read(
        "Log\nlearner_id,resource_id,time,count\n"
        "s1,r1,2025-03-01,2\n\ns1,r1,2025-02-30,1\n,r1,2025-03-01,1\ns2,r2,2025-03-01,many\n"
        "s2,Cells, part 2,2025-03-01,1\ns2,r2,2025-03-02,1\n"
    )
    assert [(line, reason.split(";")[0]) for line, _, reason in reasons(table)] == [
        (5, "Not a real date"),
        (6, "It names nobody"),
        (8, "It has more cells than the header"),
    ]
    assert rows(batch.events, "line", "count") == [(3, 2), (7, None), (9, 1)]
    assert bad_cells(table) == [(7, "count", "Not a number")]


def test_a_download_that_was_cut_short_does_not_give_a_wrong_date():
    text = "learner_id,resource_id,time,action\n" + "s1,r1,2025-03-14,view\n" * 30
    assert reasons(read(text[:-7])[0]) == [(31, "rejected", "The file is cut short here")]


def test_a_marked_file_that_ends_within_a_letter_is_called_damaged():
    with pytest.raises(AnalyticsError, match="damaged or cut short"):
        read(f"{CLEAN}9,Zoë".encode("utf-8-sig")[:-1])


def test_an_open_quotation_mark_does_not_swallow_rows_in_silence():
    with pytest.raises(AnalyticsError, match=r"Line 3 .* quotation mark"):
        read('learner_id,name,group\ns1,Ada,A\ns2,"Ben,A\ns3,Cy,B\n')
    _, batch = read(
        'Timestamp,Any comment?\n2025-03-01 10:00,"Good, on the whole.\nA bit long, though."\n'
    )
    assert batch.answers["answer"].tolist() == ["Good, on the whole. A bit long, though."]


def test_a_workbook_gives_its_different_sheets_and_asks_between_like_ones(workspace):
    log = [["learner_id", "resource_id", "time"], [7, "r1", datetime(2025, 3, 4, 9, 30)]]
    assert rows(read(workbook(Log=log, Notes=[["Remember"]]))[1].events, "time") == [
        ("2025-03-04 09:30:00",)
    ]
    two = workbook(A=[["name"], ["Ada"]], B=[["name"], ["Ben"]])
    with pytest.raises(Question, match="--sheet"):
        read(two)
    assert read(two, sheet="b")[1].people["name"].tolist() == ["Ben"]


def far_cell():
    with zipfile.ZipFile(io.BytesIO(workbook(A=[["name"], [1]]))) as book:
        return zipped(
            **{n: book.read(n).replace(b'r="A2"', b'r="BXX1048576"') for n in book.namelist()}
        )


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (lambda: "id," * 2_001 + "\n", "2,000 columns"),
        (lambda: "id,name\ns1," + "x" * 50_001, "50,000 characters"),
        (lambda: "id,name\ns1,Ada\ns2," + "x" * 9_000_000, "50,000 characters"),
        (lambda: "[" * 100_000, "too deep"),
        (lambda: '{"a":' * 980 + "1" + "}" * 980, "too deep"),
        (lambda: zipped(a=b"0" * 30_000_000), "when unpacked"),
        (far_cell, "cells"),
        (lambda: ods([["x"] * 40], 'table:number-rows-repeated="1000000"'), "cells"),
        (lambda: b"", "empty"),
        (lambda: bytes(range(256)), "not a table"),
        (lambda: b"%PDF-1.7\n\0\1\2", "not a table"),
        (lambda: "<!DOCTYPE html><p>Please log in", "web page"),
        (lambda: workbook(A=[["name"]])[:-200], "damaged"),
        (lambda: '[{"id": 1}, {"id"', "not whole JSON"),
        (lambda: "learner_id,resource_id\ns1,r1\n", "needs time"),
        (lambda: "learner_id,time\ns1,2025-03-01\n", "needs resource_id"),
        (lambda: "resource_id,time\nr1,2025-03-01\n", "add a column learner_id"),
        (lambda: "learner_id,name\n", "no rows"),
    ],
)
def test_what_cannot_be_read_is_refused_with_its_cause(content, cause):
    with pytest.raises(AnalyticsError, match=cause):
        read(content())


def test_a_formula_that_failed_is_a_bad_cell_and_no_blank():
    table, _ = read(workbook(A=[["name", "Quiz /10"], ["Ada", "#DIV/0!"], ["Bo", 7]]))
    assert rows(table.bad_cells(), "line", "value") == [(2, "#DIV/0!")]
