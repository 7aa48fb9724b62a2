"""Who is one person in several courses.

A wrong join shows one child's marks to another's parents, and lets an erasure take the wrong child.
So only an id or an address joins, a name can only speak against it, and any doubt leaves people
apart. docs/across-courses.md has the rules in words.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence, Set
from functools import cache, partial
from itertools import combinations, product
from typing import Any

import msgspec

from analytics.names import alike, bare_id, is_whole_name, name_key, words
from analytics.people.identity.records import Record

# The school's own numbering. These two gradebooks give the school's ids, not the platform's.
SCHOOL, SCHOOLS_OWN = "own", ("own", "blackboard", "brightspace")
LARGEST_FAMILY = 4  # an address under more names than this is an office's
FEWEST_TO_VOUCH = 3  # classmates whose ids and names agree, to let a nickname or a 17 through
PLACEHOLDER = re.compile(
    r"(no|none|null|n.?a|x+|unknown|missing|blank|tb[acd]|test|dummy|placeholder|nobody|example"
    r"|(no.?)?e?.?mail|(no|do.?not).?reply|admin|office|info|reception|school|student|pupil"
    r"|parents?)@.*"
)
_NUMBERED = re.compile(r"(.*?)(\d{1,18})")

Id = tuple[str, str]  # whose numbering it is, and the id without case or leading zeros
Entry = tuple[str, str]  # a plain number, and the key of a whole name beside it


class Clues(msgspec.Struct, frozen=True, gc=False):
    """What one course knows of someone that another course could know too."""

    key: str  # the terms of a split course share it
    names: tuple[str, ...]
    addresses: tuple[str, ...]
    ids: tuple[Id, ...]
    counted: tuple[Id, ...]  # those of `ids` that count from the start, as S01, S02 do
    numbers: tuple[str, ...]  # plain ones such as 17, which may be only a sheet's row numbers


def clues_in(
    people: Mapping[str, Sequence[Record]], keys: Mapping[str, str], copied: Collection[int] = ()
) -> dict[str, Clues]:
    """By learner id. The `copied` imports hold StudyPath's ids, which are in nobody's numbering."""
    given = {
        learner_id: {id_ for r in records if set(r.imports) - set(copied) for id_ in _ids(r)}
        for learner_id, records in people.items()
    }
    every = {id_ for theirs in given.values() for id_ in theirs}
    counted = _counting(every)
    plain = {id_ for id_ in every if id_[0] == SCHOOL and _is_row_number(id_[1])}

    def bare(ids: set[Id]) -> tuple[Id, ...]:
        return tuple(sorted({(space, bare_id(id_)) for space, id_ in ids - (plain & counted)}))

    return {
        learner_id: Clues(
            keys[learner_id],
            tuple(sorted({r.full_name for r in records if _is_named(r)})),
            tuple(sorted({r.address for r in records if r.address})),
            bare(given[learner_id]),
            bare(given[learner_id] & counted),
            tuple(sorted(bare_id(id_) for _, id_ in given[learner_id] & plain)),
        )
        for learner_id, records in people.items()
    }


def link(courses: Sequence[Sequence[Clues]]) -> list[list[int]]:
    """A number for everyone in every course, which is the same where they are one person."""
    people = _People(courses)
    by_key, by_both, by_address, by_id, by_entry = (
        defaultdict[Any, list[int]](list) for _ in range(5)
    )
    for at, clues in enumerate(people.clues):
        addresses = [one for one in clues.addresses if not PLACEHOLDER.fullmatch(one)]
        by_key[clues.key].append(at)
        for address in addresses:
            by_address[address].append(at)
        telling = sorted(_telling(clues))
        for id_ in clues.ids if clues.names else telling:
            by_id[id_].append(at)
        for both in product(addresses, telling):
            by_both[both].append(at)
        for entry in sorted(_entries(clues)):
            by_entry[entry].append(at)

    for holders in by_key.values():
        people.join(holders, lambda *_: True)
    for (_, id_), holders in by_both.items():
        people.join(holders, partial(people.in_one_numbering, id_))
    for holders in by_address.values():
        if (family := len(people.by_name(holders))) <= LARGEST_FAMILY:
            people.join(people.named(holders), partial(people.are_one_child, family > 1))
    for id_, holders in by_id.items():
        names = people.by_name(holders)
        for group in names if len(names) > LARGEST_FAMILY else [people.named(holders)]:
            people.join(group, partial(people.own_one_id, id_))
    for entry, holders in by_entry.items():
        people.join(holders, partial(people.on_one_list, entry))
    # Last, so that someone without a name can never be the bridge between two who have one.
    for holders in (*by_id.values(), *by_address.values()):
        people.join_nameless(holders)
    numbers = iter(people.number)
    return [[next(numbers) for _ in course] for course in courses]


def could_be_one(one: Sequence[Clues], other: Sequence[Clues]) -> bool:
    """Of two people who are not joined: they have one name, and no ids that tell them apart."""
    first, second = ({name_key(n) for c in theirs for n in c.names} for theirs in (one, other))
    return not first.isdisjoint(second) and not _rivals(_telling(*one), _telling(*other))


class _People:
    """Everyone's place in each course, numbered through, and which places are one person's."""

    def __init__(self, courses: Sequence[Sequence[Clues]]) -> None:
        self.clues = [clues for course in courses for clues in course]
        self.course = [at for at, course in enumerate(courses) for _ in course]
        self.number = list(range(len(self.clues)))
        self.places = [{course: at} for at, course in enumerate(self.course)]  # by `number`
        self.names_by_id = cache(
            lambda course: {id_: c.names for c in courses[course] if c.names for id_ in c.ids}
        )
        self.votes = cache(self._votes)
        self.list_of = cache(lambda course: _numbered_list(courses[course]))
        self.vouched = cache(self._vouched)

    def named(self, holders: list[int]) -> list[int]:
        return [at for at in holders if self.clues[at].names]

    def by_name(self, holders: list[int]) -> list[list[int]]:
        groups = defaultdict(list)
        for at in self.named(holders):
            groups[name_key(self.clues[at].names[0])].append(at)
        return list(groups.values())

    def join(self, holders: list[int], fit: Callable[[int, int], bool]) -> None:
        """Join those holders of one clue who fit, unless one fits two people of a single course."""
        if len({self.number[at] for at in holders}) < 2:
            return
        in_course = defaultdict(list)
        for at in holders:
            in_course[self.course[at]].append(at)
        twins = [two for group in in_course.values() for two in combinations(group, 2) if fit(*two)]
        groups: list[list[int]] = []
        for at in holders:
            if any(fit(at, one) for one, _ in twins):
                continue
            for group in groups:
                if any(fit(at, other) for other in group) and self._merge(at, group[0]):
                    group.append(at)
                    break
            else:
                groups.append([at])

    def join_nameless(self, holders: list[int]) -> None:
        """Only where the clue is nobody else's, for all that the other courses show."""
        if len(self.named(holders)) == len(holders):
            return
        people = [self.places[number].values() for number in {self.number[at] for at in holders}]
        if len(people) < 2 or sum(any(self.clues[at].names for at in one) for one in people) > 1:
            return
        # Two students' numbers under one address are likelier a brother's and a sister's.
        ids = {_telling(*(self.clues[at] for at in one)) for one in people}
        if not any(_rivals(*two) for two in combinations(ids, 2)):
            self.join(holders, lambda *_: True)

    def are_one_child(self, shared: bool, one: int, other: int) -> bool:
        """Under one address. `alike` would take Daniel for his sister Daniela."""
        if shared and self._have_rival_ids(one, other):
            return False
        return any(
            name_key(a) == name_key(b) or _adds_a_middle_name(a, b)
            for a, b in product(self.clues[one].names, self.clues[other].names)
        )

    def own_one_id(self, id_: Id, one: int, other: int) -> bool:
        pairs = list(product(self.clues[one].names, self.clues[other].names))
        agree, differ = self.votes(self.course[one], self.course[other], id_[0])
        if agree <= differ:  # each course numbers its people in a way of its own
            return False
        return any(_same(*pair) for pair in pairs) or (
            agree >= FEWEST_TO_VOUCH and any(_share_a_word(*pair) for pair in pairs)
        )

    def in_one_numbering(self, id_: Id, one: int, other: int) -> bool:
        """With both an id and an address in common, someone may even have changed their name."""
        agree, differ = self.votes(self.course[one], self.course[other], id_[0])
        return differ <= agree + 1

    def on_one_list(self, entry: Entry, one: int, other: int) -> bool:
        """Under one plain number and one whole name, which nothing else that they have belies."""
        first, second = (set(self.clues[at].addresses) for at in (one, other))
        return (
            entry in self.vouched(self.course[one], self.course[other])
            and not (first and second and first.isdisjoint(second))
            and not self._have_rival_ids(one, other)
        )

    def _vouched(self, one: int, other: int) -> set[Entry]:
        """The entries that two courses share, if there are enough to show a single numbering."""
        first, second = self.list_of(one), self.list_of(other)
        agreed = first & second
        numbers = {number for number, _ in agreed}
        differ = ({number for number, _ in first} & {number for number, _ in second}) - numbers
        if len(numbers) <= max(FEWEST_TO_VOUCH, len(differ)):
            return set()
        # Any two classes may be written as Student One, Student Two and so on.
        return set() if set.intersection(*(set(name.split()) for _, name in agreed)) else agreed

    def _votes(self, one: int, other: int, space: str) -> tuple[int, int]:
        """Of the ids that two courses both give a name, how many agree in it, and how many not."""
        first, second = self.names_by_id(one), self.names_by_id(other)
        said = Counter(
            any(_same(*pair) for pair in product(first[id_], second[id_]))
            for id_ in first.keys() & second.keys()
            if id_[0] == space
        )
        return said[True], said[False]

    def _have_rival_ids(self, one: int, other: int) -> bool:
        return _rivals(_telling(self.clues[one]), _telling(self.clues[other]))

    def _merge(self, one: int, other: int) -> bool:
        """Whether they are one now. Two people whom a course tells apart never are."""
        kept, gone = sorted((self.number[one], self.number[other]))
        if kept != gone and self.places[kept].keys().isdisjoint(self.places[gone]):
            self.places[kept] |= self.places[gone]
            for at in self.places[gone].values():
                self.number[at] = kept
        return self.number[one] == self.number[other]


