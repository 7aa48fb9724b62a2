"""A class counted straight from a raw export, by the rules in the manual.

It uses the standard library alone and nothing of the product, so that it can check the product.
"""

import csv
import io
import math
import re
import statistics
import zipfile
from collections import defaultdict
from dataclasses import dataclass, field
from datetime import datetime, timedelta

HANDED_IN = {
    "A submission has been submitted.",
    "The user has accepted the statement of the submission.",
}
UPLOADED = {"A file has been uploaded.", "Submission created.", "Submission updated."}
COMPLETED = "Course activity completion updated"
TASKS = ("Assignment", "Quiz", "Realtime quiz", "Turnitin Assignment 2")
PLACES = ("Forum", "Label", "homepage", "forumng", "subpage")
DAY = timedelta(days=1)


@dataclass
class RawClass:
    learners: set = field(default_factory=set)
    withdrawn: set = field(default_factory=set)
    seen: dict = field(default_factory=lambda: defaultdict(list))  # learner: times
    clicks: list = field(default_factory=list)  # (learner, item, time), in the file's order
    kinds: dict = field(default_factory=dict)  # of a Moodle log's items
    last_click: datetime = datetime.min
    opened: dict = field(default_factory=lambda: defaultdict(dict))  # item: learner: first time
    done: dict = field(default_factory=lambda: defaultdict(set))  # item: learners
    core: set = field(default_factory=set)
    titles: dict = field(default_factory=dict)  # of tasks
    cells: dict = field(default_factory=dict)  # (learner, task): (state, time, late, missing)
    came_at: dict = field(default_factory=dict)  # (learner, task): the first upload or hand-in
    due: dict = field(default_factory=dict)
    half_by: dict = field(default_factory=dict)
    marks: dict = field(default_factory=lambda: defaultdict(dict))  # task: learner: percent
    weights: dict = field(default_factory=dict)

    @property
    def enrolled(self):
        return self.learners - self.withdrawn

    def click(self, learner, item, time):
        self.learners.add(learner)
        self.clicks.append((learner, item, time))
        self.seen[learner].append(time)
        self.last_click = max(self.last_click, time)
        if item:
            self.opened[item][learner] = min(time, self.opened[item].get(learner, time))

    def core_done(self, learner):
        return sum(learner in self.done[item] for item in self.core)

    def middle_core_done(self):
        return int(statistics.median(map(self.core_done, self.enrolled)))


