"""Deriving quizzes: which files are about the same one, and each attempt's questions."""

from collections import Counter
from dataclasses import dataclass
from itertools import combinations

import pandas as pd

from analytics.course import col
from analytics.store.engines import Connection
from analytics.store.tables import MINUTE, select

MOODLE = "moodle-quiz"
KINDS = (MOODLE, "canvas-quiz", "google-forms", "microsoft-forms", "quiz")
UNNAMED = r"quiz-\d{12}-\w\w"  # the id that a Moodle report gets from its first attempt
AS_EXPORTED = r"(?i)-(?:grades|responses)(?: ?\(\d+\))?\.\w+$"  # Moodle puts the quiz's name first
FEW_SHARED = 1 / 3  # of the smaller report's people: fewer are those who changed group
RESITTING = 1 / 2  # of the earlier report's people: more are sitting another quiz of that name
NUMBERED = r"(?i)(q|question|item)?\W{0,2}\d+\W?"
# Whether a row is in the last file to give someone's attempts at an item. Two of Moodle's reports
# that begin with different attempts may each hold only some, so neither replaces the other.
LATEST = f"""import_id = max(import_id) OVER (
    PARTITION BY learner_id, i.assessment_id, if(kind = '{MOODLE}', source_id, ''))"""
_MARKS = f"""
    SELECT i.assessment_id, learner_id, {MINUTE} AS time, score, max_score,
           import_id, kind, digest, choices, file_name
    FROM import_scores s JOIN assessment_ids i ON s.assessment_id = source_id
    JOIN identities USING (import_id, person) JOIN imports USING (import_id) ORDER BY import_id"""
_ITEMS = """
    SELECT i.assessment_id, arg_max(title, import_id) AS title,
           any_value((SELECT list(DISTINCT (position, max_score)::TEXT) FROM import_question_marks q
                      WHERE q.assessment_id = source_id AND score IS NOT NULL)) AS questions
    FROM import_assessments a JOIN assessment_ids i ON a.assessment_id = source_id
    WHERE is_total IS NOT true GROUP BY 1"""
# Attempts at the quizzes written here. A question that was changed counts only from then on.
ENTERED = """
    SELECT * EXCLUDE (entered), 1.0::DOUBLE AS max_score FROM (
        SELECT *, (count(*) FILTER (position = 1) OVER (
                      PARTITION BY learner_id, assessment_id ORDER BY entered))::INTEGER AS attempt
        FROM entered_question_marks)
    QUALIFY (question, key) = arg_max((question, key), entered) OVER (
        PARTITION BY assessment_id, position)"""


@dataclass(frozen=True, eq=False)
class _Item:
    id: str
    title: str
    unnamed: bool
    questions: frozenset[str]
    marks: pd.DataFrame
    people: frozenset[str]
    attempts: frozenset[tuple[str, pd.Timestamp]]
    files: dict[str, str]  # by digest, how it was read


def join_reports(con: Connection) -> None:
    """Give one id in `assessment_ids` to the files of one quiz, and to its gradebook column."""
    if not con.execute("FROM imports WHERE kind IN ? LIMIT 1", [list(KINDS)]).fetchall():
        return
    quizzes, columns = _items(con)
    quizzes.sort(key=lambda quiz: quiz.unnamed)  # a name that the teacher gave comes first
    pairs = [(a, b) for a, b in combinations(quizzes, 2) if _same_attempts(a, b)]
    for at, quiz in enumerate(quizzes):
        alike = [other for other in quizzes[:at] if _other_sitting(other, quiz)]
        alike = [other for other in alike if other.title == quiz.title] or alike
        pairs += [(alike[0], quiz)] if len(alike) == 1 else []
        graded = [column for column in columns if _grades(column, quiz)]
        pairs += [(graded[0], quiz)] if len(graded) == 1 else []
    order = [item.id for item in (*columns, *quizzes)]
    meant = {id_: id_ for id_ in order}
    for one, other in pairs:
        kept, gone = sorted((meant[one.id], meant[other.id]), key=order.index)
        meant = {id_: kept if now == gone else now for id_, now in meant.items()}
    for id_, now in meant.items():
        if now != id_:
            query = "UPDATE assessment_ids SET assessment_id = ? WHERE assessment_id = ?"
            con.execute(query, [now, id_])


def _items(con: Connection) -> tuple[list[_Item], list[_Item]]:
    """The quizzes, oldest import first, and the other columns whose titles end one of theirs."""
    marks, about = select(con, _MARKS), select(con, _ITEMS).set_index(col.ASSESSMENT)
    about["title"] = about["title"].fillna("").str.casefold()
    marks = marks[marks[col.ASSESSMENT].isin(about.index)]
    is_quiz = marks["kind"].isin(KINDS).groupby(marks[col.ASSESSMENT], sort=False).all()
    titles = about["title"][is_quiz.index[is_quiz]]
    unnamed = dict(zip(about.index, about.index.str.fullmatch(UNNAMED), strict=True))
    found: dict[bool, list[_Item]] = {True: [], False: []}
    for key, rows in marks.groupby(col.ASSESSMENT, sort=False):
        id_ = str(key)
        title, questions = about["title"][id_], about["questions"][id_]
        if is_quiz[id_] or titles.str.endswith(title).any():
            dated = rows.dropna(subset="time")
            item = _Item(
                id_,
                title,
                unnamed[id_],
                frozenset(() if questions is None else questions),
                rows,
                frozenset(rows[col.LEARNER]),
                frozenset(zip(dated[col.LEARNER], dated["time"], strict=True)),
                dict(zip(rows["digest"].fillna(id_), rows["choices"], strict=True)),
            )
            found[bool(is_quiz[id_])].append(item)
    return found[True], found[False]


