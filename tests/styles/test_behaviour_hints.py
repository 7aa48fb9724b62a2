import re

import numpy as np
import pandas as pd
import pytest

from analytics.demo.simulate import Scenario, simulate
from analytics.styles.dimensions import DIMENSIONS, POLE_WORDS, POLES, STYLES
from analytics.styles.groupings import caveat, grouping, groupings, peer_groups
from analytics.styles.hints import hint_check, trial
from analytics.styles.patterns import PATTERNS, clicks_made, pattern_values
from analytics.styles.profiles import clusters, profiles
from analytics.styles.routines import routine
from analytics.styles.study_groups import UNPLACED, study_groups
from analytics.styles.use import habits, sides
from tests.builders import make_course, make_view, real
from tests.styles.cohorts import ils, short, two_habits

A_STYLE = re.compile("|".join([*STYLES, *(pole for poles in POLES.values() for pole in poles)]))


def test_patterns_are_shares_and_rates_of_a_learners_own_activity():
    kinds = {"text": "content", "film": "video", "quiz": "test", "chat": "forum"}
    resources = [
        {"resource_id": name, "kind": kind, "position": place}
        for place, (name, kind) in enumerate(kinds.items())
    ]
    visits = [("film", "view", 0), ("text", "view", 2), ("text", "view", 6), (None, "view", 16)]
    visits += [
        ("chat", "view", 17),
        ("chat", "post", 18),
        ("quiz", "submit", 19),
        ("film", "view", 20),
    ]
    other = [
        (name, "view", minute)
        for minute, name in enumerate(["text", *["chat"] * 3, "quiz", "film"])
    ]
    events = [
        {
            "learner_id": who,
            "resource_id": name,
            "action": action,
            "time": f"2025-03-03 09:{minute:02}",
        }
        for who, steps in {"a": visits, "b": other, "idle": visits[:2]}.items()
        for name, action, minute in steps
    ]
    values = pattern_values(make_view(resources=resources, events=events))
    expected = {
        "reading": 2 / 7, "reading_time": 7 * 60, "rereading": 2, "pictures": 2 / 7, "doing": 1 / 8,
        "posting": 1 / 8, "listening": 1 / 2, "course_page": 1 / 8,
    }  # fmt: skip
    assert values.iloc[0][list(expected)].to_dict() == pytest.approx(expected)
    assert "examples" not in values  # what a course lacks is no evidence
    assert values.iloc[2].isna().all()


def test_a_log_alone_splits_watchers_from_readers_and_says_what_they_do():
    view = make_view(**two_habits())
    table = clusters(view).set_index("learner_id")
    assert table["cluster"].groupby(table.index.str[0]).nunique().tolist() == [1, 1]
    assert table["cluster"].nunique() == 2
    assert table.loc["r0", "use"].startswith("Readers. They read more")
    assert table.loc["w0", "use"].startswith("Little reading. They read less")
    assert "use video and pictures more" in habits(view, np.arange(6, 12))
    assert "mostly show who is active" in caveat(view, "cluster")


def test_a_log_alone_gives_nobody_a_style_a_routine_or_a_study_group():
    view = make_view(**two_habits(50))
    assert profiles(view)[["style", *DIMENSIONS]].isna().all(axis=None)
    assert routine(view, "w0") == []
    assert set(study_groups(view)["place"]) == {UNPLACED}
    assert groupings(view) == ["cluster"]
    assert "not learning styles" in caveat(view, "style")


@pytest.mark.parametrize(
    "command",
    [
        "styles",
        "paths",
        "paths --by input",
        "completion --by style",
        "compare --by cluster",
        "recommend --method style-cluster",
    ],
)
def test_commands_on_a_log_alone_speak_of_use_and_name_no_style(workspace, cli, command):
    log = simulate(Scenario(learners=50, resources=24)).log[["learner_id", "resource_id", "time"]]
    make_course(workspace, events=log.to_dict("records"))
    done = cli(*command.split(), "--course", "Class", "--format", "csv")
    assert done.code == 0
    assert any(one.high in done.out or one.low in done.out for one in PATTERNS.values())
    assert "not learning styles" in done.err + done.out
    assert not A_STYLE.search(done.out.replace("Active days", ""))


