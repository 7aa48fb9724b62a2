"""How each question went."""

import altair as alt
import numpy as np
import pandas as pd

from analytics.marks.questions.figures import HARD, short_names
from analytics.output.theme import BLUE, GREY, LEGEND, ORANGE, RED, Chart, tooltips

VERDICTS = {"Other questions": BLUE, "Reteach": ORANGE, "Check the key": RED}


def facility_chart(table: pd.DataFrame) -> Chart:
    """For one quiz's rows of `questions`."""
    labels = pd.Series(short_names(table), table.index)
    rows = table[["question", "facility", "separates"]].assign(
        label=labels if labels.is_unique else table["number"].astype("str"),
        verdict=np.select(
            [table["flag"] != "", table["reteach"].astype("bool")],
            ["Check the key", "Reteach"],
            "Other questions",
        ),
    )
    shown = [verdict for verdict in VERDICTS if verdict in set(rows["verdict"])]
    colour = alt.Color("verdict:N", legend=LEGEND if shown != ["Other questions"] else None)
    bars = (
        alt.Chart(rows)
        .mark_bar()
        .encode(
            alt.X(
                "label:N",
                sort=None,
                title="Question",
                axis=alt.Axis(labelAngle=0, labelOverlap=True),
            ),
            alt.Y("facility:Q", title="Average mark")
            .axis(format="%")
            .scale(domain=[0, 1], clamp=True),
            colour.scale(domain=shown, range=[VERDICTS[verdict] for verdict in shown]),
            tooltip=tooltips(
                question="Question",
                facility=("Average mark", ".0%"),
                separates="Separates strong from weak",
            ),
        )
    )
    # A question at nought has no bar to colour.
    noughts = bars.mark_tick(thickness=4, opacity=1).transform_filter("datum.facility === 0")
    half = alt.Chart(pd.DataFrame({"facility": [HARD]})).mark_rule(color=GREY, strokeDash=[4, 4])
    return alt.layer(bars, noughts, half.encode(y="facility:Q")).properties(height=250)
