"""What a class list says about each person."""

import re
import unicodedata

import pandas as pd

from analytics.course.vocabulary import YEAR_HEADERS
from analytics.ingest.reading.numbers import BLANKS, numbers, parse_numbers, without
from analytics.ingest.reading.sheet import by_value
from analytics.ingest.reading.table import Table
from analytics.ingest.reading.times import NO_DATE, times_together
from analytics.ingest.vocabulary import PRIVATE
from analytics.names import fold

FACTS = (
    "role", "group", "age", "gender", "prior_score", "joined", "withdrawn", "status", "outcome",
)  # fmt: skip
LEARNER = re.compile(
    r"student|learner|pupil|alumn|estudi?ante|alun[oa]|eleve|etudiant|schuler|teilnehmer|"
    r"participant"
)
STAFF = re.compile(
    r"staff|teacher|instructor|tutor|lecturer|admin|manager|assistant|\bta\b|aide|designer|"
    r"observer|guardian|parent|relative|proctor|guest|test|prof|docente|enseignant|lehr|trainer|"
    r"dozent|faculty|grader|mentor|principal|counselor|creator"
)
GONE = {"withdrawn", "left", "suspended", "inactive", "dropped", "unenrolled", "tobedeleted"}
YES = {"yes", "y", "true", "1", "x", "si", "sim", "oui", "ja"}
NO = {"no", "n", "false", "0", "nao", "non", "nein"}
GENDERS = {
    **dict.fromkeys(("f", "w", "female", "girl", "femenino", "feminino", "weiblich"), "female"),
    **dict.fromkeys(("m", "male", "boy", "masculino", "mannlich"), "male"),
}  # fmt: skip
LEVELS = {word: word[0].upper() for word in ("b", "i", "a", "beginner", "intermediate", "advanced")}
MOST_CATEGORIES = 20
# Not private, but they describe one person and cannot group a class.
NOT_TRAITS = re.compile(
    r"\b(names?|initials?|notes?|comments?|remarks?|feedback|parents?|guardians?|mother|father|"
    r"contact|email|id|identifier|medical|health|allerg\w+|teacher|tutor)\b"
)


def fact_columns(table: Table) -> set[int]:
    return set(table.columns(*FACTS).values())


def facts(table: Table) -> dict[str, pd.Series | bool]:
    """Columns of `import_people`, for those of FACTS that the table has."""
    at = table.columns(*FACTS)
    found: dict[str, pd.Series | bool] = {
        ours: labels(table, at[ours]) for ours in ("group", "outcome") if ours in at
    }
    if "role" in at:
        found["role"] = roles(table, at["role"])
    if "gender" in at:
        gender = labels(table, at["gender"])
        found["gender"] = by_value(gender, lambda word: GENDERS.get(fold(word), word.lower()))
    if "age" in at and _mostly_words(table, at["age"]):
        table.skip(at["age"], "It does not hold ages in years")
    elif "age" in at:
        found["age"] = numbers(table, at["age"], 0, 120)
    if "prior_score" in at:
        found |= _prior(table, at["prior_score"])
    return found | _dates(table, at)


def role_of(word: str) -> str | None:
    return (
        "staff" if STAFF.search(fold(word)) else "learner" if LEARNER.search(fold(word)) else None
    )


def roles(table: Table, column: int | None) -> pd.Series:
    words = table.text(column)
    found = by_value(words, role_of)
    if unknown := sorted(set(words[found.isna()].dropna()))[:3]:
        table.note(f"The role “{'”, “'.join(unknown)}” is not known, so they count as learners.")
    return found


def labels(table: Table, column: int | None) -> pd.Series:
    """Categories, where “Set 1” and “set 1” take the commoner spelling."""
    cells = table.text(column)
    counts = cells.value_counts().sort_index().sort_values(kind="stable")

    def key(label: str) -> str:
        return unicodedata.normalize("NFKC", label).casefold().rstrip(".")

    spelling = {key(label): label for label in counts.index if label not in ("-", "?")}
    return by_value(cells, lambda label: spelling.get(key(label)))


def traits(table: Table, columns: set[int]) -> pd.DataFrame:
    """Those of the columns that sort people into a few groups. The rest are never stored."""
    found = {}
    for column in sorted(columns):
        header = table.headers[column]
        if NOT_TRAITS.search(fold(header)) and not PRIVATE.search(fold(header)):
            table.skip(column, "It is about one person, not a group")
        if not header or PRIVATE.search(fold(header)) or NOT_TRAITS.search(fold(header)):
            continue
        with table.looking():
            values = labels(table, column)
        distinct = values.dropna().drop_duplicates()
        fewest = 1 if fold(header) in YEAR_HEADERS else 2  # the year groups people across classes
        few = fewest <= len(distinct) <= min(MOST_CATEGORIES, values.count() / 2)
        personal = values.str.contains(r"@|\d{5}|\d{3}[ -]\d{3}|.{50}")
        if few and personal.mean() < 0.2:
            found[header] = without(table, column, values, {"Not a group's name": personal})
            why = f"It sorts the class into {len(distinct)} groups"
            table.use(column, "group", why if len(distinct) > 1 else "It gives the class's year")
    return stacked(found, "trait", "value")


def stacked(columns: dict[str, pd.Series], name: str, value: str) -> pd.DataFrame:
    """A row for each cell that is not blank, still indexed by line."""
    long = pd.DataFrame(columns).melt(var_name=name, value_name="_", ignore_index=False)
    return long.dropna().rename(columns={"_": value})


def _mostly_words(table: Table, column: int) -> bool:
    return bool(parse_numbers(table, column)["unreadable"].mean() > 0.5)


def _prior(table: Table, column: int) -> dict[str, pd.Series]:
    level = table.text(column, lambda word: LEVELS.get(fold(word)))
    parsed = parse_numbers(table, column)
    score = (100 * parsed["value"] / parsed["out_of"]).fillna(parsed["value"])
    unfit = (parsed["unreadable"] & level.isna()) | (score < 0) | (score > 100)
    score = without(table, column, score, {"Not a score from 0 to 100, nor B, I or A": unfit})
    return {"prior_score": score, "prior_level": level}


def _dates(table: Table, at: dict[str, int]) -> dict[str, pd.Series | bool]:
    """Joining and leaving. A “yes” in place of a date is left for the teacher to date."""
    found: dict[str, pd.Series | bool] = {}
    dated = [ours for ours in ("joined", "withdrawn") if ours in at]
    if "status" in at:
        found["inactive"] = table.text(at["status"], fold).isin(GONE)
    if "withdrawn" in at:
        left = table.text(at["withdrawn"], fold).isin(YES | GONE)
        found["inactive"] = left | found.get("inactive", False)
    if dated:
        columns: list[int | None] = [at[ours] for ours in dated]
        days = times_together(table, columns, blanks=BLANKS | YES | NO | GONE)
        found |= zip(dated, days, strict=True)
    if "withdrawn" in at:  # a date that cannot be read does not say that they are still here
        said = table.text(at["withdrawn"], fold)
        unread = ~said.fillna("").isin(BLANKS | YES | NO | GONE) & days[-1].isna()
        found["tells_withdrawals"] = ~unread | said.str.contains(NO_DATE)
    return found
