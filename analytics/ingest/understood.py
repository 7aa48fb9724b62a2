"""What a file was taken to say, in sentences: the same before saving and on the receipt."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import date

import pandas as pd

from analytics import wording
from analytics.course import col
from analytics.course.vocabulary import STATUSES
from analytics.ingest.reading.delimited import encoding_name
from analytics.ingest.reading.table import Table
from analytics.store.batch import Batch
from analytics.store.people import WHY
from analytics.wording import counted

MOST_NAMED, NAMES_SHOWN = 8, 3


@dataclass(frozen=True)
class Understood:
    """Each is a sentence, or empty where the file has nothing of the kind."""

    contents: str = ""  # how many people, events, marks and answers, and their dates
    staff: str = ""
    items: str = ""
    names: str = ""  # a few, as decoded

    def sentences(self) -> list[str]:
        return list(filter(None, (self.contents, self.staff, self.items, self.names)))


def understood(table: Table, batch: Batch, people: pd.DataFrame) -> Understood:
    """`people` are the file's rows of `store.people.appearances`."""
    people = people.drop_duplicates(col.LEARNER)
    staff = people[people["role"] == "staff"]
    heads = counted(len(people) - len(staff), "learner") if len(people) else ""
    parts = [heads + (f" and {len(staff):,} staff" if len(staff) else ""), *_contents(batch)]
    said = "; ".join(filter(None, parts))
    reasons = [
        f"{some(rows['name'])} ({in_a_sentence(WHY[str(why)])})"
        for why, rows in staff.groupby("role_from")
    ]
    return Understood(
        said and f"{said}.",
        f"Staff, not counted as learners: {'; '.join(reasons)}." if reasons else "",
        _items(batch),
        _names(table, people["name"]) if "name" in batch.people else "",
    )


def some(names: Iterable[str], most: int = MOST_NAMED) -> str:
    return wording.listed((name if len(name) <= 60 else f"{name[:59]}…" for name in names), most)


def in_a_sentence(reason: str) -> str:
    return reason[0].lower() + reason[1:]


def span(first: date, last: date) -> str:
    if first == last:
        return f"on {wording.day(first)}"
    return f"from {wording.day(first, year=first.year != last.year)} to {wording.day(last)}"


def _contents(batch: Batch) -> Iterator[str]:
    if len(events := pd.DataFrame(batch.events)):
        resources = counted(events[col.RESOURCE].nunique(), "item")
        yield f"{counted(len(events), 'row')} of activity on {resources}{_dated(events)}"
    elif len(batch.resources):
        yield counted(len(batch.resources), "item")
    if len(scores := pd.DataFrame(batch.scores)):
        totals = scores[col.ASSESSMENT].isin(_totals(batch))
        items = scores[~totals]
        said = f"{counted(items['score'].count(), 'mark')} on "
        said += counted(items[col.ASSESSMENT].nunique(), "item") + _dated(items)
        beside = counted(scores[col.ASSESSMENT][totals].nunique(), "total")
        yield beside if totals.all() else f"{said}, and {beside}" if totals.any() else said
    if len(register := pd.DataFrame(batch.attendance)):
        standing = register.drop_duplicates(["person", "session"], keep="last")
        counts = standing["status"].value_counts()
        said = ", ".join(f"{counts[status]:,} {status}" for status in STATUSES if status in counts)
        yield f"{counted(register['session'].nunique(), 'lesson')}{_dated(register)} ({said})"
    if len(batch.styles):
        yield counted(len(batch.styles), "learning-style result")
    if len(answers := pd.DataFrame(batch.answers)):
        questions = counted(answers["question"].nunique(), "question")
        responses = counted(answers["response"].nunique(), "response")
        yield f"{responses} to {questions}{_dated(answers)}"


def _dated(rows: pd.DataFrame) -> str:
    if "time" not in rows or pd.isna(first := rows["time"].min()):
        return ""
    return f", {span(first.date(), rows['time'].max().date())}"


def _totals(batch: Batch) -> pd.Series:
    listed = pd.DataFrame(batch.assessments).reindex(columns=[col.ASSESSMENT, "is_total"])
    return listed[col.ASSESSMENT][listed["is_total"].eq(True)]


def _items(batch: Batch) -> str:
    scores = pd.DataFrame(batch.scores).reindex(columns=[col.ASSESSMENT, "score", "max_score"])
    maxima = scores.dropna().groupby(col.ASSESSMENT, sort=False)["max_score"].agg(["min", "max"])
    listed = pd.DataFrame(batch.assessments).reindex(columns=[col.ASSESSMENT, "title"]).dropna()
    titles, totals = dict(listed.to_numpy().tolist()), set(_totals(batch))
    said: dict[bool, list[str]] = {False: [], True: []}
    for key, low, high in maxima.itertuples():
        out_of = f"{high:g}" if low == high else f"{low:g} to {high:g}"
        said[key in totals].append(f"{titles.get(key, key)[:40]} out of {out_of}")
    labels = {False: "Items", True: "Totals"}
    sentences = [f"{labels[total]}: {some(rows)}." for total, rows in said.items() if rows]
    if unmarked := [title for key, title in titles.items() if key not in maxima.index]:
        sentences += [f"No marks yet: {some(unmarked, NAMES_SHOWN)}."] if len(maxima) else []
    if len(batch.traits):
        traits = pd.DataFrame(batch.traits)["trait"].unique()
        sentences.append(f"Kept as ways to group the class: {some(traits)}.")
    return " ".join(sentences)


def _names(table: Table, names: pd.Series) -> str:
    """Those with accents come first, since only they can show a wrong encoding."""
    shown = sorted(names[names.str.contains(r"^\D+$")], key=str.isascii)[:NAMES_SHOWN]
    if not shown:
        return ""
    telling = table.encoding and (table.options.encoding or not shown[0].isascii())
    read_as = f", read as {encoding_name(table.encoding or '')}" if telling else ""
    return f"Some names{read_as}: {'; '.join(shown)}."
