"""Who came to which lesson."""

from analytics.attendance.rates import rates

__all__ = ["rates"]
