"""Each platform's files, written from their documented shapes."""

# ruff: noqa: E501  (a line of a file reads best whole)

import json

import pytest

from analytics.ingest.importing import import_files
from analytics.ingest.options import Question
from analytics.styles.questionnaire import NAME_QUESTION, QUESTIONS
from tests.ingest.uploads import MOODLE, file, moodle_row, read, reasons, rows, stored

VIEWED = "The user with id '84' viewed the 'quiz' activity with course module id '651'."
LANGUAGES = {
    "es": ("Hora,Nombre completo del usuario,Usuario afectado,Contexto del evento,Componente,Nombre evento,Descripción,Origen,Dirección IP", "Cuestionario"),
    "pt": ("Data e hora,Nome completo do utilizador,Utilizador afetado,Contexto do evento,Componente,Nome do evento,Descrição,Origem,Endereço IP", "Teste"),
    "pt_br": ("Hora,Nome completo,Usuário afetado,Contexto do Evento,Componente,Nome do evento,Descrição,Origem,endereço IP", "Questionário"),
    "fr": ("Heure,Nom complet de l’utilisateur,Utilisateur concerné,Contexte de l'événement,Composant,Nom de l’événement,Description,Origine,Adresse IP", "Test"),
    "de": ("Zeit,Vollständiger Name,Betroffene/r Nutzer/in,Ereigniskontext,Komponente,Ereignisname,Beschreibung,Herkunft,IP-Adresse", "Test"),
}  # fmt: skip


def marks(*contents, **options):
    return rows(
        stored(*contents, **options).view.submissions, "learner_id", "title", "score", "max_score"
    )


@pytest.mark.parametrize(("headers", "quiz"), LANGUAGES.values(), ids=LANGUAGES)
def test_moodle_log_in_each_language(headers, quiz):
    _, batch = read(
        f'{headers}\n"23/03/21, 14:12",Ada Example,-,{quiz}: Video: Q &amp; A,x,y,{VIEWED},web,::1\n'
    )
    assert rows(batch.people, "source_id", "name") == [("84", "Ada Example")]
    assert rows(batch.events, "resource_id", "action") == [("651", "view")]
    assert rows(batch.resources, "title", "kind") == [("Video: Q & A", "test")]


def test_moodle_log_as_json_and_with_few_columns():
    row = {
        "hora": "23/03/21, 14:12",
        "nombrecompletodelusuario": "Ada",
        "contextodelevento": "Otro",
        "descripcin": VIEWED,
    }
    assert rows(read(json.dumps([[row]]))[1].resources, "resource_id", "deleted") == [("651", True)]
    _, batch = read(
        'Event context,Time,User full name\nFile: Notes,"23/03/21, 14:12",Ada\nUser: Ben,"23/03/21, 14:12",Ada\n'
    )
    assert rows(batch.events, "resource_id") == [("File: Notes",), (None,)]


def test_moodle_log_tells_who_is_a_learner():
    time = "23/03/21, 14:12"
    text = MOODLE + "".join(
        [
            moodle_row(time, 84, "Ada Example", 5),
            moodle_row(
                time,
                84,
                "Ada Example",
                deed="assigned the role with id '5' to the user with id '84'.",
            ),
            moodle_row(time, 85, "Jan van As", 5, origin="ws"),
            moodle_row(
                time,
                84,
                "Tess Teacher",
                deed="has had their attempt with id '3' reviewed by the user with id '9' for the quiz.",
            ),
            moodle_row(
                time, 9, "Tess Teacher", deed="viewed the grading table for the assignment."
            ),
            moodle_row(
                time,
                9,
                "Tess Teacher",
                deed="assigned the role with id '4' to the user with id '10'.",
            ),
            moodle_row(
                time,
                9,
                "Tess Teacher",
                deed="assigned the role with id '3' to the user with id '11'.",
            ),
            moodle_row(time, 10, "Al Assistant", 5),
            moodle_row(time, 0, "-"),
            moodle_row(time, 1, "Guest user"),
            moodle_row(time, 2, "Admin User", origin="cli"),
            moodle_row(time, 84, "Tess Teacher as Ada Example", 5),
            f"\"{time}\",Ada Example,-,File: Week 5,Plugin,Add Submission,User added 'My diary',web,\n",
        ]
    )
    held = stored(text)
    assert rows(held.people, "learner_id", "role", "events") == [
        ("10", "staff", 1), ("84", "learner", 3), ("85", "learner", 1), ("9", "staff", 4),
    ]  # fmt: skip
    assert held.view.resources["resource_id"].tolist() == ["5"]
    assert [line for line, *_ in reasons(read(text)[0])] == [10, 11, 12, 13]
    assert len(read(text, keep_all=True)[0].dropped()) == 1


