"""The home of a teacher with several classes: how each is doing, and who needs them in any."""

from analytics.people import concerns
from analytics.store.directory import Directory
from analytics.sync.outcome import held_up
from pages.parts.my_classes import classes, needs_you
from pages.widgets import context, names, show, summing

workspace = context.workspace()
show.title("My classes")
names.listen()
taught = [course for course in workspace.courses() if course.access.teaches]
if waiting := held_up(workspace, taught):
    show.notice(waiting)

with summing.standings(taught) as standings:
    ready = [course for course in taught if course.course_id in standings]
    running = [course for course in ready if not standings[course.course_id].over]
    if running:
        found = summing.once(
            standings, lambda: concerns.concerns(Directory(workspace, ready), standings)
        )
        show.answer(*concerns.headline(found, len(running)))
        shown = classes.running(running, standings)
        needs_you.draw(found, shown)
    elif len(ready) == len(taught):
        show.answer(
            "None of your classes is running.", "Add this term's files under Set up › Data."
        )
    classes.finished([course for course in ready if standings[course.course_id].over], standings)
