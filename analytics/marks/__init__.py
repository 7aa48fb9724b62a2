"""What the marks say: of each learner, each piece of work and each question."""

from analytics.marks.findings import headline, require_work
from analytics.marks.gradebook import averages, by_item

__all__ = ["averages", "by_item", "headline", "require_work"]
