"""Moodle's course log. Its Description is English in every language, and is never stored."""

import html
import re
from dataclasses import replace

import numpy as np
import pandas as pd

from analytics.course import col, moodle_events
from analytics.course.vocabulary import KINDS, LOG_ONLY_SPACE, STAFF_ACTIONS
from analytics.ingest import moodle_words
from analytics.ingest.assemble import assemble
from analytics.ingest.columns.identity import names_people, who
from analytics.ingest.platform_words import action_of, kind_of
from analytics.ingest.reading.sheet import by_value, halves
from analytics.ingest.reading.table import NO_TIME, Table, clean
from analytics.ingest.reading.times import all_midnight, times
from analytics.ingest.sources.moodle_layout import OPENING, legacy_layout, log_layout
from analytics.ingest.sources.source import OF_COURSE, Source
from analytics.names import fold
from analytics.store.batch import Batch

AFTER_ID = "' "
ITEM = re.compile(r"course module (?:with )?id '?(\d+)")
ITEM_TYPE = re.compile(r"the '(\w+)' activity|(?:the|a) (\w+) (?:activity )?with (?:the )?course m")
COURSE_ID = re.compile(r"viewed the (?:section number '\d+' of the )?course with id '(\d+)'")
ROLE = re.compile(r"^assigned the role with id '(\d+)' to the user with id '(\d+)'")
# In these the first id is the person acted on, and the actor comes later.
REVIEWER = re.compile(r"^has had their attempt .* by the user with id '?(\d+)")
SUBJECT = re.compile(r"(?:for|submitted by) the user with id '(\d+)'")
# These happen in a course or on someone's own pages, so they teach a file's words for those.
OUTSIDE_ITEMS = re.compile(
    r"(has )?viewed the(ir)? (course|section|profile|dashboard|list of|\w+ (log )?report (in|for))"
    r"(?!.*course module)"
)
LOGGED_IN_AS = re.compile(rf"(.+) (?:{'|'.join(moodle_words.AS)}) (.+)")
LEGACY_ACTION = re.compile(r"(\w+) ([^(]*?) ?(?:\(.*?(?:/mod/\w+/view\.php\?id=(\d+).*)?\))?")


def _fits(table: Table) -> bool:
    at = log_layout(table)
    if "context" in at:
        return "time" in at and ("description" in at or names_people(table))
    is_plain = table.columns(col.RESOURCE, col.LEARNER)
    return at.keys() >= {"time", "description", "event_name"} and not is_plain


def _read(table: Table) -> Batch:
    at = log_layout(table)
    table.use(table.column("course"), "detail", OF_COURSE)
    user, deed, deeds = _descriptions(table, at.get("description"))
    # Everything else depends only on what was done and where, and a log has few such pairs.
    (context, contexts), (event, events) = (
        table.coded(at.get(ours)) for ours in ("context", "event_name")
    )
    shape = (len(deeds), len(contexts), len(events))
    number, distinct = pd.factorize(np.ravel_multi_index((deed, context, event), shape))
    said = [
        (deeds[d], html.unescape(contexts[c] or ""), events[e] or "")
        for d, c, e in zip(*np.unravel_index(distinct, shape), strict=True)
    ]
    meanings = _meanings(table, said)
    rows = meanings[[col.RESOURCE, "action", "label"]].take(number).set_axis(user.index)
    for ours in ("affected", "component"):
        table.skip(at.get(ours), "The description says all that is needed")
    for ours, role in (("name", "who"), ("context", "item")):
        table.use(at.get(ours), role)
    people = pd.DataFrame({"source_id": user, "name": _names(table, at.get("name"))})
    own_ids = user.isna().all() and "name" not in at and names_people(table)
    if own_ids:
        people = who(table).reindex(columns=["source_id", "other_ids", "name", "email"])
        people = people.astype("str")
    elif table.gives("username"):
        people["other_ids"] = table.text(table.column("username"))
    credited = _credit_subjects(table, at, people, meanings, number)
    _exclude_nobodies(table, at, people, credited)
    if credited.any():  # the work is theirs, but they were not there
        rows["count"] = pd.Series(0, rows.index[credited], dtype="Int32")
    rows["time"] = times(table, at["time"], in_order=True)
    table.reject(rows["time"].isna(), NO_TIME)
    courses = {found for text in deeds for found in COURSE_ID.findall(text)}
    batch = assemble(
        table,
        people.assign(acts_as_staff=rows["action"].isin(STAFF_ACTIONS)),
        events=rows.assign(daily=all_midnight(rows["time"])),
        resources=_resources(meanings.loc[pd.unique(number[table.live])]),
        source_course=f"moodle:{courses.pop()}" if len(courses) == 1 else None,
    )
    return batch if own_ids else replace(batch, people=_with_roles(batch, deeds))


def _names(table: Table, column: int | None) -> pd.Series:
    return table.text(column, lambda cell: cell if fold(cell) else None)


