"""The default recommender beside every baseline, on courses that it was not trained or tuned on.

    python -m benchmarks.recommend_accuracy --data DIR

Baselines have their default settings here; `studypath benchmark` also tunes them.
"""

from collections.abc import Iterable, Iterator
from dataclasses import replace

import numpy as np
import pandas as pd

from analytics.benchmark.protocols import cutoffs
from analytics.course import CourseView
from analytics.recommend import ratings
from analytics.recommend.methods import DEFAULT, METHODS, pearson
from analytics.recommend.ranking import next_week, ranking_metrics
from analytics.store.workspace import Workspace
from benchmarks.peer_recommend import Ials
from benchmarks.public import IMPORTS, data_parser, public_workspace
from benchmarks.ranker_material import sample
from benchmarks.speed_courses import afresh

REPORTED_RUNS = ("AAA-2013J", "BBB-2014B", "DDD-2014B", "EEE-2014B", "FFF-2014B")
RUN_DAYS = ("28", "70", "112", "154", "196")
SAMPLES, SAMPLE_SIZE = 6, 28
FOLDS = 5
CONTESTANTS = METHODS | {"ials": Ials}


def cases_of(views: Iterable[CourseView], days: tuple[str, ...] = ()) -> pd.DataFrame:
    """A row for each method and case."""
    tables = []
    for number, view in enumerate(views):
        for cutoff in cutoffs(view, days):
            if cases := next_week(view, cutoff):
                for name, method in CONTESTANTS.items():
                    found = ranking_metrics(method().fit(cases.view).scores(), cases)
                    tables.append(found.assign(method=name, cutoff=cutoff, view=number))
    return pd.concat(tables)


def summary(table: pd.DataFrame) -> pd.Series:
    """Each method's nDCG@5, and the default's lead over the best other, with its standard error."""
    ndcg = table.pivot(index=["view", "learner_id", "cutoff"], columns="method", values="ndcg")
    means = ndcg.mean()[list(CONTESTANTS)]
    lead = ndcg[DEFAULT] - ndcg[means.drop(DEFAULT).idxmax()]
    by_learner = (lead - lead.mean()).groupby(["view", "learner_id"]).sum()
    more = {
        "cases": len(ndcg),
        "lead": lead.mean(),
        "error": np.sqrt((by_learner**2).sum()) / len(lead),
        "ranking_score": table["ranking_score"][table["method"] == DEFAULT].mean(),
    }
    return pd.concat([means, pd.Series(more)])


def accuracy(workspace: Workspace) -> Iterator[tuple[str, pd.Series]]:
    runs = {name: summary(cases_of([plain(workspace, name)], RUN_DAYS)) for name in REPORTED_RUNS}
    yield from runs.items()
    yield "Mean of the five", pd.DataFrame(runs).mean(axis=1)
    rng = np.random.default_rng(0)
    for name in REPORTED_RUNS:
        samples = [sample(plain(workspace, name), SAMPLE_SIZE, rng) for _ in range(SAMPLES)]
        yield f"{name}, samples of {SAMPLE_SIZE}", summary(cases_of(samples, RUN_DAYS))
    for name in list(IMPORTS)[1:]:
        yield name, summary(cases_of([plain(workspace, name)]))


def plain(workspace: Workspace, name: str) -> CourseView:
    return afresh(workspace.course(name).view())


def additive_guess(view: CourseView) -> np.ndarray:
    """The assessment's mean rating, plus how far the learner's others lay from their own means."""
    known = ratings.rating(ratings.percents(view))
    means = pearson.item_means(known)
    return means + np.nan_to_num(pearson.means(known - means))[:, None]


def rating_errors(view: CourseView) -> pd.Series:
    """MAE of each learner's third and later ratings, from their earlier ones and others' marks."""
    marks = view.scores
    order = marks["assessment_id"].map(marks.groupby("assessment_id")["time"].median().rank())
    earlier_marks = order.groupby(marks["learner_id"]).rank() - 1
    fold = pd.factorize(marks["learner_id"])[0] % FOLDS
    errors: dict[str, list[float]] = {DEFAULT: [], "cf-ratings": [], "additive": []}
    for (turn, part), hidden in marks[earlier_marks >= 2].groupby(
        [order, pd.Series(fold, marks.index)]
    ):
        seen = replace(view, submissions=marks[(order < turn) | (order == turn) & (fold != part)])
        for name, found in errors.items():
            method = METHODS.get(name)
            guess = method().fit(seen).predicted_ratings() if method else additive_guess(seen)
            found.extend(ratings.rating_errors(seen, guess, hidden)["error"])
    return pd.DataFrame(errors).mean()


def main() -> None:
    with public_workspace(data_parser(__doc__).parse_args().data) as workspace:
        print("nDCG@5", pd.DataFrame(dict(accuracy(workspace))).T.round(3).to_string(), sep="\n")
        runs = [name for name in workspace.course_names() if name not in IMPORTS]
        errors = pd.DataFrame({name: rating_errors(plain(workspace, name)) for name in runs}).T
        errors.loc["Mean"] = errors.mean()
        print("MAE of rounded ratings", errors.round(3).to_string(), sep="\n")


if __name__ == "__main__":
    main()
