"""Rows that are not people, columns that are not items, and maxima that someone gave."""

# ruff: noqa: E501  (a line of a file reads best whole)

import random

import pytest

from analytics.errors import AnalyticsError
from tests.builders import page_text
from tests.ingest.test_columns import LIKELY, THREE, marks, question
from tests.ingest.test_import_pages import control
from tests.ingest.uploads import add, bad_cells, read, reasons, roles, rows, stored

pytestmark = pytest.mark.slow

HEAD, CLASS = "Name,Quiz /10,Test /20\n", "Ada Fenn,9,18\nBo Gale,7,12\nCy Holt,5,10\n"
RIGHT = {"Quiz": (10, [9, 7, 5]), "Test": (20, [18, 12, 10])}


@pytest.mark.parametrize(
    ("above", "below"),
    [
        ("", "\nClass avg.,7,13.3\nTop score,9,18\nPass mark,5,10\nNumber sat,3,3\n"),
        ("", "Average score,7,13\nHighest mark,9,18\nSt Dev,2,4\n"),
        ("Coefficient,2,1\n", "Moyenne de la classe,7,13\n"),
        ("", "Promedio del grupo,7,13\nKlassendurchschnitt,7,13\n"),
        ("Set on,15/09/2025,22 Sep\n", ""),
        ("Due date,15/09,22/09\n", "Girls Average,8,15\n"),
        ("", "Keskiarvo,7,13.33\n"),
        ("Átlag,7,13.3\n", ""),
        ("", "Yhteensä,21,40\n"),
    ],
)
def test_a_row_of_figures_is_reported_and_is_no_learner(above, below):
    table, batch = read(HEAD + above + CLASS + below)
    assert (batch.people["name"].tolist(), marks(batch)) == (THREE, RIGHT)
    assert len(reasons(table)) == len((above + below).strip().splitlines())


@pytest.mark.parametrize("name", ["Mark Best", "Max Du", "Sok Mean", "Average Joe", "Ada Total", "Set Anderson"])  # fmt: skip
@pytest.mark.parametrize("cells", ["9,18", ","])
def test_an_odd_name_is_a_learner(name, cells):
    assert read(f"{HEAD}{CLASS}{name},{cells}\n")[1].people["name"].tolist() == [*THREE, name]


def test_a_row_that_may_be_either_is_asked_about(cli, tmp_path):
    text = HEAD + CLASS + "Paras,9,18\n"
    assert "“Paras” (line 5)" in question(text).problem
    assert question(HEAD + "Topic,Cells,Plants\n" + CLASS).option == "odd_rows"
    assert len(read(text, odd_rows="drop")[1].people) == 3
    (path := tmp_path / "a.csv").write_text(text)
    assert "4 learners" in cli("import", path, "--course", "A", "--odd-rows", "keep").err


def test_clean_sheets_lose_no_row_or_item():
    rng = random.Random(17)
    for _ in range(25):
        titles = ["Cells", "Plants", "Forces", "Acids"][: rng.randint(1, 4)]
        lines = [
            f"Kid {chr(65 + n)}x," + ",".join(str(rng.randint(2, 6)) for _ in titles)
            for n in range(rng.randint(5, 25))
        ]
        _, batch = read("\n".join([f"Name,{','.join(titles)}", *lines]), max_scores={"*": 6})
        assert len(batch.scores) == len(lines) * len(titles)
        assert not batch.assessments["is_total"].any()


