"""Data that arrives by itself, on a schedule and with nobody there to answer a question."""
