"""Platforms' files that release 1.0 misread, and others of each kind."""

# ruff: noqa: E501  (a line of a file reads best whole)

import csv
import io
import json
import random
import re
import zipfile
from pathlib import Path

import pytest

from analytics.course import ledger
from analytics.ingest.column_roles import account
from analytics.ingest.importing import import_files
from analytics.ingest.receipt import screens
from analytics.store import imports
from analytics.store.workspace import Workspace
from tests.ingest.uploads import bad_cells, file, read, roles, rows, stored

pytestmark = pytest.mark.slow

FAULTS = Path(__file__).parents[1] / "fixtures" / "faults"


def fault(name):
    return file((FAULTS / name).read_bytes(), Path(name).name)


def view_of(*names, **options):
    return stored(*map(fault, names), **options).view


def named(view, table, *columns):
    names = view.learners.set_index("learner_id")["name"]
    titles = view.resources.set_index("resource_id")["title"]
    table = table.assign(name=table["learner_id"].astype("str").map(names))
    if "title" not in table:
        table["title"] = table["resource_id"].astype("str").map(titles)
    return sorted(rows(table, "name", *columns), key=str)


def marks(view):
    return named(view, view.submissions, "title", "score", "max_score")


def deeds(view):
    return named(view, view.events, "title", "action")


@pytest.mark.parametrize(
    ("name", "learners", "events"),
    [
        ("moodle-section-view.csv", 4, 7),
        ("section-view.csv", 3, 5),
        ("moodle-legacy.csv", 2, 2),
        ("moodle-renamed.csv", 2, 2),
        ("moodle-worksheet.csv", 3, 0),
        ("test-student-es.csv", 1, 0),
        ("canvas-direct-download.csv", 2, 4),
        ("brightspace-course-access-log.csv", 2, 3),
        ("xapi-two-homepages.json", 2, 2),
    ],
)
def test_head_counts(name, learners, events):
    view = view_of(name)
    assert (len(view.learners), view.events["count"].sum()) == (learners, events)


@pytest.mark.parametrize("language", ["it", "nl", "ca", "ja"])
def test_a_log_in_any_language(language):
    view = view_of(f"moodle-log-{language}.csv", date_format="ymd" if language == "ja" else None)
    assert rows(view.events, "learner_id", "resource_id", "action", "time") == [
        (f"1{n}", "40", "view", f"2025-09-1{4 + n} 10:00:00") for n in (1, 2, 3)
    ]
    assert view.learners["name"].tolist() == ["Ines Varro", "Tomas Quill", "Mira Oddny"]


INES, TOMAS, MIRA, ADA, BO = "Ines Varro", "Tomas Quill", "Mira Oddny", "Ada Fenn", "Bo Gale"
DEEDS = {
    "moodle-not-handed-in.csv": [
        (INES, "Drag", "attempt"), (INES, "Mitosis", "complete"), (INES, "Safety", "complete"),
        (MIRA, "Essay", "post"), ("Pavel Renn", "Essay", "retract"), ("Pavel Renn", "Essay", "retract"),
        (TOMAS, "Safety", "attempt"),
    ],
    "moodle-completion-by-teacher.csv": [
        (INES, "Cells", "view"), (INES, "Essay", "complete"), (TOMAS, "Cells", "view"), (TOMAS, "Essay", "complete"),
    ],
    "moodle-completion-pt.csv": [
        (INES, "Células", "complete"), (INES, "Teste 1", "complete"), (MIRA, "Células", "complete"), (TOMAS, "Células", "complete"),
    ],
    "moodle-course-completion.csv": [(INES, "Cells", "complete"), (INES, "Quiz 1", "complete"), (TOMAS, "Cells", "complete")],
    "moodle-renamed.csv": [("u1", "Roots", "view"), ("u2", "Essay", "submit")],
    "moodle-legacy.csv": [(ADA, "Roots", "view"), (BO, None, "view")],
    "brightspace-content-user-progress.csv": [
        ("201", "4001", "complete"), ("201", "4001", "view"), ("201", "4002", "view"), ("202", "4001", "view"),
    ],
}  # fmt: skip
MARKS = {
    "moodle-worksheet-de.csv": [(INES, 16, 20), (TOMAS, 11, 20)],
    "moodle-worksheet.csv": [(INES, 16, 20), (TOMAS, None, 20)],
    "canvas-grading-period.csv": [("Quill, Tomas", 13, 20), ("Varro, Ines", 16, 20)],
    "canvas-added-column.csv": [("Fenn, Ada", 7, 10), ("Fenn, Ada", 4, 5), ("Gale, Bo", 8, 10), ("Gale, Bo", 3, 5)],
    "blackboard-needs-grading.csv": [(INES, 16, 20), (INES, 9, 10), (MIRA, 12, 20), (MIRA, 7, 10), (TOMAS, 13, 20), (TOMAS, None, 10)],
    "brightspace-pass-fail.csv": [(ADA, 100, 100), (BO, 0, 100)],
    "teams-grades.csv": [(INES, 9, 10), (INES, 68, 80), (TOMAS, 6, 10), (TOMAS, 41, 80)],
    "gradescope-small.csv": [(ADA, 19, 23), (BO, 16, 23)],
}  # fmt: skip


