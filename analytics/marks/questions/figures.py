"""The tables of a quiz's questions, of the answers given, and of who needs which again."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from pandas.api.typing import SeriesGroupBy

from analytics.course import CourseView, Shared, aggregate, cached, col
from analytics.course.vocabulary import UNFINISHED
from analytics.errors import AnalyticsError, NotEnoughData
from analytics.stats import item_analysis as stats

ATTEMPTS = {
    "first": "each learner's first attempt",
    "last": "each learner's last attempt",
    "highest": "each learner's best attempt",
    "all": "every attempt",
}
CHECK_KEY = "check the key"
NO_ANSWER = "(no answer)"
FEWEST, FEWEST_TO_JUDGE = 5, 10  # learners: to say that a question was hard; to judge its key
HARD = 0.5  # of its marks
CLEAR = 1.645  # standard errors, so that chance alone seldom gives a question a verdict
_FULL = 0.999  # of a question's maximum, allowing for rounding
_NUMBERED = re.compile(r"(?i)(?:q|question|item|[^\W\d]+\.)?\W*(\d+)")
_CODE = re.compile(r"[^\W\d]{0,4} ?\d+(\.\d+)*\(?[a-z]?\)?")  # "2b" or "ES 4.1"
_COLUMNS = {
    "number": "int64", "question": "str", "max_score": "float64", "marked": "Int64",
    "right": "Int64", "facility": "float64", "separates": "str", "key": "str",
    "wrong_answer": "str", "wrong_chosen": "Int64", "flag": "str", "likely_key": "str",
    "reteach": "boolean", "discrimination": "float64", "sd": "float64", "alpha_without": "float64",
}  # fmt: skip
_OPTIONS = {
    "quiz": "str", "number": "int64", "question": "str", "option": "str", "is_key": "boolean",
    "count": "int64", "share": "float64", "mean_rest": "float64", "discrimination": "float64",
}  # fmt: skip


@dataclass(frozen=True, eq=False)
class Sitting(Shared):
    """The attempts that count at one quiz. Each grid is attempts × questions."""

    title: str
    whose: pd.Series  # learner ids, blank where anonymous
    labels: pd.Series  # by position
    marks: pd.DataFrame
    maxima: pd.Series
    answers: pd.DataFrame
    keys: pd.DataFrame

    @cached_property
    def right(self) -> pd.DataFrame:
        return self.marks >= _FULL * self.maxima

    def people(self, rows: pd.Series | None = None) -> int:
        """How many made these attempts, or all of them. Each anonymous one is a person."""
        whose = self.whose if rows is None else self.whose[rows]
        return int(whose.nunique() + whose.isna().sum())


@aggregate
@cached
def quizzes(view: CourseView) -> pd.DataFrame:
    """assessment_id, quiz (its title), time (of the middle attempt): the latest first."""
    rows = view.question_marks
    times = rows[rows["attempt"] != UNFINISHED].groupby(col.ASSESSMENT)["time"].median()
    found = view.assessments[[col.ASSESSMENT, "title"]].join(times, col.ASSESSMENT, "inner")
    found = found[::-1].sort_values("time", ascending=False, kind="stable", ignore_index=True)
    return found.rename(columns={"title": "quiz"})


@cached
def sitting(view: CourseView, quiz_id: str, attempt: str) -> Sitting:
    rows = view.question_marks
    rows = rows[(rows[col.ASSESSMENT] == quiz_id) & (rows["attempt"] != UNFINISHED)]
    rows = rows.assign(
        whose=rows[col.LEARNER].fillna(""), position=rows["position"].astype("int64")
    )
    grid = rows.drop_duplicates(["whose", "attempt", "position"], keep="last")
    grid = grid.set_index(["whose", "attempt", "position"])
    marks = grid["score"].unstack()
    named = marks.index.get_level_values("whose") != ""
    if attempt != "all":
        order = marks.sum(axis=1).round(6) if attempt == "highest" else pd.Series(0, marks.index)
        order = order[::-1] if attempt == "last" else order
        marks = marks[~named | marks.index.isin(order.groupby("whose").idxmax())]
    whose = pd.Series(marks.index.get_level_values("whose"), marks.index)
    about = rows.groupby("position")
    return Sitting(
        quizzes(view).set_index(col.ASSESSMENT)["quiz"][quiz_id],
        whose.mask(whose == ""),
        about["question"].agg(_commonest).fillna(""),
        marks,
        about["max_score"].agg(_commonest).astype("float64"),
        *(grid[name].unstack().loc[marks.index] for name in ("answer", "key")),
    )


def chosen(view: CourseView, quiz: str | None, attempt: str) -> list[str]:
    """The id of the quiz with this title, or else of each."""
    if attempt not in ATTEMPTS:
        raise AnalyticsError(f"“{attempt}” is no attempt.", f"Choose from {', '.join(ATTEMPTS)}.")
    every = quizzes(view)
    if every.empty:
        raise NotEnoughData(
            f"“{view.course}” has no quiz with its questions" + " by that date" * view.replay + ".",
            "Add a quiz's report, or a sheet with a column for each question.",
        )
    found = every if quiz is None else every[every["quiz"] == quiz]
    if found.empty:
        found = every[every["quiz"].str.casefold() == str(quiz).strip().casefold()]
    if found.empty:
        raise AnalyticsError(
            f"“{view.course}” has no quiz called “{quiz}”.",
            f"Choose from: {', '.join(every['quiz'])}.",
        )
    return found[col.ASSESSMENT].tolist()


@aggregate
def questions(view: CourseView, quiz: str | None = None, attempt: str = "first") -> pd.DataFrame:
    """A row for each question of one quiz, by its title, or of every quiz.

    quiz, number, question, max_score, marked and right (counts of attempts), facility (the mean
    share of its marks), separates (discrimination, in words), key, wrong_answer (the commonest)
    with wrong_chosen, flag (blank, or CHECK_KEY) with likely_key, reteach, discrimination, sd,
    alpha_without, and for the whole quiz: attempts, mean, total_sd, alpha and standard_error.
    """
    return _each(_questions, view, quiz, attempt)


@aggregate
def options(view: CourseView, quiz: str | None = None, attempt: str = "first") -> pd.DataFrame:
    """A row for each answer given to each question, where the file has answers.

    quiz, number, question, option, is_key, count, share, mean_rest (the marks that those who gave
    it got on the other questions) and discrimination (the correlation of giving it with those).
    """
    return _each(_options, view, quiz, attempt)


def again(view: CourseView, quiz: str | None = None) -> pd.DataFrame:
    """A row for each question on which someone still enrolled got under half in their last attempt.

    learner_id, name, quiz, number, question, answer, score, max_score. A question whose key is in
    doubt is left out.
    """
    names, parts = view.enrolled[[col.LEARNER, "name"]], []
    for quiz_id in chosen(view, quiz, "last"):
        sat, table = sitting(view, quiz_id, "last"), _questions(view, quiz_id, "first")
        cells = pd.DataFrame({"answer": sat.answers.stack(), "score": sat.marks.stack()})
        cells = cells.rename_axis([col.LEARNER, "attempt", "number"]).reset_index()
        sound = table[table["flag"] == ""][["quiz", "number", "question", "max_score"]]
        rows = names.merge(cells).merge(sound)
        parts.append(rows[rows["score"] < HARD * rows["max_score"]].sort_values(["name", "number"]))
    columns = [*names, "quiz", "number", "question", "answer", "score", "max_score"]
    return pd.concat(parts, ignore_index=True)[columns]


def short_names(rows: pd.DataFrame) -> list[str]:
    """What follows “question” in a sentence: the sheet's own number or code, else its place."""

    def name(number: int, question: str) -> str:
        if own := _NUMBERED.fullmatch(question):
            return own[1]
        return question if _CODE.fullmatch(question) else str(number)

    return list(map(name, rows["number"], rows["question"]))


