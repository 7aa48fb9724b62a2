"""Moodle's course log. Its Description is English in every language, and is never stored."""

import re
from dataclasses import replace

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from analytics.ingest.assemble import assemble
from analytics.ingest.reading.sheet import by_value
from analytics.ingest.reading.table import Table
from analytics.ingest.reading.times import times
from analytics.ingest.sources.source import Source
from analytics.ingest.terms import action_of, kind_of
from analytics.store.batch import Batch
from analytics.store.matching import LOG_ONLY_SPACE
from analytics.store.names import fold

COURSE = {"course", "unit", "curso", "disciplina", "cours", "kurs"}
NOT_ITEMS = COURSE | {
    "user", "usuario", "utilizador", "utilisateur", "nutzer in", "category", "categoria",
    "categorie", "kursbereich", "block", "bloque", "bloco", "bloc",
}  # fmt: skip
DELETED = {"other", "otro", "outro", "autre", "sonstige", "andere"}
GUESTS = {
    "guest user",
    "guest",
    "invitado",
    "usuario invitado",
    "visitante",
    "visiteur anonyme",
    "gast",
}
LOGGED_IN_AS = re.compile(r"(.+) (?:as|como|en tant que|als) (.+)")
# Only what a student cannot do. Students do "update" grades, by finishing a quiz.
STAFF_DEEDS = re.compile(
    r"grading (table|form|page)|has graded|manually graded|grader report|(live )?log report|"
    r"participation report|downloaded all the submissions|backup of|restored|section number|"
    r"(created|updated|deleted|reset) the ('|course |instance of enrolment|grouping)|logged in as|"
    r"grading table viewed|submission has been graded|course module (created|updated|deleted)"
)
ITEM = re.compile(r"course module (?:with )?id '?(\d+)")
ITEM_TYPE = re.compile(r"the '(\w+)' activity")
COURSE_ID = re.compile(r"viewed the course with id '(\d+)'")
ROLE = re.compile(r"assigned the role with id '(\d+)' to the user with id '(\d+)'")
# In these the first id is the person acted on, and the actor comes later.
REVIEWER = re.compile(r"^has had their attempt .* by the user with id '?(\d+)")
# What follows the actor, up to the first value: the same in any language, and never personal.
PHRASE = re.compile(r"[a-z ]*")


def _fits(table: Table) -> bool:
    def has(*ours: str) -> bool:
        return all(table.column(name) is not None for name in ours)

    described = (
        has("description", "event_name") and not has("resource_id") and not has("learner_id")
    )
    return has("time") and (described or has("context", "name") or has("context", "description"))


def _read(table: Table) -> Batch:
    user, deed, deeds = _descriptions(table)
    name = by_value(table.text(table.column("name")), lambda cell: cell if fold(cell) else None)
    _exclude_nobodies(table, user, name)
    time = times(table, table.column("time"), in_order=True)
    table.reject(time.isna(), "Has no time")
    # Everything else depends only on what was done and where, and a log has few such pairs.
    places = pd.DataFrame(
        {
            "deed": deed,
            "context": table.text(table.column("context")),
            "event": table.text(table.column("event_name")),
        }
    )
    number = places.groupby(list(places), dropna=False, sort=False).ngroup()
    distinct = places[~number.duplicated()].fillna({"context": "", "event": ""})
    meanings = pd.DataFrame(
        [_meaning(deeds[deed], context, event) for deed, context, event in distinct.to_numpy()]
    ).astype(dict.fromkeys(["resource_id", "action", "label"], "category"))
    rows = meanings[["resource_id", "action", "label", "staff"]].take(number).set_axis(time.index)
    used = meanings.loc[number[table.live].unique()]
    people = pd.DataFrame({"source_id": user, "name": name, "acts_as_staff": rows["staff"]})
    if table.column("username") is not None:
        people["other_ids"] = table.text(table.column("username"))
    courses = {found for text in deeds for found in COURSE_ID.findall(text)}
    batch = assemble(
        table,
        people,
        events=rows.drop(columns="staff").assign(time=time),
        resources=_resources(used),
        source_course=f"moodle:{courses.pop()}" if len(courses) == 1 else None,
    )
    return replace(batch, people=_with_roles(pd.DataFrame(batch.people), deeds))


