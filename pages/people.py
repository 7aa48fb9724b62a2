"""Who is in the class: roles, groups, matches across files, and who has left."""

from analytics.ingest import class_list
from analytics.ingest.receipt import standing, to_check
from pages.parts import people_everyone, people_matches, people_withdrawals
from pages.widgets import context, show

course, _ = context.open_course("Class list", dated=False, teaches=True)
held = class_list.summary(course)
show.answer(f"{standing(course.name, held)} {to_check(held) or 'There is nothing to check.'}")
show.tabs(
    {
        "Everyone": lambda: people_everyone.draw(course),
        "Match people": lambda: people_matches.draw(course),
        "Withdrawals": lambda: people_withdrawals.draw(course),
        "Add by name": lambda: people_everyone.add(course),
    },
    "people",
)
