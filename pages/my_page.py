"""A learner's own page. The link is checked on every run, and again before every write."""

from functools import partial

import streamlit as st

from analytics.locations import default_workspace
from analytics.store import links
from pages.parts import my_page

st.html(
    """<style>
    [data-testid="stHeader"] { display: none; }
    [data-testid="stMainBlockContainer"] { padding: 0 1rem 3rem; }
    </style>"""
)
token = st.query_params["key"]
found = links.resolve(default_workspace(), token)
if found is None:
    raise links.DeadLink
course, learner_id = found
my_page.draw(course, learner_id, partial(links.record, course, token), st.query_params)
