"""A view with nothing in it that names a learner."""

from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import replace

import pandas as pd

from analytics.course import columns as col
from analytics.course.answer_scales import as_rating
from analytics.course.view import BY_LEARNER, CourseView
from analytics.names import name_aliases, replace_mentions, sure_aliases

# Columns of entries that hold someone's own words, or a secret.
PRIVATE = ("note", "text", "token_hash")
# Where a platform may have put a name: "Assignment: Extension for Ada Example".
LABELS = (
    "title", "lesson", "lesson_title", "module", "url", "session", col.RESOURCE, col.ASSESSMENT,
)  # fmt: skip


def pseudonym(key: str) -> str:
    return f"L-{key[:10]}"


def pseudonymous(view: CourseView, keys: Mapping[str, str]) -> CourseView:
    """A pseudonym is made of the person's key. Rows keep their order, so results stay the same."""
    aliases = {learner_id: pseudonym(keys[learner_id]) for learner_id in view.learners[col.LEARNER]}
    labels = _without_names(view, aliases)

    def renamed(table: pd.DataFrame) -> pd.DataFrame:
        if labels:
            table = table.replace({column: labels for column in LABELS if column in table})
        if col.LEARNER not in table:
            return table
        blanks = {name: pd.Series(dtype="str") for name in PRIVATE if name in table}
        return table.assign(learner_id=table[col.LEARNER].map(aliases).astype("str"), **blanks)

    tables = {
        name: renamed(getattr(view, name)) for name in (*BY_LEARNER, "resources", "assessments")
    }
    learners, traits, answers = tables["learners"], tables["traits"], tables["answers"]
    tables["learners"] = learners.assign(
        name=learners[col.LEARNER], email=pd.Series(index=learners.index, dtype="str")
    )
    # A value or a written answer that hardly anyone shares may well be a name or an address.
    tables["traits"] = traits[traits.groupby(["trait", "value"]).transform("size") >= 5]
    shared = answers.groupby(["survey", "answer"]).transform("size") >= 5
    given = answers["answer"]
    rating = given.map({answer: as_rating(answer) for answer in given.dropna().unique()})
    rating = rating.astype("str")
    tables["answers"] = answers.assign(answer=rating.fillna(given))[shared | rating.notna()]
    tables["question_marks"] = _quiz_answers(view, tables["question_marks"], aliases)
    events = view.events.assign(
        learner_id=view.events[col.LEARNER].cat.rename_categories(aliases),
        resource_id=view.events[col.RESOURCE].cat.rename_categories(labels),
    )
    return replace(
        view,
        **tables,
        events=events,
        entries={name: renamed(table) for name, table in view.entries.items()},
    )


def name_replacer(view: CourseView, instead: Mapping[str, str]) -> Callable[[str], str]:
    """A function that swaps each learner's full name in a text for what `instead` has by id."""
    names = {
        form: instead[learner_id]
        for learner_id, name in zip(view.learners[col.LEARNER], view.learners["name"], strict=True)
        if name != learner_id or " " in name
        for form in name_aliases(name.removesuffix(f" ({learner_id})"))
    }

    def replacement(run: str) -> str | None:
        return next(filter(None, map(names.get, sure_aliases(run))), None)

    return lambda text: replace_mentions(text, replacement) if names else text


def _quiz_answers(view: CourseView, rows: pd.DataFrame, aliases: dict[str, str]) -> pd.DataFrame:
    """An answer that few gave may be about someone. It gets a number, so the figures stay."""
    if rows.empty:
        return rows
    question, given = [col.ASSESSMENT, "position"], rows["answer"]
    whose = rows[col.LEARNER].fillna(rows["attempt"].astype("str"))
    same = whose.groupby([rows[name] for name in (*question, "answer")], sort=False)
    is_option = given.str.fullmatch(r"\w|-?\d{1,3}([.,]\d\d?)?") | (given == rows["key"])
    rare = given.notna() & (same.transform("nunique") < 5) & ~is_option
    numbers = (same.ngroup()[rare].rank(method="dense")).astype("int64").astype("str")
    rows = rows.assign(answer=given.mask(rare, "(hidden answer " + numbers + ")"))
    without = name_replacer(view, aliases)
    texts = {name: rows[name] for name in ("question", "answer", "key")}
    return rows.assign(
        **{
            name: cells.map({text: without(text) for text in cells.dropna().unique()}).astype("str")
            for name, cells in texts.items()
        }
    )


def _without_names(view: CourseView, aliases: dict[str, str]) -> dict[str, str]:
    """Each label that holds a learner's name, with their pseudonym instead."""
    without = name_replacer(view, aliases)
    tables = (view.resources, view.assessments, view.totals, view.attendance)
    labels = {cell for t in tables for c in LABELS if c in t for cell in t[c].dropna().unique()}
    changed = {label: new for label in sorted(labels) if (new := without(label)) != label}
    # "Notes for Ada Example" and "Notes for Example, Ada" must stay two resources.
    seen = Counter[str]()
    for label, new in changed.items():
        seen[new] += 1
        changed[label] = new if seen[new] == 1 else f"{new} ({seen[new]})"
    return changed