def _each(
    table: Callable[[CourseView, str, str], pd.DataFrame],
    view: CourseView,
    quiz: str | None,
    attempt: str,
) -> pd.DataFrame:
    """Of several quizzes, those with too few learners for this viewer are left out."""
    sizes = {id_: sitting(view, id_, attempt).people() for id_ in chosen(view, quiz, attempt)}
    view.audience.require(max(sizes.values()))
    shown = [quiz_id for quiz_id, size in sizes.items() if not view.audience.too_small(size)]
    return pd.concat([table(view, quiz_id, attempt) for quiz_id in shown], ignore_index=True)


@cached
def _questions(view: CourseView, quiz_id: str, attempt: str) -> pd.DataFrame:
    sat = sitting(view, quiz_id, attempt)
    marks, right, given = sat.marks, sat.right, _options(view, quiz_id, attempt)
    total = marks.sum(axis=1, min_count=1)
    rest = stats.rest_scores(marks.to_numpy(), sat.maxima.to_numpy())
    # Where questions are drawn from a bank, alpha is of those that most attempts had.
    common = marks.loc[:, marks.count() > total.count() / 2]
    rows = []
    for at, number in enumerate(marks):
        mark, people = marks[number], sat.people(marks[number].notna())
        wrong = given[(given["number"] == number) & given["is_key"].eq(False)]
        wrong = wrong[(wrong["option"] != NO_ANSWER) & (wrong["count"] > 1)].head(1)
        row = {"number": number, "question": sat.labels[number], "max_score": sat.maxima[number]}
        if not view.audience.too_small(people):
            r = stats.correlation(mark.to_numpy(), rest[:, at])
            doubted, likely = _doubt(sat, number, rest[:, at])
            facility = mark.mean() / sat.maxima[number]
            row |= {
                "marked": mark.count(),
                "right": right[number].sum(),
                "facility": facility,
                "separates": _separates(mark, r, people),
                "key": _key(view, sat, number),
                "wrong_answer": next(iter(wrong["option"]), None),
                "wrong_chosen": next(iter(wrong["count"]), None),
                "flag": CHECK_KEY if doubted else "",
                "likely_key": likely if likely in set(given["option"]) else None,
                "reteach": people >= FEWEST and facility < HARD and not doubted,
                "discrimination": r,
                "sd": mark.std(),
                "alpha_without": stats.alpha(
                    common.drop(columns=number, errors="ignore").to_numpy()
                ),
            }
        rows.append(row)
    alpha = stats.alpha(common.to_numpy())
    table = pd.DataFrame(rows).reindex(columns=list(_COLUMNS)).astype(_COLUMNS)
    table.insert(0, "quiz", sat.title)
    return table.fillna({"flag": "", "reteach": False}).assign(
        attempts=len(marks),
        mean=total.mean(),
        total_sd=total.std(),
        alpha=alpha,
        standard_error=total.std() * np.sqrt(max(1 - alpha, 0)),
    )


