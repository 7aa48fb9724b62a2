"""From bytes to a table of text, and from its cells to numbers and times."""
