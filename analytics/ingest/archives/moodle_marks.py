"""Moodle's records of the gradebook, and of due dates that are one learner's own."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from math import inf

from analytics.course import col
from analytics.ingest.archives.archive import Record, Wanted, number, of
from analytics.ingest.archives.export import Row
from analytics.ingest.archives.moodle_users import Activity, Files, counts, members
from analytics.ingest.reading.table import clean, told_apart

GRADES = {
    "grade_categories/grade_category": "id parent fullname aggregation",
    "grade_items/grade_item": "id categoryid itemname itemtype iteminstance itemnumber gradetype "
    "grademax sortorder hidden aggregationcoef aggregationcoef2",
    "grade_grades/grade_grade": "userid finalgrade rawgrademax excluded hidden timemodified",
}
WANTED: dict[str, Wanted] = {"gradebook.xml": GRADES, "activities/*/grades.xml": GRADES}
DUE = ("duedate", "timeclose", "deadline", "submissionend", "timedue")
OWN_DATES = {
    "overrides/override": " ".join(("userid groupid sortorder", *DUE)),
    "userflags/userflag": "userid extensionduedate",
}
NUMERIC, SCALE = "1", "2"
TOTALS = ("course", "category")
# By a category's aggregation, the field that weighs its items: natural, weighted mean, simple
# weighted mean, and mean, in which all have the same `gradetype`.
WEIGHED_BY = {"13": "aggregationcoef2", "10": "aggregationcoef", "11": "grademax", "0": "gradetype"}


def marks(
    files: Files, activities: list[Activity], work: Iterable[Row], now: float
) -> tuple[list[Row], list[Row]]:
    """A mark is dated by its hand-in. The day of marking says nothing of the learner."""
    hand_ins = [row for row in work if counts(row) and row.get("hand_in")]
    hand_ins.sort(key=lambda row: row["time"])
    handed_in = {(row["source_id"], row[col.RESOURCE]): row["time"] for row in hand_ins}
    books: list[tuple[Activity | None, list[Record]]] = [(None, files.get("gradebook.xml", []))]
    books += [(one, files.get(f"{one.folder}/grades.xml", [])) for one in activities]
    categories = {one.get("id"): one for one in of(books[0][1], "grade_categories/grade_category")}
    every = [item for _, records in books for item in of(records, "grade_items/grade_item")]
    weights = _weights(every, categories)
    assessments: list[Row] = []
    scores = []
    for activity, records in books:
        grades = defaultdict(list)
        for grade in of(records, "grade_grades/grade_grade"):
            grades[id(grade.parent)].append(grade)
        own_id = activity.id if activity else None  # which links one item to its activity
        items = of(records, "grade_items/grade_item")
        for item in sorted(items, key=lambda item: number(item.get("itemnumber"))):
            is_total = item.get("itemtype") in TOTALS
            category = categories.get(item.get("iteminstance"), Record()).get("fullname")
            unnamed = "Course" if item.get("itemtype") == "course" else category or "Category"
            title = clean(item.get("itemname", "")) or f"{unnamed} total"
            marked = any("finalgrade" in grade for grade in grades[id(item)])
            wanted = item.get("gradetype") == NUMERIC and (
                marked or (activity and title.startswith(activity.title))
            )
            key = own_id or f"grade-{item.get('id')}"
            if wanted:
                own_id = None
                assessments.append(
                    {
                        col.ASSESSMENT: key,
                        "title": title,
                        "alias": f"{activity.called}: {title}" if activity else title,
                        "is_total": is_total,
                        "weight": weights.get(id(item)),
                        "order": number(item.get("sortorder")),
                    }
                )
            for grade in grades[id(item)]:
                time = handed_in.get((grade.get("userid", ""), key))
                row = _score(grade, item, now) | {col.ASSESSMENT: key, "time": time}
                scores.append(
                    row if wanted or row["excluded"] else row | {"excluded": "Has no mark"}
                )
    assessments.sort(key=lambda row: row.pop("order"))
    aliases = told_apart((row["alias"] for row in assessments), str.lower)  # as a gradebook's are
    return [row | {"alias": a} for row, a in zip(assessments, aliases, strict=True)], scores


def _score(grade: Record, item: Record, now: float) -> Row:
    is_total = item.get("itemtype") in TOTALS
    excused = number(grade.get("excluded")) > 0 and not is_total
    marked = "finalgrade" in grade and not excused
    # 1 is until further notice, and anything higher is until that time.
    until = [number(one.get("hidden")) for one in (grade, item)]
    # A total is out of whatever that learner has been marked on.
    maximum = number(grade.get("rawgrademax") if is_total else None) or number(item.get("grademax"))
    row = {
        "source_id": grade.get("userid"),
        "score": number(grade["finalgrade"]) if marked else None,
        "max_score": maximum,
        "excused": excused,
        "known_at": number(grade.get("timemodified")) or None,
        "hidden": 1 in until or max(until) > now,
        "excluded": None if marked or excused else "Has no mark",
    }
    if marked and item.get("gradetype") == SCALE:
        row["excluded"] = "A word on a scale, not a mark"
    return row


def _weights(items: list[Record], categories: Mapping[str | None, Record]) -> dict[int, float]:
    """By `id` of the record, each item's per cent of the course. Empty unless all can be told."""
    inside = defaultdict(list)
    for item in items:
        if item.get("gradetype") == NUMERIC and item.get("itemtype") != "course":
            own = categories.get(item.get("iteminstance"), Record())
            is_category = item.get("itemtype") == "category"
            inside[own.get("parent") if is_category else item.get("categoryid")].append(item)
    weights = {}
    shares = [(id_, 100.0) for id_, category in categories.items() if "parent" not in category]
    for id_, share in shares:  # which grows as it goes down the tree
        field = WEIGHED_BY.get(categories[id_].get("aggregation", ""))
        theirs = inside.pop(id_, [])
        if theirs and not field:
            return {}
        whole = sum(number(item.get(field or "")) for item in theirs) or 1
        for item in theirs:
            part = share * number(item.get(field or "")) / whole
            if item.get("itemtype") == "category":
                shares.append((item.get("iteminstance"), part))
            else:
                weights[id(item)] = part
    return weights if any(weights.values()) and not inside else {}


def extensions(files: Files, activities: Iterable[Activity]) -> Iterator[Row]:
    """An extension beats an override for a learner, and that beats those for their groups.

    Of groups' overrides an assignment takes the first in its order, and a quiz or lesson the
    latest. A date of 0 means that there is none.
    """
    for activity in activities:
        said: dict[str | None, list[tuple[int, float, float]]] = defaultdict(list)
        for record in activity.records:
            if record.key == "userflags/userflag":
                if due := number(record.get("extensionduedate")):
                    said[record.get("userid")].append((0, 0.0, due))
            elif record.key == "overrides/override" and (dates := record.keys() & set(DUE)):
                due = number(record[min(dates)]) or inf
                if "userid" in record:
                    said[record["userid"]].append((1, 0.0, due))
                rank = number(record.get("sortorder")) if activity.module == "assign" else -due
                for member in members(files, record["groupid"]) if "groupid" in record else ():
                    said[member].append((2, rank, due))
        for user, theirs in said.items():
            due = min(theirs)[2]
            yield {"source_id": user, col.RESOURCE: activity.id, "due": due if due < inf else None}
