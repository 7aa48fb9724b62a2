"""Learners' sequences, and the patterns that many of them share."""
