"""The names of the columns that join tables, and the columns of each of a view's tables."""

LEARNER, RESOURCE, ASSESSMENT = "learner_id", "resource_id", "assessment_id"

# `name` is fit to show, `withdrawn` is blank for those still enrolled, and `listed` means that a
# class list names them.
LEARNERS = [
    LEARNER, "name", "email", "group", "age", "gender", "prior_score", "prior_level", "joined",
    "withdrawn", "listed",
]  # fmt: skip
# A cell of a further roster column.
TRAITS = [LEARNER, "trait", "value"]
# `title` is fit to show, and `listed` means that a catalogue names it. `lesson_title` tells apart
# two modules' lessons of one name; for a resource outside any lesson it is the resource's title.
RESOURCES = [
    RESOURCE, "title", "module", "lesson", "kind", "format", "position", "opens", "due", "url",
    "required", "deleted", "listed", "lesson_title",
]  # fmt: skip
# In time order, and one learner's events of the same time in the order that they happened.
# The ids are categories whose codes are row numbers in `learners` and `resources`.
# The resource is blank for activity outside any, and `daily` marks a day's total.
# A count of 0 is a completion or removal that someone else caused: no sign of the learner.
EVENTS = [LEARNER, RESOURCE, "action", "time", "daily", "count", "duration_seconds"]
# The span of one imported log.
UPLOADS = ["first", "last"]
# Files that came together, oldest first: when, the time of their latest record, and whether they
# held a class list and a register.
IMPORTS = ["time", "reach", "roster", "register"]
# Mark columns, by due date and then as the files order them. One has a resource once it is linked.
ASSESSMENTS = [ASSESSMENT, "title", RESOURCE, "due", "weight"]
# Every attempt, oldest first. `score` is blank until it is marked, and `dated` means that `time`
# is the mark's own, not its due date or the day of its import. The platform keeps a `hidden` one
# from its learner.
SUBMISSIONS = [
    LEARNER, ASSESSMENT, "score", "max_score", "excused", "time", "dated", "title", RESOURCE,
    "percent", "imported_at", "hidden",
]  # fmt: skip
# One learner's own due date for a resource. It is blank if they have none.
EXTENSIONS = [LEARNER, RESOURCE, "due"]
# One question in one attempt at a quiz. `answer` and `key` are blank where a file has only marks.
QUESTION_MARKS = [
    LEARNER, ASSESSMENT, "attempt", "time", "position", "question", "answer", "key", "score",
    "max_score",
]  # fmt: skip
# One learner at one lesson, oldest first. An undated lesson's `time` is that of its import.
ATTENDANCE = [LEARNER, "session", "time", "dated", "status"]
OUTCOMES = [LEARNER, "outcome"]
# Oldest first. A dimension is +1 or -1, and its size is how far the learner leans that way.
# `ils_answers` has a letter for each of the 44 items, where they were imported.
STYLES = [
    LEARNER, "source", "time", "processing", "perception", "input", "understanding",
    "processing_size", "perception_size", "input_size", "understanding_size", "ils_answers",
]  # fmt: skip
# One answer in a survey. An anonymous response has no learner.
ANSWERS = ["survey", "response", LEARNER, "group", "time", "position", "question", "answer"]

BY_TABLE = {
    "learners": LEARNERS, "traits": TRAITS, "resources": RESOURCES, "events": EVENTS,
    "uploads": UPLOADS, "assessments": ASSESSMENTS, "submissions": SUBMISSIONS,
    "totals": SUBMISSIONS, "outcomes": OUTCOMES, "styles": STYLES, "answers": ANSWERS,
    "question_marks": QUESTION_MARKS, "attendance": ATTENDANCE, "imports": IMPORTS,
    "extensions": EXTENSIONS,
}  # fmt: skip
