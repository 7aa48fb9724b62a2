"""Time everything, then print each target's ratio beside its peer, worst first."""

import compileall
import secrets
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import pandas as pd

from benchmarks import (
    peer_import,
    peer_mining,
    peer_recommend,
    speed_commands,
    speed_imports,
    speed_library,
    speed_pages,
    speed_storage,
)
from benchmarks.public import data_parser, public_workspace
from benchmarks.ratio import Ratio
from benchmarks.speed_courses import add_simulated
from tests.browser import ROOT

# These make their own data. The rest share one workspace, of public and simulated courses.
APART = {"import": peer_import, "shapes": speed_imports, "storage": speed_storage}
PEERS = {"mining": peer_mining, "recommend": peer_recommend}
SWEEPS = {"pages": speed_pages, "commands": speed_commands, "library": speed_library}
PARTS = [*PEERS, *SWEEPS, *APART]


def main() -> None:
    parser = data_parser(__doc__)
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS)
    parser.add_argument("--seed", type=int, default=secrets.randbelow(10**6))
    parser.add_argument("--out", type=Path, help="a folder for every timing, as CSV")
    chosen = parser.parse_args()
    out = chosen.out or Path(tempfile.mkdtemp(prefix="studypath-speed-"))
    out.mkdir(exist_ok=True)
    print(f"Seed {chosen.seed}. Every timing goes to {out}")
    for package in ("analytics", "pages"):  # as installing does, and did for the peers
        compileall.compile_dir(ROOT / package, quiet=1)
    ratios: list[Ratio] = []
    began = time.monotonic()
    for name, found in _parts(chosen.only, chosen.data, chosen.seed, out):
        ratios += found
        _table(ratios).to_csv(out / "ratios.csv", index=False)  # in case a later part fails
        print(f"Timed {name}, after {(time.monotonic() - began) / 60:.1f} minutes", flush=True)
    print(_table(ratios).to_string(index=False, float_format="{:.3g}".format))


def _parts(only: list[str], data: Path, seed: int, out: Path) -> Iterator[tuple[str, list[Ratio]]]:
    if set(only) - set(APART):
        with public_workspace(data, "OULAD", "Dublin") as workspace:
            yield from ((name, PEERS[name].ratios(workspace)) for name in PEERS if name in only)
            if sweeps := [name for name in SWEEPS if name in only]:
                add_simulated(workspace, seed)
            for name in sweeps:
                timings, found = SWEEPS[name].sweep(workspace)
                timings.to_csv(out / f"{name}.csv", index=False)
                yield name, found
    yield from ((name, APART[name].ratios()) for name in APART if name in only)


def _table(ratios: list[Ratio]) -> pd.DataFrame:
    return pd.DataFrame(
        {
            "work": r.work,
            "peer": r.peer,
            "ours": r.ours,
            "theirs": r.theirs,
            "unit": r.unit,
            "ratio": r.ours / r.theirs,
            "allowed": r.allowed,
            "met": "yes" if r.strain <= 1 else "NO",
        }
        for r in sorted(ratios, key=lambda r: -r.strain)
    )


if __name__ == "__main__":
    main()
