"""Who is one person in several courses. Each expected answer follows from how the case was made."""

import random

import pytest

from analytics.people.identity.across import clues_in, link
from analytics.people.identity.records import Record

ANA, HOME = "Ana Silva", "silva@home.example"


def one(id_=None, name=None, email=None, space=None, other=None):
    return Record(0, (1,), id_, space, other, name, email)


def linked(*courses):
    people = [
        {f"{n}-{at}": [r] for at, r in enumerate(records)} for n, records in enumerate(courses)
    ]
    return link([list(clues_in(p, {id_: id_ for id_ in p}).values()) for p in people])


def sheet(*names, ids="{}", start=1):
    return [one(ids.format(number), name) for number, name in enumerate(names, start)]


CLASS = (ANA, "Ben Okafor", "Cleo Marsh", "Dev Patel")
OTHERS = ("Eli Stone", "Fay Wong", "Gus Berg")
# In each case, the question is whether the first people of the first two courses are one.
SAME = {
    "the school's id": [[one("S1042", ANA)], [one("s1042", "SILVA, Ana")]],
    "an id that lost its zeros": [[one("004217", ANA)], [one("4217", ANA)]],
    "an id and a slip in the name": [[one("S1042", ANA)], [one("S1042", "Anna Silva")]],
    "a long id and no names": [[one("11391")], [one("11391")]],
    "an id and one name": [[one("11391", ANA)], [one("11391")]],
    "Canvas's SIS id": [[one("S1042", ANA)], [one("17", ANA, space="canvas", other="S1042")]],
    "Brightspace's org id": [[one("S1042", ANA)], [one("S1042", ANA, space="brightspace")]],
    "one platform's id": [[one("17", ANA, space="moodle")], [one("17", ANA, space="moodle")]],
    "S01 in lists that agree": [sheet(*CLASS, ids="S{:02}"), sheet(*CLASS[:2], ids="S{:02}")],
    "1, 2, 3 in lists that agree": [sheet(*CLASS, "Eli Stone"), sheet(*CLASS, "Fay Wong")],
    "1, 2, 3 and Chinese names": [sheet("王伟", "李娜", "张 敏", "刘洋")] * 2,
    "a number that is low in only one class": [
        sheet(*CLASS, start=12),
        [*sheet(*CLASS, start=12), *sheet(*OTHERS)],
    ],
    "a nickname in lists that agree": [
        sheet("Kate Jones", *CLASS, start=5001),
        sheet("Katherine Jones", *CLASS, start=5001),
    ],
    "an address": [[one("1", ANA, "ana@s.example")], [one("9", ANA, "ANA@s.example")]],
    "an address and a middle name": [[one(None, ANA, HOME)], [one(None, "Silva, Ana M.", HOME)]],
    "an address and no name": [[one("77", None, HOME)], [one("S1042", ANA, HOME)]],
    "a new name": [[one("S1042", ANA, HOME)], [one("S1042", "Jo Costa", HOME)]],
    "a family's address and the name": [
        [one(None, ANA, HOME), one(None, "Rui Silva", HOME)],
        [one(None, ANA, HOME)],
    ],
    "a third course with both clues": [
        [one("S1042", ANA)],
        [one(None, ANA, HOME)],
        [one("S1042", ANA, HOME)],
    ],
}
APART = {
    "a name alone": [[one(None, ANA)], [one(None, ANA)]],
    "namesakes": [[one("S1042", ANA)], [one("S1077", ANA)]],
    "a name as the id": [[one(ANA)], [one(ANA)]],
    "a first name as the id": [[one("ana", ANA)], [one("ana", ANA)]],
    "two platforms": [[one("1717", ANA, space="moodle")], [one("1717", ANA, space="canvas")]],
    "a platform and the school": [[one("1717", ANA, space="moodle")], [one("1717", ANA)]],
    "two sites of one platform": [
        [one("1717", ANA, space="moodle")],
        [one("1717", "Ben Okafor", space="moodle")],
    ],
    "1, 2, 3 and too few classmates": [sheet(*CLASS[:3])] * 2,
    "1, 2, 3 and as many who differ": [
        sheet(*CLASS, *OTHERS, "Hal Reid"),
        sheet(*CLASS, "Hal Reid", *OTHERS),
    ],
    "1, 2, 3 and a name that is only alike": [
        sheet("Daniel Silva", *CLASS),
        sheet("Daniela Silva", *CLASS),
    ],
    "1, 2, 3 and a namesake in the class": [sheet(ANA, *CLASS, *OTHERS)] * 2,
    "1, 2, 3 and a first name": [sheet("Ana S", *CLASS)] * 2,
    "1, 2, 3 and another school id": [
        [one("1", "Hal Reid", other=id_), *sheet(*CLASS, start=2)] for id_ in ("S1042", "S1077")
    ],
    "1, 2, 3 and another address": [
        [one("1", "Hal Reid", to), *sheet(*CLASS, start=2)] for to in (HOME, "hal@s.example")
    ],
    "1, 2, 3 and codes": [sheet("Old Boy 1", "New Girl 2", "Old Boy 3", "New Girl 4")] * 2,
    "1, 2, 3 and stand-ins": [sheet("Pupil One", "Pupil Two", "Pupil Three", "Pupil Four")] * 2,
    "S001 and no names": [sheet(None, None, ids="S{:03}"), sheet(None, None, ids="S{:03}")],
    "a namesake at the same place in another numbering": [
        sheet(*CLASS, start=1001),
        sheet(ANA, *OTHERS, start=1001),
    ],
    "an id and only a surname in common": [[one("S1042", ANA)], [one("S1042", "Rui Silva")]],
    "siblings": [[one(None, ANA, HOME)], [one(None, "Rui Silva", HOME)]],
    "twins": [[one(None, "Daniel Silva", HOME)], [one(None, "Daniela Silva", HOME)]],
    "sisters": [[one(None, "Maria Silva", HOME)], [one(None, "Ana Maria Silva", HOME)]],
    "siblings without names": [[one("S1042", None, HOME)], [one("S1077", None, HOME)]],
    "either sibling": [
        [one("7", None, HOME)],
        [one(None, ANA, HOME)],
        [one(None, "Rui Silva", HOME)],
    ],
    "either namesake": [[one(None, ANA, HOME)], [one("1", ANA, HOME), one("2", ANA, HOME)]],
    "a placeholder": [[one(None, ANA, "none@s.example")], [one(None, ANA, "none@s.example")]],
    "a tutor's address": [
        [one(None, name, "mr.lee@s.example") for name in CLASS],
        [one(None, name, "mr.lee@s.example") for name in (ANA, *OTHERS)],
    ],
    "a nameless bridge": [
        [one("S1042", ANA)],
        [one(None, "Rui Silva", HOME)],
        [one("S1042", None, HOME)],
    ],
}