def test_a_cluster_is_still_chosen_by_its_number(workspace, cli):
    view = make_course(workspace, **two_habits()).view()
    chosen = [word for n in clusters(view)["cluster"].unique() for word in ("--group", n)]
    assert cli("compare", "--course", "Class", "--by", "cluster", *chosen).code == 0


def test_those_who_were_not_asked_never_join_a_cluster_that_is_named_for_a_style():
    view = make_view(**two_habits(60), styles=[short(f"w{n}", "aaaa") for n in range(25)])
    ids = view.learners["learner_id"]
    [named] = [group for group in peer_groups(view) if A_STYLE.search(group.label)]
    assert set(ids.iloc[named.members]) == {f"w{n}" for n in range(25)}
    assert sorted(np.concatenate([group.served for group in peer_groups(view)])) == [*range(60)]
    labels = grouping(view, "cluster")
    assert labels["w0"] == "1" and labels["w29"].endswith(" (Little reading)")
    assert grouping(view, "style").count() == 25


def test_a_handful_of_learners_is_no_class_to_compare_with():
    assert clusters(make_view(**two_habits(4)))["cluster"].isna().all()


@pytest.mark.parametrize("daily", [False, True])
def test_a_log_with_no_kinds_still_gives_a_split(daily):
    log = simulate(Scenario(learners=40)).log[["learner_id", "resource_id", "time"]]
    log = log.assign(time=log["time"].dt.floor("D" if daily else "s"), daily=daily)
    table = clusters(make_view(events=log.to_dict("records")))
    assert table["cluster"].notna().mean() > 0.9
    assert table["cluster"].nunique() >= 6


@pytest.mark.parametrize("effect", [0, 2])
def test_the_log_names_preferences_only_where_styles_shape_behaviour(effect):
    view = simulate(Scenario(learners=300, style_effect=effect, seed=3)).view()
    assert hint_check(view)["used"].any() == profiles(view)["provisional"].any() == bool(effect)


@pytest.mark.parametrize(("asked", "side"), [(24, -1), (15, np.nan)])
def test_a_hint_is_earned_on_enough_learners_and_for_its_own_dimension(asked, side):
    results = [
        ils(f"{habit}{number}", input=score, processing=5)
        for habit, score in (("w", -7), ("r", 7))
        for number in range(1, asked + 1)
    ]
    row = profiles(make_view(**two_habits(50), styles=results)).set_index("learner_id").loc["w0"]
    assert row[["input", "processing"]].tolist() == pytest.approx([side, np.nan], nan_ok=True)


def test_real_activity_counts_never_beat_the_commonest_side():
    rows = pd.read_csv(real("ils/jordan-counts-and-poles.csv"))
    for name, most in {
        "Processing": 366,
        "Perception": 410,
        "Input": 372,
        "Understanding": 317,
    }.items():
        signs = np.array([POLE_WORDS[word.lower()][1] for word in rows[name]])
        found = trial(rows.select_dtypes("number").rank().to_numpy(), signs)
        assert (found["floor"], found["used"]) == (most / 480, False)


@pytest.mark.parametrize(
    ("file", "options", "course", "active"),
    [
        ("oulad/oulad-AAA-2013J.zip", [], "AAA-2013J", 378),
        ("moodle-dublin/log.csv", ["--course", "Dublin", "--year", 2018], "Dublin", 113),
    ],
)
def test_real_logs_give_a_split_that_is_not_just_how_busy_learners_are(
    workspace, cli, file, options, course, active
):
    assert cli("import", real(file), *options).code == 0
    view = workspace.course(course).view()
    table = sides(view)
    assert 0.95 * active <= table["cluster"].count() <= active
    assert table["cluster"].nunique() >= 12
    assert table[list(DIMENSIONS)].corrwith(pd.Series(clicks_made(view)).rank()).abs().max() < 0.2
