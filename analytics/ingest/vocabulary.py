"""The headers that people and platforms give to each of our columns, likeliest first."""

import re
from functools import cache

from analytics.course import col
from analytics.names import words
from analytics.styles.questionnaire import NAME_QUESTION

COLUMNS = {
    col.LEARNER: "learner id|student id|user id|pupil id|id student|id user|id learner|person id|"
    "participant id|student number|student no|student code|learner number|sid|upn|nim|nis|"
    "matriculation number|matrikelnummer|matrícula|candidate number|admission number|admission no|"
    "registration number|reg no|roll number|roll no|numéro étudiant|id alumno|id estudiante|"
    "your student id|your id|学号|學號|学籍番号|학번|id",
    "id_number": "id number|número de id|número de identificação (ID)|número de identificação|"
    "numéro d’identification|id-nummer|sis user id|student sis id|sis id",
    "username": "username|login|login id|sis login id|nombre de usuario|nome de utilizador|"
    "nom d’utilisateur|anmeldename|benutzername",
    # An id or a name: the cells say which.
    "who": "student|learner|pupil|user|participant|child|alumno|estudiante|aluno|élève|étudiant|"
    "schüler",
    "name": f"{NAME_QUESTION}|full name|user full name|student name|learner name|pupil name|"
    "name (original name)|display name|your name|what is your name|"
    "nombre completo del usuario|nombre completo|"
    "nombre y apellidos|nome completo do utilizador|nome completo|nom complet de l’utilisateur|"
    "nom complet|vollständiger name|name|name2|nombre|nome|nom|nama|naam|фио|姓名|氏名|성명|이름",
    "first_name": "first name|given name|given names|forename|first|nombres|prénom|vorname|"
    "voornaam|имя|名|名字|nama depan|imię|förnamn",
    "last_name": "last name|surname|family name|last|apellido(s)|apellido|apelido|sobrenome|"
    "nom de famille|nachname|cognome|cognoms|achternaam|фамилия|姓|姓氏|nama akhir|nama belakang|"
    "nazwisko|efternamn|primer apellido|apellido 1|1er apellido|apellido paterno|primer cognom",
    "second_surname": "second surname|segundo apellido|apellido 2|2º apellido|apellido materno|"
    "segon cognom",
    "email": "email|email address|mail|student email|user email|your email|your email address|"
    "dirección de correo|dirección de correo electrónico|correo electrónico|correo|"
    "endereço de e-mail|endereço de email|adresse de courriel|courriel|adresse e-mail|"
    "adresse de messagerie|e-mail-adresse|indirizzo email|e-mailadres|adreça electrònica|"
    "адрес электронной почты|メールアドレス|电子邮件地址|電子郵件信箱|alamat surel|e-posta adresi",
    "role": "role|roles|user role|user type|rol|rolle|papel",
    "group": "group|groups|group name|class|class name|section|sections|section name|set|form|"
    "tutor group|cohort|grupo|grupos|groupe|groupes|gruppe|gruppen|gruppo|gruppi|groep|groepen|"
    "grup|grups|группа|группы|グループ|小组|klasse|classe|turma|kelas|班级|班級",
    "age": "age|age years|edad|idade|alter",
    "gender": "gender|sex|género|sexo|sexe|genre|geschlecht|jenis kelamin|性别|性別",
    "prior_score": "prior score|prior|pretest|pretest score|prior performance|prior attainment|"
    "prior level|prior mark|prior grade|previous score|baseline",
    "joined": "joined|join date|date joined|joined on|enrolled on|enrolment date|enrollment date|"
    "date enrolled|start date",
    "withdrawn": "withdrawn|withdrawal date|date withdrawn|withdrawn on|withdrew|left|date left|"
    "leaving date",
    "status": "status|enrolment status|enrollment status",
    "outcome": "outcome|final outcome|final result",
    col.RESOURCE: "resource id|item id|activity id|content id|material id|object id|"
    "assessment id|assignment id|quiz id|page id|video id|id resource|resource code|resource|item|"
    "activity|assessment|assignment|material|content|recurso|ressource",
    "time": "time|timestamp|date time|date and time|time created|created at|event time|"
    "access time|accessed|accessed at|viewed at|submitted at|date|when|day|date submitted|"
    "marca temporal|carimbo de data/hora|horodateur|zeitstempel|fecha y hora|data e hora|hora|"
    "heure|zeit|uhrzeit|fecha|data|datum",
    "action": "action|event|verb|event type|event name|acción|aktion",
    "count": "count|clicks|views|hits|times viewed|sum click|click count|visits",
    "duration_seconds": "duration seconds|duration s|duration sec|duration secs|seconds|"
    "time spent seconds|duration|time spent|in-meeting duration",
    "duration_minutes": "duration minutes|duration min|duration mins|minutes|time spent minutes|"
    "total duration (minutes)",
    "progress": "watch percentage|percent watched|percent complete|progress",
    "score": "score|mark|grade|points|marks|result|raw score|nota|note|punkte|calificación",
    "max_score": "max score|maximum score|max mark|max marks|maximum mark|max points|max grade|"
    "maximum grade|points possible|out of|max|maximum|note maximale",
    "title": "title|resource title|resource name|item name|item title|activity name|título|titre|"
    "titel",
    "module": "module|unit|chapter|módulo|modul",
    "lesson": "lesson|topic|lección|leçon|lektion",
    "kind": "kind|type|resource type|activity type|content type|tipo|typ",
    "format": "format|formats",
    "position": "position|order|sequence|sort order",
    "required": "required|mandatory|compulsory|core",
    "opens": "opens|open date|opens on|available from|release date",
    "due": "due|due date|deadline|due on",
    "url": "url|link|web address",
    # Moodle's log.
    "context": "event context|contexto del evento|contexto do evento|contexte de l’événement|"
    "ereigniskontext",
    "event_name": "event name|nombre evento|nombre del evento|nome do evento|nom de l’événement|"
    "ereignisname",
    "description": "description|descripción|descrição|beschreibung",
    "affected": "affected user|usuario afectado|utilizador afetado|usuário afetado|"
    "utilisateur concerné|utilisateur touché|betroffene/r nutzer/in",
    "origin": "origin|origen|origem|origine|herkunft",
    # A meeting's report.
    "join_time": "join time|first join|erster beitritt|beitrittszeit|primera entrada",
    "leave_time": "leave time|last leave|letztes verlassen|beendigungszeit|última salida",
    "course": "course|course name|curso|disciplina|cours|kurs",
}
IDENTITY = (
    col.LEARNER, "id_number", "username", "who", "name", "first_name", "last_name",
    "second_surname", "email",
)  # fmt: skip

