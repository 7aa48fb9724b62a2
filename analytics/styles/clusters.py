"""The 16 style clusters, widened until each learner has enough peers to learn from."""

from dataclasses import dataclass
from itertools import product

import numpy as np
import pandas as pd

from analytics.styles.dimensions import STYLE_ORDER, pole_of

FEWEST_PEERS = 20
DROP_ORDER = ("understanding", "processing", "perception", "input")  # among equally weak leans
UNKNOWN_SIZE = 4  # a lean of unknown strength outlasts a balanced one, but not a moderate one


@dataclass(frozen=True, eq=False)
class PeerGroup:
    poles: tuple[str, ...]  # what its members share: all four for a cluster, none for the class
    members: np.ndarray  # row numbers of everyone who has those poles
    served: np.ndarray  # row numbers of the members for whom this is the narrowest large group

    @property
    def label(self) -> str:
        return ", ".join(self.poles) or "Whole class"

    @property
    def widened(self) -> bool:
        return len(self.poles) < len(STYLE_ORDER)


def peer_groups(profiles: pd.DataFrame, fewest: int = FEWEST_PEERS) -> list[PeerGroup]:
    """Groups that between them serve each row of `profiles` once, narrowest first.

    While a learner's group has under `fewest` members, their weakest dimension is dropped. It
    takes the table rather than a view so that an experiment can shuffle the rows.
    """
    signs = np.nan_to_num(profiles[list(DROP_ORDER)].to_numpy(dtype="float64")).astype("int64")
    # Every way to ask for a pole (+1, -1) or for either (0), numbered in base 3.
    wanted = np.array(list(product((-1, 0, 1), repeat=4)))
    digits = 3 ** np.arange(3, -1, -1)
    matches = ((wanted[:, None] == 0) | (wanted[:, None] == signs)).all(axis=2)
    large = matches.sum(axis=1) >= fewest

    kept = signs.copy()
    for weakest in np.argsort(_sizes(profiles), axis=1, kind="stable").T:
        small = np.flatnonzero(~large[(kept + 1) @ digits])
        kept[small, weakest[small]] = 0
    chosen = (kept + 1) @ digits
    groups = [
        PeerGroup(_poles(wanted[at]), np.flatnonzero(matches[at]), np.flatnonzero(chosen == at))
        for at in np.unique(chosen)
    ]
    return sorted(groups, key=lambda group: (-len(group.poles), group.poles))


def _sizes(profiles: pd.DataFrame) -> np.ndarray:
    sizes = profiles[[f"{name}_size" for name in DROP_ORDER]].to_numpy(dtype="float64")
    balanced = profiles[[f"{name}_strength" for name in DROP_ORDER]].eq("balanced").to_numpy()
    return np.where(np.isnan(sizes), np.where(balanced, 0, UNKNOWN_SIZE), sizes)


def _poles(wanted: np.ndarray) -> tuple[str, ...]:
    signs = dict(zip(DROP_ORDER, wanted, strict=True))
    return tuple(pole_of(name, signs[name]) for name in STYLE_ORDER if signs[name])
