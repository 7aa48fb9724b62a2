"""Messages from a teacher to one learner or to many. StudyPath drafts them, and sends nothing."""

from analytics.messages import mail, recipients, templates
from analytics.messages.drafts import (
    cautions,
    fields,
    filled,
    gets_one,
    messages,
    record,
    undo,
    usual_template,
)

__all__ = [
    "cautions", "fields", "filled", "gets_one", "mail", "messages", "recipients", "record",
    "templates", "undo", "usual_template",
]  # fmt: skip
