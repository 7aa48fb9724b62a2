"""A view with nothing in it that names a learner."""

import hmac
from dataclasses import replace

import pandas as pd

from analytics.view.course_view import BY_LEARNER, CourseView
from analytics.view.rating_words import as_rating

# Columns of entries that hold someone's own words, or a secret.
PRIVATE = ("note", "text", "token_hash")


def pseudonymous(view: CourseView, secret: str) -> CourseView:
    """Pseudonyms are stable within a course. Rows keep their order, so results stay the same."""
    aliases = {
        learner_id: "L-" + hmac.new(secret.encode(), learner_id.encode(), "sha256").hexdigest()[:10]
        for learner_id in view.learners["learner_id"]
    }

    def renamed(table: pd.DataFrame) -> pd.DataFrame:
        if "learner_id" not in table:
            return table
        blanks = {name: pd.Series(dtype="str") for name in PRIVATE if name in table}
        return table.assign(learner_id=table["learner_id"].map(aliases).astype("str"), **blanks)

    tables = {name: renamed(getattr(view, name)) for name in BY_LEARNER}
    learners, traits, answers = tables["learners"], tables["traits"], tables["answers"]
    tables["learners"] = learners.assign(
        name=learners["learner_id"], email=pd.Series(index=learners.index, dtype="str")
    )
    # A value or a written answer that hardly anyone shares may well be a name or an address.
    tables["traits"] = traits[traits.groupby(["trait", "value"]).transform("size") >= 5]
    shared = answers.groupby(["survey", "answer"]).transform("size") >= 5
    given = answers["answer"]
    rating = given.map({answer: as_rating(answer) for answer in given.dropna().unique()})
    rating = rating.astype("str")
    tables["answers"] = answers.assign(answer=rating.fillna(given))[shared | rating.notna()]
    ids = view.events["learner_id"].cat.rename_categories(aliases)
    hidden = replace(
        view,
        **tables,
        events=view.events.assign(learner_id=ids),
        entries={name: renamed(table) for name, table in view.entries.items()},
    )
    hidden.__dict__["period"] = view.period
    return hidden