@pytest.mark.parametrize("case", [*SAME, *APART])
def test_only_an_id_or_an_address_joins(case):
    courses = (SAME | APART)[case]
    first, second, *_ = linked(*courses)
    assert (first[0] == second[0]) == (case in SAME)
    *_, second, first = linked(*reversed(courses))
    assert (first[0] == second[0]) == (case in SAME)


@pytest.mark.parametrize("seed", range(5))
def test_a_school_of_namesakes_and_siblings_has_no_wrong_join(seed):
    """Families share an address, 40 names serve 200 pupils, and three systems count from 1."""
    rng = random.Random(seed)
    given = ["Ana", "Anna", "Daniel", "Daniela", "Rui", "Sam", "Kim", "Lea"]
    surnames = ["Silva", "Lee", "Khan", "Berg", "Novak"]
    pupils = [
        (f"{first} {surnames[family % 5]}", f"home{family}@example.org")
        for family in range(100)
        for first in rng.sample(given, 2)
    ]
    numbers = {space: rng.sample(range(1, 201), 200) for space in ("moodle", "canvas")}

    def record(way, row, pupil):
        name, home = pupils[pupil]
        if way in numbers:
            return one(str(numbers[way][pupil]), name, space=way)
        if way == "school":
            return one(f"S{7000 + pupil}", name, home)
        return one(str(row + 1), name, home if way == "address" else "n/a@example.org")

    ways = ["school", "address", "sheet", *numbers] * 6
    classes = [rng.sample(range(200), 25) for _ in ways]
    courses = [
        [record(way, *at) for at in enumerate(members)]
        for way, members in zip(ways, classes, strict=True)
    ]
    found = [
        (number, pupil, way)
        for way, members, given in zip(ways, classes, linked(*courses), strict=True)
        for pupil, number in zip(members, given, strict=True)
    ]
    assert len({(number, pupil) for number, pupil, _ in found}) == len({n for n, _, _ in found})
    for kinds in (("school", "address"), ("moodle",), ("canvas",)):
        pairs = {(number, pupil) for number, pupil, way in found if way in kinds}
        assert len(pairs) == len({pupil for _, pupil in pairs})
