"""The words that importers translate each platform's own into."""

STAFF_ACTIONS = ("edit", "mark", "oversee")  # what no learner can do
# Stored by position: add to the end only. An upload is a file that is not yet finally submitted,
# and to retract is to remove a hand-in or an upload.
ACTIONS = (
    "view", "attempt", "submit", "post", "complete", "other", "upload", "retract", *STAFF_ACTIONS,
)  # fmt: skip

KINDS = (
    "introduction", "overview", "content", "video", "link", "application", "example",
    "exercise", "test", "assignment", "forum", "collaboration", "glossary", "survey",
    "section",  # a page that only leads to other resources
    "label",  # text on the course page, which cannot be opened
    "homepage",
)  # fmt: skip

# A class list's headers for the school year, folded.
YEAR_HEADERS = (
    "year", "year group", "yeargroup", "school year", "nc year", "yr", "grade", "grade level",
    "year level", "year of study", "jahrgang", "klassenstufe", "niveau", "ano",
)  # fmt: skip

STATUSES = PRESENT, LATE, ABSENT, EXCUSED = ("present", "late", "absent", "excused")  # at a lesson

FORMATS = ("visual", "verbal", "concrete", "abstract", "group", "solo")

# Moodle's user id appears in its log and nowhere else, so a student number equal to it is chance.
LOG_ONLY_SPACE = "moodle"
XAPI_SPACE = "xapi"  # followed by a space and the account's home page, where there is one
# The `attempt` of a row of question marks that says only when an unfinished attempt began.
UNFINISHED = 0
