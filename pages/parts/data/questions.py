"""A control for each thing that a file can leave unsettled."""

import re
from typing import Any

import pandas as pd
import streamlit as st

from analytics.course import clock
from analytics.course.vocabulary import STATUSES
from analytics.errors import AnalyticsError
from analytics.ingest.columns.maxima import BONUS
from analytics.ingest.options import EVERY_ITEM, LIKELY, NONE, Question
from analytics.ingest.reading.files import File
from analytics.wording import counted
from pages.parts.data import mapping
from pages.parts.data.preview import DETAILS
from pages.widgets import show

YEARS_BACK = 25
CHECK = "The likely answers are filled in. Check them: they are remembered for your next files."


def ask(question: Question, file: File) -> dict[str, Any] | None:
    """The options that answer the question, or None until the teacher has."""
    if question.option == "columns":
        show.text(f"{file.label} is a new kind of file. Say what it is, and which column is which.")
        return mapping.ask(file)
    show.text(file.blank(question.problem))
    key = f"{question.option} {question.file}"
    controls = {"year": _year, "yes": _yes, "max_scores": _maxima, "ils_a": _first_answers}
    controls |= {"codes": _codes, "scale": _scale}
    answer = controls.get(question.option, _choice)(question, key)
    return {question.option: answer} if answer else None


def remedy_on_page(error: AnalyticsError) -> str:
    """Without what it says of a command's options. If that is all, where their controls are."""
    plain = [said for said in re.split(r"(?<=\.) ", error.remedy) if " --" not in f" {said}"]
    place = DETAILS if "--encoding" in error.remedy else "Read the files differently"
    return " ".join(plain) if plain else f"See “{place}”, below."


def _choice(question: Question, key: str) -> Any:
    label = question.choices.__getitem__
    if len(question.choices) == 1:
        [only] = question.choices
        agreed = st.checkbox(label(only), key=key)
        show.note(f"Or change how it is read, under “{DETAILS}”.")
        return only if agreed else None
    return st.selectbox("Which is it?", list(question.choices), None, label, key=key, width=520)


def _year(question: Question, key: str) -> int | None:
    recent = range(clock.today().year, clock.today().year - YEARS_BACK, -1)
    years = sorted({*recent, *question.choices}, reverse=True)
    likely = next(map(years.index, question.choices), None)
    return st.selectbox("Year", years, likely, key=key, placeholder="Choose the year", width=200)


def _yes(question: Question, key: str) -> bool:
    if not question.choices:
        show.note("If so, choose another course or a new one above.")
    return st.checkbox(question.choices.get(True, "It does belong to this course"), key=key)


def _maxima(question: Question, key: str) -> dict[str, float | str] | None:
    words = "The likely answer is filled in. Check it: every percentage rests on it."
    if "--role" in question.remedy:
        words += f" If a column holds no marks, change it to “Not used” under “{DETAILS}”."
    show.note(words)
    rows = pd.DataFrame(question.items.values(), columns=["best", "maximum"])
    rows.insert(0, "item", list(question.items))
    grid, same, highest = st.container(), None, False
    if len(rows) > 1:
        with st.container(horizontal=True, vertical_alignment="bottom"):
            same = st.number_input(
                "Or all are out of",
                min_value=1.0,
                value=None,
                step=1.0,
                key=key,
                width=200,
                disabled=st.session_state.get(f"{key} highest", False),
            )
            highest = st.checkbox("Or take each one's best mark", key=f"{key} highest")
    if highest:
        rows["maximum"] = rows["best"]
    elif same:
        # An item that it cannot fit waits for its own. A total is not worth stopping for.
        likely = rows["maximum"].where(rows["item"].isin(question.totals))
        rows["maximum"] = likely.mask(rows["best"] <= BONUS * same, same)
    # The grid starts afresh when a column's role changes its rows, so what was typed is carried on.
    kept = st.session_state.setdefault(f"{key} typed", {"rows": None, "typed": {}})
    if kept["rows"] != (shown := rows.to_csv()):
        kept |= {"rows": shown, "start": {} if highest or same else dict(kept["typed"])}
    edited = grid.data_editor(
        rows.assign(maximum=rows["item"].map(kept["start"]).fillna(rows["maximum"])),
        column_config={
            "item": "Item",
            "best": "Best mark given",
            "maximum": st.column_config.NumberColumn("Out of (click to change)", min_value=0.01),
        },
        disabled=["item", "best"],
        hide_index=True,
        height="auto" if len(rows) < 6 else 220,
        width=640,
        placeholder="",
        key=f"{key} each {list(question.items)}",
    )
    changed = edited[edited["maximum"] != rows["maximum"]].dropna(subset="maximum")
    kept["typed"] |= zip(changed["item"], changed["maximum"], strict=True)
    if same and not highest and len(above := edited[edited["best"] > BONUS * same]):
        items = ", ".join(f"{row.item} (up to {row.best:g})" for row in above.itertuples())
        todo = "Give" if above["maximum"].isna().any() else "Check"
        show.caution(f"Marks go above {same:g} in {items}. {todo} each one's maximum in the table.")
    if edited["maximum"].isna().any():
        return None
    return dict(zip(edited["item"], edited["maximum"].tolist(), strict=True))


def _codes(question: Question, key: str) -> dict[str, str] | None:
    show.note(f"{CHECK} In some schools P is sport and E is excluded.")
    labels = {status: status.capitalize() for status in STATUSES} | {NONE: "Not counted"}
    with st.container(horizontal=True):
        chosen = {
            code: st.selectbox(
                _word_label(code, cells),
                list(labels),
                list(labels).index(likely) if likely else None,
                labels.__getitem__,
                key=f"{key} {code}",
                placeholder="Choose",
                width=160,
            )
            for code, (cells, likely) in question.items.items()
        }
    if None in chosen.values():
        return None
    # Another of the file's sheets or courses may have further ones.
    return {EVERY_ITEM: LIKELY} | {code: str(meaning) for code, meaning in chosen.items()}


def _scale(question: Question, key: str) -> dict[str, str]:
    show.note(f"{CHECK} Every average rests on it. A grade that is left empty is not counted.")
    with st.container(horizontal=True):
        chosen = {
            grade: st.number_input(
                f"{_word_label(grade, cells)}, in %",
                0.0,
                100.0,
                None if likely in (None, NONE) else float(likely),
                step=1.0,
                format="%g",
                key=f"{key} {grade}",
                placeholder="Not counted",
                width=160,
            )
            for grade, (cells, likely) in question.items.items()
        }
    return {EVERY_ITEM: LIKELY} | {g: NONE if n is None else f"{n:g}" for g, n in chosen.items()}


def _word_label(word: str, cells: int) -> str:
    """As code, in which a label's Markdown does nothing."""
    return f"`{word.replace('`', '′')}` ({counted(cells, 'cell')})"


def _first_answers(question: Question, key: str) -> dict[str, str] | None:
    with st.container(horizontal=True):
        chosen = {
            item: st.selectbox(
                "Answer a" if item == EVERY_ITEM else f"Item {int(item)}, answer a",
                answers,
                None,
                key=f"{key} {item}",
                width=260,
            )
            for item, answers in question.items.items()
        }
    return (
        None if None in chosen.values() else {item: str(answer) for item, answer in chosen.items()}
    )
