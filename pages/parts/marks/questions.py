"""The tab of Marks that takes a quiz apart, question by question."""

import pandas as pd
import streamlit as st

from analytics.course import CourseView, cached
from analytics.marks import questions
from analytics.marks.questions.charts import facility_chart
from pages.widgets import show, tables

ATTEMPTS = {"first": "First", "last": "Last", "highest": "Best", "all": "All of them"}
SHORT = 8  # characters: a question such as Q3 is its own number
CORRECTING = (
    "Read the question again. If the answer key is right, reteach the question.\n"
    "If it is wrong, correct it where you set the quiz, or in the sheet's KEY row. Mark the quiz "
    "again, and add the new file. Its marks replace these.\n"
    "For a quiz written here, correct it under Data › Outline. Only new attempts get the new key."
)


def draw(view: CourseView) -> None:
    titles = questions.quizzes(view)["quiz"].tolist()
    top = st.container()
    with st.container(horizontal=True, vertical_alignment="bottom"):
        quiz = st.selectbox("Quiz", titles, width=360)
        attempt = st.selectbox(
            "Attempt that counts here",
            list(ATTEMPTS),
            format_func=ATTEMPTS.__getitem__,
            help="First attempts show best what was learnt. Averages always use the last.",
            width=220,
        )
    table = questions.questions(view, quiz, attempt)
    with top:
        show.answer(questions.headline(table), " ".join(questions.notes(view, quiz, attempt)))
    if doubts := questions.key_advice(view, quiz, attempt):
        show.caution(" ".join(doubts))
    marked = table["facility"].notna().any()
    if marked:
        show.chart(facility_chart(table), "How each question went")
        _table(table)
    if doubts:
        show.folded("How to correct an answer key", lambda: show.text(CORRECTING))
    if view.audience.note:
        show.note(view.audience.note)
    _one_question(view, quiz, attempt, table)
    if marked:
        _again(view, quiz)
        show.folded("Details", lambda: _details(table))


def _worst_first(table: pd.DataFrame) -> pd.DataFrame:
    return table.sort_values(["flag", "facility"], ascending=[False, True])


def _labels(rows: pd.DataFrame) -> dict[int, str]:
    """By number, for a select box."""
    pairs = sorted(set(zip(rows["number"], rows["question"], strict=True)))
    return {n: text if len(text) <= SHORT else f"{n}. {text}" for n, text in pairs}


def _table(table: pd.DataFrame) -> None:
    todo = table["flag"].str.capitalize().mask(table["reteach"].astype("bool"), "Reteach")
    columns = {
        **({"number": "No."} if table["question"].str.len().max() > SHORT else {}),
        "question": "Question",
        "todo": tables.tagged("To do", {"Check the key": "urgent", "Reteach": "soon"}),
        "right": "Right",
        "marked": "Of",
        "facility": show.percent("Average mark"),
        "separates": "Separates strong from weak",
        "key": "Marked as right",
        "wrong_answer": "Most common wrong answer",
        "wrong_chosen": "Given by",
    }
    rows = _worst_first(table.assign(todo=todo))
    show.table(rows, "Questions", {c: look for c, look in columns.items() if rows[c].notna().any()})


def _one_question(view: CourseView, quiz: str, attempt: str, table: pd.DataFrame) -> None:
    given = questions.options(view, quiz, attempt)
    if given.empty:
        return
    show.heading("What they answered")
    labels = _labels(given)
    worst = next(number for number in _worst_first(table)["number"] if number in labels)
    first = list(labels).index(worst)
    number = st.selectbox("Question", list(labels), first, labels.__getitem__, width=560)
    rows = given[given["number"] == number]
    rows = rows.assign(marked=rows["is_key"].map({True: "Right", False: "Not right"}))
    columns = {
        "option": "Answer",
        "marked": "Marked as",
        "count": "Given by",
        "share": show.percent("Per cent"),
        "mean_rest": show.number("Their marks on the other questions", 1),
    }
    show.table(rows, "Answers", {c: look for c, look in columns.items() if rows[c].notna().any()})


def _again(view: CourseView, quiz: str) -> None:
    rows = _needed(view, quiz)
    if rows.empty:
        return
    show.heading("Who needs which question again")
    labels = _labels(rows)
    number = st.selectbox(
        "Show who needs",
        list(labels),
        None,
        labels.__getitem__,
        placeholder="Any question",
        width=560,
    )
    columns = {"name": "Learner", "count": "How many", "questions": "Questions"}
    people = _by_learner(view, quiz, number)
    show.table(people, "Who needs which question again", columns)
    show.note(
        "They got under half the marks for these in their last attempt. A question whose answer "
        "key may be wrong is left out."
    )


@cached
def _needed(view: CourseView, quiz: str) -> pd.DataFrame:
    return questions.again(view, quiz).drop_duplicates("number")


@cached
def _by_learner(view: CourseView, quiz: str, number: int | None) -> pd.DataFrame:
    return questions.by_learner(questions.again(view, quiz), number)


def _details(table: pd.DataFrame) -> None:
    whole = table.iloc[0]
    if pd.notna(whole["alpha"]):
        show.text(
            f"The questions' marks add up to {whole['mean']:.2f} on average, with a standard "
            f"deviation of {whole['total_sd']:.2f}. Cronbach's alpha is {whole['alpha']:.2f}, "
            f"so one total has an estimated standard error of {whole['standard_error']:.2f}."
        )
    columns = {
        "question": "Question",
        "facility": show.number("Facility"),
        "discrimination": show.number("Discrimination"),
        "alpha_without": show.number("Alpha without it"),
    }
    show.table(table, "Item analysis", columns)
    show.note(
        "Facility is the mean share of a question's marks. Discrimination is the correlation "
        "of its mark with the rest of the quiz. A key is doubted when another answer is more "
        "like a right one: more popular, or more so among those who did well. In a small class "
        "these figures are noisy, and some sound keys are doubted too."
    )
