"""Survey answers, kept as they were given."""

import re

import pandas as pd

from analytics.course.instruments import INSTRUMENTS
from analytics.ingest.columns.identity import SUMMARIES
from analytics.ingest.columns.roster import labels
from analytics.ingest.reading.numbers import parse_numbers
from analytics.ingest.reading.table import SUMMARY, Table, told_apart
from analytics.ingest.vocabulary import PRIVATE
from analytics.names import fold

_AGREEMENT = r"agree|satisfied|neutral|de acuerdo|desacuerdo|d’accord|d'accord|concordo|stimme"
_TOPIC = re.compile(
    r"^(q|question|item) ?\d+\b|usab|useful|satisf|accessib|\beas[ey]|simplicity|reliab|enjoy|"
    r"quality|recommend|^speed$|^accuracy$"
)
LONGEST_SCALE = 10
LONGEST_LABEL = 6  # words: "What is your phone number?" is private, a statement about phones is not


def asks_questions(table: Table, columns: set[int]) -> bool:
    """Whether most of these columns read like questions, or hold answers on a scale."""

    def is_question(column: int) -> bool:
        header, cells = table.headers[column], table.text(column).dropna()
        sentence = len(header.split()) >= 4 and not re.search(r"\d|[(\[]", header[4:])
        return bool(
            header.endswith("?")
            or (sentence and header.endswith("."))
            or ((sentence or _TOPIC.search(fold(header))) and on_scale(table, column))
            or cells.str.contains(_AGREEMENT, case=False).mean() > 0.5
        )

    return sum(map(is_question, columns)) > len(columns) / 2


def on_scale(table: Table, column: int) -> bool:
    parsed = parse_numbers(table, column)
    values = parsed["value"][parsed["value"].notna() | parsed["unreadable"]]
    off = int((~values.isin(range(1, LONGEST_SCALE + 1))).sum())
    return off < len(values) / 5 or (off == 1 and len(values) > 3)


def read_answers(table: Table, columns: set[int], time: pd.Series) -> pd.DataFrame:
    questions = question_labels(table, columns)
    if not questions:
        return pd.DataFrame()
    for at in table.columns("time", "group").values():  # where there is no name to say "Total"
        table.exclude(table.cells[at].map(fold).isin(SUMMARIES), SUMMARY, at)
    for column in questions:
        table.use(column, "answer", "It is a question of the survey")
    about = pd.DataFrame(
        {
            "survey": _survey(table, set(questions.values()), time),
            "response": table.cells.index,
            "group": labels(table, table.column("group")),
            "time": time,
        }
    )
    answers = [
        about.assign(position=position, question=question, answer=table.text(column))
        for position, (column, question) in enumerate(questions.items())
    ]
    given = pd.concat(answers).dropna(subset="answer")
    return given[given.index.isin(given.index[given["answer"] != "-"])]


def question_labels(table: Table, columns: set[int]) -> dict[int, str]:
    """By column, each one's own wording. Private ones are left out."""
    questions = {}
    for column in sorted(columns):
        header = table.headers[column]
        label = len(header.split()) <= LONGEST_LABEL and not header.endswith(".")
        if header and not (label and PRIVATE.search(fold(header))):
            questions[column] = header
    return dict(zip(questions, told_apart(questions.values()), strict=True))


def _survey(table: Table, questions: set[str], time: pd.Series) -> str:
    """Undated sittings of one questionnaire can be told apart only by their files' names."""
    if named := table.options.title or table.hints.surveys.get(table.digest):
        return named
    for name, instrument in INSTRUMENTS.items():
        same = questions == {question.text for question in instrument.questions}
        if same and (time.notna().any() or fold(table.stem) == fold(name)):
            return name
    return table.stem
