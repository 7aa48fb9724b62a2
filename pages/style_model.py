"""Does the paper's ensemble identify styles better than the trivial guesses?"""

from functools import partial

import streamlit as st

from analytics.errors import NotEnoughData
from analytics.styles.evaluation import evaluate
from analytics.styles.inputs import training_views
from analytics.styles.profiles import EVIDENCE_NOTE
from pages.parts.style_model import results, settings
from pages.widgets import context, show

if not context.workspace().courses():
    show.title("Style model")
    show.answer("There is no course yet, so this is the paper's model on simulated pupils.")
    results.papers_own()
    st.stop()

course, view = context.open_course("Style model")
chosen = settings.in_hand(course, view)
views = training_views(view, chosen)
try:
    with st.spinner("Cross-validating nine models on the same folds…"):
        result = evaluate(views, chosen)
except NotEnoughData as no_labels:
    show.answer("This course cannot test the model, so these are simulated pupils.", str(no_labels))
    sections = {"The paper's setting": partial(results.papers_own)}
    notes = []
else:
    results.answer(result)
    sections = {
        "Confusion matrices": partial(results.matrices, result, view),
        "Accuracy": partial(results.accuracy, result),
        "All figures": partial(results.figures, result),
        "Votes": partial(results.votes, result, view, chosen),
    }
    notes = [f"{settings.described(views, chosen, result)}."]
if any(one.styles["ils_answers"].notna().any() for one in views):
    sections["Fewer items"] = partial(results.fewer_items, views, chosen.seed)
if view.records.has_log and len(view.styles):
    sections["From the log"] = partial(results.hints, view)
sections["Settings"] = partial(settings.draw, course, view, chosen)
show.tabs(sections, "style model")
show.note(" ".join([*notes, EVIDENCE_NOTE]))
