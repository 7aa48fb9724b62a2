"""Plans, replayed on every week of the public courses and the demo.

    python -m benchmarks.plans --data DIR [--course NAME]...

It counts steps that break a rule, and sets the plan's first three steps beside the bare forecast's.
"""

from collections import Counter
from datetime import date

import numpy as np
import pandas as pd

from analytics import api
from analytics.course import DAY, WEEK, CourseView, col
from analytics.course.activity import opened
from analytics.course.items import MATERIAL, PLACE, TASK, items
from analytics.learner_page.visit import Visit
from analytics.plan import NO_STEP, UP_TO_DATE, plan
from analytics.progress import course_core, pace
from analytics.recommend.lists import in_control_arm, scores_of
from analytics.recommend.offers import available
from analytics.recommend.opens import has_events, place_in_course
from analytics.recommend.ranking import best, link_matrix
from benchmarks.public import data_parser, public_workspace

FIRST, WITHIN = 3, 14 * DAY
MOST_WEEKS = 40  # a longer course is replayed on this many, evenly spread
COMPARED = 2  # learners a week, whose outputs are each made afresh


def mornings(view: CourseView) -> pd.DatetimeIndex:
    """From a week after teaching began, for as long as the log holds the two weeks that follow."""
    days = pd.date_range(view.period.start + WEEK * DAY, view.as_of - WITHIN, freq=f"{WEEK}D")
    return days[np.unique(np.linspace(0, len(days) - 1, min(len(days), MOST_WEEKS)).astype(int))]


def broken_rules(view: CourseView) -> Counter[str]:
    """Required means as the outline says, or else opened by half the class."""
    about = items(view)
    is_core = about["required"] | about.index.isin(course_core(view).resources.index)
    steps = plan(view).join(about.set_index(col.RESOURCE)[["role", "unit"]], col.RESOURCE)
    material = about[is_core & (about["role"] == MATERIAL)]
    row, column = np.nonzero((available(view) & ~opened(view))[:, material.index])
    unopened = material.iloc[column][[col.RESOURCE, "unit"]]
    unopened = unopened.assign(learner_id=view.learners[col.LEARNER].array[row])
    unopened = unopened.merge(steps[[col.LEARNER, col.RESOURCE, "rank"]], "left")
    tasks = steps[steps["role"] == TASK][[col.LEARNER, "unit", "rank"]]
    pairs = tasks.merge(unopened, on=[col.LEARNER, "unit"], suffixes=("", "_of_material"))
    early = pairs[~(pairs["rank_of_material"] < pairs["rank"])]
    return Counter(
        steps=len(steps),
        places=int((steps["role"] == PLACE).sum()),
        early_tasks=len(early.drop_duplicates([col.LEARNER, "rank"])),
    )


def disagreements(view: CourseView, rng: np.random.Generator) -> Counter[str]:
    """The attention list's step for everyone; for a few, their own plan, message and page."""
    first = api.recommend(view).query("rank == 1").set_index(col.LEARNER)
    listed = api.attention(view).set_index(col.LEARNER)["next_step"].replace(UP_TO_DATE, NO_STEP)
    count = int((listed != first["title"].reindex(listed.index, fill_value=NO_STEP)).sum())
    for learner_id in rng.permutation(first.index.to_list())[:COMPARED].tolist():
        step, page = first.loc[learner_id], Visit(view, view, learner_id, view.now).plan
        count += api.plan(view, learner_id)[col.RESOURCE][0] != step[col.RESOURCE]
        [message] = api.messages(view, learner_ids=[learner_id])["body"]
        count += f"next step is “{' '.join(step['title'].split())}”" not in message
        count += page.steps[0].resource_id != step[col.RESOURCE]
    return Counter(disagreements=count)


def follow_through(past: CourseView, whole: CourseView) -> Counter[str]:
    """Among learners who are on pace, and for whom the forecast has anything to offer.

    An empty plan is a miss, and so is a step that is only a mark column.
    """
    events = whole.events[whole.events["time"].between(past.as_of, past.as_of + WITHIN, "left")]
    then = link_matrix(past, events.drop_duplicates([col.LEARNER, col.RESOURCE]))
    is_work = (items(past)["role"] != PLACE).to_numpy()[: len(past.resources)]
    offered, everyone = available(past) & is_work & ~opened(past), past.learners.index.to_numpy()
    lists = best(scores_of(past, everyone), offered, place_in_course(past), FIRST)
    by_forecast = (np.take_along_axis(then, lists, axis=1) & (lists >= 0)).any(axis=1)
    steps = link_matrix(past, plan(past).query(f"rank <= {FIRST}")) & then
    cases = pace(past)["on_pace"].to_numpy() & has_events(past) & offered.any(axis=1)
    cases &= past.learners["withdrawn"].isna().to_numpy() & ~in_control_arm(past)
    return Counter(
        cases=int(cases.sum()),
        forecast=int(by_forecast[cases].sum()),
        plan=int(steps.any(axis=1)[cases].sum()),
        first_opens=int((steps & ~opened(past)).any(axis=1)[cases].sum()),
    )


def replayed(view: CourseView) -> dict[str, object]:
    counts: Counter[str] = Counter()
    rng = np.random.default_rng(0)
    for day in mornings(view):
        past = view.at(day)
        counts.update(broken_rules(past) + disagreements(past, rng) + follow_through(past, view))
    cases, forecast = max(counts["cases"], 1), max(counts["forecast"], 1)
    return {
        "Course": view.course,
        "Weeks": len(mornings(view)),
        "Steps": f"{counts['steps']:,}",
        "Places": counts["places"],
        "Early tasks": counts["early_tasks"],
        "Disagreements": counts["disagreements"],
        "Cases": f"{counts['cases']:,}",
        "Plan": f"{counts['plan'] / cases:.1%}",
        "Forecast": f"{counts['forecast'] / cases:.1%}",
        "Ratio": f"{counts['plan'] / forecast:.1%}",
        "First opens only": f"{counts['first_opens'] / forecast:.1%}",
    }


def main() -> None:
    parser = data_parser(__doc__)
    parser.add_argument("--course", action="append", help="only this one; may be repeated")
    options = parser.parse_args()
    with public_workspace(options.data) as workspace:
        api.load_demo(workspace, today=date.today())
        for number, name in enumerate(options.course or workspace.course_names()):
            row = replayed(workspace.course(name).view())
            for line in [row, ["---"] * len(row), row.values()][2 * bool(number) :]:
                print(f"| {' | '.join(map(str, line))} |", flush=True)


if __name__ == "__main__":
    main()
