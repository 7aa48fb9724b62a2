"""The kinds of column that many sources share: people, marks, styles and answers."""
