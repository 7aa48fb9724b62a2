"""One simulated class, as the plain files that a teacher would have and as batches to store."""

from dataclasses import dataclass, replace
from datetime import timedelta
from typing import Any

import numpy as np
import pandas as pd

from analytics.course import CourseSettings, CourseView, col
from analytics.demo import activity, people
from analytics.demo.scenario import CATALOGUE_COLUMNS, DAY_SECONDS, MARKED, Scenario, catalogue
from analytics.jobs import InMemory
from analytics.store.batch import Batch
from analytics.store.scratch import view_of
from analytics.trial import Trial

__all__ = ["Scenario", "Simulation", "simulate"]

ROSTER = [col.LEARNER, "name", "group", "age", "gender", "prior_score", "joined", "withdrawn"]
PASS_MARK, DISTINCTION = 40, 75


@dataclass(frozen=True)
class Simulation:
    scenario: Scenario
    truth: pd.DataFrame  # a row per learner: ability, diligence, each dimension's trait, any arm
    # The plain files, with the columns that an import reads.
    roster: pd.DataFrame
    catalogue: pd.DataFrame
    log: pd.DataFrame
    scores: pd.DataFrame
    styles: pd.DataFrame
    answers: pd.DataFrame  # to surveys: learner_id, survey, time, position, question, answer

    @property
    def settings(self) -> CourseSettings:
        scenario = self.scenario
        return CourseSettings(
            subject=scenario.subject,
            term=f"{scenario.start:%B %Y}",
            teaching_start=scenario.start,
            teaching_end=scenario.end,
            holidays=(scenario.holiday,),
            simulated=True,
        )

    @property
    def trial(self) -> Trial:
        scenario = self.scenario
        if scenario.trial_share is None:
            return Trial()
        return Trial(scenario.start, scenario.end, share=scenario.trial_share, seed=scenario.seed)

    @property
    def assignments(self) -> pd.DataFrame:
        """Rows for the `assignments` entries: none without a trial."""
        arms = self.truth.reindex(columns=[col.LEARNER, "arm", "joined"]).dropna()
        arms = arms[arms[col.LEARNER].isin(self.roster[col.LEARNER])]
        return arms.rename(columns={"joined": "time"}).assign(ends=pd.Timestamp(self.scenario.end))

    @property
    def batches(self) -> list[Batch]:
        ids = pd.Index(self.roster[col.LEARNER])

        def numbered(table: pd.DataFrame) -> pd.DataFrame:
            person = ids.get_indexer(table[col.LEARNER])
            return table.drop(columns=col.LEARNER).assign(person=person)

        marked = self.catalogue[self.catalogue["kind"].isin(list(MARKED))]
        as_assessment = {col.RESOURCE: col.ASSESSMENT}
        answers = numbered(self.answers)
        batch = Batch(
            "Simulated class",
            "simulation",
            people=numbered(self.roster.assign(source_id=ids, listed=True)),
            resources=self.catalogue.assign(listed=True),
            events=numbered(self.log),
            assessments=marked[[col.RESOURCE, "title", "due"]].rename(columns=as_assessment),
            scores=numbered(self.scores.rename(columns=as_assessment)),
            styles=numbered(self._style_rows()),
            answers=answers.assign(response=answers.groupby(["survey", "person"]).ngroup()),
        )
        return [batch]

    def view(self, *settings: object, earlier: CourseView | None = None) -> CourseView:
        """The class as an analysis sees it, with no file behind it, and any `earlier` run."""
        name = f"Simulated {self.scenario.subject}"
        now = pd.Timestamp(self.scenario.today or self.scenario.end + timedelta(days=1))
        chosen: list[Any] = [
            replace(self.settings, earlier_run="earlier" if earlier else None),
            self.trial,
            *settings,
        ]
        view = view_of(*self.batches, name=name, settings=chosen, now=now)
        if earlier:
            view = replace(view, store=InMemory({"earlier": earlier}))
        if self.scenario.trial_share is None:
            return view
        return replace(view, entries={**view.entries, "assignments": self.assignments})

    def _style_rows(self) -> pd.DataFrame:
        dimensions = list(people.LEANINGS)
        styles = self.styles.set_index(col.LEARNER)
        ils = styles[dimensions].dropna().astype(int)
        short = styles[[f"q_{name}" for name in dimensions]].dropna().set_axis(dimensions, axis=1)
        letters = styles.filter(like="ils_").loc[ils.index].sum(axis=1).rename("ils_answers")
        rows = pd.concat(
            [
                (2 * (short == "a") - 1).assign(source="short"),
                np.sign(ils).join([ils.abs().add_suffix("_size"), letters]).assign(source="ils"),
            ]
        )
        return rows.join(self.roster.set_index(col.LEARNER)["joined"].rename("time")).reset_index()


