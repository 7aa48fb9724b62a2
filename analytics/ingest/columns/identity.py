"""Whom each row is about."""

import re

import numpy as np
import pandas as pd

from analytics.course import col
from analytics.ingest.reading.numbers import BLANKS, ids
from analytics.ingest.reading.sheet import by_value
from analytics.ingest.reading.table import PROBE_ROWS, SUMMARY, Table
from analytics.ingest.vocabulary import COLUMNS, IDENTITY, MARK_WORDS, PRIVATE
from analytics.names import alike, bare_id, fold, name_key

SUMMARIES = {
    "total", "totals", "grand total", "average", "averages", "avg", "class average", "class mean",
    "overall average", "group average", "median", "maximum", "minimum", "highest", "lowest",
    "count", "standard deviation", "std dev", "stdev", "summary", "statistics", "weight",
    "weights", "weighting", "promedio", "promedio general", "media", "media global", "media geral",
    "moyenne", "moyenne globale", "moyenne generale", "durchschnitt", "gesamtdurchschnitt",
    "mittelwert", "summe", "gesamt",
}  # fmt: skip
ROW_NUMBERS = "It numbers the rows"
NAMESAKES = "Some rows have the same name and nothing else. Check them under Data › Class list."
NAMING = ("name", "source_id", "other_ids", "email")  # the columns that `who` gives
ALSO_NAMES = {"max", "min", "mean", "sum", "mode", "sd"}

_TRIAL = "(?:teste?|d[eé]mo|preview|dummy|prueba|prova|тестовый|テスト|测试|測試)"
_STUDENT = (
    "(?:studente?|learner|pupil|user|estudiante|alumno|aluno|[eé]tudiant|[eé]l[eè]ve|cursist|"
    "leerling|(?:kurs)?teilnehmer|студент|受講生|学生|學生)"
)
_BETWEEN = r"(?:[ \d,._#-]|zz|d[ei]\b)*"  # Brightspace's is ZZDemo ZZStudent, to sort last
TEST_STUDENT = re.compile(
    rf"(?im)^{_BETWEEN}(?:{_TRIAL}{_BETWEEN}{_STUDENT}|{_STUDENT}{_BETWEEN}{_TRIAL}){_BETWEEN}$"
    r"|_previewuser$"
)


def names_people(table: Table) -> bool:
    return bool(identity_columns(table))


def identity_columns(table: Table) -> set[int]:
    return set(table.columns(*IDENTITY).values())


def who(table: Table, **instead: pd.Series | None) -> pd.DataFrame:
    """source_id, other_ids, name and email from the usual headers, unless given `instead`."""
    found = {ours: ids(table, column) for ours, column in table.columns(*IDENTITY).items()}
    given = {name: cells for name, cells in instead.items() if isinstance(cells, pd.Series)}
    _exclude_summaries(table, pd.DataFrame(found | given))
    if _is_row_id(table, found):
        table.skip(table.column(col.LEARNER), ROW_NUMBERS)
        del found[col.LEARNER]
    if "who" in found:
        found.setdefault("name" if _holds_names(found) else col.LEARNER, found["who"])
    others = [found[ours] for ours in ("id_number", "username") if ours in found]
    columns = {
        "source_id": found.get(col.LEARNER),
        "other_ids": joined(others, "\n"),
        "name": _name(found),
        "email": found.get("email"),
    } | instead
    people = pd.DataFrame({k: v for k, v in columns.items() if v is not None}, table.cells.index)
    if "email" in people and len(people.columns) > 1:  # "-" and "none" would join strangers
        wrong = people["email"].notna() & ~people["email"].str.contains("@", regex=False)
        said = ~by_value(people["email"].where(wrong), fold).fillna("").isin(BLANKS)
        table.reject_cells(said, "Not an e-mail address", table.column("email"))
        people["email"] = people["email"].mask(wrong)
    return people


def nobody(people: pd.DataFrame) -> pd.Series:
    """For each row, whether it has no id, name or address."""
    return people[[column for column in NAMING if column in people]].isna().all(axis=1)


