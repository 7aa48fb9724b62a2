"""Every method on every public course, by the default protocol, as the manual's tables.

python -m benchmarks.all_courses --data DIR
"""

import pandas as pd

from analytics.benchmark import Run, Settings, benchmark
from analytics.benchmark.contestants import label
from analytics.benchmark.summaries import against
from analytics.cli.shared import progress_bar
from analytics.jobs import Workers
from analytics.recommend.methods import DEFAULT
from benchmarks.fit_ranker import TRAINING_RUNS
from benchmarks.public import data_parser, public_workspace


def by_course(run: Run, metric: str, *, higher: bool = False) -> pd.DataFrame:
    """A column for each method, with each course's best in bold."""
    wide = run.table().pivot(index="course", columns="method", values=metric)
    wide = wide[list(run.settings.methods)].dropna(how="all").dropna(axis=1, how="all")
    best = wide.eq(wide.max(axis=1) if higher else wide.min(axis=1), axis=0)
    cells = wide.map(_short)
    return cells.mask(best, "**" + cells + "**").rename(columns=label)


def margins(run: Run) -> pd.DataFrame:
    """The default method beside the best of the others, paired by learner."""
    rows = {}
    for result in run.results:
        summary = result.tables["summary"].set_index("method")
        rival = summary["ndcg"].drop(DEFAULT).idxmax()
        pair = against(result.tables["differences"], DEFAULT).set_index("other").loc[rival]
        outcome = "win" if pair["difference"] > 0 else "loss"
        rows[result.course] = {
            "Cases": f"{summary['cases'].iloc[0]:,}",
            "Learners": f"{pair['learners']:,}",
            "Best other": label(str(rival)),
            "Difference": f"{pair['difference']:+.3f}",
            "95% interval": f"{pair['low']:+.3f} to {pair['high']:+.3f}",
            "After Holm": outcome if pair["verdict"] == "different" else "no clear difference",
        }
    return pd.DataFrame.from_dict(rows, orient="index")


def markdown(table: pd.DataFrame) -> str:
    lines = [["Course", *table.columns], ["---", *["---:"] * table.shape[1]]]
    for course, row in table.iterrows():
        lines.append([f"{course}{' †' if course in TRAINING_RUNS else ''}", *row])
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def _short(value: float) -> str:
    return f"{value:.3f}".removeprefix("0")


def main() -> None:
    parser = data_parser(__doc__)
    parser.add_argument("--cores", type=int)
    options = parser.parse_args()
    with public_workspace(options.data) as workspace, progress_bar() as report:
        # No public course has questionnaire styles, so there are none to ablate.
        settings, workers = Settings(ablate=None), Workers(options.cores)
        run = benchmark(workspace.courses(), settings, workers=workers, report=report)
    tables = {
        "nDCG@5": by_course(run, "ndcg", higher=True),
        "Adaptive beside the best other method": margins(run),
        "Ranking score": by_course(run, "ranking_score"),
        "MAE of ratings": by_course(run, "mae"),
    }
    for title, table in tables.items():
        print(f"### {title}\n\n{markdown(table)}\n")


if __name__ == "__main__":
    main()