def simulate(scenario: Scenario) -> Simulation:
    """The same scenario always gives the same class, and a later `today` only adds to it."""
    streams = np.random.default_rng(scenario.seed).spawn(6)
    for_people, for_styles, for_log, for_marks, for_staff, for_surveys = streams
    resources, truth = catalogue(scenario), people.cast(scenario, for_people)
    events = activity.log(scenario, truth, resources, for_log)
    marks = activity.marks(events, truth, resources, for_marks)
    everyone = pd.concat(
        [truth[ROSTER].assign(role="learner"), people.staff(for_staff).assign(role="staff")],
        ignore_index=True,
    )
    now = pd.Timestamp(scenario.today or pd.Timestamp.max)

    def plain(rows: pd.DataFrame, *columns: str) -> pd.DataFrame:
        table = {
            col.LEARNER: everyone[col.LEARNER].array.take(rows["person"].to_numpy()),
            col.RESOURCE: resources[col.RESOURCE].array.take(rows["resource"].to_numpy()),
            "time": scenario.clock(rows["second"].to_numpy()),
        }
        whole = pd.DataFrame(table | {name: rows[name].array for name in columns})
        return whole[whole["time"] < now]

    if scenario.finished:
        everyone["outcome"] = _outcomes(truth, marks, resources)
    roster = everyone[~(everyone["joined"] >= now)].astype({"age": "Int64", "prior_score": "Int64"})
    styles = people.questionnaires(truth, for_styles)
    answers = people.survey_answers(scenario, truth, for_surveys)
    events = pd.concat([events, _preparation(resources, teacher=len(truth))])
    return Simulation(
        scenario,
        truth,
        roster=roster.assign(withdrawn=roster["withdrawn"].where(roster["withdrawn"] < now)),
        catalogue=resources[[*CATALOGUE_COLUMNS, "opens", "due"]],
        log=plain(events.sort_values("second", kind="stable"), "action", "duration_seconds"),
        scores=plain(marks, "score", "max_score"),
        styles=styles[styles[col.LEARNER].isin(roster[col.LEARNER])],
        answers=answers[answers["time"] < now],
    )


def plain_files(simulation: Simulation) -> dict[str, pd.DataFrame]:
    """Each file's table, by its name. In a trial, the roster says each learner's `arm`."""
    roster, arms = simulation.roster, simulation.assignments[[col.LEARNER, "arm"]]
    files = {
        "roster.csv": roster.merge(arms, "left", col.LEARNER) if len(arms) else roster,
        "log.csv": simulation.log,
        "scores.csv": simulation.scores,
        "register.csv": _register(simulation),
        "catalogue.csv": simulation.catalogue,
        "styles.csv": simulation.styles,
    }
    for survey, answers in simulation.answers.groupby("survey"):
        wide = answers.pivot(index=[col.LEARNER, "time"], columns="question", values="answer")
        name = str(survey).lower().replace(" ", "-")
        files[f"{name}.csv"] = wide[answers["question"].unique()].reset_index()
    return files


def _register(simulation: Simulation) -> pd.DataFrame:
    """A lesson each Monday, missed by whoever the log does not show that week."""
    pupils = simulation.roster.query("role == 'learner'").set_index(col.LEARNER)
    log = simulation.log[simulation.log[col.LEARNER].isin(pupils.index)]
    visits = pd.crosstab(log[col.LEARNER], log["time"].dt.to_period("W").dt.start_time)
    register = pupils[["name"]].copy()
    for monday, theirs in visits.reindex(pupils.index, fill_value=0).items():
        away = (pupils["joined"] > monday) | (pupils["withdrawn"] <= monday)
        register[f"{monday:%Y-%m-%d}"] = theirs.gt(0).map({True: "Present", False: "Absent"})[~away]
    return register.reset_index()


def _preparation(resources: pd.DataFrame, teacher: int) -> pd.DataFrame:
    """The teacher looks everything over before class, as a real log would show."""
    second = (
        resources["taught"] * DAY_SECONDS + 8 * 3600 + 20 * resources.groupby("taught").cumcount()
    )
    rows = pd.DataFrame({"person": teacher, "resource": resources.index, "second": second})
    return rows.assign(action="view", duration_seconds=20)


def _outcomes(truth: pd.DataFrame, marks: pd.DataFrame, resources: pd.DataFrame) -> pd.Series:
    """From the share of all marks on offer, so work that was never handed in counts as nothing."""
    earned = np.bincount(marks["person"], marks["score"], minlength=len(truth))
    percent = 100 * earned / resources["kind"].map(MARKED).sum()
    results = [truth["withdrawn"].notna(), percent >= DISTINCTION, percent >= PASS_MARK]
    return pd.Series(np.select(results, ["withdrawn", "distinction", "pass"], "fail"))