def _same_attempts(one: _Item, other: _Item) -> bool:
    """Most who are in both finished at the same minute. Many may do that as two quizzes close."""
    if one.marks["import_id"].isin(other.marks["import_id"]).any():  # two columns of one file
        return False
    if files := one.files.keys() & other.files.keys():
        # The very same file is another quiz only if the teacher gave it two titles.
        retitled = any(one.files[digest] != other.files[digest] for digest in files)
        return other.unnamed or not retitled
    timed = all(time != time.normalize() for _, time in one.attempts & other.attempts)
    minutes = Counter(time for _, time in one.attempts & other.attempts)
    crowded = {time for time, people in minutes.most_common(1) if people > 1}
    if one.title == other.title or _marks_agree(one, other):
        crowded = set()
    closed = {learner for learner, time in one.attempts & other.attempts if time in crowded}
    same = {learner for learner, _ in one.attempts & other.attempts} - closed
    return timed and len(same) > len(one.people & other.people - closed) / 2


def _other_sitting(one: _Item, other: _Item) -> bool:
    """Whether two of Moodle's reports have the same questions, put to another group or as a resit.

    A resit needs the same name. Another group's may instead be of the same days.
    """
    kinds = {*one.marks["kind"], *other.marks["kind"]}
    if kinds != {MOODLE} or one.marks["max_score"].max() != other.marks["max_score"].max():
        return False
    shared = len(one.people & other.people)
    if one.title == other.title:
        earlier = min(one, other, key=lambda item: item.marks["time"].min())
        told = not (one.unnamed and other.unnamed)  # the teacher gave it the other's name
        alike = one.questions == other.questions or not (one.questions and other.questions)
        return alike and (told or shared <= RESITTING * len(earlier.people))
    few = shared < FEW_SHARED * min(len(one.people), len(other.people))
    if not (one.unnamed and other.unnamed and few):
        return False
    if all(item.marks["file_name"].str.contains(AS_EXPORTED).any() for item in (one, other)):
        return False
    days = [item.marks["time"].dt.normalize() for item in (one, other)]
    together = max(day.min() for day in days) <= min(day.max() for day in days)
    return together and bool(one.questions) and one.questions == other.questions


def _grades(column: _Item, quiz: _Item) -> bool:
    """A gradebook's column has the quiz's name, less the course's, and the same marks."""
    if not column.title or not f"-{quiz.title}".endswith(f"-{column.title}"):
        return False
    return quiz.title == column.title or _marks_agree(column, quiz)


def _marks_agree(one: _Item, other: _Item) -> bool:
    both = one.marks.dropna(subset="score").merge(other.marks, on=col.LEARNER)
    apart = both["score_x"] / both["max_score_x"] - both["score_y"] / both["max_score_y"]
    agree = (apart.abs() < 0.01).groupby(both[col.LEARNER]).any()
    return bool(agree.mean() > 0.5)


def question_marks(con: Connection) -> None:
    """As with marks, the latest import that has someone's attempts at a quiz speaks for them.

    Moodle has one report for marks and another for answers, so each of its fills the other's gaps.
    """
    con.execute(f"""
        INSERT INTO question_marks BY NAME
        WITH said AS (
            SELECT q.* REPLACE (i.assessment_id AS assessment_id), learner_id, imported_at,
                   if(kind = '{MOODLE}', 0, import_id) AS family,
                   {MINUTE} AS minute, {LATEST} AS latest,
                   dense_rank() OVER (PARTITION BY import_id, learner_id, i.assessment_id, minute
                                      ORDER BY attempt = 0, time, attempt, line) AS sitting
            FROM import_question_marks q JOIN assessment_ids i ON q.assessment_id = source_id
            JOIN imports USING (import_id) LEFT JOIN identities USING (import_id, person)
            WHERE person IS NULL OR learner_id IS NOT NULL),
        merged AS (
            SELECT learner_id, assessment_id, family, minute, sitting, position,
                   bool_or(latest) AS latest, attempt = 0 AS unfinished,
                   -- An anonymous attempt has no mark whose date it could take.
                   coalesce(arg_max(time, import_id),
                            if(learner_id IS NULL, min(imported_at), NULL)) AS time,
                   arg_max(question, (length(question), import_id)) AS question,
                   arg_max(COLUMNS(['answer', 'key', 'score', 'max_score']), import_id)
            FROM said GROUP BY learner_id, assessment_id, family, minute, sitting, position,
                               unfinished),
        current AS (
            FROM merged QUALIFY bool_or(latest) OVER (
                PARTITION BY learner_id, assessment_id, family, minute, sitting, unfinished)),
        -- A question is known by its number if it has one, and else by its words.
        known AS (
            SELECT *, if(family = 0 OR question SIMILAR TO '{NUMBERED}', position::TEXT,
                         lower(question) || ' ' || dense_rank() OVER (PARTITION BY assessment_id,
                             family, lower(question) ORDER BY position)) AS known_as
            FROM current),
        placed AS (
            SELECT *, arg_min({{'position': position, 'known_as': known_as}}, family) OVER (
                PARTITION BY assessment_id, known_as) AS place FROM known)
        SELECT * EXCLUDE (family, minute, sitting, latest, unfinished, position, known_as, place),
               -- Two questions that want one place push the later ones along.
               place.position + dense_rank() OVER (quiz ORDER BY place.position, place)
                              - dense_rank() OVER (quiz ORDER BY place.position) AS position,
               if(unfinished, 0, dense_rank() OVER (PARTITION BY learner_id, assessment_id,
                  unfinished ORDER BY minute, sitting)) AS attempt
        FROM placed WINDOW quiz AS (PARTITION BY assessment_id)""")
