"""The researcher's bench: which method wins on these courses, and do styles help?"""

from analytics.benchmark.results import Run
from analytics.benchmark.runner import benchmark, repeat
from analytics.benchmark.settings import Settings

__all__ = ["Run", "Settings", "benchmark", "repeat"]
