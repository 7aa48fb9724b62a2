"""The one way to spare an analysis from being computed twice. What it hands out is read-only."""

import hashlib
import inspect
import os
from collections.abc import Callable
from dataclasses import fields, is_dataclass, replace
from functools import cache, wraps
from pathlib import Path
from threading import Lock
from typing import TYPE_CHECKING, Any, Concatenate, ParamSpec, TypeVar

import cachetools
import numpy as np
import pandas as pd

from analytics.course.memo import Source, own_copy
from analytics.locations import PACKAGE

if TYPE_CHECKING:
    from analytics.course.view import CourseView

P = ParamSpec("P")
R = TypeVar("R")
S = TypeVar("S", bound=Source)


class Shared:
    """For an object that many callers hold: each of them gets their own copy of its tables."""

    if not TYPE_CHECKING:  # or mypy would accept any attribute

        def __getattribute__(self, name: str) -> Any:
            return own_copy(object.__getattribute__(self, name))


def cached(analysis: Callable[Concatenate[S, P], R]) -> Callable[Concatenate[S, P], R]:
    """Remember a result until something that it read changes. Other arguments must be hashable."""
    signature = inspect.signature(analysis)

    @wraps(analysis)
    def remembered(source: S, /, *args: P.args, **kwargs: P.kwargs) -> R:
        def compute(twin: S) -> R:
            result = analysis(twin, *args, **kwargs)
            _lock_arrays(result)
            return result

        key = (analysis, _arguments(signature, args, kwargs))
        return _handed_out(source.remember(key, compute))

    return remembered


def kept(
    analysis: "Callable[Concatenate[CourseView, P], pd.DataFrame]",
) -> "Callable[Concatenate[CourseView, P], pd.DataFrame]":
    """Like `cached`, and also keep a slow table in the workspace, for later commands and restarts.

    So that a note or a new day does not outdate it, the analysis is given no entries and no clock.
    Its key covers all the rest: the view's tables and settings, and its linked courses.
    """

    @wraps(analysis)
    def recalled(view: "CourseView", /, *args: P.args, **kwargs: P.kwargs) -> pd.DataFrame:
        def compute() -> pd.DataFrame:
            return analysis(_records_only(view), *args, **kwargs)

        if view.store is None:
            return compute()
        return _stored(view, _inputs(analysis, view, args, kwargs), compute)

    return cached(recalled)


def keep(
    result: pd.DataFrame, analysis: Callable[..., pd.DataFrame], view: "CourseView", *args: Any
) -> None:
    """Keep a result that was computed elsewhere, where this `kept` analysis will look for it."""
    _stored(view, _inputs(analysis, view, args, {}), lambda: result)


def already_kept(
    analysis: Callable[..., pd.DataFrame], view: "CourseView", *args: Any
) -> pd.DataFrame | None:
    """A `kept` analysis's result if it is there, for a caller that has a cheaper way otherwise."""
    return view.store.recall(_key(_inputs(analysis, view, args, {}))) if view.store else None


def kept_by(
    view: "CourseView", inputs: tuple[object, ...], compute: Callable[[], pd.DataFrame]
) -> pd.DataFrame:
    """Like `kept`, for a small table that depends only on `inputs`, so that any view may use it."""
    return _handed_out(_stored_once(view, inputs, compute))


@cache
def code_version() -> str:
    """A hash of the library's source, so that no stored result outlives the code that made it."""
    digest = hashlib.sha256()
    for folder, _, names in sorted(os.walk(PACKAGE)):
        for name in sorted(name for name in names if name.endswith((".py", ".json"))):
            digest.update(Path(folder, name).read_bytes())
    return digest.hexdigest()[:16]


def _key(inputs: tuple[object, ...]) -> str:
    return hashlib.sha256(repr((inputs, code_version())).encode()).hexdigest()


def _stored(
    view: "CourseView", inputs: tuple[object, ...], compute: Callable[[], pd.DataFrame]
) -> pd.DataFrame:
    if view.store is None:
        return compute()
    key = _key(inputs)
    result = view.store.recall(key)
    if result is None:
        result = compute()
        view.store.keep(key, result)
    return result


_stored_once = cachetools.cached(
    cachetools.LRUCache(64), key=lambda view, inputs, compute: inputs, lock=Lock()
)(_stored)


@cached
def _records_only(view: "CourseView") -> "CourseView":
    return replace(view, entries={}, now=view.as_of)


def _inputs(analysis: Callable[..., Any], view: "CourseView", args: Any, kwargs: Any) -> tuple:
    return (
        analysis.__module__,
        analysis.__qualname__,
        _arguments(inspect.signature(analysis), args, kwargs),
        view.fingerprint,
        [(course_id, other.fingerprint) for course_id, other in view.linked.items()],
    )


def _arguments(signature: inspect.Signature, args: Any, kwargs: Any) -> tuple[Any, ...]:
    if len(signature.parameters) == 1 and not (args or kwargs):
        return ()
    bound = signature.bind(None, *args, **kwargs)
    bound.apply_defaults()
    return tuple(bound.arguments.values())


def _lock_arrays(result: Any) -> None:
    if isinstance(result, np.ndarray):
        result.flags.writeable = False
    elif isinstance(result, list | tuple):
        for part in result:
            _lock_arrays(part)
    elif is_dataclass(result) and not isinstance(result, Source):
        _lock_arrays([vars(result)[field.name] for field in fields(result)])


def _handed_out(result: Any) -> Any:
    return result.copy() if isinstance(result, list | dict) else own_copy(result)
