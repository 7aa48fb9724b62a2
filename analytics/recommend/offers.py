"""What a learner may be sent to."""

import numpy as np

from analytics.course import CourseView, cached
from analytics.course.activity import announced, is_material, opened
from analytics.course.ledger import meant_for_others
from analytics.recommend.choices import pins_and_blocks


@cached
def available(view: CourseView) -> np.ndarray:
    """`view.learners` × `view.resources`: whether it may be offered, even if they opened it.

    A pin overrules what we only infer, but not an opening date or a deletion.
    """
    pinned, blocked = pins_and_blocks(view)
    inferred = (opened(view).any(axis=0) | announced(view)) & ~meant_for_others(view)
    locked = (view.resources["opens"] >= view.now).to_numpy()
    return (inferred | pinned) & ~blocked & ~locked & is_material(view.resources).to_numpy(bool)
