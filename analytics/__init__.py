"""StudyPath's library. Pages, commands and notebooks all call the same functions."""

__version__ = "2.0.0"
