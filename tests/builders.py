"""Small courses written by hand, and where the real files are."""

import html
import os
import re
from pathlib import Path
from xml.etree import ElementTree

import pandas as pd
import pytest

from analytics.store import imports
from analytics.store.batch import Batch
from analytics.store.scratch import view_of

ROOT = Path(__file__).resolve().parent.parent
REAL_DATA = Path(os.environ.get("STUDYPATH_PUBLIC_DATA") or ROOT.parent / "shared" / "data")


def real(name):
    """A public data file that is not ours to ship; the test skips without that folder."""
    if not REAL_DATA.is_dir():
        pytest.skip("the public data is not on this computer")
    assert (REAL_DATA / name).exists(), f"the public data folder lacks {name}"
    return REAL_DATA / name


def batch(*, learners=(), events=(), resources=(), scores=(), styles=(), answers=(), **rest):
    """A batch from rows that name a `learner_id`.

    A learner may be a bare id, an event (learner_id, resource_id, time), and a resource a bare id.
    """
    roster = [{"learner_id": row} if isinstance(row, str) else dict(row) for row in learners]
    short = ("learner_id", "resource_id", "time")
    events = [dict(zip(short, e, strict=True)) if isinstance(e, tuple) else e for e in events]
    rows = {"events": events, "scores": scores, "styles": styles, "answers": answers}
    rows |= {name: rest.pop(name, ()) for name in ("traits", "attendance", "question_marks")}
    people = {row["learner_id"]: row | {"listed": True} for row in roster}
    for table in rows.values():
        for row in table:
            if row.get("learner_id"):
                people.setdefault(row["learner_id"], {"learner_id": row["learner_id"]})
    numbers = {learner_id: number for number, learner_id in enumerate(people)}

    def numbered(table):
        return _frame(
            {key: value for key, value in row.items() if key != "learner_id"}
            | {"person": numbers.get(row.get("learner_id"))}
            for row in table
        )

    catalogue = [{"resource_id": row} if isinstance(row, str) else row for row in resources]
    return Batch(
        **{"file_name": "test.csv", "kind": "test", **rest},
        people=numbered(row | {"source_id": row["learner_id"]} for row in people.values()),
        resources=_frame({"listed": True} | row for row in catalogue),
        **{name: numbered(table) for name, table in rows.items()},
    )


def make_view(*, settings=(), now=None, **tables):
    return view_of(batch(**tables), settings=settings, now=now)


def make_course(workspace, name="Class", **tables):
    with workspace.filling(name) as course:
        imports.add(course, [batch(**tables)])
    return workspace.course(name)


def page_text(page):
    """All that an AppTest page says through `show`."""
    bodies = [element.proto.body for element in page.get("html")]
    return html.unescape(re.sub(r"<style>.*?</style>|<[^>]+>", "", "\n".join(bodies), flags=re.S))


def title_of(page):
    return re.search(r"<h1[^>]*>(.*?)<", "".join(one.proto.body for one in page.get("html")))[1]


def tables(page):
    """The tables that an AppTest page shows, short or long, in order."""
    found = []
    for node in page.main:
        if node.type in ("dataframe", "arrow_data_frame"):
            found.append(node.value)
        elif node.type == "html" and 'class="sp-table"' in node.proto.body:
            head, *rows = ElementTree.fromstring(node.proto.body).iter("tr")
            cells = [[_cell(one) for one in row] for row in rows]
            found.append(pd.DataFrame(cells, columns=[one.get("data-column") for one in head]))
    return found


def _cell(shown):
    text = "".join(shown.itertext())
    if text == "–":
        return None
    is_number = shown.get("class") == "sp-number" and not text.endswith("%")
    return float(text.replace(",", "")) if is_number else text


def _frame(rows):
    frame = pd.DataFrame(list(rows))
    for column in {"time", "joined", "withdrawn", "opens", "due"} & set(frame):
        frame[column] = pd.to_datetime(frame[column], format="ISO8601")
    return frame