@pytest.mark.parametrize("name", DEEDS)
def test_what_was_done(name):
    assert deeds(view_of(name)) == DEEDS[name]


@pytest.mark.parametrize("name", MARKS)
def test_marks(name):
    assert [(who, *mark) for who, _, *mark in marks(view_of(name))] == MARKS[name]
    assert not bad_cells(read(fault(name))[0])


def test_two_quizzes_in_portuguese():
    view = view_of("moodle-quiz-pt.csv", "moodle-quiz-pt-second.csv")
    assert (len(view.assessments), view.submissions["dated"].sum()) == (2, 4)


def test_a_gradebook_in_italian():
    view = view_of("moodle-gradebook-it.csv", max_scores={"*": 100})
    assert rows(view.learners, "name", "email")[0] == (INES, "ines@example.org")
    assert marks(view) == [(INES, "Cellule", 80, 100), (TOMAS, "Cellule", 65, 100)]
    assert view.totals["score"].tolist() == [80, 65]


def test_a_worksheet_has_hand_ins_drafts_and_groups():
    view = view_of("worksheet.csv")
    assert named(view, view.submissions, "time") == [(ADA, "2025-03-24 17:07:00")]
    assert view.learners["group"].tolist() == ["G1", "G2"]
    text = (FAULTS / "worksheet.csv").read_text() + (
        'Participant 12,Cy Holt,c@example.org,Draft (not submitted),G1,,20.00,Yes,"Monday, 24 March 2025, 6:00 PM",-\n'
        'Participant 13,Di Ives,d@example.org,Reopened,G1,,20.00,Yes,"Monday, 24 March 2025, 7:00 PM",-\n'
    )
    work = ledger.work(stored(text).view)
    assert work["state"].tolist() == ["handed in", "not opened", "uploaded", "not opened"]


