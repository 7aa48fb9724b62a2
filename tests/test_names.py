"""The one matcher that finds a person in text, for erasure and for pseudonyms alike."""

import pytest

from analytics.names import first_name, name_aliases, replace_mentions, sure_aliases

ALIASES = {
    *name_aliases("Ivy Brook"),
    *name_aliases("Zoë O’Neill"),
    *name_aliases("Rose"),
    *name_aliases("Mary Anne Smith-Jones"),
    *name_aliases("van Dijk, Jan"),
    *name_aliases("王小明"),
    "id:a100",
    "email:ivy.b@example.org",
}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Talk by Ivy Brook, then BROOK, Ivy's notes", "Talk by #, then #'s notes"),
        ("ivy_brook2025.pdf IvyBrook.docx", "#2025.pdf #.docx"),
        ("https://example.org/Ivy%20Brook/a%20b", "https://example.org/#/a%20b"),
        ("ONEILL, ZOE and Zoe\u0308 O'Neill", "# and #"),
        ("王小明的作业", "#的作业"),
        ("Write to Ivy.B@example.org about A100.", "Write to # about #."),
        ("The water rose up the ivy. Brook trout swam a 100 metres to A1000.", None),
        ("Ivy Brookes", None),
        ("Mary Smith-Jones talk, with Dijk, Jan", "# talk, with #"),
        ("Mary Smith saw Jan van Eyck", None),
    ],
)
def test_only_what_must_be_the_person_is_replaced(text, expected):
    replaced = replace_mentions(text, lambda run: "#" if ALIASES & {*sure_aliases(run)} else None)
    assert replaced == (expected or text)


@pytest.mark.parametrize(
    ("name", "learner_id", "first"),
    [
        ("Ana Silva", "s0", "Ana"),
        ("Ana Silva (s0)", "s0", "Ana"),
        ("Emma Brown (2)", "Emma Brown~2", "Emma"),
        ("Jonas (s1)", "s1", "Jonas"),
        ("Jonas", "Jonas", "Jonas"),
        ("van der Berg, Anne-Marie Louise", "7", "Anne-Marie"),
        ("Smith, Jr., John", "7", "John"),
        ("John Smith, Jr.", "7", "John"),
        ("Dr. Zoë O’Neill", "7", "Zoë"),
        ("DUPONT Marie", "7", "Marie"),
        ("SILVA, ANA", "7", "Ana"),
        ("TJ Hooper", "7", "TJ"),
        ("J. Smith", "7", "J. Smith"),
        ("李 明", "7", "李 明"),
        ("محمد علي", "7", "محمد"),
        ("11391", "11391", ""),
        ("DuEnWgMN", "DuEnWgMN", ""),
        ("asilva", "asilva", ""),
        ("ana@example.org", "7", ""),
        ("Student 12", "7", "Student 12"),
        ("Given01 Family01", "7", "Given01"),
        ("Learner 4f2a", "7", "Learner 4f2a"),
        ("User 42", "42", ""),
        ("user_42", "7", ""),
        ("-", "7", ""),
    ],
)
def test_first_names(name, learner_id, first):
    assert first_name(name, learner_id) == first
