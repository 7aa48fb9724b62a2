"""What the page says about one group: its routes, in tables and in words."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from analytics.course import CourseView, cached
from analytics.paths.main_routes import main_routes, route_results
from analytics.paths.routes import Routes
from analytics.paths.sequences import Sequences, sequences
from analytics.paths.tables import PathGroup, in_part, require_opens
from analytics.progress import pace
from analytics.wording import ONE_LINE, counted


@dataclass(frozen=True, eq=False)
class PathsSummary:
    sequences: Sequences
    mined: Routes
    routes: pd.DataFrame  # see `route_results`

    @property
    def answer(self) -> str:
        """The commonest route, by its ends if it is long, and without them if those are too."""
        if self.routes.empty:
            return "No path stands out: too few learners opened the same things in the same order."
        first = self.routes.iloc[0]
        took = f"{first['learners']:,} of {first['out_of']:,} learners took"
        steps = first["route"].split(" → ")
        ends = (
            [steps[0], "…", steps[-1]] if len(self.mined.routes[0].steps) == len(steps) else steps
        )
        sentences = (f"{took} the path {' → '.join(shown)}." for shown in (steps, ends))
        return next((one for one in sentences if len(one) <= ONE_LINE), f"{took} path 1.")


@cached
def paths_summary(view: CourseView, group: PathGroup, part: str | None = None) -> PathsSummary:
    require_opens(view)
    whole = sequences(view).only(group.members)
    theirs, finished = in_part(view, whole, part), pace(view)["finished"].to_numpy()
    view.audience.require(len(theirs.learners))
    mined = main_routes(theirs, view.audience)
    return PathsSummary(theirs, mined, route_results(view, theirs, mined, finished))


def how_they_did(route: Any) -> str:
    """For a row of `PathsSummary.routes`."""
    words = f"{route.learners:,} of {route.out_of:,} took it"
    words += f", and {route.finished:,} of them finished the course." if route.finished else "."
    if np.isnan(route.mark):
        return words
    words += f" Their average mark is {route.mark:.0f}%"
    if np.isnan(route.others_mark):
        return f"{words}."
    return (
        f"{words}, against {route.others_mark:.0f}% for {counted(route.others, 'other')} who "
        f"opened the same things another way: {route.verdict}."
    )
