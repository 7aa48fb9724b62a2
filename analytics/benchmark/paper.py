"""Tables 9 and 10 of Bhaskaran et al. (2021): as measured here, and as they reported them."""

import pandas as pd

from analytics.benchmark.results import CourseResult

METHODS = ("cf", "cf-ratings", "mdhs", "upod", "style-cluster")
METRICS = ("ranking_score", "recall", "precision")
COLUMNS = [name for metric in METRICS for name in (metric, f"{metric}_sd")]
REPORTED = pd.DataFrame(
    [
        ("CF", 0.563, 0.003, 0.114, 0.004, 0.005, 0.002),
        ("MDHS", 0.282, 0.002, 0.292, 0.005, 0.182, 0.002),
        ("UPOD", 0.172, 0.002, 0.301, 0.006, 0.193, 0.003),
        ("Proposed", 0.070, 0.001, 0.326, 0.008, 0.216, 0.004),
    ],
    columns=["method", *COLUMNS],
)
REPORTED_NOTE = (
    "Reported by Bhaskaran et al. (2021) on private data, with no split or list length stated. "
    "We did not reproduce these figures, and they cannot be compared with those measured here."
)


def measured(result: CourseResult) -> pd.DataFrame:
    """The paper's methods first and in its order, then the others."""
    table = result.tables["summary"].set_index("method")[COLUMNS]
    first = [method for method in METHODS if method in table.index]
    return table.loc[[*first, *table.index.drop(first)]].reset_index()
