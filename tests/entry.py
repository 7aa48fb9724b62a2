"""AppTest renders nothing for an `st.App` file, so it enters here."""

from streamlit_app import main

main()