def with_test_students_as_staff(table: Table, people: pd.DataFrame) -> pd.DataFrame:
    """The account with which a teacher sees a course as a learner does, on any platform."""
    is_test = pd.Series(False, people.index)
    for column in people.columns.intersection(["name", "source_id", "other_ids"]):
        is_test |= np.array(
            [bool(TEST_STUDENT.search(str(cell))) for cell in people[column].tolist()], "bool"
        )
    if not 0 < is_test.sum() <= max(len(people) / 2, 1):  # a class of them is made-up data
        return people
    table.note("A test or demo student is counted as staff.")
    role = people.get("role", pd.Series(index=people.index)).astype("str")
    return people.assign(role=role.mask(is_test, "staff"))


def listed(table: Table, people: pd.DataFrame) -> pd.DataFrame:
    """`people` as a class list: each row is someone else, even under a name or id that repeats."""
    people = people.assign(listed=True, line=people.index)
    if len(shared := _shared_ids(table, people[table.live])):
        people["source_id"] = people["source_id"].mask(table.at(shared))
    live = people[table.live]
    rows = zip(live.index, *(lowered(live, column) for column in NAMING), strict=True)
    names = pd.Series({line: name for line, name, *rest in rows if name and not any(rest)})
    if not names.is_unique:
        twins = names[names.duplicated(keep=False)]
        people["twin"] = f"{table.digest[:8]}-" + twins.groupby(twins).cumcount().astype("str")
        table.note(NAMESAKES)
    return people


def lowered(people: pd.DataFrame, column: str) -> list[str]:
    """A column in lower case, with "" for a blank, or throughout if there is no such column."""
    cells = people[column].tolist() if column in people else [None] * len(people)
    return [cell.lower() if isinstance(cell, str) else "" for cell in cells]


def _shared_ids(table: Table, people: pd.DataFrame) -> pd.Index:
    """The lines whose id is given to several people. It is nobody's, or it would join them."""
    ids, first, doubtful = lowered(people, "source_id"), dict[str, str](), set()
    for id_, name in zip(ids, lowered(people, "name"), strict=True):
        if id_ and name and first.setdefault(id_, name) != name and not alike(name, first[id_]):
            doubtful.add(id_)
    shared = people.index[[id_ in doubtful for id_ in ids]]
    column = table.column(col.LEARNER if table.gives(col.LEARNER) else "who")
    if len(shared) > len(people) / 2:  # as when roll numbers start again in each class
        table.skip(column, "Different people have the same number in it")
        return people.index
    table.reject_cells(table.at(shared), "Several people have this id", column)
    return shared


def joined(parts: list[pd.Series], separator: str) -> pd.Series | None:
    """The parts that are not blank, side by side."""
    whole = None
    for part in parts:
        whole = part if whole is None else (whole + separator + part).fillna(whole).fillna(part)
    return whole


def leading_codes(table: Table) -> dict[int, bool]:
    """Unknown columns before the names with a code for each row, and whether it is just 1, 2, 3."""
    known = {table.column(ours) for ours in COLUMNS}
    found, top = {}, table.cells.head(PROBE_ROWS)
    for column in range(min(identity_columns(table), default=0)):
        header = fold(table.headers[column])
        if column in known or column in table.chosen or MARK_WORDS.search(header):
            continue
        cells = [cell.strip() for cell in top[column][top.ne("").sum(axis=1) > 1]]  # no footers
        codes = [cell for cell in cells if re.fullmatch(r"[A-Za-z-]{0,4}\d+[A-Za-z]?", cell)]
        if len(set(codes)) == len(codes) > max(len(cells) / 2, 1) and not PRIVATE.search(header):
            if _in_steps(codes):
                found[column] = True
            elif min(map(len, codes)) > 2 and not re.search("[/(%]", table.headers[column]):
                found[column] = False
    return found


def hides_names(table: Table, others: set[int]) -> bool:
    """Whether its only “ID” numbers the rows, and people are named under an unknown header."""
    column, top = table.column(col.LEARNER), table.cells.head(PROBE_ROWS)
    if column is None or identity_columns(table) != {column} or table.keys[column] != "id":
        return False
    if column in table.chosen or table.options.kind or not _in_steps(top[column].tolist()):
        return False
    return any(top[c].str.fullmatch(r"[A-Z]\D+ [A-Z]\D+").mean() > 0.7 for c in others)