@pytest.mark.parametrize(
    ("text", "groups"),
    [
        (HEAD + "Class 9A,,\nAda Fenn,9,18\nClass 9B,,\nBo Gale,7,12\nCy Holt,,\n", ["Class 9A", "Class 9B", "Class 9B"]),
        ("Set 1\n" + HEAD + "Ada Fenn,9,18\n\nSet 2\n" + HEAD.upper() + "Bo Gale,7,12\nCy Holt,5,10\n", ["Set 1", "Set 2", "Set 2"]),
        ("Name\n9A\nAda Fenn\nBo Gale\n9B\nCy Holt\n", ["9A", "9A", "9B"]),
    ],
)  # fmt: skip
def test_a_heading_is_the_group_of_those_under_it(text, groups):
    assert rows(read(text)[1].people, "name", "group") == list(zip(THREE, groups, strict=True))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("Name,Quiz /10,,Name,Quiz /10\nAda Fenn,9,,Di Ives,4\n", "column 4 names other people"),
        ("Name,Quiz /10,Pupil,Oral /10\nAda Fenn,9,Di Ives,4\n", "column 3 names other people"),
        (HEAD + CLASS + "\nClass 9B\nName,Quiz /15,Test /40\nDi Ives,9,19\n", "line 7 is a second header"),
        (HEAD + CLASS + "9B,Quiz /15,Test /40\nDi Ives,9,19\n", "line 5 is a second header"),
        (HEAD + CLASS + "Name,Test /20,Quiz /10\nDi Ives,9,9\n", "line 5 is a second header"),
        (HEAD + CLASS + "Name,Quiz /10,Test /20,Oral /5\nDi Ives,9,9,4\n", "lines 1 and 5"),
        ("Name,Quiz\nOut of,10\nAda Fenn,9\nName,Quiz\nOut of,15\nDi Ives,9\n", "both 10 and 15"),
    ],
)  # fmt: skip
def test_two_tables_in_a_sheet_are_refused(text, cause):
    with pytest.raises(AnalyticsError, match=cause):
        read(text)


def test_names_repeated_at_the_far_side_are_one_table():
    _, batch = read("Name,Quiz /10,Name,Oral /5\nAda Fenn,9,Ada Fenn,4\n")
    assert marks(batch) == {"Quiz": (10, [9]), "Oral": (5, [4])}


@pytest.mark.parametrize(
    "text",
    [
        "Name,Quiz,Test\n" + CLASS + "Max marks,10,20\n",
        "Name,Quiz,Test\n" + CLASS + "\nAverage,7,13.3\nOut of,10,20\n",
        "Name,Quiz,Test\nTotal,10,20\n" + CLASS,
        "Name,Quiz,Test\nNote maximale,10,20\n" + CLASS,
        "Name,Quiz (10 P.),Test (20 puntos)\n" + CLASS,
    ],
)
def test_the_files_own_maxima(text):
    assert marks(read(text)[1]) == RIGHT


@pytest.mark.parametrize(
    "text",
    [
        "Name,Quiz,Test\n" + CLASS + "Max mark,9,18\n",
        "Name,Quiz,Test\n" + CLASS + "Total,21,40\n",
        "Total students,28,28\nName,Quiz,Test\n" + CLASS,
        "Name,Quiz,Test,Comment\nDi Ives,10,20,Full marks\n" + CLASS,
        "Name,Test (1),Test (2)\nAda Fenn,1,2\nBo Gale,0,1\n",
    ],
)
def test_what_only_looks_like_a_maximum(text):
    assert len(question(text).items) == 2


@pytest.mark.parametrize(
    ("header", "cells", "role"),
    [
        ("Yhteensä", (27, 19, 15), "total"),
        ("Keskiarvo", (13.5, 9.5, 7.5), "total"),
        ("%", (90, 63, 50), "total"),
        ("%", (90, 60, 50), "not used"),
        ("Test (%)", (0.9, 0.6, 0.5), "not used"),
        ("Test 2 %", (90, 60, 50), "not used"),
        ("Prozent", (90, 60, 50), "not used"),
        ("Attendance %", (98, 85, 91), "not used"),
        ("Target grade", (7, 5, 6), "not used"),
        ("Attendance /10", (9, 8, 9), "not used"),
        ("Exam %", (80, 65, 41), "item"),
        ("Oral /40", (27, 19, 15), "item"),
    ],
)
def test_a_column_that_follows_from_others_is_no_item(header, cells, role):
    lines = [f"{line},{cell}" for line, cell in zip(CLASS.splitlines(), cells, strict=True)]
    table, _ = read("\n".join([f"{HEAD.strip()},{header}", *lines]), **LIKELY)
    assert list(roles(table).values()) == ["who", "item", "item", role]


def test_an_average_is_out_of_what_its_items_are():
    assert marks(read("Name,A /20,Ex /20,Nota media\nAda,9,8,8.5\nBo,7,EX,7\n")[1])["Nota media"][0] == 20  # fmt: skip


def test_a_percentage_of_a_rows_own_maximum():
    _, batch = read("Name,Score,Out of,Percent\nAda Fenn,45,80,56%\nBo Gale,62,80,78%\n")
    assert marks(batch) == {"Score": (80, [45, 62])}


