"""One module for each source. To add one, describe it in a module and list it here."""

from analytics.ingest.sources import (
    blackboard,
    brightspace,
    canvas,
    canvas_quiz,
    class_sheet,
    classroom,
    course_archive,
    forms,
    meetings,
    moodle_completion,
    moodle_log,
    moodle_quiz,
    moodle_reports,
    oneroster,
    oulad,
    paper_log,
    plain,
    points_beside,
    quiz_sheet,
    registers,
    xapi,
)

# The first that fits is taken, so the loosest come last.
_IN_ORDER = (
    oulad, oneroster, xapi, meetings, registers, moodle_log, moodle_quiz, moodle_reports,
    moodle_completion, canvas_quiz, canvas, blackboard, brightspace, classroom, points_beside,
    forms, quiz_sheet, paper_log, plain, class_sheet, course_archive,
)  # fmt: skip
SOURCES = {source.kind: source for module in _IN_ORDER for source in module.SOURCES}