def test_a_moodle_log_of_all_courses_is_split(workspace):
    text = (
        "Course,"
        + MOODLE
        + "".join(f"{c}," + moodle_row("23/03/21, 14:12", 84, "Ada", 5) for c in "AAB-")
    )
    receipts = import_files(workspace, [file(text)])
    assert [(r.course, *r.counts) for r in receipts] == [("A", 3, 2, 0, 1, 0), ("B", 1, 1, 0, 0, 0)]


def test_moodle_participants():
    _, batch = read(
        "Nombre,Apellido(s),Dirección de correo,Grupos\nAda,Pérez Gil,ada@example.org,A\n"
    )
    assert (batch.kind, batch.roster) == ("moodle-participants", True)
    assert rows(batch.people, "name", "email", "group") == [
        ("Ada Pérez Gil", "ada@example.org", "A")
    ]


def test_moodle_gradebook_takes_its_maximum_from_a_percentage_or_asks():
    text = (
        "Prénom,Nom,Adresse de courriel,Test: Un (Brut),Test: Un (Pourcentage),Devoir: Deux (Brut),"
        "Total du cours (Brut),Dernier téléchargement depuis ce cours\n"
        'Ada,Example,a@example.org,"7,50","62,50 %",4,"11,5",1719306847\nBen,Other,b@example.org,-,-,-,-,1719306847\n'
    )
    with pytest.raises(Question, match=r"“Deux” and 1 more are out of.*--max-score"):
        read(text)
    assert sorted(marks(text, max_scores={"deux": 5})) == [
        ("a@example.org", "Deux", 4, 5),
        ("a@example.org", "Un", 7.5, 12),
    ]


def test_a_moodle_quiz_is_known_by_its_attempts_and_not_by_its_files_name():
    head = "Last name,First name,Email address,Status,Started,Completed,Duration,Grade/10.00\n"
    ada = "Example,Ada,a@example.org,Finished,3 March 2025 9:00 AM,3 March 2025 9:10 AM,10 mins,6.00\n"
    again = ada.replace("3 March", "5 March").replace("6.00", "Not yet graded")
    found = marks(file(head + ada, "Quiz.csv"), file(head + ada + again, "download.csv"))
    assert [score for _, _, score, _ in found] == [6, None]
    assert len(stored(head + ada, head + again).view.assessments) == 2


def test_moodle_worksheet():
    text = (
        "Identifier,Full name,Email address,Status,Grade,Maximum Grade,Last modified (submission)\n"
        'Participant 10,Ada Example,a@example.org,Graded,"32,00","40,00","lundi 2 avril 2018, 18:02"\n'
    )
    assert marks(file(text, "Grades-BIO-Essay--12.csv")) == [("a@example.org", "BIO-Essay", 32, 40)]


def test_moodle_completion_report_joins_the_log_by_title():
    report = (
        '"","Email address","Week 5","","Quiz 1","2025-03-10 00:00:00"\n'
        '"Ada Example","a@example.org","Abgeschlossen","2025-03-03 09:15:02","Nicht abgeschlossen","2025-03-04 09:00:00"\n'
        '"Ben Other","b@example.org","Not completed","","Completed (did not achieve pass grade)","2025-03-05 10:00:00"\n'
    )
    view = stored(report, MOODLE + moodle_row("23/02/25, 14:12", 84, "Ada Example", 5)).view
    assert rows(view.events, "learner_id", "resource_id", "action") == [
        ("84", "5", "view"), ("84", "5", "complete"), ("b@example.org", "Quiz 1", "attempt"),
    ]  # fmt: skip


