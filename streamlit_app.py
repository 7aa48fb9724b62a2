"""StudyPath's dashboard: who is signed in, then navigation."""

import streamlit as st
from starlette.middleware import Middleware

from analytics import sign_in
from analytics.locations import default_workspace
from pages.shell import guard, startup

# Read once: were the file to go missing later, nobody who is connected may become the owner.
SIGN_IN = sign_in.read(default_workspace())


def main() -> None:
    # Not at the top, so that the server can listen while these load: see `startup`.
    from pages.shell import navigation  # isort: skip
    from pages.shell import gate
    from pages.widgets import show

    st.set_page_config(page_title="StudyPath", page_icon=show.MARK, layout="wide")
    with show.problem_in_place():
        page = navigation.chosen_page(gate.admit(SIGN_IN))
        show.begin()
        page.run()


# With a callable, Streamlit never runs a file in pages/ without coming through `main` first.
app = st.App(
    main,
    middleware=[Middleware(guard.Guard, sign_in=SIGN_IN)],
    lifespan=startup.lifespan,
)
