"""The flow between the resources of the main routes."""

from itertools import chain, pairwise, product

import altair as alt
import numpy as np
import pandas as pd

from analytics.course import CourseView, cached
from analytics.course.items import items
from analytics.output.theme import BLUE, GREY, LEGEND, ROW_LABELS, Chart, tooltips
from analytics.paths.routes import FEWEST_LEARNERS
from analytics.paths.sequences import Sequences, spans
from analytics.paths.summary import PathsSummary

MOST_RESOURCES = 30
MOST_OTHER_MOVES = 6
FLOW_ROW = 50  # pixels
ON_ROUTE, OTHER = "On a path", "Other moves"
ARC = np.linspace(0, np.pi, 13)
FIT = alt.AutoSizeParams(type="fit-x", contains="padding")


@cached
def flow_chart(view: CourseView, summary: PathsSummary) -> Chart:
    """The routes' resources down the page, with an arrow and a count for each common move.

    A move to the next runs straight down; one that skips bows right, and one back bows left.
    """
    places = _places(view, summary)
    arcs = _arcs(places, _drawn_moves(view, summary, places))
    reach = [min([-0.6, *arcs["x"]]) - 0.7, max([1.2, *arcs["x"]]) + 0.7]
    x = alt.X("x:Q", axis=None, scale=alt.Scale(domain=reach, nice=False))
    down = alt.Scale(domain=[len(places) - 0.5, -0.5], nice=False, zero=False)
    ways = alt.Scale(domain=[ON_ROUTE, OTHER], range=[BLUE, GREY])
    along = (
        x,
        alt.Y("row:Q", scale=down, axis=None),
        alt.Color("way:N", scale=ways, legend=LEGEND),
    )
    thickness = alt.Scale(domain=[0, int(arcs["learners"].max())], range=[1, 5])
    lines = alt.Chart(arcs).mark_line(interpolate="basis")
    lines = lines.encode(
        *along,
        alt.Detail("move:N"),
        alt.Order("along:Q"),
        alt.StrokeWidth("learners:Q", scale=thickness, legend=None),
    )
    # Halfway along, every line runs straight up or down, however wide the screen is.
    middles = alt.Chart(arcs[arcs["along"] == len(ARC) // 2]).encode(
        *along, tooltip=tooltips(source="From", target="To", learners="Learners")
    )
    heads = middles.mark_point(filled=True, size=190, opacity=1).encode(
        alt.Shape("head:N", scale=None)
    )
    side = alt.ExprRef("datum.x < 0 ? 'right' : 'left'")
    counts = middles.mark_text(
        align=side, dx=alt.ExprRef("datum.x < 0 ? -10 : 10"), fontWeight="bold", fontSize=12
    ).encode(alt.Text("learners:Q", format=",d"))
    nodes = alt.Chart(places.assign(x=0)).encode(
        x,
        alt.Y("title:N", title=None, sort=None, axis=ROW_LABELS).scale(type="point", padding=0.5),
        tooltip=tooltips(title="Item", opened="Opened", routes="Paths"),
    )
    circles = nodes.mark_circle(size=750, opacity=1, color=BLUE)
    numbers = nodes.mark_text(color="white", fontWeight="bold").encode(text="routes:N")
    layers = alt.layer(lines + heads + counts, circles + numbers).resolve_scale(y="independent")
    return layers.properties(height=FLOW_ROW * (len(places) + 1), autosize=FIT)


def moves(view: CourseView, sequences: Sequences, among: np.ndarray) -> pd.DataFrame:
    """source, target, learners: each route of two of the resources `among`, commonest first.

    Resources of one step have no order, so there is no move between them.
    """
    chosen = np.isin(sequences.item, among)
    step, item, width = sequences.step[chosen], sequences.item[chosen], len(view.resources)
    first, last = (step.searchsorted(step + 1, side) for side in ("left", "right"))
    pairs = np.repeat(item, last - first) * width + item[spans(first, last)]
    pairs, learners = np.unique(pairs, return_counts=True)
    source, target = np.divmod(pairs, width)
    table = pd.DataFrame({"source": source, "target": target, "learners": learners})
    table = table[table["learners"] >= view.audience.fewest(FEWEST_LEARNERS)]
    return table.sort_values("learners", ascending=False, kind="stable", ignore_index=True)


def _places(view: CourseView, summary: PathsSummary) -> pd.DataFrame:
    """The main routes' resources, route by route in the order that the course reaches them."""
    routes = [route.resources for route in summary.mined.routes]
    order, fits = items(view)["order"].to_numpy(), len({*chain(*routes)}) <= MOST_RESOURCES
    longest = MOST_RESOURCES // (1 if fits else len(routes))
    # A route that lies inside another would pull that one's resources out of their order.
    outer = [one for one in routes if not any(set(one) < set(other) for other in routes)]
    outer.sort(key=lambda resources: order[list(resources)].mean())
    chosen = list(dict.fromkeys(item for one in (*outer, *routes) for item in one[:longest]))
    return pd.DataFrame(
        {
            "resource": chosen,
            "title": view.resources["title"].to_numpy()[chosen],
            "opened": np.bincount(summary.sequences.item)[chosen],
            "routes": [
                ",".join(str(n) for n, one in enumerate(routes, start=1) if item in one)
                for item in chosen
            ],
        }
    )


def _drawn_moves(view: CourseView, summary: PathsSummary, places: pd.DataFrame) -> pd.DataFrame:
    """Every move of a numbered route, and the commonest of the others."""
    taken = {
        move
        for route in summary.mined.routes
        for before, after in pairwise(route.steps)
        for move in product(before, after)
    }
    table = moves(view, summary.sequences, places["resource"].to_numpy())
    on_route = pd.MultiIndex.from_frame(table[["source", "target"]]).isin(taken)
    table["way"] = np.where(on_route, ON_ROUTE, OTHER)
    return table[on_route | ((~on_route).cumsum() <= MOST_OTHER_MOVES)].reset_index(drop=True)


def _arcs(places: pd.DataFrame, moved: pd.DataFrame) -> pd.DataFrame:
    """The points along each move."""
    row_of, titles = pd.Index(places["resource"]), places["title"].to_numpy()
    start, end = row_of.get_indexer(moved["source"]), row_of.get_indexer(moved["target"])
    rows = end - start
    arcs = moved.assign(
        move=moved.index,
        source=titles[start],
        target=titles[end],
        head=np.where(rows > 0, "triangle-down", "triangle-up"),
    )
    bow = np.where(rows == 1, 0, np.sign(rows) * np.sqrt(abs(rows)))
    return arcs.loc[arcs.index.repeat(len(ARC))].assign(
        along=np.tile(np.arange(len(ARC)), len(arcs)),
        x=np.outer(bow, np.sin(ARC)).ravel().round(2),
        row=(start[:, None] + np.outer(rows, 1 - np.cos(ARC)) / 2).ravel().round(2),
    )