@cached
def _options(view: CourseView, quiz_id: str, attempt: str) -> pd.DataFrame:
    sat = sitting(view, quiz_id, attempt)
    marks, answers, keys = sat.marks, sat.answers, sat.keys
    is_key = sat.right.where(marks.notna(), (answers == keys).where(keys.notna()))
    rest = marks.fillna(0).rsub(marks.sum(axis=1, min_count=1), axis=0)
    whose = sat.whose.fillna(pd.Series(range(len(marks)), marks.index).astype("str"))
    cells = {
        "number": np.tile(marks.columns, len(marks)),
        "option": answers.fillna(NO_ANSWER).to_numpy().ravel(),
        "is_key": is_key.to_numpy("float64").ravel(),
        "rest": rest.to_numpy().ravel(),
        "who": whose.factorize()[0].repeat(marks.shape[1]),
    }
    told = (answers.notna() | is_key.notna()) & answers.notna().any()
    rows = pd.DataFrame(cells)[told.to_numpy().ravel()]
    each, question = rows.groupby(["number", "option"]), rows.groupby("number")["rest"]
    table = each.agg(count=("who", "size"), mean_rest=("rest", "mean"))
    table = table.assign(
        quiz=sat.title,
        question=sat.labels.reindex(table.index, level="number"),
        is_key=each["is_key"].mean().astype("Float64") > 0.5,
        share=table["count"] / question.size(),
        discrimination=_point_biserial(each["rest"].count(), table["mean_rest"], question),
    )
    hidden = each["who"].nunique().groupby("number").transform(view.audience.hidden)
    table = table[~hidden.to_numpy(bool)].reset_index()
    table = table.sort_values(["number", "count"], ascending=[True, False], ignore_index=True)
    return table[list(_OPTIONS)].astype(_OPTIONS)


def _point_biserial(counts: pd.Series, means: pd.Series, values: SeriesGroupBy) -> pd.Series:
    """For each question's options, the correlation of giving it with that question's values."""
    share, spread = counts / values.count(), values.std(ddof=0)
    r = (means - values.mean()) / spread.where(spread > 1e-9) * (share / (1 - share)) ** 0.5
    return r.where(share < 1)


def _doubt(sat: Sitting, number: int, rest: np.ndarray) -> tuple[bool, str | None]:
    """Whether the key looks wrong, and what looks right. A question with part marks has no key."""
    known = sat.marks[number].notna() & ~np.isnan(rest)
    mark, right, people = sat.marks[number][known], sat.right[number][known], sat.people(known)
    if people < FEWEST_TO_JUDGE or not (right | (mark <= 0)).all():
        return people >= FEWEST and bool((mark <= 0).all()), None
    codes, distinct = pd.factorize(sat.answers[number][known])
    # A question drawn at random has a different key for each learner.
    one_key = len(distinct) > 0 and sat.keys[number].nunique() <= 1
    doubted, likely = stats.wrong_key(right.to_numpy(), rest[known], codes if one_key else None)
    return doubted, distinct[likely] if likely is not None and (codes == likely).sum() > 1 else None


def _key(view: CourseView, sat: Sitting, number: int) -> str | None:
    """As the file gives it, or else the one answer that got full marks."""
    keys, right = sat.keys[number].dropna(), sat.right[number]
    if keys.empty and not view.audience.too_small(sat.people(right)):
        keys = sat.answers[number][right].dropna()
    return keys.iloc[0] if keys.nunique() == 1 else None


def _separates(mark: pd.Series, r: float, people: int) -> str | None:
    """Whether those who did well on the other questions did better on this one."""
    if mark.count() == 0:
        return None
    if people < FEWEST_TO_JUDGE or (np.isnan(r) and mark.nunique() > 1):
        return "Too few to tell"
    if np.isnan(r):
        return "No: all got the same"
    low, high = np.tanh(
        np.arctanh(np.clip(r, -0.999, 0.999)) + np.array([-1, 1]) * CLEAR / np.sqrt(people - 3)
    )
    if high < 0:
        return "Backwards"
    if low > 0 and r >= 0.15:
        return "Well" if r >= 0.3 else "A little"
    return "Hardly" if high < 0.3 else "Too few to tell"


def _commonest(values: pd.Series) -> object:
    return next(iter(values.mode()), None)
