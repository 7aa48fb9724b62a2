"""xAPI statements, as an array, a statement result or one to a line."""

import hashlib
import math
import re
from collections.abc import Callable

import pandas as pd

from analytics.course import col
from analytics.course.vocabulary import XAPI_SPACE
from analytics.ingest.assemble import assemble
from analytics.ingest.platform_words import kind_of
from analytics.ingest.reading.numbers import without
from analytics.ingest.reading.sheet import by_value
from analytics.ingest.reading.table import NO_ITEM, NO_TIME, Table
from analytics.ingest.reading.times import times_together
from analytics.ingest.sources.source import Source
from analytics.store.batch import Batch

# By the last word of a verb's address. Any other verb is plain activity.
_VERBS = {
    "view": "viewed view experienced launched opened open read watched watch played play "
    "accessed access downloaded listened consumed visited clicked",
    "attempt": "attempted answered responded started start failed resumed",
    "submit": "submitted submit",
    "upload": "uploaded attached",
    "retract": "unsubmitted retracted",
    "post": "commented posted replied",
    "complete": "completed complete passed mastered satisfied finished",
}
ACTION_OF = {verb: action for action, verbs in _VERBS.items() for verb in verbs.split()}
_DURATION = re.compile(
    "P(?:{0}Y)?(?:{0}M)?(?:{0}W)?(?:{0}D)?(?:T(?:{0}H)?(?:{0}M)?(?:{0}S)?)?".format(
        r"(\d+(?:[.,]\d+)?)"
    )
)
_SECONDS = (365 * 86_400, 30 * 86_400, 7 * 86_400, 86_400, 3600, 60, 1)


def _cells(table: Table, path: str) -> pd.Series:
    return table.text(table.find(path))


def _last_word(address: str) -> str:
    return re.split("[/#]", address.rstrip("/"))[-1]


def _number(statement_id: str) -> int:
    return int.from_bytes(hashlib.sha256(statement_id.lower().encode()).digest()[:7])


def _read(table: Table) -> Batch:
    if _cells(table, "more").notna().any():
        table.note("This is one page of a longer result, and more pages exist. Add them too.")
    statement = by_value(_cells(table, "id"), _number, "Int64")
    table.use(table.find("id"), "detail", "It tells statements apart")
    target, verb = _cells(table, "object.id"), by_value(_cells(table, "verb.id"), _last_word)
    voids = by_value(target[verb == "voided"], _number, "Int64").dropna().tolist()
    table.exclude(verb == "voided", "Voids another statement")
    table.exclude(statement.isin(voids), "Voided")
    table.exclude(statement.notna() & statement.duplicated(), "Repeats a statement")
    table.exclude(_cells(table, "actor.objectType").str.lower() == "group", "Done by a group")
    stated, stored = times_together(table, [table.find("timestamp"), table.find("stored")])
    time = stated.fillna(stored)
    table.reject(time.isna(), NO_TIME)
    # An object may also be a person or another statement.
    is_activity = _cells(table, "object.objectType").str.lower().fillna("activity") == "activity"
    table.reject(is_activity & target.isna(), NO_ITEM)
    table.use(table.find("object.id"), "item")
    events = pd.DataFrame(
        {
            col.RESOURCE: target.where(is_activity),
            "action": _actions(table, verb),
            "label": verb,
            "time": time,
            "duration_seconds": _read_as(table, "result.duration", _seconds, "Not a duration"),
            "statement": statement,
        }
    )
    return assemble(
        table,
        _people(table),
        events=events,
        resources=_resources(table, events[col.RESOURCE]),
        scores=_scores(table, events),
        voids=voids or None,
    )


def _people(table: Table) -> pd.DataFrame:
    """An account's name is an id only at its own home page."""
    id_ = _cells(table, "actor.account.name")
    for other in ("actor.mbox_sha1sum", "actor.openid"):
        id_ = id_.fillna(_cells(table, other))
    home = (
        _cells(table, "actor.account.homePage")
        .str.lower()
        .str.replace(r"^https?://|/$", "", regex=True)
    )
    people = pd.DataFrame(
        {
            "source_id": id_,
            "id_space": (f"{XAPI_SPACE} " + home).fillna(XAPI_SPACE),
            "name": _cells(table, "actor.name"),
            "email": _cells(table, "actor.mbox").str.replace("(?i)^mailto:", "", regex=True),
        }
    )
    for column in table.uses:
        if table.headers[column].startswith("actor."):
            table.use(column, "who")
    return people


def _actions(table: Table, verb: pd.Series) -> pd.Series:
    """`result.completion` says whether the activity was completed, whatever the verb."""
    action = verb.str.lower().map(ACTION_OF).fillna("other")
    completion = _cells(table, "result.completion").str.lower()
    action = action.mask((completion == "true") & (action != "submit"), "complete")
    return action.mask((completion == "false") & (action == "complete"), "attempt")


def _resources(table: Table, target: pd.Series) -> pd.DataFrame:
    title = table.raw(None)
    languages = [c for c, h in enumerate(table.headers) if h.startswith("object.definition.name")]
    for column in sorted(languages, key=lambda column: ".en" not in table.headers[column]):
        title = title.fillna(table.text(column))
    kind = by_value(_cells(table, "object.definition.type"), lambda said: kind_of(_last_word(said)))
    resources = pd.DataFrame({col.RESOURCE: target, "title": title, "kind": kind})
    resources["url"] = target.where(target.str.match("https?://"))
    return resources[table.live].groupby(col.RESOURCE, as_index=False).last()


def _scores(table: Table, events: pd.DataFrame) -> pd.DataFrame:
    """`scaled` is the score as a share. `raw` lies between `min` and `max`."""
    raw, least, most, scaled = (
        _read_as(table, f"result.score.{name}", _decimal, "Not a number")
        for name in ("raw", "min", "max", "scaled")
    )
    scaled = without(table, table.find("result.score.scaled"), scaled, {"Over 1": scaled > 1})
    least = least.fillna(0)
    span = (most - least).where(most > least)
    share = (raw - least) / span
    in_points = share.notna() & ~((share - scaled).abs() > 0.01)
    unscaled = raw.notna() & share.isna() & scaled.isna()
    table.reject_cells(unscaled, "A score with no maximum", table.find("result.score.raw"))
    scores = events[["time", "statement"]].assign(
        assessment_id=events[col.RESOURCE],
        score=(raw - least).where(in_points, 100 * scaled),
        max_score=span.where(in_points, 100),
    )
    return scores.dropna(subset=[col.ASSESSMENT, "score"])


def _read_as(table: Table, path: str, convert: Callable[[str], float], fault: str) -> pd.Series:
    values = table.text(table.find(path), convert, "float64")
    table.reject_cells(values.isna() & _cells(table, path).notna(), fault, table.find(path))
    return values


def _decimal(cell: str) -> float:
    """JSON's numbers have a point in every country."""
    return float(cell) if re.fullmatch(r"-?\d+(\.\d+)?(e-?\d\d?)?", cell) else math.nan


def _seconds(duration: str) -> float:
    """From ISO 8601, where M is months before the T and minutes after it."""
    match = _DURATION.fullmatch(duration.upper())
    if not (match and any(match.groups())):
        return math.nan
    parts = (float(part.replace(",", ".")) for part in match.groups("0"))
    return sum(part * seconds for part, seconds in zip(parts, _SECONDS, strict=True))


def _fits(table: Table) -> bool:
    return table.has("verb.id") and any(header.startswith("actor.") for header in table.headers)


SOURCES = (Source("xapi", "file of xAPI statements", _fits, _read),)