CANVAS = (
    "Student,ID,SIS User ID,SIS Login ID,Section,Lab (1),Lab (2),Grade (3),Current Score\n"
    "    Points Possible,,,,,10.00,5.00,4.00,(read only)\n"
    '"Example, Ada",101,007,ada,A,9.50,EX,B+,95\n"Student, Test",999,,x,A,1,N/A,,10\n'
)


def test_canvas_files_join_on_its_own_id():
    roster = "Student Name,Student ID,Student SIS ID,Email,Section Name\nAda Example,101,007,a@example.org,A\n"
    activity = (
        "Student Id,Student Name,Course Name,Content Type,Content Name,Times Viewed,Times Participated,Start Date\n"
        "101,Ada Example,Biology,course.quizzes.quiz,Cells,3,1,2025-03-04\n"
    )
    held = stored(CANVAS, roster, activity, scale={"B+": "none"})
    assert rows(held.people, "learner_id", "name", "role") == [
        ("101", "Ada Example", "learner"),
        ("999", "Student, Test", "staff"),
    ]
    assert rows(held.view.submissions, "score", "max_score", "excused") == [
        (9.5, 10, False),
        (None, 5, True),
    ]
    assert rows(held.view.events, "action", "count", "daily") == [
        ("view", 3, True),
        ("submit", 1, True),
    ]
    assert held.view.totals["score"].tolist() == [95]


def test_canvas_access_report_dates_only_what_it_can():
    text = "User ID,Title,Category,Views,First Access,Last Access\n101,Cells,pages,9,2025-03-04 09:00,2025-03-20 10:00\n"
    assert rows(read(text)[1].events, "time") == [
        ("2025-03-04 09:00:00",),
        ("2025-03-20 10:00:00",),
    ]


def test_classroom_in_spanish():
    text = "Apellidos,Nombre,Dirección de correo electrónico,Tarea 1\nFecha,,,9 oct 2023\nPuntos,,,20\nGil,Ada,a@example.org,0.0\n"
    view = stored(text).view
    assert rows(view.submissions, "score", "max_score", "time") == [(0, 20, "2023-10-09 00:00:00")]


def test_blackboard_as_tabs_in_utf16():
    text = (
        "Last Name\tFirst Name\tUsername\tAvailability\tEssay [draft] [Total Pts: 10] |66\tTotal [Total Pts: up to 10 Score] |67\n"
        "Example\tAda\tada\tYes\tNeeds Grading\t0\nOther\tBen\tben\tNo\t8\t8\n"
    )
    assert marks(file(text.encode("utf-16"), "gc.xls")) == [
        ("ada", "Essay [draft]", None, 10),
        ("ben", "Essay [draft]", 8, 10),
    ]


def test_brightspace():
    text = (
        "OrgDefinedId,Username,Last Name,First Name,Quiz 1 Points Grade <Numeric MaxPoints:5 Weight:9.09>,"
        "Lab Scheme Symbol,Calculated Final Grade Numerator,Calculated Final Grade Denominator,End-of-Line Indicator\n"
        "#0012345,#ada,Example,Ada,4,85 %,21,25,#\n"
    )
    assert marks(text) == [("0012345", "Lab", 85, 100), ("0012345", "Quiz 1", 4, 5)]
    assert stored(text).view.totals["percent"].tolist() == [84]


def test_our_own_form_needs_no_mapping():
    header = ",".join(
        f'"{text}"' for text in ("Timestamp", NAME_QUESTION, *(q.text for q in QUESTIONS))
    )
    answers = [question.options[at] for question, at in zip(QUESTIONS, (0, 1, 1, 0), strict=True)]
    view = stored(
        "learner_id,name\ns1,Ada Example\n",
        f"{header}\n2025/03/04 9:00:00 AM GMT,example ada,{','.join(answers)}\n",
    ).view
    assert rows(
        view.styles, "learner_id", "source", "understanding", "perception", "input", "processing"
    ) == [("s1", "short", 1, -1, -1, 1)]
    assert view.answers.empty


