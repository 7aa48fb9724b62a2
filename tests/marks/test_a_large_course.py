import numpy as np
import pandas as pd

from analytics.marks import charts
from analytics.output import theme


def test_activity_is_drawn_for_more_learners_than_a_chart_can_hold():
    table = pd.DataFrame({"name": "A", "days": np.arange(6000), "average": 50.0})
    [dots] = theme.spec_of(charts.activity_chart(table))["datasets"].values()
    assert len(dots) == charts.MOST_DOTS
    assert max(dot["days"] for dot in dots) > 5900  # not only the first rows
