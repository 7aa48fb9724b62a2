"""Who is who, and their rights.

Others may call `class_list` and `matches` (a teacher's corrections), `erasure`, `family_copy` and
`research_copy`; and across courses, `person`, `parents_evening`, `standing` and `concerns`.
`identity` is the reasoning that the store applies, to each import and between courses.
"""