def test_microsoft_forms_id_is_not_a_learner():
    text = (
        "ID,Start time,Completion time,Email,Name,Name2,How useful was it?,Your phone number\n"
        "1,8/20/25 12:51:45,8/20/25 12:54:25,anonymous,,Ada Example,Very,555 0100\n"
        "2,8/21/25 12:51:45,8/21/25 12:54:25,anonymous,,,Not at all,\n"
    )
    assert rows(stored(text).view.answers, "learner_id", "answer", "time") == [
        ("Ada Example", "Very", "2025-08-20 12:54:25"), (None, "Not at all", "2025-08-21 12:54:25"),
    ]  # fmt: skip


def test_a_forms_quiz_gives_marks():
    text = "Timestamp,Username,Total score,2+2?,2+2? [Score]\n2025/03/04 9:00:00 AM GMT,a@example.org,7.00 / 10,4,1.00 / 1\n"
    assert marks(file(text, "Sums (Responses).csv")) == [("a@example.org", "Sums", 7, 10)]


def test_oneroster_gives_a_course_for_each_class_and_never_a_password(workspace):
    files = {
        "users.csv": "sourcedId,status,username,givenName,familyName,password,grades\nu1,,ada,Ada,Example,hunter2,09\n"
        "u2,,ben,Ben,Other,hunter2,09\nu3,,tess,Tess,Teacher,x,\nu4,,pat,Pat,Parent,x,\n",
        "enrollments.csv": "sourcedId,status,classSourcedId,userSourcedId,role,beginDate,endDate\n"
        "e1,,c1,u1,student,2025-01-06,2025-06-30\ne2,,c1,u2,student,2025-01-06,2025-02-10\n"
        "e3,,c1,u3,teacher,,2025-06-30\ne4,,c2,u1,student,,\ne5,tobedeleted,c2,u2,student,,\n",
        "classes.csv": "sourcedId,title,courseSourcedId\nc1,Biology,k\nc2,History,k\n",
        "manifest.csv": "propertyName,value\noneroster.version,1.2\n",
    }
    import_files(workspace, [file(text, name) for name, text in files.items()])
    biology = workspace.course("Biology")
    assert rows(biology.people(), "name", "role", "withdrawn") == [
        ("Ada Example", "learner", None), ("Ben Other", "learner", "2025-02-10 00:00:00"), ("Tess Teacher", "staff", None),
    ]  # fmt: skip
    assert workspace.course("History").people()["name"].tolist() == ["Ada Example"]
    assert b"hunter2" not in biology.files.imports.read_bytes()


@pytest.mark.parametrize(
    "dump",
    [
        json.dumps,
        lambda s: json.dumps({"statements": s, "more": ""}),
        lambda s: "\n".join(map(json.dumps, s)),
    ],
)
def test_xapi(dump):
    def statement(id_, verb, target="https://example.org/q", **rest):
        thing = {"id": target, "definition": {"name": {"de": "Zellen", "en-GB": "Cells"}}}
        return {
            "id": id_,
            "actor": {"mbox": "mailto:a@example.org"},
            "verb": {"id": f"https://example.org/{verb}"},
            "object": thing,
        } | rest

    result = {"score": {"raw": 3, "max": 4}, "duration": "PT1M30S"}
    view = stored(
        dump(
            [
                statement("1", "completed", timestamp="2025-03-04T10:00:00+01:00", result=result),
                statement("2", "viewed", stored="2025-03-05T10:00:00Z"),
                statement("3", "viewed", stored="2025-03-06T10:00:00Z"),
                statement("4", "voided", "3", stored="2025-03-07T10:00:00Z"),
            ]
        )
    ).view
    assert rows(view.events, "action", "time", "duration_seconds") == [
        ("complete", "2025-03-04 09:00:00", 90), ("view", "2025-03-05 10:00:00", None),
    ]  # fmt: skip
    assert rows(view.submissions, "resource_id", "percent") == [("https://example.org/q", 75)]
    assert view.resources["title"].tolist() == ["Cells"]