# The packs' words for: points, percentage, course total; done, failed, not done; draft, reopened.
# Finnish stands for a language that the product has no words of, and its words here are invented.
PACKS = {
    "es": "Real|Porcentaje|Total del curso|Finalizado|Finalizado (no ha alcanzado la calificación de aprobado)|No finalizado|Borrador (no enviado)",
    "pt": "Real|Percentagem|Total da disciplina|Concluída|Concluída (não atingiu a nota de aprovação)|Por concluir|Trabalho em curso (não submetido)",
    "fr": "Brut|Pourcentage|Total du cours|Terminé|Terminé (n’a pas atteint la note minimale de réussite)|Pas terminé|Brouillon (non remis)",
    "de": "Punkte|Prozentsatz|Kurs gesamt|Abgeschlossen|Abgeschlossen (Bestehensgrenze nicht erreicht)|Nicht abgeschlossen|Entwurf (nicht abgegeben)",
    "it": "Punteggio|Percentuale|Totale corso|Completato|Completato (senza raggiungere la sufficienza)|Non completato|Bozza (non consegnato)",
    "nl": "Echt|Percentage|Cursustotaal|Voltooid|Voltooid (behaald cijfer onvoldoende)|Niet voltooid|Kladwerk (nog niet ingestuurd)",
    "ca": "Real|Percentatge|Total del curs|Completada|Completada (no s'ha aconseguit assolir la qualificació)|No completada|Esborrany (no tramès)",
    "ru": "Значение|Проценты|Итоговая оценка за курс|Выполнено|Выполнено (оценка ниже проходного балла)|Не выполнено|Черновик (не отправлен)",
    "ja": "実データ|パーセンテージ|コース合計|完了|完了 (合格点未到達)|未完了|下書き (未提出)",
    "zh": "分数|百分比|课程总分|已完成|完成(未達及格成績)|未完成|草稿（未提交）",
    "fi": "Arvo|Osuus|Kurssi kaikkiaan|Tehty||Tekemättä|Luonnos (ei palautettu)",
}  # fmt: skip


@pytest.mark.parametrize("language", PACKS)
def test_moodles_reports_by_their_shape_under_headers_that_say_nothing(language):
    real, percent, total, done, failed, not_done, draft = PACKS[language].split("|")
    ada, bo, day = "a@example.org", "b@example.org", "2025-03-24"
    view = stored(
        f"Aa,Bb,Cc,Dd,Ee: Cells ({real}),Ee: Cells ({percent}),{total} ({real}),{total} ({percent}),Ff\n"
        f"Ada,Fenn,,{ada},6.00,75.00 %,6.00,75.00 %,1758000000\nBo,Gale,,{bo},-,-,-,-,1758000000\n"
    ).view
    assert (marks(view), len(view.totals)) == ([(ADA, "Cells", 6, 8)], 1)

    quiz = (
        f"Aa,Bb,Cc,Dd,Ee,Ff,Gg,Hh/8.00,I. 1 /8.00\nFenn,Ada,{ada},x,{day} 10:00,{day} 10:20,20 x,6.00,6.00\n"
        f"Gale,Bo,{bo},x,{day} 11:00,{day} 11:20,20 x,Yyy yy,-\nZzz zz,,,,,,,6.00,6.00\n"
    )
    assert marks(stored(quiz).view) == [(ADA, "file", 6, 8), (BO, "file", None, 8)]

    view = stored(
        f"Aa,Bb,Cc,Dd,Ee,Ff,Gg,Hh (i),Hh (j)\nXx 1,Ada Fenn,{ada},x,6.00,8.00,y,{day} 10:00,-\n"
        f"Xx 2,Bo Gale,{bo},{draft},,8.00,y,{day} 11:00,-\n"
    ).view
    assert (marks(view), deeds(view)) == ([(ADA, "file", 6, 8)], [(BO, "file", "upload")])

    view = stored(
        f",Aa,Cells,,Quiz,\nAda Fenn,{ada},{done},{day} 10:00,{failed or not_done},{failed and day}\n"
        f"Bo Gale,{bo},{not_done},,{not_done},\n"
    ).view
    assert deeds(view) == [(ADA, "Cells", "complete"), *[(ADA, "Quiz", "attempt")] * bool(failed)]


def test_the_course_completion_report_joins_the_log_by_id():
    view = view_of("moodle-log-it.csv", "moodle-course-completion.csv")
    assert view.learners["learner_id"].tolist() == ["11", "12", "13"]


