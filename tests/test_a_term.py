"""One class through one term, by the commands that its teacher would type, on a stopped clock."""

import pandas as pd
import pytest

from tests.weekly_class import date_of, on

pytestmark = pytest.mark.slow

PUPILS = [f"p{n:02}" for n in range(24)]
BREAK = range(42, 70)
QUITS, SKIPS_ESSAYS, NEVER_COMES = "p03", "p07", "p99"


def log_until(day):
    """Everyone opens a page each weekday, and hands in an essay on every other Friday."""
    rows = []
    for today in (d for d in range(day) if d % 7 < 5 and d not in BREAK):
        for pupil in PUPILS:
            if pupil != QUITS or today < 21:
                rows.append((pupil, f"Page {today}", on(today), "view"))
                if today % 14 == 11:
                    action = "view" if pupil == SKIPS_ESSAYS else "submit"
                    rows.append((pupil, f"Essay {today // 14 + 1}", on(today, 9), action))
    return pd.DataFrame(rows, columns=["learner_id", "resource_id", "time", "action"])


def test_a_term(cli, set_clock, tmp_path):
    def run(*command):
        result = cli(*command, "--course", "9B")
        assert result.code == 0, result.err
        return result

    def table(*command):
        return pd.DataFrame(run(*command, "--format", "json").rows)

    def monday(week):
        """Upload the whole log so far, and read the list."""
        set_clock(on(7 * week, 8))
        log_until(7 * week).to_csv(tmp_path / "log.csv", index=False)
        run("import", tmp_path / "log.csv")
        rows = run("attention", "--format", "json").rows
        return {row["learner_id"]: row["reasons"] for row in rows}

    def control_arm():
        return "control arm" in run("recommend").err

    assert monday(1) == monday(2) == {}
    missing = "Work missing: “Essay 1” (23 of 24 handed it in)."
    assert monday(3) == {SKIPS_ESSAYS: missing}
    week_5 = monday(5)
    assert set(week_5) == {QUITS, SKIPS_ESSAYS}
    assert week_5[QUITS].startswith("Gone quiet: last seen on 26 January, then nothing for 14 days")

    # The class list comes late, and shows someone whom the log never could.
    roster = pd.DataFrame({"learner_id": [*PUPILS, NEVER_COMES]})
    roster.assign(name="Pupil " + roster["learner_id"]).to_csv(tmp_path / "roster.csv", index=False)
    run("import", tmp_path / "roster.csv")
    week_6 = monday(6)
    assert week_6[NEVER_COMES].startswith("Never started") and len(week_6) == 3
    run("start-trial", "--ends", date_of(56), "--yes")
    assert control_arm()

    # In the break nobody else is listed, and the trial ends though no log reaches its last day.
    assert monday(8) == week_6 and control_arm()
    set_clock(on(69))
    assert not control_arm()
    assert "add a newer log" in run("attention").err

    assert set(monday(11)) == set(week_6)
    assert "newer log" not in run("attention").err
    assert not table("completion", "--table", "learners")["finished"].any()
    assert (
        table("attention", "--as-of", date_of(35))
        .set_index("learner_id")["reasons"][SKIPS_ESSAYS]
        .startswith("Work missing: 2 pieces")
    )

    ledger = table("work")
    assert ledger.groupby("learner_id")["missing"].sum()[lambda n: n > 0].to_dict() == {
        QUITS: 2, SKIPS_ESSAYS: 3, NEVER_COMES: 3,
    }  # fmt: skip
    assert cli("backup", tmp_path / "backup.zip").code == 0
    run("delete", "--yes")
    assert cli("restore", tmp_path / "backup.zip", "--yes").code == 0
    pd.testing.assert_frame_equal(table("work"), ledger)

    monday(14)
    set_clock(on(200))
    done = table("completion", "--table", "learners").set_index("learner_id")["finished"]
    assert set(done.index[~done]) == {QUITS, NEVER_COMES}
