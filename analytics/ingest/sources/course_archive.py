"""A Moodle backup or a Common Cartridge, once `archives` has read it."""

from dataclasses import replace

import pandas as pd

from analytics.course.vocabulary import LOG_ONLY_SPACE
from analytics.ingest.archives import Export
from analytics.ingest.assemble import assemble
from analytics.ingest.options import Options
from analytics.ingest.reading.table import Table
from analytics.ingest.sources.source import Source
from analytics.store.batch import CARTRIDGE, MOODLE_BACKUP, Batch
from analytics.wording import counted

# The rows that the receipt accounts for, and the columns of each that are stored.
PARTS = {
    "resources": "resource_id title alias module lesson kind required hidden opens due url",
    "people": "source_id other_ids name email role group listed joined withdrawn inactive",
    "events": "source_id acts_as_staff resource_id action label time count",
    "scores": "source_id assessment_id score max_score excused hidden time known_at",
    "extensions": "source_id resource_id due",
}
FATES = ("excluded", "rejected", "unless_kept")
TIMES = ("opens", "due", "joined", "withdrawn", "time", "known_at")


def as_table(export: Export, file: str, options: Options) -> Table:
    """A line for each of the export's rows, with the title of the item if it is one."""
    lines = sum(len(getattr(export, part)) for part in PARTS)
    titles = pd.Series([row["title"] for row in export.resources], dtype="str")
    cells = titles.reindex(range(lines)).set_axis(range(1, lines + 1)).to_frame(0)
    return Table(file, ["Item"], cells, [], options, export=export)


def read(table: Table) -> Batch:
    export = table.export
    assert export
    table.time_zone = table.hints.time_zone
    parts, line = {}, 1
    for part, columns in PARTS.items():
        rows = pd.DataFrame(getattr(export, part), columns=[*columns.split(), *FATES])
        rows.index += line
        line += len(rows)
        _leave_out(table, rows)
        parts[part] = rows.drop(columns=list(FATES)).assign(
            **{name: _local(table, rows[name]) for name in TIMES if name in rows}
        )
    resources, people, events, scores, extensions = (
        rows[table.live[rows.index - 1]] for rows in parts.values()
    )
    resources = resources.assign(
        due=_sharp(resources["due"]),
        line=resources.index,
        position=range(1, len(resources) + 1),
        listed=True,
    )
    whom = pd.concat(
        [
            people.assign(line=people.index),
            events[["source_id", "acts_as_staff"]],
            scores[["source_id"]],
            extensions[["source_id"]],
        ]
    ).reindex(table.cells.index)
    whom = whom.assign(id_space=LOG_ONLY_SPACE, acts_as_staff=whom["acts_as_staff"].eq(True))
    batch = assemble(
        table,
        whom if len(people) else None,
        anonymous=True,
        resources=resources,
        events=events.drop(columns=["source_id", "acts_as_staff"]),
        scores=scores.drop(columns="source_id"),
        extensions=extensions.drop(columns="source_id").assign(due=_sharp(extensions["due"])),
        assessments=pd.DataFrame(export.assessments),
    )
    for note in (*_understood(resources, people, events, scores), *export.notes):
        table.note(note)
    if len(events) or resources[["opens", "due"]].notna().any(axis=None):
        table.note(f"Times were converted to the course's time zone, {table.time_zone}.")
    # Teachers often hide the weeks to come, and reveal them one by one.
    placed = resources.dropna(subset="lesson")
    hidden = placed["hidden"].astype("bool").groupby(placed["lesson"], sort=False).all()
    if more_to_come := bool(hidden.tail(1).any()):
        table.note(
            "Its last lesson is hidden, so the course is not complete and nobody can finish "
            "yet. If that is wrong, say so under Data › Outline."
        )
    [made_at] = _local(table, pd.Series([export.made_at]))
    return replace(
        batch,
        roster=bool(len(people)),
        source_course=export.source_course,
        more_to_come=more_to_come,
        outline_at=made_at.to_pydatetime() if export.made_at else None,
    )


def _leave_out(table: Table, rows: pd.DataFrame) -> None:
    for fate in FATES[:2] if table.options.keep_all else FATES:
        drop = table.reject if fate == "rejected" else table.exclude
        for reason, lines in rows.groupby(fate, sort=False).groups.items():
            drop(table.at(lines), str(reason), 0)


def _local(table: Table, seconds: pd.Series) -> pd.Series:
    utc = pd.to_datetime(seconds.astype("float64"), unit="s", utc=True)
    return utc.dt.tz_convert(table.time_zone).dt.tz_localize(None).astype("datetime64[us]")


def _sharp(due: pd.Series) -> pd.Series:
    """To the ledger, a due date of midnight sharp is a whole day."""
    return due.mask(due == due.dt.normalize(), due + pd.Timedelta(seconds=1))


def _understood(
    resources: pd.DataFrame, people: pd.DataFrame, events: pd.DataFrame, scores: pd.DataFrame
) -> list[str]:
    lessons = resources.dropna(subset="lesson").drop_duplicates(["module", "lesson"])
    shown = resources[~resources["hidden"].astype("bool")]
    said = [
        f"The outline has {counted(len(resources), 'item')} in {counted(len(lessons), 'lesson')}, "
        f"{len(resources) - len(shown):,} of them hidden. Required: "
        f"{shown['required'].eq(True).sum() or 'none'}. With a due date: "
        f"{shown['due'].count() or 'none'}. No course content was stored."
    ]
    if len(people):
        staff = people["role"].eq("staff") | (
            people["role"].isna()
            & people["source_id"].isin(events["source_id"][events["acts_as_staff"].eq(True)])
        )
        said.append(
            f"It has {counted(int((~staff).sum()), 'learner')}, {staff.sum():,} staff, "
            f"{counted(len(scores), 'mark')} or totals, and "
            f"{counted(len(events), 'row')} of activity."
        )
    return said


def _subject(table: Table) -> str | None:
    return table.export.title if table.export else None


SOURCES = tuple(
    Source(kind, title, lambda table: False, read, subject=_subject)
    for kind, title in ((MOODLE_BACKUP, "Moodle backup"), (CARTRIDGE, "Common Cartridge"))
)