def test_a_workspace_made_by_release_1_is_mended(tmp_path):
    """Its course has these two logs, imported by 1.0, which took three of the four for staff."""
    logs = ("moodle-section-view.csv", "moodle-not-handed-in.csv")
    with zipfile.ZipFile(FAULTS.parent / "format-1-moodle.zip") as archive:
        archive.extractall(tmp_path / "old")
    workspace = Workspace(tmp_path / "old")
    assert workspace.course("Class").people()["role"].tolist() == ["learner"] * 4
    # 1.0 did not keep SCORM's status, so only a new copy of the log can show the completion.
    fresh, lost = deeds(view_of(*logs)), (INES, "Safety", "complete")
    expected = [(INES, "Safety", "attempt") if deed == lost else deed for deed in fresh]
    assert deeds(workspace.course("Class").whole()) == expected
    receipts = import_files(workspace, list(map(fault, logs)), "Class")
    assert [receipt.rows_new for receipt in receipts] == [0, 1]
    assert deeds(workspace.course("Class").whole()) == fresh


def test_canvas_access_report():
    view = view_of("canvas-access.csv")
    assert sorted(view.resources["kind"]) == ["content", "content", "homepage", "test"]
    handed_in = view.events.query("action == 'submit'")
    assert rows(handed_in, "learner_id", "resource_id") == [("101", "test: Cells")]
    assert view.learners["group"].isna().all()


def test_canvas_totals_and_global_ids():
    view = view_of("canvas-grading-period.csv", "canvas-direct-download.csv")
    assert view.learners["learner_id"].tolist() == ["101", "102"]
    assert set(view.totals["title"]) == {"Current Score (2025)", "Final Score (2025)"}
    table, _ = read(fault("canvas-grading-period.csv"))
    assert roles(table)["Assignments Final Score (2025)"] == "not used"


def test_blackboard_in_another_language_and_gradescope_for_one_assignment():
    text = "Apellidos,Nombre,Nombre de usuario,Ensayo [Puntos totales: 20 Puntuación] |72\nFenn,Ada,af,16\n"
    assert marks(stored(text).view) == [(ADA, "Ensayo", 16, 20)]
    text = (
        "Name,SID,Total Score,Max Points,Status,Submission Time\n"
        "Ada Fenn,1,,12,Ungraded,2025-03-24 10:00:00 -0700\nBo Gale,2,,12,Missing,\n"
    )
    view = stored(file(text, "Lab_2_scores.csv")).view
    assert named(view, view.submissions, "title", "score", "time") == [
        (ADA, "Lab 2", None, "2025-03-24 17:00:00")
    ]


def test_brightspace_data_sets_together(workspace):
    objects = "ContentObjectId,OrgUnitId,Title,ContentObjectType\n4001,6606,Cells,Topic\n4002,7,Rome,Topic\n"
    users = "UserId,UserName,OrgDefinedId,FirstName,LastName,ExternalEmail\n201,af,001,Ada,Fenn,\n9,x,9,Not,Here,\n"
    files = [fault("brightspace-content-user-progress.csv"), file(objects, "o.csv"), file(users)]
    import_files(workspace, files)
    assert deeds(workspace.course("7").whole()) == [(ADA, "Rome", "view")]
    import_files(workspace, [fault("brightspace-pass-fail.csv")], "7")
    assert workspace.course("7").people()["name"].tolist() == [ADA, BO]


def test_oneroster_enrolments_for_each_semester(workspace):
    import_files(workspace, [FAULTS / "oneroster-semesters"])
    assert rows(workspace.course("Biology").people(), "joined", "withdrawn") == (
        [("2025-09-01 00:00:00", None)] * 4
    )
    enrolments = (FAULTS / "oneroster-semesters" / "enrollments.csv").read_text()
    first_only = "\n".join(line for line in enrolments.splitlines() if not line.startswith("b14"))
    assert rows(stored(first_only).people, "withdrawn") == [(None,)] * 3 + [
        ("2026-01-20 00:00:00",)
    ]


@pytest.mark.parametrize("weeks", [(1, 2), (2, 1)])
def test_xapi_voids_across_files_until_that_is_undone(workspace, weeks):
    ids = {
        week: import_files(workspace, [FAULTS / f"xapi-void/week-{week}.json"], "A")[0].id
        for week in weeks
    }
    view = workspace.course("A").whole()
    assert (view.events["action"].tolist(), len(view.submissions)) == (["attempt"], 0)
    imports.undo(workspace.course("A"), ids[2])
    assert workspace.course("A").whole().submissions["percent"].tolist() == [90]


