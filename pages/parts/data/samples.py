"""Files to begin from: a simulated class, and blank templates."""

from functools import partial

import streamlit as st

from analytics.ingest import samples
from analytics.store.workspace import Workspace
from pages.parts.data import receipt
from pages.widgets import show


def draw(workspace: Workspace) -> None:
    show.text("One term of a simulated biology class of 28. Nobody in it is real.")
    with st.container(horizontal=True, vertical_alignment="center"):
        if st.button("Add the sample class", icon=":material/school:", key="add sample"):
            with st.spinner("Adding"):
                receipts = samples.add_sample(workspace)
            receipt.present(receipts)
        show.download("Download its files", "Sample class", "zip", samples.sample_zip)

    show.heading("Blank templates")
    about = samples.TEMPLATES
    with st.container(horizontal=True, vertical_alignment="bottom"):
        name = st.selectbox("Template", list(about), format_func=lambda n: about[n].split(":")[0])
        show.download("Download", f"{name} template", "csv", partial(samples.template, name))
    show.note(about[name])