def moodle(path, before, staff=(), year=None):
    """With a `year`, it is a log that has names but neither ids nor years."""
    raw, deeds = RawClass(), defaultdict(list)
    kinds = raw.kinds
    with path.open(encoding="cp1252", newline="") as file:
        rows = list(csv.DictReader(file))
    for row in rows:
        context = " ".join(row["Event context"].split())
        kind, _, title = context.partition(": ")
        if year:
            time = datetime.strptime(f"{year} {row['Time']}", "%Y %d %b, %H:%M")
            learner, item = row["User full name"], kind not in ("Course", "Other")
            item = context if item else None
        else:
            time = datetime.strptime(row["Time"], "%d/%m/%y, %H:%M")
            learner = "".join(re.findall(r"^The user with id '(\d+)'", row["Description"]))
            item = re.search(r"course module (?:with )?id '(\d+)'", row["Description"])
            item = item and item[1]
        if learner and learner not in staff and time < before:
            raw.click(learner, item, time)
            deeds[learner, item].append((time, row["Event name"]))
            kinds[item] = kind
            if kind in TASKS:
                raw.titles[item] = title

    def first(names, learner, item):
        return min((t for t, name in deeds.get((learner, item), ()) if name in names), default=None)

    def still_coming(day):
        """All but those whose latest row by that day is three weeks old."""
        latest = (
            max((time.date() for time in times if time.date() <= day), default=day)
            for times in raw.seen.values()
        )
        return sum((day - last).days < 21 for last in latest)

    half = math.ceil(len(raw.learners) / 2)
    for item, openers in raw.opened.items():
        if item not in raw.titles:
            ticked = {learner for learner in openers if first({COMPLETED}, learner, item)}
            tracked = len(ticked) > 1 and len(ticked) >= len(openers) / 4
            raw.done[item] = ticked if tracked else set(openers)
            if len(openers) >= half and kinds[item] not in PLACES:
                raw.core.add(item)
            continue
        came = {who: t for who in openers if (t := first(HANDED_IN | UPLOADED, who, item))}
        raw.done[item] = set(came)
        raw.came_at |= {(who, item): time for who, time in came.items()}
        if len(came) >= half:
            raw.core.add(item)
        for count, time in enumerate(sorted(came.values()), 1):
            if 3 * count >= len(raw.learners) and 2 * count >= still_coming(time.date()):
                raw.half_by[item] = time
                break
        owed = item in raw.half_by and raw.half_by[item] + 7 * DAY <= before
        for learner in raw.learners:
            steps = {
                "handed in": first(HANDED_IN, learner, item),
                "uploaded": first(UPLOADED, learner, item),
                "opened": openers.get(learner),
            }
            state = next((name for name in steps if steps[name]), "not opened")
            missing = owed and learner not in came
            for box, title in raw.titles.items():  # Dublin's, such as "Late Labs 1 - 4 Upload"
                if "Late Labs" in title and first(HANDED_IN | UPLOADED, learner, box):
                    low, high = re.findall(r"\d", title)
                    missing &= not re.match(f"Lab [{low}-{high}] ", raw.titles[item])
            raw.cells[learner, item] = (state, steps.get(state), False, missing)
    return raw


def oulad(path, before, start):
    raw = RawClass()

    def rows(name):
        with zipfile.ZipFile(path) as files:
            return list(csv.DictReader(io.StringIO(files.read(f"{name}.csv").decode())))

    def on(day):
        return start + int(day) * DAY if day else datetime.max

    for row in rows("studentVle"):
        if on(row["date"]) < before:
            raw.click(row["id_student"], row["id_site"], on(row["date"]))
    raw.weights = {row["id_assessment"]: float(row["weight"]) for row in rows("assessments")}
    results = {}
    for row in rows("studentAssessment"):
        if (time := on(row["date_submitted"])) < before:
            results[row["id_student"], row["id_assessment"]] = time
            raw.seen[row["id_student"]].append(time)
            if row["score"]:
                raw.marks[row["id_assessment"]][row["id_student"]] = float(row["score"])
    listed = {row["id_student"]: row for row in rows("studentRegistration")}
    joined = {learner: on(row["date_registration"]) for learner, row in listed.items()}
    raw.learners |= set(raw.seen) | {learner for learner in joined if joined[learner] < before}
    left = {learner: on(listed[learner]["date_unregistration"]) for learner in raw.learners}
    raw.withdrawn = {learner for learner in left if left[learner] < before}
    dated = [row for row in rows("assessments") if row["date"]]
    for number, row in enumerate(dated, 1):
        task, due = row["id_assessment"], on(row["date"])
        raw.titles[task], raw.due[task] = f"Tutor-marked assignment {number}", due
        raw.done[task] = {learner for learner in left if (learner, task) in results}
        for learner in left:
            time = results.get((learner, task))
            state = (
                "marked" if learner in raw.marks[task] else "handed in" if time else "not opened"
            )
            missing = not time and joined[learner] < due < min(before, left[learner])
            raw.cells[learner, task] = (state, time, bool(time and time > due), missing)
    for row in rows("vle"):
        item = row["id_site"]
        raw.done[item] = set(raw.opened.get(item, ()))
        if len(raw.done[item]) >= len(left) / 2 and row["activity_type"] not in PLACES:
            raw.core.add(item)
    return raw
