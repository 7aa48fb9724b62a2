"""A simulated class that has no platform: only a gradebook, a register and one quiz."""

import numpy as np
import pandas as pd

from analytics.course import col
from analytics.demo.scenario import DAY_SECONDS
from analytics.demo.simulate import Simulation
from analytics.store.batch import Batch

SUBJECT = "Maths"
LESSON_DAYS = (0, 2, 4)  # of the week
TOPICS = (
    "Fractions", "Decimals", "Percentages", "Ratio", "Expressions", "Equations", "Sequences",
    "Graphs", "Angles", "Area", "Averages", "Probability",
)  # fmt: skip
TEST_EVERY = 4  # weeks; the others have homework
QUIZ_WEEK, QUESTIONS, OPTIONS = 6, 10, np.array(list("ABCD"))
HARD_QUESTION, WRONG_KEY = 3, 7  # numbered from 1


def paper_class(pupils: Simulation) -> Batch:
    """Another subject for a simulated class, whose hidden traits drive this one too."""
    scenario = pupils.scenario
    truth = pupils.truth[pupils.truth[col.LEARNER].isin(pupils.roster[col.LEARNER])]
    for_register, for_marks, for_quiz = np.random.default_rng([scenario.seed, 2]).spawn(3)
    now = pd.Timestamp(scenario.today or pd.Timestamp.max)

    def so_far(rows: pd.DataFrame) -> pd.DataFrame:
        rows = rows.assign(time=scenario.clock(rows["day"].to_numpy() * DAY_SECONDS))
        theirs = truth.loc[rows["person"]].set_axis(rows.index)
        enrolled = (rows["time"] >= theirs["joined"]) & ~(rows["time"] >= theirs["withdrawn"])
        return rows[enrolled & (rows["time"] < now)].drop(columns="day")

    register = so_far(_register(truth, scenario.weeks, for_register))
    questions = so_far(_quiz(truth, for_quiz))
    totals = questions.groupby(["person", col.ASSESSMENT, "time"], as_index=False)
    marks = so_far(_marks(truth, scenario.weeks, for_marks))
    marks = pd.concat([marks, totals[["score", "max_score"]].sum().assign(weight=1)])
    columns = marks.rename(columns={"time": "due"}).drop_duplicates(col.ASSESSMENT)
    people = pupils.roster[pupils.roster["role"] == "learner"]
    return Batch(
        "Simulated gradebook and register",
        "simulation",
        people=people.rename(columns={col.LEARNER: "source_id"}).assign(
            person=people.index, listed=True
        ),
        assessments=columns[[col.ASSESSMENT, "due", "weight"]],
        scores=marks.drop(columns=["time", "weight"]),  # as in a real one, only columns have dates
        question_marks=questions,
        attendance=register.assign(session=register["time"].dt.strftime("%Y-%m-%d")),
    )


def _each(truth: pd.DataFrame, occasions: pd.DataFrame) -> pd.DataFrame:
    """Every pupil on every occasion, with their traits and whether they have fallen away."""
    traits = truth[["ability", "diligence", "stops"]].reset_index(names="person")
    rows = occasions.merge(traits, "cross")
    return rows.assign(gone=rows["day"] >= rows["stops"])


def _register(truth: pd.DataFrame, weeks: int, rng: np.random.Generator) -> pd.DataFrame:
    days = [7 * week + day for week in range(weeks) for day in LESSON_DAYS]
    rows = _each(truth, pd.DataFrame({"day": days}))
    away = rng.logistic(size=len(rows)) > 3 + 0.6 * rows["diligence"] - 4 * rows["gone"]
    chance = rng.random(len(rows))
    excused, late = away & ~rows["gone"] & (chance < 0.4), chance < 0.04
    status = np.select([excused, away, late], ["excused", "absent", "late"], "present")
    return rows[["person", "day"]].assign(status=status)


def _marks(truth: pd.DataFrame, weeks: int, rng: np.random.Generator) -> pd.DataFrame:
    week = np.arange(weeks)
    is_test = (week + 1) % TEST_EVERY == 0
    titles = [
        f"{'Test' if test else 'Homework'}: {topic}"
        for test, topic in zip(is_test, TOPICS, strict=False)
    ]
    work = pd.DataFrame({col.ASSESSMENT: titles}).assign(
        day=7 * week + LESSON_DAYS[-1],
        max_score=np.where(is_test, 50, 20),
        weight=np.where(is_test, 3, 1),
        difficulty=rng.normal(size=weeks),
    )
    rows = _each(truth, work)
    share = 0.68 + 0.13 * rows["ability"] - 0.06 * rows["difficulty"] - 0.25 * rows["gone"]
    score = (rng.normal(share, 0.08).clip(0, 1) * rows["max_score"]).round()
    done = rng.logistic(size=len(rows)) < 4.2 + rows["diligence"] - 4.5 * rows["gone"]
    return rows[["person", col.ASSESSMENT, "day", "max_score", "weight"]].assign(score=score)[done]


def _quiz(truth: pd.DataFrame, rng: np.random.Generator) -> pd.DataFrame:
    """One question is hard, and draws most to one wrong answer. Another's key is wrong."""
    position = np.arange(QUESTIONS) + 1
    questions = pd.DataFrame({"position": position}).assign(
        day=7 * QUIZ_WEEK + LESSON_DAYS[1],
        right=rng.integers(len(OPTIONS), size=QUESTIONS),
        ease=np.where(position == HARD_QUESTION, -1.8, rng.uniform(0.3, 1.8, QUESTIONS)),
    )
    rows = _each(truth, questions).query("not gone")
    knows = rng.logistic(size=len(rows)) < rows["ease"] + 1.7 * rows["ability"]
    lured = (rows["position"] == HARD_QUESTION) & (rng.random(len(rows)) < 0.7)
    off_by = np.select([knows, lured], [0, 1], rng.integers(1, len(OPTIONS), len(rows)))
    answer = OPTIONS[(rows["right"] + off_by) % len(OPTIONS)]
    key = OPTIONS[(rows["right"] + (rows["position"] == WRONG_KEY)) % len(OPTIONS)]
    return rows[["person", "day", "position"]].assign(
        assessment_id=f"Quiz: {TOPICS[QUIZ_WEEK - 1]}",
        attempt=1,
        question="Q" + rows["position"].astype("str"),
        answer=answer,
        key=key,
        score=(answer == key).astype("float64"),
        max_score=1.0,
    )