def test_xapi_results():
    table, batch = read(fault("xapi-results.json"))
    assert batch.events["action"].tolist()[:3] == ["other", "attempt", "complete"]
    assert bad_cells(table) == [(3, "result.score.raw", "A score with no maximum")]
    assert rows(batch.scores, "score", "max_score") == [(1, 4)]
    seconds = batch.events["duration_seconds"].tolist()[3:8]
    assert seconds == pytest.approx([16559.14, 16559.14, 300, 6000, 90.5])
    assert (len(batch.resources), rows(batch.events, "resource_id")[8]) == (8, (None,))
    assert "more pages" in read(fault("xapi-first-page.json"))[0].notes[0]


def test_xapi_home_pages_in_separate_files_are_different_people():
    statements = json.loads((FAULTS / "xapi-two-homepages.json").read_text())
    assert len(stored(*(json.dumps([one]) for one in statements)).people) == 2


def test_oulad_is_not_asked_for_groups_that_it_has(workspace):
    text = "code_module,code_presentation,id_student,gender,region\nAAA,2013J,1,M,Wales\nAAA,2013J,2,F,Wales\n"
    [receipt] = import_files(workspace, [file(text)])
    assert "Compare" in screens(receipt.summary)[0]


def test_a_worksheets_only_mark_being_bad_costs_no_hand_in():
    table, batch = read((FAULTS / "moodle-worksheet.csv").read_text().replace("16.00", "#REF!"))
    assert (bad_cells(table), len(batch.scores)) == ([(2, "Grade", "Not a mark")], 2)


def test_those_who_never_began_a_quiz_are_no_summary_row():
    text = (FAULTS / "moodle-quiz-pt.csv").read_text(encoding="utf-8")
    held = stored(text + 'Oddny,Mira,m@example.org,-,-,-,-,-\nMédia global,,,,,,,"6,50"\n')
    assert (len(held.people), len(held.view.submissions)) == (3, 2)


def test_a_legacy_log_in_another_language_with_an_added_column():
    lines = (FAULTS / "moodle-legacy.csv").read_text().splitlines()
    text = "Corso,Data,Indirizzo IP,Nome completo,Azione,Informazioni,X\n" + ",\n".join(lines[1:])
    assert deeds(stored(text).view) == DEEDS["moodle-legacy.csv"]


def by_line(batch):
    """What each row gave, but for its person's number and a quiz's key, which span rows."""
    columns = ("line", "resource_id", "action", "time", "count", "score", "max_score")
    return {found for part in (batch.events, batch.scores) for found in rows(part, *columns)}


@pytest.mark.parametrize(
    "name",
    sorted(
        {*DEEDS, *MARKS, "moodle-quiz-pt.csv", "canvas-access.csv"} - {"brightspace-pass-fail.csv"}
    ),
)
def test_a_corrupted_number_or_date_is_reported_and_changes_no_other_row(name):
    cells = list(csv.reader((FAULTS / name).read_text(encoding="utf-8-sig").splitlines()))
    table, clean = read(fault(name))
    used = account(table).query("role in ('when', 'item', 'total')")["number"] - 1
    places = [(line, c) for line in table.cells.index[table.live] for c in used]
    places = [
        (line, c) for line, c in places if re.search(r"^[\d.,]+$|\d:\d\d", cells[line - 1][c])
    ]
    places = [(line, c) for line, c in places if not table.keys[c].endswith("id")]
    for line, column in random.Random(name).sample(places, min(len(places), 3)):
        corrupted = [list(row) for row in cells]
        corrupted[line - 1][column] = "1.2.3x"
        csv.writer(text := io.StringIO()).writerows(corrupted)
        table, batch = read(text.getvalue(), name, date_format="dmy")
        assert batch.kind == clean.kind
        assert line in {*table.bad_cells()["line"], *table.dropped()["line"]}
        assert {found[0] for found in by_line(batch) ^ by_line(clean)} <= {line}
