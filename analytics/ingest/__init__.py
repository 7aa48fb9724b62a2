"""Reading the files that teachers have: bytes, a table of text, a known source, our records."""
