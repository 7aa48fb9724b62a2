"""What a cached result read, so that it outlasts every change to anything else.

An analysis is handed a twin of its source, which notes each field and each table of entries that is
read. If the twin is still alive afterwards, the result holds on to it and could read more later, so
it counts as having read everything. No analysis has to declare anything.
"""

import weakref
from collections.abc import Callable, Hashable, Iterator, Mapping
from dataclasses import dataclass, field, fields
from typing import TYPE_CHECKING, Any, NamedTuple, Self

import pandas as pd

MOST_REMEMBERED = 400
ENTRIES = "entries"  # this field is followed table by table
EVERYTHING = "__dict__"  # which is also what `vars` and `copy` read
_ITSELF = object()
_own = object.__getattribute__


class Remembered(NamedTuple):
    result: Any
    read: frozenset[Hashable]


@dataclass(frozen=True, eq=False, repr=False)
class Source:
    """What analyses read, and where their results are remembered. A subclass has `entries`.

    Each reader gets their own copy of a table. A field that says `compare=False` must not be able
    to change a result.
    """

    memo: dict[Hashable, Remembered] = field(default_factory=dict, init=False, compare=False)
    # Results that are sources too, and out of date. Their successors inherit from them.
    _outdated: dict[Hashable, "Source"] = field(default_factory=dict, init=False, compare=False)
    _read: set[Hashable] | None = field(default=None, init=False, compare=False)  # a twin's

    if not TYPE_CHECKING:  # or mypy would accept any attribute

        def __getattribute__(self, name: str) -> Any:
            if (read := _own(self, "_read")) is not None:
                read.add(name)
                if name == ENTRIES:
                    return _Entries(self)
            return own_copy(_own(self, name))

    def __getstate__(self) -> dict[str, Any]:
        """Another process gets the data, and no results."""
        return vars(self) | {"memo": {}, "_outdated": {}, "_read": None}

    def remember(self, key: Hashable, compute: Callable[[Self], Any]) -> Any:
        memo = self.memo
        found = memo.pop(key, None) or self._computed(key, compute)
        memo[key] = found  # last, so that the least used goes first
        if len(memo) > MOST_REMEMBERED:
            memo.pop(next(iter(memo.copy())), None)
        self._note(found.read)
        return self if found.result is _ITSELF else found.result

    def inherit(self, before: "Source") -> None:
        """Take over the results that read only what is the same here as it was there."""
        changed = self.changed_since(before)
        for key, old in before.memo.copy().items():
            if old.read.isdisjoint(changed):
                self.memo.setdefault(key, old)
            elif isinstance(old.result, Source):
                self._outdated[key] = old.result

    def is_same_as(self, other: "Source") -> bool:
        return self.changed_since(other) == {EVERYTHING}

    def changed_since(self, before: "Source") -> set[Hashable]:
        now, then = _parts(self), _parts(before)
        return {EVERYTHING} | {
            name for name in now | then if not _same(now.get(name), then.get(name))
        }

    def _computed(self, key: Hashable, compute: Callable[[Self], Any]) -> Remembered:
        read: set[Hashable] = set()
        twin = object.__new__(type(self))
        _own(twin, "__dict__").update(_own(self, "__dict__"), _read=read)
        try:
            result = compute(twin)
        finally:  # a caller may catch "too few to tell", and then depends on why it was said
            self._note(read)
        if result is twin:
            result = _ITSELF
        elif (outdated := self._outdated.pop(key, None)) and type(result) is type(outdated):
            result.inherit(outdated)
        alive = weakref.ref(twin)
        del twin
        return Remembered(result, frozenset(read if alive() is None else {EVERYTHING}))

    def _note(self, read: set[Hashable] | frozenset[Hashable]) -> None:
        if self._read is not None:
            self._read.update(read)


def own_copy(value: Any) -> Any:
    """pandas copies the data of a table only when it is written to, so this costs little."""
    return value.copy(deep=False) if isinstance(value, pd.DataFrame | pd.Series) else value


class _Entries(Mapping[str, Any]):
    """A twin's entries. A view that is made from the twin reads its own through this too."""

    def __init__(self, twin: Source) -> None:
        self._twin, self._tables = twin, _own(twin, ENTRIES)

    def __getitem__(self, name: str) -> Any:
        self._twin._note({(ENTRIES, name)})
        return own_copy(self._tables[name])

    def __iter__(self) -> Iterator[str]:
        return iter(self._tables)

    def __len__(self) -> int:
        return len(self._tables)

    def __reduce__(self) -> tuple[Any, ...]:
        return dict, (dict(self),)


def _parts(source: Source) -> dict[Hashable, Any]:
    parts: dict[Hashable, Any] = {f.name: _own(source, f.name) for f in fields(source) if f.compare}
    tables = parts[ENTRIES]
    return parts | {(ENTRIES, name): tables[name] for name in tables} | {ENTRIES: list(tables)}


def _same(one: Any, other: Any) -> bool:
    if one is other or type(one) is not type(other):
        return one is other
    if not isinstance(one, pd.DataFrame):
        return bool(one == other)
    # `equals` overlooks the order of categories, which analyses use as row numbers.
    return one.equals(other) and all(
        a.categories.equals(b.categories)
        for a, b in zip(one.dtypes, other.dtypes, strict=True)
        if isinstance(a, pd.CategoricalDtype)
    )
