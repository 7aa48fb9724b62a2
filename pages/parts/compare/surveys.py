"""What learners answered in a survey, how their answers are read, and surveys to ask."""

from functools import partial

import pandas as pd
import streamlit as st

from analytics import compare, surveys, wording
from analytics.course import CourseView, col
from analytics.course.instruments import INSTRUMENTS, Instrument
from analytics.errors import NotEnoughData
from analytics.learner_page import PageSettings
from analytics.store.course import Course
from analytics.surveys.charts import answers_chart, choices_chart
from pages.parts.compare import groups
from pages.parts.compare.result import kept
from pages.widgets import context, show
from pages.widgets.drafts import Draft

MOST_TILES = 6
QUESTIONS = {
    "number": "No.",
    "question": "Question",
    "metric": "Topic",
    "answered": "Answered",
    "mean": show.number("Mean"),
    "scale": "Scale",
    "share": show.percent("Positive"),
    "low": show.percent("95% from"),
    "high": show.percent("to"),
}
TOPICS = {
    "metric": "Topic",
    "questions": "Questions",
    "respondents": "Answered",
    "mean": show.number("Score"),
    "low": show.number("95% from"),
    "high": show.number("to"),
    "scale": "Scale",
    "alpha": show.number("Cronbach's α"),
    "reliability": "What α says",
}


def offered(course: Course, view: CourseView) -> bool:
    return bool(surveys.survey_names(view)) or (course.access.teaches and not view.period.over)


def draw(course: Course, view: CourseView) -> None:
    if not (names := surveys.survey_names(view)):
        show.answer(
            "Nobody has answered a survey yet.",
            "Add a Google or Microsoft Forms export under Set up › Data, or ask one of these.",
        )
        _ask(course, view)
        return
    row, survey = st.container(horizontal=True, vertical_alignment="bottom"), names[0]
    if len(names) > 1:
        survey = row.selectbox("Survey", names, width=260, **kept(f"survey {view.course}"))
    try:
        show.answer(*surveys.headlines(view, survey))
        _answers(view, survey)
    except NotEnoughData as lack:  # the teacher may be able to mend it below
        show.notice(str(lack))
    else:
        if groups.groupings(view) and compare.survey_measures(view, survey, questions=True):
            jump = partial(groups.open_on_survey, view, survey)
            row.button("Compare groups on these answers", icon=":material/balance:", on_click=jump)
    if course.access.teaches:
        show.folded("Change how answers are read", partial(_reading, course, view, survey))
        show.folded("Ask a survey", partial(_ask, course, view))


def _answers(view: CourseView, survey: str) -> None:
    choices = surveys.choice_summary(view, survey)
    has_ratings = bool(compare.survey_measures(view, survey, questions=True))
    notes = surveys.reading_notes(view, survey)
    if has_ratings or choices.empty:
        questions = surveys.question_summary(view, survey)  # which says so if nothing is rated
        _tiles(view, survey)
        if questions["share"].notna().any():
            show.chart(answers_chart(view, survey), "Answers to each question")
        notes.insert(0, "Positive means 4 or 5 out of 5, 7 to 10 out of 10, or yes.")
    for (number, question), _ in choices.groupby(["number", "question"]):
        show.heading(f"{number}. {question}")
        show.chart(choices_chart(view, survey, str(question)), f"Answers to question {number}")
    if len(choices):
        show.offer_csv("Choices", lambda: choices)
    if len(choices) or questions["hidden"].any():
        notes.append(view.audience.note)
    show.note(" ".join(notes))
    if has_ratings:
        show.folded("Details", partial(_details, view, survey))


def _topics(view: CourseView, survey: str) -> pd.DataFrame:
    if compare.survey_measures(view, survey, questions=False):
        return surveys.metric_summary(view, survey)
    return pd.DataFrame(columns=list(TOPICS))


def _tiles(view: CourseView, survey: str) -> None:
    if 1 < len(topics := _topics(view, survey).dropna(subset="mean")) <= MOST_TILES:
        rows = topics[["metric", "mean", "scale"]].to_numpy()
        show.tiles([show.Tile(name, f"{mean:.1f}", f"from {scale}") for name, mean, scale in rows])


def _details(view: CourseView, survey: str) -> None:
    show.table(surveys.question_summary(view, survey), "Questions", QUESTIONS)
    if len(topics := _topics(view, survey)):
        show.table(topics, "Topics", TOPICS)
        show.note(
            "A learner's score is the mean of a topic's questions, if they answered half of them."
        )


def _reading(course: Course, view: CourseView, survey: str) -> None:
    found = surveys.responses(view, survey)
    show.text(
        "Questions with the same topic are scored together. A blank topic leaves a question out of "
        "the ratings. The topic “Yes or no” shows it as a share."
    )
    rows = found.questions[list(surveys.SETUP)]
    draft = Draft(f"questions {course.course_id} {survey}", {"rows": rows})
    columns = {
        "question": st.column_config.TextColumn("Question", disabled=True, width="large"),
        "metric": "Topic",
        "reversed": st.column_config.CheckboxColumn("High is bad"),
        "low": st.column_config.NumberColumn("Scale from", required=True),
        "high": st.column_config.NumberColumn("to", required=True),
    }
    with draft.form():
        edited = draft.grid(draft["rows"], "Questions", column_config=columns, hide_index=False)
        with st.container(horizontal=True):
            if draft.button("Save", type="primary"):
                surveys.save_setup(course, survey, draft.merged_table("rows", edited))
                show.saved("Saved how this survey is read.")
            for instrument in INSTRUMENTS.values():
                fits = len(instrument.questions) == len(found.scored)
                if fits and draft.button(f"Read them, in order, as “{instrument.name}”"):
                    surveys.apply_template(course, survey, instrument)
                    show.saved(f"This survey now has the topics of “{instrument.name}”.")
            if draft.button("Forget my changes"):
                surveys.forget_setup(course, survey)
                show.saved("This survey is read as it first was.")


def _ask(course: Course, view: CourseView) -> None:
    asked = view.setting(PageSettings).surveys
    if context.public_url() or asked:  # learners reach their pages only on a school's server
        draft = Draft(f"surveys {course.course_id}", {"Surveys": asked})
        with draft.form():
            label, names = "Surveys on the learners' page", list(INSTRUMENTS)
            typed = draft.field(st.multiselect, label, names, draft["Surveys"], width=520)
            if draft.button("Save what is asked"):
                chosen = draft.merged({"Surveys": tuple(typed)})["Surveys"]
                course.save(PageSettings(chosen))
                show.saved(f"Each learner is now asked {wording.counted(len(chosen), 'survey')}.")
    for instrument in INSTRUMENTS.values():
        show.heading(instrument.name)
        show.note(
            f"Paste these into a form, each rated from {instrument.low} ({instrument.low_label}) "
            f"to {instrument.high} ({instrument.high_label}). Its export then needs no setting up. "
            f"The topics follow {instrument.source}."
        )
        rows = pd.DataFrame(instrument.questions)
        show.table(rows, instrument.name, {"text": "Question", "metric": "Topic"})
        show.offer_csv(f"{instrument.name}, to fill in", partial(_blank_sheet, instrument))


def _blank_sheet(instrument: Instrument) -> pd.DataFrame:
    headers = [col.LEARNER, "group", *(question.text for question in instrument.questions)]
    return pd.DataFrame(columns=headers)
