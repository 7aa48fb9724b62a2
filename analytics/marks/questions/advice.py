"""What a quiz's figures say to do, in a teacher's words."""

import pandas as pd

from analytics.course import CourseView, aggregate, col
from analytics.errors import NotEnoughData
from analytics.marks.questions.figures import (
    ATTEMPTS,
    FEWEST,
    FEWEST_TO_JUDGE,
    HARD,
    chosen,
    options,
    questions,
    quizzes,
    short_names,
    sitting,
)
from analytics.wording import counted, listed

MOST_NAMED = 3
LONGEST_QUOTE = 60


@aggregate
def reteach(view: CourseView) -> str | None:
    """A clause about the latest quiz, such as: Reteach question 3 of “Cells”."""
    for quiz in quizzes(view)["quiz"][:1]:
        try:
            table = questions(view, quiz)
        except NotEnoughData:
            return None
        for verb, rows in (("Check the answer key of", _doubted(table)), ("Reteach", _hard(table))):
            if len(rows):
                return f"{verb} {_questions(rows[:1])} of “{quiz}”"
    return None


def headline(table: pd.DataFrame) -> str:
    """For one quiz's rows of `questions`."""
    doubted, hard = _doubted(table), _hard(table)
    said = [f"Check the answer key of {_questions(doubted)}."] if len(doubted) else []
    if len(hard):
        said.append(f"Reteach {_questions(hard)}.")
    if said:
        return " ".join(said)
    if table["facility"].isna().all():
        return "These questions have no marks, so only the answers can be shown."
    if not (table["facility"] >= HARD)[table["facility"].notna()].all():
        return f"Too few have answered to say what to reteach: it takes {FEWEST}."
    return "Nothing to reteach: the class got at least half the marks on every marked question."


@aggregate
def notes(view: CourseView, quiz: str, attempt: str = "first") -> list[str]:
    """What the headline rests on: the hardest question, which attempts count, and who is left."""
    table, [quiz_id, *_] = questions(view, quiz, attempt), chosen(view, quiz, attempt)
    said, every = [], sitting(view, quiz_id, "all")
    hardest = _hard(table)[:1]
    for row in hardest.to_dict("records"):
        whole = abs(row["facility"] - row["right"] / row["marked"]) < 1e-9
        got = f"{row['right']:,} of {row['marked']:,} got it right"
        got = got if whole else f"the class got {row['facility']:.0%} of its marks"
        said.append(f"On {_questions(hardest)}, {got}.")
    people = every.people()
    if people < len(every.whose):
        counts = f"{counted(people, 'learner')} made {len(every.whose):,} attempts"
        said.append(f"{counts}, and these figures count {ATTEMPTS[attempt]}.")
    elif every.whose.isna().all():
        said.append(f"From {counted(people, 'attempt')} with no names.")
    else:
        said.append(f"From {counted(people, 'learner')}, with one attempt each.")
    rows = view.question_marks
    started = rows[col.LEARNER][rows[col.ASSESSMENT] == quiz_id].dropna()
    left = started[~started.isin(every.whose)].nunique()
    if left >= view.audience.fewest():
        said.append(f"{left:,} more started and did not finish.")
    if people < FEWEST_TO_JUDGE:
        said.append(f"Keys are checked in full once {FEWEST_TO_JUDGE} have answered.")
    return said


@aggregate
def key_advice(view: CourseView, quiz: str, attempt: str = "first") -> list[str]:
    """For each question whose key is in doubt, why, and what changing it would do."""
    said, given = [], options(view, quiz, attempt)
    doubted = _doubted(questions(view, quiz, attempt))
    for label, row in zip(short_names(doubted), doubted.to_dict("records"), strict=True):
        name = f"Question {label}"
        were = "was" if row["right"] == 1 else "were"
        marked = f"{row['right']:,} of {row['marked']:,} {were} marked right"
        rival = given[(given["number"] == row["number"]) & (given["option"] == row["likely_key"])]
        if rival.empty and not row["right"]:
            said.append(
                f"{name}: nobody got a mark. Its key may be wrong, or it is not marked yet."
            )
            continue
        if rival.empty:
            worse = row["discrimination"] < 0
            how = ", and they did worse than the others on the rest of the quiz" if worse else ""
            said.append(f"{name}: {marked}{how}. A wrong key often looks like that.")
            continue
        count, option = int(rival["count"].iloc[0]), _quoted(row["likely_key"])
        better = rival["discrimination"].iloc[0] > 0
        key = f", for {_quoted(row['key'])}" if pd.notna(row["key"]) else ""
        said.append(
            f"{name}: {marked}{key}, but {count:,} answered {option}"
            + (", and they did better than the others on the rest of the quiz" if better else "")
            + f". If {option} is the right answer, {count:,} would gain the marks for it."
        )
    return said


def by_learner(again: pd.DataFrame, number: int | None = None) -> pd.DataFrame:
    """learner_id, name, count, questions: one quiz's rows of `again`, the most in need first.

    With a question's `number`, only those who need that one.
    """
    if number is not None:
        again = again[again[col.LEARNER].isin(again[col.LEARNER][again["number"] == number])]
    theirs = again.assign(label=short_names(again)).groupby([col.LEARNER, "name"], sort=False)
    table = theirs["label"].agg(count="size", questions=", ".join).reset_index()
    return table.sort_values("count", ascending=False, kind="stable", ignore_index=True)


def _doubted(table: pd.DataFrame) -> pd.DataFrame:
    return table[table["flag"] != ""].sort_values("facility", kind="stable")


def _hard(table: pd.DataFrame) -> pd.DataFrame:
    return table[table["reteach"]].sort_values("facility", kind="stable")


def _questions(rows: pd.DataFrame) -> str:
    """Such as: questions 3, 6 and 8."""
    names = short_names(rows)
    if len(names) > MOST_NAMED:  # “and 2 more” would read as another question's number
        return f"{len(names)} questions, starting with {listed(names[:MOST_NAMED])}"
    return f"question{'s' * (len(names) > 1)} {listed(names)}"


def _quoted(answer: str) -> str:
    return f"“{answer if len(answer) <= LONGEST_QUOTE else answer[: LONGEST_QUOTE - 1] + '…'}”"