MARK_WORDS = re.compile(
    r"\b(quiz|test|exam|homework|hw|assignment|essay|project|labs?|practical|task|marks?|score|"
    r"grade(?! level)|points|total|overall|average|midterm|mocks?|final|coursework|posttest|prueba|"
    r"examen|tarea|nota|prova|teste|devoir|controle|klausur|aufgabe|tugas|nilai)\d*\b"
)
# Alternatives for a pattern over folded text.
ATTENDANCE_WORDS = (
    "attendance|attended|presences?|present|absences?|absent|asistencias?|ausencias|faltas|"
    "presencas?|anwesenheit|fehltage|aanwezigheid|absensi|presensi|kehadiran"
)
LESSON_WORDS = (
    "week|wk|session|lesson|lecture|class|seminar|tutorial|meeting|day|period|semana|sesion|clase|"
    "aula|semaine|seance|woche|stunde|pertemuan"
)
# Never stored, whatever the cells look like.
PRIVATE = re.compile(
    r"\b(pass ?words?|passwd|pwd?|pass ?code|pin|token|secret|ip|ssn|(tele)?phone|tel|mobile|cell|"
    r"sms|fax|address|street|post ?code|postal|zip|(date of )?birth(day|date)?|dob|born|passport|"
    r"contrasena|senha|passwort|kennwort|mot de passe|telefono|telefone?|movil|direccion|endereco|"
    r"adresse|geburtsdatum|nacimiento|naissance)\d*\b"
)


def squash(header: str) -> str:
    """The same for “Learner-Id”, “learner_id” and “LearnerID”."""
    return "".join(words(header))


@cache
def spellings(synonyms: str) -> tuple[str, ...]:
    """Each of “a|b|c” squashed, and as Moodle's JSON keys have it, without accented letters."""
    forms = ((squash(word), re.sub("[^a-z0-9]", "", word.lower())) for word in synonyms.split("|"))
    return tuple(dict.fromkeys(form for pair in forms for form in pair if form))


@cache
def headers_of(*ours: str) -> frozenset[str]:
    return frozenset(word for name in ours for word in spellings(COLUMNS[name]))