@pytest.mark.parametrize(
    "people",
    ["Estudiante;ID;SIS User ID;SIS Login ID;Sección", "Opiskelija;Tunnus;SIS-käyttäjä;SIS-kirjautuminen;Osa"],
)  # fmt: skip
def test_canvas_in_another_language(people):
    _, batch = read(
        f"{people};Lab (101);Ensayo (102);Tareas Puntaje actual;Puntaje actual\n"
        "    Puntos posibles;;;;;10,00;80,00;(solo lectura);(solo lectura)\n"
        "Peña, Ana;1;A1;ana;S1;9,00;27,00;40;40\nGil, Luis;2;A2;luis;S2;EX;20,00;25;25\n"
    )
    assert rows(batch.people, "source_id", "name", "group") == [("1", "Peña, Ana", "S1"), ("2", "Gil, Luis", "S2")]  # fmt: skip
    assert rows(batch.assessments, "title", "is_total") == [("Lab", False), ("Ensayo", False), ("Puntaje actual", True)]  # fmt: skip
    assert [maximum for maximum, _ in marks(batch).values()] == [10, 80, 100]


@pytest.mark.parametrize(
    ("last", "mark", "totals"),
    [("Ogółem", 22, [False, False, True]), ("Udział", 5, [False] * 3)],
)
def test_moodles_last_untyped_column_is_the_total_if_it_adds_up(last, mark, totals):
    text = f"Imię,Nazwisko,E-mail,Test: A (Punkty),Zadanie: B (Punkty),{last} (Punkty)\nJan,Żak,j@example.org,7,15,{mark}\n"
    assert read(text, **LIKELY)[1].assessments["is_total"].tolist() == totals


def test_an_id_given_to_two_children_is_all_that_they_lose():
    table, batch = read("id,name,Quiz /10\n1,Ada Fenn,9\nnew,Bo Gale,7\nnew,Cy Holt,5\n4,Di Ives,4\n")  # fmt: skip
    assert rows(batch.people, "source_id") == [("1",), (None,), (None,), ("4",)]
    assert (marks(batch), [line for line, *_ in bad_cells(table)]) == ({"Quiz": (10, [9, 7, 5, 4])}, [3, 4])  # fmt: skip
    table, batch = read("Roll No,Name,Class\n1,Ada Fenn,9A\n2,Bo Gale,9A\n1,Cy Holt,9B\n")
    assert (batch.people["name"].tolist(), roles(table)["Roll No"]) == (THREE, "not used")


def test_two_surnames_and_namesakes():
    view = stored("Nombre;Primer apellido;Segundo apellido\nAna;Gil;Sol\nAna;Gil;\nAna;Gil;\n").view
    assert sorted(view.learners["name"]) == ["Ana Gil", "Ana Gil (2)", "Ana Gil Sol"]


OPEN = "Name,Essay,Locker\nAda Fenn,45,88\nBo Gale,31,72\n"


def test_a_maximum_that_is_not_used_is_never_dropped_in_silence(workspace):
    asked = question(OPEN, max_scores={"*": 50})
    assert "go up to 88, above the 50" in asked.problem
    assert '--role "Locker=none"' in asked.remedy
    assert "above the 50" in question("learner_id,resource_id,score\na,r,45\nb,r,72\n", max_scores={"*": 50}).problem  # fmt: skip
    notes = " ".join(read(HEAD + CLASS, max_scores={"*": 50, "Qiuz": 5})[0].notes)
    assert "not the 50" in notes and "“Qiuz”" in notes
    add(workspace, OPEN, **LIKELY)
    assert "88, above the 50" in " ".join(add(workspace, OPEN + "Cy Holt,1,2\n", max_scores={"*": 50})[0].notes)  # fmt: skip


def test_the_page_stops_at_marks_above_a_typed_maximum(page):
    app = page("data")
    app.file_uploader[0].set_value([("9A.csv", OPEN.encode(), "text/csv")]).run()
    assert "If a column holds no marks" in page_text(app)
    control(app.number_input, "Or all are out of").set_value(50).run()
    assert "Marks go above 50 in Locker (up to 88)" in page_text(app)
    assert control(app.button, "Add").disabled
    control(app.number_input, "Or all are out of").set_value(90).run()
    assert "Essay out of 90 and Locker out of 90" in page_text(app)