def _descriptions(table: Table) -> tuple[pd.Series, pd.Series, list[str]]:
    """Each row's user id, and the number of its deed in the list of different deeds."""
    text = table.raw(table.column("description")).fillna("")
    opening = r"(?s)^(?:The user with (?:the )?id '?(?P<user>-?\w+)'? )?(?P<deed>.*)"
    user, deed = pa.chunked_array(pc.extract_regex(pa.array(text.array), opening)).flatten()
    codes, distinct = pd.factorize(deed.to_pandas())
    deeds = distinct.tolist()
    users = user.to_pandas().set_axis(text.index)
    reviewers = pd.array([next(iter(REVIEWER.findall(text)), None) for text in deeds], dtype="str")
    if reviewers.isna().all():
        return _ids(users), pd.Series(codes, text.index), deeds
    reviewer = pd.Series(reviewers.take(codes), text.index)
    return _ids(reviewer.fillna(users)), pd.Series(codes, text.index), deeds


def _ids(users: pd.Series) -> pd.Series:
    """Blank where an id was masked before the log was shared."""
    return by_value(users, lambda user: user if user.lstrip("-").isdigit() else None)


def _exclude_nobodies(table: Table, user: pd.Series, name: pd.Series) -> None:
    table.exclude(user.isna() & name.isna(), "Does not say who did it")
    table.exclude(user.isin(["0", "-1"]), "Done by a visitor or by Moodle itself")
    if table.options.keep_all:
        return
    origin = by_value(table.text(table.column("origin")), str.lower)
    table.exclude(origin.isin(["cli", "restore"]), "Done by a scheduled job")
    names = set(name.dropna().unique())
    guests = [cell for cell in names if fold(cell) in GUESTS]
    table.exclude(name.isin(guests) | ((user == "1") & name.isna()), "Done by a guest")
    proxies = [
        cell
        for cell in names
        if (both := LOGGED_IN_AS.fullmatch(cell))
        and (all(" " in side for side in both.groups()) or names & set(both.groups()))
    ]
    table.exclude(name.isin(proxies), "Done by staff while logged in as someone else")


def _meaning(deed: str, context: str, event: str) -> dict[str, object]:
    phrase = PHRASE.findall(deed)[0].strip()
    prefix, _, title = map(str.strip, context.partition(":"))
    item, item_type = ITEM.search(deed), ITEM_TYPE.search(deed)
    named = bool(title) and fold(prefix) not in NOT_ITEMS
    return {
        "resource_id": item[1] if item else context if named else None,
        "title": title if named else None,
        "alias": context if named else None,
        "kind": kind_of(item_type[1] if item_type else prefix) if named or item_type else None,
        "sure_of_kind": bool(item_type),
        "deleted": True if fold(context) in DELETED else False if named else None,
        "action": _action(phrase or event),
        "label": phrase or None,
        "staff": bool(STAFF_DEEDS.search(deed[: len(phrase) + 2] if phrase else event.lower())),
    }


def _action(said: str) -> str:
    if said.startswith("has had their attempt"):
        return "view"
    if re.search("file submission|uploaded a file|statement of the submission|online text", said):
        return "attempt"  # steps on the way to handing in, which is logged by itself
    return action_of(said) if said else "view"


def _resources(meanings: pd.DataFrame) -> pd.DataFrame:
    surest_first = meanings.sort_values("sure_of_kind", ascending=False, kind="stable")
    facts = ["title", "alias", "kind", "deleted"]
    resources = surest_first.groupby("resource_id")[facts].first().reset_index()
    return resources.astype({"resource_id": "str", "deleted": "boolean"})


def _with_roles(people: pd.DataFrame, deeds: list[str]) -> pd.DataFrame:
    """Someone may be given a role in this log, and first appear in another."""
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


def _courses(table: Table) -> pd.Series | None:
    column = table.column("course")
    return None if column is None else table.text(column).replace("-", None).dropna()


def _subject(table: Table) -> str | None:
    contexts = table.text(table.column("context")).value_counts().index
    named = (context.partition(":") for context in contexts)
    return next((title.strip() for prefix, _, title in named if fold(prefix) in COURSE), None)


SOURCES = (Source("moodle-log", "Moodle log", _fits, _read, _courses, _subject),)
