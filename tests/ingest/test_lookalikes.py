"""Rows, people and dates that pass for a learner or a withdrawal, and learners who look odd."""

# ruff: noqa: E501  (a line of a file reads best whole)

import random

import pytest

from analytics.ingest.mappings import RememberedMappings
from analytics.ingest.options import Options
from analytics.ingest.upload import look_at
from analytics.store.imports import ReadingHints
from tests.ingest.test_columns import question
from tests.ingest.uploads import file, read, reasons, rows

HEAD = "Name,Quiz /10,Test /20\n"
FIRST = "Ada Fenn,9,18\nBo Gale,7,12\nCy Holt,4,10\n"
SECOND = "Di Ives,8,15\nEd Jory,3,11\nFay Kerr,6,17\nGus Lowe,6,14\n"


@pytest.mark.parametrize(
    ("above", "between", "below"),
    [
        ("", "Keskiarvo,6.67,13.33\n", ""),
        ("", "Sınıf Ortalaması,6.7,13.3\n", "Sınıf Ortalaması,5.75,14.25\nGenel Ortalama,6.14,13.86\n"),
        ("", "Yhteensä,20,40\n", "Yhteensä,23,57\n"),
        ("", "Átlag,6.14,13.86\n", ""),
        ("Średnia,6.67,13.33\n", "", ""),
    ],
)  # fmt: skip
def test_figures_anywhere_are_known_by_their_numbers(above, between, below):
    table, batch = read(HEAD + above + FIRST + between + SECOND + below, odd_rows="drop")
    assert len(batch.people) == 7
    assert len(reasons(table)) == (above + between + below).count("\n")


def test_a_plain_mean_in_mid_sheet_needs_no_question():
    table, _ = read(HEAD + FIRST + "Keskiarvo,6.67,13.33\n" + SECOND)
    assert reasons(table) == [(5, "excluded", "A total or an average")]


@pytest.mark.parametrize("row", ["Paras,9,18", "Huonoin,4,10", "Mediaani,7,12", "Keskiarvo,7,13"])
def test_figures_that_a_learner_could_have_are_asked_about(row):
    assert "(line 5)" in question(f"{HEAD}{FIRST}{row}\n{SECOND}").problem


def test_a_row_with_no_id_is_odd_however_it_is_named():
    lines = [f"S{n}0,{line}" for n, line in enumerate((FIRST + SECOND).splitlines())]
    lines.insert(3, ",Paras Tulos,9,18")
    assert "“Paras Tulos” (line 5)" in question("\n".join([f"id,{HEAD.strip()}", *lines])).problem


def test_learners_with_one_name_or_a_half_mark_stay():
    rng = random.Random(3)
    for _ in range(15):
        lines = [f"Kid {chr(65 + n)}x,{rng.randint(2, 10)},{rng.randint(4, 20)},{rng.randint(9, 50)}" for n in range(rng.randint(8, 25))]  # fmt: skip
        lines[3] = "Suharto," + lines[3].partition(",")[2]
        lines[5] += ".5"
        _, batch = read("\n".join([f"{HEAD.strip()},Exam /60", *lines]))
        assert len(batch.people) == len(lines)


@pytest.mark.parametrize(
    "who",
    ["#,#demo.student.6606,,", "#9,#x9,ZZStudent,ZZDemo", "#9,#x9,Student 6606,Demo", "#9,#x9,de prueba,Estudiante", "#9,#kay_previewuser,Kay,Jo",
     "#9,#x9,Student,Test", "#9,#x9,,Testcursist", "#9,#x9,di prova,Studente", "#9,#x9,Élève,test", "#9,#x9,User,Test"],
)  # fmt: skip
def test_a_platforms_test_student_is_staff(who):
    table, batch = read(
        "OrgDefinedId,Username,Last Name,First Name,Quiz Points Grade <Numeric MaxPoints:10>,End-of-Line Indicator\n"
        f"#1,#ada,Demo,Ada,9,#\n#2,#student2,Test,Bo,7,#\n{who},10,#\n"
    )
    assert rows(batch.people, "role") == [(None,), (None,), ("staff",)]
    assert "demo student" in table.notes[0]


def test_a_class_of_test_students_are_learners():
    _, batch = read("Name\n" + "".join(f"Test Student {n}\n" for n in range(4)))
    assert "role" not in batch.people


@pytest.mark.parametrize(
    ("ends", "teacher", "term", "withdrawn", "said"),
    [
        (["2026-06-30", "2025-11-03"], "", None, [None, "2025-11-03"], "no withdrawal"),
        (["2026-01-30", "2026-01-30"], "", None, [None, None], "no withdrawal"),
        (["2026-01-30", ""], "2026-01-30", None, [None, None], "no withdrawal"),
        (["2026-01-30", ""], "", None, ["2026-01-30", None], "as a withdrawal"),
        (["2026-01-30", "2025-11-03"], "", "2026-01-31", [None, "2025-11-03"], ""),
        (["2026-01-30", "2026-01-30"], "", "2026-06-30", ["2026-01-30"] * 2, ""),
    ],
)
def test_the_years_end_among_blank_end_dates_is_no_withdrawal(ends, teacher, term, withdrawn, said):
    people = [*(("student", end) for end in [*ends, "", "", ""]), ("teacher", teacher)]
    lines = [f"e{n},c1,u{n},{role},2025-09-01,{end}\n" for n, (role, end) in enumerate(people)]
    files = [file("sourcedId,classSourcedId,userSourcedId,role,beginDate,endDate\n" + "".join(lines))]  # fmt: skip
    if term:
        files += [
            file('sourcedId,title,courseSourcedId,termSourcedIds\nc1,c1,k,"t0,t1"\n'),
            file(f"sourcedId,title,startDate,endDate\nt0,A,2025-09-01,2025-10-20\nt1,B,2025-10-20,{term}\nt2,C,2026-09-01,2027-06-30\n"),
        ]  # fmt: skip
    [part] = look_at(files, Options(), {}, RememberedMappings()).by_course(None)["c1"]
    table, batch = part.read(ReadingHints("UTC"))
    days = [day and day[:10] for (day,) in rows(batch.people, "withdrawn")]
    assert days == [*withdrawn, None, None, None, None]
    assert said in " ".join(table.notes) and bool(said) == bool(table.notes)


@pytest.mark.parametrize(
    ("ends", "left"),
    [(["07-18", "07-18", "07-18", "07-16"], 0), (["07-18", "07-18", "01-10", "02-10", "03-10"], 3)],
)
def test_the_years_end_is_the_day_that_people_share_give_or_take_a_week(ends, left):
    lines = [f"e{n},c1,u{n},student,2025-09-01,2026-{end}\n" for n, end in enumerate(ends)]
    _, batch = read("sourcedId,classSourcedId,userSourcedId,role,beginDate,endDate\n" + "".join(lines))  # fmt: skip
    assert batch.people["withdrawn"].count() == left


def test_a_chinese_class_list():
    _, batch = read("学号,姓名,班级\n2501,王伟,一班\n2502,李娜,二班\n".encode("gbk"))
    people = rows(batch.people, "source_id", "name", "group")
    assert people == [("2501", "王伟", "一班"), ("2502", "李娜", "二班")]


def test_a_year_that_the_whole_class_shares_is_kept():
    _, batch = read("Name,Year group\nAda Fenn,9\nBo Gale,9\nCy Holt,9\n")
    assert rows(batch.traits, "trait", "value") == [("Year group", "9")] * 3
