"""Authoring a course, the learner's own page, and the trial."""
