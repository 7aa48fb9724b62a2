"""A Monday in a real browser: add the log, write to all who owe Lab 3, see who is back."""

import csv
import re
import sys
from datetime import datetime, timedelta
from string import ascii_lowercase as LETTERS

import pytest

from analytics import api
from tests.browser import free_port, new_tab, running, settle, visit
from tests.builders import real

MONDAYS = [datetime(2018, 2, 19, 8) + timedelta(weeks=n) for n in range(3)]
LAB, HANDED_IN = (
    "Assignment: Lab 3 Upload",
    "The user has accepted the statement of the submission.",
)
WHO = "User full name"
# The app as it is, but for its clock, which reads a file.
ON_OUR_CLOCK = """
import datetime, pathlib, sys
from analytics.cli.main import main
from analytics.course import clock
file = pathlib.Path(sys.argv.pop(1))
clock.instant = lambda: datetime.datetime.fromisoformat(file.read_text()).astimezone()
main()
"""


def dublin():
    with real("moodle-dublin/log.csv").open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def generated(owing):
    """A class in which this many skip Lab 3, and a third of those then stop coming."""
    rows = []
    for day in reversed(range(42)):
        time = datetime(2018, 1, 22, 10) + timedelta(days=day)
        for n in range(2 * owing + 4) if day % 7 in (0, 3) else ():
            row = {
                "Time": f"{time.day} {time:%b, %H:%M}",
                WHO: f"P{LETTERS[n // 26]}{LETTERS[n % 26]} Example",
            }
            if n >= owing // 3 or day < 21:
                seen = {"Event context": f"File: Week {day // 7 + 1}", "Component": "File"}
                rows.append(row | seen | {"Event name": "Course module viewed"})
            if n >= owing and day == 17:
                rows.append(
                    row | {"Event context": LAB, "Component": "Assignment", "Event name": HANDED_IN}
                )
    return [row | {"Affected user": "-", "Description": "", "Origin": "web"} for row in rows]


def when(row):
    return datetime.strptime(f"2018 {row['Time']}", "%Y %d %b, %H:%M")


def upload(rows, monday, folder):
    path = folder / f"log {monday.day}.csv"
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, list(rows[0]))
        writer.writeheader()
        writer.writerows(row for row in rows if when(row) < monday)
    return path


@pytest.mark.parametrize("size", ["Dublin", 3, 50])
def test_eight_clicks_from_the_new_log_to_everyone_recorded(
    size, workspace, browser, tmp_path, set_clock
):
    rows = dublin() if size == "Dublin" else generated(size)
    time, port, clicks = tmp_path / "time", free_port(), []
    last_week, today, next_week = (upload(rows, monday, tmp_path) for monday in MONDAYS)
    so_far = [row for row in rows if when(row) < MONDAYS[1]]
    owing = {row[WHO] for row in so_far} - {
        row[WHO] for row in so_far if (row["Event context"], row["Event name"]) == (LAB, HANDED_IN)
    }
    back = owing & {row[WHO] for row in rows if MONDAYS[1] < when(row) < MONDAYS[2]}
    assert 0 < len(back) < len(owing) == (39 if size == "Dublin" else size)
    set_clock(MONDAYS[0])
    api.import_files(workspace, [last_week], course="Class", year=2018)
    tab = new_tab(browser, permissions=["clipboard-read", "clipboard-write"])

    def click(role, name, **options):
        tab.get_by_role(role, name=name, **options).first.click()
        clicks.append(name)

    def add(file, monday):
        time.write_text(str(monday))
        visit(tab, f"{url}/data")
        tab.locator("input[type=file]").set_input_files(file)
        clicks.append("the file")
        click("button", re.compile(r"\bAdd$"))
        click("button", "See who needs you")

    def copied(press, label):
        tab.evaluate("navigator.clipboard.writeText('')")
        press("button", label)
        for _ in range(100):
            if text := tab.evaluate("navigator.clipboard.readText()"):
                return text
            tab.wait_for_timeout(50)

    time.write_text(str(MONDAYS[1]))
    command = [sys.executable, "-c", ON_OUR_CLOCK, time, "app", "--no-browser", "--port", str(port)]
    with running(command, port) as url:
        add(today, MONDAYS[1])
        click("tab", "Write to them")
        settle(tab)
        click("combobox", "Write to")
        click("option", "Missing: Lab 3")
        settle(tab)
        written = copied(click, f"Copy all {len(owing)} messages")
        click("button", f"Record {len(owing)} as contacted")
        tab.get_by_text(f"{len(owing)} learners recorded as contacted").wait_for()
        assert len(clicks) <= 8
        contacted = workspace.course("Class").view().entries["followups"]["learner_id"]
        assert len(contacted) == len(owing)
        assert all(
            re.search("records show: .*“Lab 3 Upload”", one) for one in written.split("\n\n\n")
        )
        if size == 3:  # the rest does not depend on the size
            return tab.context.close()
        settle(tab)
        assert set(copied(click, "Copy the names").splitlines()) == owing

        # The click that ends an edit must copy the new words.
        tab.get_by_role("textbox", name="Message", exact=True).fill("Falta {work}.")
        assert copied(click, "Copy this message") == "Falta “Lab 3 Upload”."

        add(next_week, MONDAYS[2])
        said = tab.get_by_text(f"{len(back)} of {len(owing)} learners came back").first
        said.wait_for()
        named = {name for name in owing if name in said.locator("..").inner_text()}
        assert named and named <= back
        assert not tab.locator('[data-testid="stException"], .sp-problem').count()
        tab.context.close()
