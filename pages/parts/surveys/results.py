"""A survey's answers, its metrics, and its groups compared question by question."""

import streamlit as st

from analytics import compare, surveys
from analytics.course import CourseView
from analytics.errors import NotEnoughData
from analytics.surveys.charts import answers_chart, choices_chart, metrics_chart
from pages.parts.compare import choices, result
from pages.parts.compare import design as designs
from pages.widgets import show


def answers(view: CourseView, survey: str) -> None:
    counts = surveys.choice_summary(view, survey)
    if notes := surveys.reading_notes(view, survey):
        show.note(" ".join(notes))
    try:
        _ratings(view, survey)
    except NotEnoughData:
        if counts.empty:
            raise
    for (number, question), _ in counts.groupby(["number", "question"]):
        show.heading(f"{number}. {question}")
        show.chart(choices_chart(view, survey, str(question)), f"Answers to question {number}")
    if len(counts):
        show.offer_csv("Choices", lambda: counts)
        if view.audience.note:
            show.note(view.audience.note)


def _ratings(view: CourseView, survey: str) -> None:
    summary = surveys.question_summary(view, survey)
    if summary["share"].notna().any():
        show.chart(answers_chart(view, survey), "Answers to each question")
    columns = {
        "number": "No.",
        "question": "Question",
        "metric": "Metric",
        "answered": "Answered",
        "mean": show.number("Mean"),
        "scale": "Scale",
        "share": show.percent("Favourable"),
        "low": show.percent("95% from"),
        "high": show.percent("to"),
    }
    show.table(summary, "Questions", columns)
    show.note(
        "Favourable is the top two fifths of a scale: 4 or 5 out of 5, 7 to 10 out of 10, or yes."
    )
    if summary["hidden"].any():
        show.note(view.audience.note)


def metrics(view: CourseView, survey: str) -> None:
    summary = surveys.metric_summary(view, survey)
    if summary["mean"].notna().any():
        show.chart(metrics_chart(view, survey), "Each metric's score")
    columns = {
        "metric": "Metric",
        "questions": "Questions",
        "respondents": "Answered",
        "mean": show.number("Score"),
        "low": show.number("95% from"),
        "high": show.number("to"),
        "scale": "Scale",
        "alpha": show.number("Cronbach's α"),
        "reliability": "What α says",
    }
    show.table(summary, "Metrics", columns)
    show.note(
        "A learner's score is the mean of a metric's questions, if they answered half of them."
    )
    if summary["hidden"].any():
        show.note(view.audience.note)


def groups(view: CourseView, survey: str) -> None:
    surveys.question_summary(view, survey)  # which says so if there is nothing to compare
    with st.container(horizontal=True, vertical_alignment="bottom"):
        by = choices.choose_grouping(view)
        noun = st.selectbox("On each", ["question", "metric"], width=130)
        design = designs.choose("survey", groups=compare.group_names(view, by))
    chosen = tuple(compare.survey_measures(view, survey, questions=noun == "question"))
    if not chosen:
        raise NotEnoughData("This survey has no metric.", "Compare on each question.")
    study = compare.within_course(view, by, chosen, design)
    result.draw(study, noun)