def _in_steps(cells: list[str]) -> bool:
    """Whether they count from 0 or 1, but for a slip or two."""
    return any(
        sum(cell == str(number) for number, cell in enumerate(cells, start)) > 0.7 * len(cells)
        for start in (0, 1)
    )


def _is_row_id(table: Table, found: dict[str, pd.Series]) -> bool:
    """In a list of marks or events, a bare “ID” that differs on each of one person's rows."""
    column, others = table.column(col.LEARNER), {k: v for k, v in found.items() if k != col.LEARNER}
    if column is None or table.keys[column] != "id" or column in table.chosen or not others:
        return False
    listing = table.columns(col.RESOURCE, "title")
    rows = pd.DataFrame(others).head(PROBE_ROWS).dropna(how="all")
    unique = found[col.LEARNER].head(PROBE_ROWS).dropna().is_unique
    return bool(listing and unique and rows.duplicated().sum() > len(rows) // 3)


def without_row_numbers(table: Table, people: pd.DataFrame) -> pd.DataFrame:
    """Ids that run from 1 only number the rows, if the course has other ids for those names."""
    column = table.column(col.LEARNER)
    if not {"source_id", "name"} <= set(people) or column in table.chosen:
        return people
    pairs = people.loc[table.live, ["source_id", "name"]].dropna().to_numpy()
    numbers = sorted((id_ for id_, _ in pairs), key=lambda id_: (len(id_), id_))
    known = [(id_, table.hints.ids.get(name_key(name))) for id_, name in pairs]
    agree = [bare_id(id_) in theirs for id_, theirs in known if theirs]
    if not _in_steps(numbers) or sum(agree) >= len(agree) / 2:
        return people
    table.skip(column, f"{ROW_NUMBERS}: these people have other ids in the course")
    return people.drop(columns="source_id")


def _holds_names(found: dict[str, pd.Series]) -> bool:
    """Whether a column headed “Student” has names, and not ids."""
    if col.LEARNER in found or "name" in found or "last_name" in found:
        return col.LEARNER in found
    return found["who"].dropna().head(200).str.contains(r"\d").mean() < 0.5


def _name(found: dict[str, pd.Series]) -> pd.Series | None:
    first, last, name = (found.get(ours) for ours in ("first_name", "last_name", "name"))
    last = joined([part for part in (last, found.get("second_surname")) if part is not None], " ")
    if name is not None and (first is None) != (last is None):
        # "Nombre" beside "Apellido(s)" is a first name; "Nom" beside "Prénom", a last one.
        half = last if first is None else first
        pairs = pd.concat([name, half], axis=1).dropna().head(200).to_numpy()
        if sum(part in whole for whole, part in pairs) <= len(pairs) / 2:
            first, last, name = (name, last, None) if first is None else (first, name, None)
    parts = joined([part for part in (first, last) if part is not None], " ")
    return parts if name is None else name if parts is None else name.fillna(parts)


def _exclude_summaries(table: Table, people: pd.DataFrame) -> None:
    """Rows such as “Class average”. Max and Min are children, where others go by one name too."""
    fuller = people.shape[1] > 1 and (people.head(PROBE_ROWS).count(axis=1) > 1).mean() >= 0.4
    for _, cells in people.items():
        labels = {cell: fold(cell) for cell in cells.dropna().unique().tolist()}
        one_word = [label.isalpha() for label in labels.values() if label not in ALSO_NAMES]
        children = sum(one_word) > len(one_word) / 2 and not fuller
        words = SUMMARIES if children else SUMMARIES | ALSO_NAMES
        found = [cell for cell, label in labels.items() if label in words]
        if found:
            others = people.drop(columns=cells.name)
            said = others.apply(lambda other: by_value(other, fold).fillna("na"))
            alone = said.isin({"na", "", *words}).all(axis=1) if others.shape[1] else True
            table.exclude(cells.isin(found) & alone, SUMMARY)


def repeats_people(table: Table) -> bool:
    """Whether more rows are about someone further up than a slip would explain."""
    rows = table.cells[sorted(identity_columns(table))].head(PROBE_ROWS)
    rows = rows[rows.ne("").any(axis=1)]
    return bool(rows.duplicated().sum() > len(rows) // 3)
