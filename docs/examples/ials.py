"""A method of your own: `studypath benchmark --method docs/examples/ials.py:Ials`."""

from dataclasses import dataclass

from implicit.als import AlternatingLeastSquares
from scipy.sparse import csr_matrix

from analytics import api


@dataclass
class Ials:
    factors: int = 16
    grid = tuple({"factors": count} for count in (16, 4, 8, 32, 64))  # optional: five tries

    def fit(self, view):
        self.model = AlternatingLeastSquares(self.factors, iterations=10, random_state=0)
        self.model.fit(csr_matrix(api.opened(view), dtype="float32"), show_progress=False)
        return self

    def scores(self):
        """A row for each of view.learners and a column for each of view.resources."""
        return self.model.user_factors @ self.model.item_factors.T
