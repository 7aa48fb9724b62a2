"""OneRoster 1.1 and 1.2. With enrollments.csv, each class becomes a course."""

import pandas as pd

from analytics.errors import AnalyticsError
from analytics.ingest.assemble import assemble
from analytics.ingest.columns.identity import joined, listed, who
from analytics.ingest.columns.roster import roles
from analytics.ingest.reading.table import Table
from analytics.ingest.reading.times import times, times_together
from analytics.ingest.sources.source import OF_COURSE, Source
from analytics.store.batch import Batch
from analytics.wording import day

USERS, ENROLMENTS, CLASSES, ROLES, TERMS = (
    f"oneroster-{n}" for n in ("users", "enrolments", "classes", "roles", "terms")
)
SPACE = "oneroster"
EVER, NEVER = pd.Timestamp("1900-01-01"), pd.Timestamp("2200-01-01")  # for dates left blank
LAST_WEEK, SCHOOL_YEAR = pd.Timedelta(days=7), pd.Timedelta(days=260)  # the shortest


def _cells(table: Table, header: str) -> pd.Series:
    return table.text(table.find(header))


def _deleted(table: Table) -> pd.Series:
    return _cells(table, "status").str.lower() == "tobedeleted"


def _read_users(table: Table) -> Batch:
    table.exclude(_deleted(table), "Marked to be deleted")
    ids = _cells(table, "sourced id")
    table.use(table.find("sourced id"), "who")
    role = roles(table, table.find("role"))
    if (given := table.beside.get(ROLES)) is not None:
        role = role.fillna(ids.map(given.once(_roles_by_user)))
    others = joined([_cells(table, "identifier"), _cells(table, "username")], "\n")
    people = who(table, source_id=ids, other_ids=others).assign(id_space=SPACE, role=role)
    return assemble(table, listed(table, people), roster=True)


def _roles_by_user(given: Table) -> pd.Series:
    return roles(given, given.find("role")).groupby(_cells(given, "user sourced id")).max()


def _read_enrolments(table: Table) -> Batch:
    table.exclude(_deleted(table), "Marked to be deleted")
    table.use(table.find("class sourced id"), "detail", OF_COURSE)
    begun, ended = times_together(table, [table.find("begin date"), table.find("end date")])
    user = _cells(table, "user sourced id")
    table.use(table.find("user sourced id"), "who")
    # Someone may be enrolled again for each term, and is in the class from the first to the last.
    begun = begun.fillna(EVER).groupby(user).transform("min").replace(EVER, pd.NaT)
    ended = ended.fillna(NEVER).groupby(user).transform("max")
    role = roles(table, table.find("role"))
    spans = pd.DataFrame({"begun": begun, "ended": ended, "staff": role == "staff"})
    last_day = _last_day(table, spans.groupby(user).first())
    people = pd.DataFrame(
        {
            "source_id": user,
            "id_space": SPACE,
            "role": role,
            "joined": begun,
            "withdrawn": ended.where(ended < last_day),
            "tells_withdrawals": True,
        }
    )
    return assemble(table, listed(table, people), roster=True)


def _last_day(table: Table, spans: pd.DataFrame) -> pd.Timestamp:
    """An enrolment may end with the class. Only one that ends before this day is a withdrawal."""
    ends = spans["ended"][~spans["staff"]]
    usual, dated = ends.quantile(0.5, interpolation="higher"), ends[ends < NEVER]
    usual = max([usual, *dated[dated.duplicated()].mode()])  # most of a small class may have left
    if pd.notna(term_end := _term_end(table)):
        return min(term_end, usual) - LAST_WEEK
    if usual != NEVER or dated.empty:
        return usual - LAST_WEEK
    latest = dated.max()
    with_the_class = (
        (spans["ended"] == latest).sum() > 1  # with a teacher or a classmate
        or latest - spans["begun"].min() >= SCHOOL_YEAR
    )
    meaning = "the class's last day, and no withdrawal" if with_the_class else "a withdrawal"
    table.note(
        f"Most enrolments have no end date. The latest, {day(latest)}, is read as {meaning}. "
        "Add academicSessions.csv and classes.csv to be sure, or use Data › Class list."
    )
    return latest if with_the_class else NEVER


def _term_end(table: Table) -> pd.Timestamp:
    """The end of the class's last term, if the files beside it say."""
    classes, terms = table.beside.get(CLASSES), table.beside.get(TERMS)
    if classes is None or terms is None:
        return pd.NaT
    named, ends = classes.once(_terms_by_class), terms.once(_ends_by_term)
    ours = named[named.index.isin(_cells(table, "class sourced id"))]
    return ends[ends.index.isin(ours)].max()


def _terms_by_class(classes: Table) -> pd.Series:
    named = _cells(classes, "term sourced ids").set_axis(_cells(classes, "sourced id"))
    return named.str.split(",").explode().dropna().astype("str").str.strip()


def _ends_by_term(terms: Table) -> pd.Series:
    return times(terms.part(), terms.find("end date")).set_axis(_cells(terms, "sourced id"))


def _classes(table: Table) -> pd.Series:
    ids = _cells(table, "class sourced id")
    if (classes := table.beside.get(CLASSES)) is None:
        return ids.dropna()
    known, titles = _cells(classes, "sourced id"), _cells(classes, "title")
    titles = titles.mask(titles.duplicated(keep=False), titles + " (" + known + ")")
    return ids.map(dict(zip(known, titles, strict=True))).fillna(ids).dropna()


def _classes_of_users(table: Table) -> pd.Series | None:
    if (enrolments := table.beside.get(ENROLMENTS)) is None:
        return None
    places = pd.DataFrame(
        {"user": _cells(enrolments, "user sourced id"), "course": _classes(enrolments)}
    )
    users = _cells(table, "sourced id").rename("user").rename_axis("line").reset_index()
    found = users.merge(places[~_deleted(enrolments)].dropna().drop_duplicates(), on="user")
    if found.empty:
        raise AnalyticsError(
            f"Nobody in {table.file} is in {enrolments.file}.", "Add both from the same export."
        )
    return found.set_index("line")["course"]


SOURCES = (
    Source(
        USERS,
        "OneRoster list of users",
        lambda table: table.has("sourced id", "given name", "family name"),
        _read_users,
        _classes_of_users,
    ),
    Source(
        ENROLMENTS,
        "OneRoster list of enrolments",
        lambda table: table.has("class sourced id", "user sourced id", "role"),
        _read_enrolments,
        _classes,
    ),
    Source(
        ROLES, "OneRoster list of roles", lambda table: table.has("user sourced id", "role"), None
    ),
    Source(
        CLASSES,
        "OneRoster list of classes",
        lambda t: t.has("sourced id", "course sourced id", "title"),
        None,
    ),
    Source(
        TERMS,
        "OneRoster list of terms",
        lambda table: table.has("sourced id", "start date", "end date"),
        None,
    ),
    Source(
        "oneroster-other",
        "OneRoster file that is not needed",
        lambda table: table.has("sourced id") or table.has("property name", "value"),
        None,
    ),
)