def _entries(clues: Clues) -> set[Entry]:
    pairs = product(clues.numbers, clues.names)
    return {(number, name_key(name)) for number, name in pairs if is_whole_name(name)}


def _numbered_list(course: Sequence[Clues]) -> set[Entry]:
    """Without namesakes, who may be in either order on two copies of one list."""
    bearers = Counter(name for clues in course for name in set(map(name_key, clues.names)))
    return {entry for clues in course for entry in _entries(clues) if bearers[entry[1]] == 1}


def _ids(record: Record) -> Iterator[Id]:
    for id_ in record.ids:
        own = id_ != record.source_id or record.space in SCHOOLS_OWN
        # A teacher who types names as ids has given no id. A platform's usernames are unique.
        typed = id_ == record.source_id and not record.id_space and _is_in_name(id_, record)
        if not (typed or " " in id_ or "@" in id_):
            yield SCHOOL if own else record.space, id_.casefold()


def _is_in_name(id_: str, record: Record) -> bool:
    return not any(map(str.isdigit, id_)) and set(words(id_)) <= set(words(record.full_name))


def _counting(ids: set[Id]) -> set[Id]:
    """The ids such as 3 or S03, of whose lower numbers the course has about half or more."""
    series = defaultdict(list)
    for space, id_ in ids:
        if found := _NUMBERED.fullmatch(id_):
            series[space, found[1]].append((int(found[2]), id_))
    return {
        (space, id_)
        for (space, _), numbered in series.items()
        for lower, (number, id_) in enumerate(sorted(numbered))
        if number <= 2 * lower + 10
    }


