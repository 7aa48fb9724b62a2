"""What learners said in a survey, question by question and metric by metric.

`charts` draws it, and is left out here, since Altair is slow to import.
"""

from analytics.surveys.answers import (
    SETUP,
    apply_template,
    forget_setup,
    require_surveys,
    responses,
    save_setup,
    save_typed,
    survey_names,
)
from analytics.surveys.kinds import READABLE, read_answers
from analytics.surveys.summary import (
    choice_summary,
    headline,
    headlines,
    is_favourable,
    metric_scores,
    metric_summary,
    question_summary,
    reading_notes,
)

__all__ = [
    "READABLE", "SETUP", "apply_template", "choice_summary", "forget_setup", "headline",
    "headlines", "is_favourable", "metric_scores", "metric_summary", "question_summary",
    "read_answers", "reading_notes", "require_surveys", "responses", "save_setup", "save_typed",
    "survey_names",
]  # fmt: skip