def _descriptions(table: Table, column: int | None) -> tuple[pd.Series, np.ndarray, list[str]]:
    """Each row's user id, and the number of its deed in the list of different deeds."""
    lines = table.cells.index
    if column is None:
        return table.raw(None), np.zeros(len(lines), dtype="int64"), [""]
    table.use(column, "detail", "It says who did what; its text is never stored")
    left, right, distinct = halves(table.cells[column], AFTER_ID)
    pieces = [clean(piece) or "" for piece in distinct.tolist()]
    users, rests = zip(*(OPENING.findall(piece)[0] for piece in pieces), strict=True)
    rest, starts = pd.factorize(np.array(rests, dtype="object"))
    deed, pairs = pd.factorize(rest[left] * len(pieces) + right)
    deeds = [
        AFTER_ID.join(filter(None, (starts[pair // len(pieces)], pieces[pair % len(pieces)])))
        for pair in pairs
    ]
    reviewers = [next(iter(REVIEWER.findall(text)), None) for text in deeds]
    reviewed = np.array([found is not None for found in reviewers])[deed]
    # An id that was masked before the log was shared is no id.
    ids = [id_ if id_ and id_.lstrip("-").isdigit() else None for id_ in (*users, *reviewers)]
    actor = pd.array(ids, dtype="str").take(np.where(reviewed, len(users) + deed, left))
    return pd.Series(actor, lines), deed, deeds


def _meanings(table: Table, said: list[tuple[str, str, str]]) -> pd.DataFrame:
    """A row for each different deed, context and event name."""
    of_items = {context for deed, context, _ in said if "course module" in deed}
    others = {context for deed, context, _ in said if OUTSIDE_ITEMS.match(deed)}
    inside, outside = ({fold(_split(one)[0]) for one in some} for some in (of_items, others))
    outside = (outside - inside) | moodle_words.NOT_ITEMS
    typed = any(_split(context)[1] for _, context, _ in said)
    meanings = pd.DataFrame(_meaning(*one, outside) for one in said)
    if not typed and not any(deed for deed, _, _ in said):  # cut down to bare titles
        meanings[col.RESOURCE] = meanings["title"] = [context or None for _, context, _ in said]
    if typed:  # a deleted item's context is "Other"
        meanings.loc[meanings[col.RESOURCE].notna() & meanings["bare"], "deleted"] = True
    names = [event for deed, _, event in said if event and not deed]
    if len(names) == len(said) and not any(map(moodle_events.of_name, names)):
        meanings["action"] = list(map(action_of, names))
        table.note(
            "The log has no Description column, so hand-ins are a guess and staff look like "
            "learners. Export it again with all its columns."
        )
    return meanings.astype(dict.fromkeys([col.RESOURCE, "action", "label"], "category"))


def _split(context: str) -> tuple[str, str]:
    prefix, _, title = context.replace("：", ":", 1).partition(":")
    return prefix.strip(), title.strip()


def _meaning(deed: str, context: str, event: str, outside: set[str]) -> dict[str, object]:
    phrase, (prefix, title) = moodle_events.PHRASE.findall(deed)[0].strip(), _split(context)
    item, item_type = ITEM.search(deed), ITEM_TYPE.search(deed)
    named = bool(title) and (bool(item) or fold(prefix) not in outside)
    kind = kind_of(item_type[1] or item_type[2]) if item_type else None
    sure = bool(item_type and (item_type[1] or kind in KINDS))
    # Without its numbers, a deed is one of a few dozen. A plug-in's own words may be in any
    # language, so there the event's name has a say.
    action = moodle_events.of_description(re.sub(r"'\d+'", "'0'", deed))
    if not (action or phrase):
        action = moodle_events.of_name(event) if event or deed else "view"
    subject = SUBJECT.search(deed) if action in moodle_events.OF_THEIR_SUBJECT else None
    return {
        col.RESOURCE: item[1] if item else context if named else None,
        "title": title if named else None,
        "alias": context if named else None,
        "kind": kind if sure else kind_of(prefix) if named else None,
        "sure_of_kind": sure,
        "deleted": True if fold(context) in moodle_words.DELETED else False if named else None,
        "bare": bool(fold(context)) and not title,
        "action": action or "other",
        "label": phrase or None,
        "subject": subject and subject[1],
    }


def _credit_subjects(
    table: Table,
    at: dict[str, int],
    people: pd.DataFrame,
    meanings: pd.DataFrame,
    number: np.ndarray,
) -> np.ndarray:
    """Give a completion or a removal that someone else caused to the learner it is about."""
    credited = meanings["action"].isin(moodle_events.OF_THEIR_SUBJECT).to_numpy()[number]
    if not credited.any():
        return credited
    actors = people[credited]
    ids = meanings["subject"].astype("str").take(number[credited]).set_axis(actors.index)
    table.use(at.get("affected"), "who", "It says whose completion or hand-in a row is about")
    names = _names(table.part(actors.index.to_numpy()), at.get("affected"))
    is_other = (ids != actors["source_id"]).where(
        ids.notna(), names.notna() & (names != actors["name"])
    )
    credited[credited] = is_other = is_other.to_numpy("bool")
    if is_other.any():
        people.loc[credited] = None
        people.loc[credited, "source_id"] = ids[is_other]
        people.loc[credited, "name"] = names[is_other]
    return credited


def _exclude_nobodies(
    table: Table, at: dict[str, int], people: pd.DataFrame, credited: np.ndarray
) -> None:
    user, name = people["source_id"], people["name"]
    table.exclude(people.isna().all(axis=1), "Does not say who did it")
    table.exclude(user.isin(moodle_events.NOBODIES), moodle_events.BY_NOBODY)
    if table.options.keep_all:
        return
    by_job = table.text(at.get("origin"), lambda o: o.lower() in moodle_events.JOBS, "boolean")
    table.exclude(by_job & ~credited, moodle_events.BY_JOB)
    names = set(name.dropna().unique())
    guests = [cell for cell in names if fold(cell) in moodle_words.GUESTS]
    unnamed_guest = (user == moodle_events.GUEST) & name.isna() & ("description" in at)
    table.exclude(name.isin(guests) | unnamed_guest, moodle_events.BY_GUEST)
    table.exclude(name.isin([n for n in names if _is_proxy(n, names)]), moodle_events.BY_PROXY)


def _is_proxy(name: str, names: set[str]) -> bool:
    """Such as "Tess Teacher as Ada Example": in any language, two of the file's other names."""
    if both := LOGGED_IN_AS.fullmatch(name):
        return all(" " in side for side in both.groups()) or bool(names & set(both.groups()))
    spaces = [at for at, letter in enumerate(name) if letter == " "]
    ends = [at for at in spaces if name[:at] in names]
    return bool(ends) and any(name[at + 1 :] in names for at in spaces if at > ends[0])


def _resources(meanings: pd.DataFrame) -> pd.DataFrame:
    surest_first = meanings.sort_values("sure_of_kind", ascending=False, kind="stable")
    facts = ["title", "alias", "kind", "deleted"]
    resources = surest_first.groupby(col.RESOURCE)[facts].first().reset_index()
    return resources.astype({col.RESOURCE: "str", "deleted": "boolean"})


def _with_roles(batch: Batch, deeds: list[str]) -> pd.DataFrame:
    """Someone may be given a role in this log, and first appear in another."""
    people = pd.DataFrame(batch.people)
    given = pd.DataFrame(
        [found for text in deeds for found in ROLE.findall(text)], columns=["role", "source_id"]
    )
    if len(given):
        roles = given.groupby("source_id")["role"].agg(" ".join).rename("platform_roles")
        people = people.merge(roles.reset_index(), "outer", "source_id")
        absent = people["person"].isna()
        people["only_mentioned"] = absent
        people["person"] = people["person"].fillna((~absent).sum() + absent.cumsum())
    has_id = people["source_id"].notna()
    return people.assign(id_space=pd.Series(LOG_ONLY_SPACE, people.index).where(has_id))


def _read_legacy(table: Table) -> Batch:
    """Up to Moodle 2.6: "resource view (…/view.php?id=5)", and no user ids."""
    at = legacy_layout(table)
    table.use(table.column("course"), "detail", OF_COURSE)
    people = pd.DataFrame({"source_id": table.raw(None), "name": _names(table, at["name"])})
    _exclude_nobodies(table, at, people, np.zeros(len(people), dtype="bool"))
    time = times(table, at["time"], in_order=True)
    table.reject(time.isna(), NO_TIME)
    said = table.text(at["action"]).str.extract(f"^{LEGACY_ACTION.pattern}$").astype("str")
    module, label, item = said[0], said[0] + " " + said[1], said[2]
    # Information names the item on a plain view, and on a quiz's rows. Elsewhere it is free text.
    titled = ((said[1] == "view") & item.notna() & (module != "assign")) | (module == "quiz")
    title = table.text(at["title"], html.unescape).where(titled)
    actions = {one: moodle_events.of_name(one) for one in label.dropna().unique()}
    events = pd.DataFrame(
        {col.RESOURCE: item.fillna(title), "action": label.map(actions).fillna("other")}
    )
    resources = events[[col.RESOURCE]].assign(title=title, kind=by_value(module, kind_of))
    return assemble(
        table,
        people.assign(acts_as_staff=events["action"].isin(STAFF_ACTIONS)),
        events=events.assign(label=label, time=time, daily=all_midnight(time)),
        resources=resources[table.live].groupby(col.RESOURCE, as_index=False).first(),
    )


def _courses(table: Table) -> pd.Series | None:
    column = table.column("course")
    return None if column is None else table.text(column).replace("-", None).dropna()


def _subject(table: Table) -> str | None:
    at = log_layout(table)
    contexts = table.text(at.get("context")).value_counts().index
    named = (_split(html.unescape(context)) for context in contexts)
    return next((title for prefix, title in named if fold(prefix) in moodle_words.COURSE), None)


SOURCES = (
    Source("moodle-log", "Moodle log", _fits, _read, _courses, _subject),
    Source(
        "moodle-legacy-log",
        "Moodle legacy log",
        lambda table: bool(legacy_layout(table)),
        _read_legacy,
        _courses,
    ),
)
