"""StudyPath's dashboard: who is signed in, then navigation."""

import streamlit as st

from pages.widgets import navigation


def main() -> None:
    st.set_page_config(page_title="StudyPath", page_icon=":material/route:", layout="wide")
    navigation.run()


# With a callable, Streamlit never runs a file in pages/ without coming through `main` first.
app = st.App(main)