def _is_row_number(id_: str) -> bool:
    """Nobody numbers a sheet 000017."""
    return id_.isdigit() and not (len(id_) > 3 and id_.startswith("0"))


def _telling(*places: Clues) -> frozenset[Id]:
    """The ids that two lists would hardly both have by chance."""
    return frozenset(
        id_
        for clues in places
        for id_ in clues.ids
        if id_ not in clues.counted and len(id_[1]) > 3 and any(map(str.isdigit, id_[1]))
    )


def _is_named(record: Record) -> bool:
    """An anonymised log has a code where the name was."""
    codes = {name_key(id_) for id_ in (*record.ids, record.address) if id_ and " " not in id_}
    is_code = record.name_key in codes and " " not in record.full_name
    return bool(record.name_key) and not is_code


def _same(one: str, other: str) -> bool:
    """A surname alone fits too many, and “Pupil 12” is no slip for “Pupil 13”."""
    return name_key(one) == name_key(other) or (
        _share_a_word(one, other)
        and min(len(words(one)), len(words(other))) > 1
        and re.findall(r"\d+", one) == re.findall(r"\d+", other)
        and alike(one, other)
    )


def _share_a_word(one: str, other: str) -> bool:
    return not set(words(one)).isdisjoint(words(other))


def _adds_a_middle_name(one: str, other: str) -> bool:
    short, full = sorted(
        (words(" ".join(reversed(name.split(",")))) for name in (one, other)), key=len
    )
    return len(short) > 1 and short[0] == full[0] and set(short) < set(full)


def _rivals(one: Set[Id], other: Set[Id]) -> bool:
    """Whether they have different ids of one pattern, such as S1042 and S1077."""

    def patterns(ids: Set[Id]) -> set[Id]:
        return {(space, re.sub(r"\d", "0", id_)) for space, id_ in ids}

    return bool((patterns(one) & patterns(other)) - patterns(one & other))
