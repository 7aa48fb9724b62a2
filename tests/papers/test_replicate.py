"""The papers' printed figures come from the papers, and what is wrong in them from hand counts."""

import io
from dataclasses import replace
from pathlib import Path
from xml.etree import ElementTree

import pandas as pd
import pypdf
import pytest

from analytics import api
from analytics.course import Audience
from analytics.course.audience import sealed
from analytics.errors import NotAllowed
from analytics.papers import replication
from analytics.papers.first import FIRST
from analytics.papers.second import SECOND
from tests.builders import make_course, make_view, page_text, tables

pytestmark = pytest.mark.slow

HOSTILE = r"=cmd() \input{x} 50% & <b>#panic()</b> $"
SMALL = api.Scenario(learners=45, resources=40, trial_share=0.7)


def item(paper, number):
    return next(one for one in paper.items if one.number == number)


def recomputed(paper, number):
    return dict(item(paper, number).recomputed[["Figure", "Recomputed"]].to_numpy())


def ours(made, paper, number):
    return next(parts["ours"] for _, one, parts in made.entries if one is item(paper, number))


def two_clusters(**more):
    """24 and 3 learners of two styles, who all open the same three things in order."""
    signs = {f"l{n:02}": 1 if n < 24 else -1 for n in range(27)}
    dimensions = ("processing", "perception", "input", "understanding")
    titles = [HOSTILE, "Extension for Ada Example", "Notes"]
    return {
        "learners": [{"learner_id": "l00", "name": "Ada Example"}, *list(signs)[1:]],
        "resources": [{"resource_id": f"r{n}", "title": title} for n, title in enumerate(titles)],
        "styles": [
            {"learner_id": who, "source": "ils"} | dict.fromkeys(dimensions, sign)
            for who, sign in signs.items()
        ],
        "events": [(who, f"r{n}", f"2025-03-0{n + 3} 10:00") for who in signs for n in range(3)],
    } | more


@pytest.fixture(scope="module")
def simulated():
    view = api.simulate(SMALL).view()
    return view, api.replicate(view)


def test_every_table_and_figure_is_there_under_its_own_number():
    def numbers(tables, figures):
        counts = {"Table": tables, "Figure": figures}
        return [f"{kind} {n + 1}" for kind, count in counts.items() for n in range(count)]

    assert [one.number for one in FIRST.items] == numbers(7, 4)
    assert [one.number for one in SECOND.items] == [*numbers(10, 12), "Section 5.1"]


def test_the_first_papers_figures_come_out_as_printed():
    table_7 = recomputed(FIRST, "Table 7")
    assert [table_7[f"Question {n}: t"] for n in (1, 13, 16)] == [
        "3.292299",
        "2.832644",
        "3.992065",
    ]
    assert table_7["Question 16: p, two-tailed"] == "0.000199"
    table_4 = recomputed(FIRST, "Table 4")
    assert [table_4[f"Vote: {name}"] for name in ("accuracy", "MAE", "RMSE")] == [
        "94.44%", "0.0069", "0.0833",
    ]  # fmt: skip
    holm = item(FIRST, "Table 7").example().table
    assert list(holm["Holm's p, of 23"]) == pytest.approx([0.0386, 0.1360, 0.0046], abs=1e-4)
    assert list(holm["Holm's p, of 43"]) == pytest.approx([0.0738, 0.2655, 0.0086], abs=1e-4)


def test_only_the_papers_known_slips_fail_to_match_and_each_is_explained():
    differing = {
        (paper.name[0], one.number): list(wrong["Recomputed"])
        for paper in replication.PAPERS
        for one in paper.items
        if len(wrong := one.recomputed[one.recomputed["Matches"] == "no"]) and one.why
    }
    assert differing == {
        ("T", "Table 2"): ["GIVeA"],
        ("T", "Table 6"): ["5", "4", "12", "2"],
        ("B", "Table 4"): ["7"],
        ("B", "Table 5"): ["3", "3", "2", "1", "1"],
        ("B", "Table 6"): ["2", "3", "2", "3"],
        ("B", "Table 9"): ["0.216", "0.326"],
    }
    assert "explain the other 17" in replication.verdict()


def test_the_second_papers_worked_examples():
    assert set(item(SECOND, "Table 3").example().table["Sequence"]) == {
        "L1-Introduction → L2-Introduction", "L1-Example → L2-Introduction",
    }  # fmt: skip
    assert len(item(SECOND, "Table 5").example().table) == 7  # as SPMF finds
    rated = item(SECOND, "Table 8").example()
    assert list(rated.table.iloc[:, 2]) == pytest.approx(
        [0.612372, 0, -0.592927, 0.645497, 0, 0.25], abs=1e-6
    )
    assert "predict 3.1." in rated.sentence and "predict -34.0." in rated.sentence
    said = item(SECOND, "Section 5.1").example().sentence
    assert all(word in said for word in ("27.4", "0.117", "-1.13 to 10.21", "0.21: inconclusive"))


def test_a_full_course_gives_every_item_from_its_own_data(simulated):
    view, made = simulated
    assert not made.table["lacking"].any()
    both = api.simulate(SMALL).styles.dropna()
    assert ours(made, FIRST, "Figure 3").table.iloc[:, 1:].to_numpy().sum() == len(both)
    assert len(ours(made, SECOND, "Figure 8").table) <= 16
    answers = view.answers[view.answers["question"].str.startswith("My next steps")]["answer"]
    satisfied = ours(made, SECOND, "Figure 12").table.set_index("Criterion")["Satisfied"]
    assert satisfied["Simplicity"] == pytest.approx(answers.isin(["4", "5"]).mean())
    assert set(ours(made, SECOND, "Figure 11").table["Group"]) == {
        "Recommendations",
        "Course order",
    }


def test_the_figures_agree_on_colours_and_say_what_is_reversed_or_cut(simulated):
    made = simulated[1]
    eight, nine = (ours(made, SECOND, f"Figure {n}").chart.to_dict() for n in (8, 9))
    methods = eight["encoding"]["color"]["scale"]["domain"]
    assert methods == nine["layer"][0]["encoding"]["color"]["scale"]["domain"][: len(methods)]
    assert "reverse of the paper's result" in item(SECOND, "Figure 10").why
    assert ours(made, SECOND, "Table 4").sentence.startswith("An excerpt: the first 12 of")
    assert "Table 4 lists only 12" in ours(made, SECOND, "Table 5").sentence


def test_simulated_data_is_labelled_in_every_file_and_nobody_is_named(simulated):
    view, made = simulated
    files = {name: content.decode() for name, content in made.files()}
    assert set(made.table["file"]) <= {*files, "papers.pdf"} <= set(replication.possible_files())
    measured = [name for name in files if "figure" in name or "2021-table-9-ours" in name]
    assert len(measured) == 26 and all("simulated data" in files[name] for name in measured)
    everything = " ".join(files.values())
    assert not any(word in everything for word in view.learners[["learner_id", "name"]].stack())


def test_the_command_writes_what_a_course_has_and_says_what_it_lacks(cli, workspace, tmp_path):
    make_course(workspace, HOSTILE, **two_clusters())
    out = tmp_path / "out"
    command = "replicate", "--out", out, "--course", HOSTILE, "--format", "json"
    rows = cli(*command).rows
    assert list(rows[0])[:5] == ["paper", "item", "theirs", "ours", "file"]
    assert all(Path(row["file"]).is_file() and row["theirs"] and row["ours"] for row in rows)
    said = {(row["paper"][0], row["item"]): row["ours"] for row in rows}
    assert "nobody has answered the four short questions" in said["T", "Table 4"]
    assert "Add a mark sheet" in said["B", "Table 8"]
    assert "has no trial" in said["B", "Figure 11"]

    routes = out / "bhaskaran-2021-table-6-ours"
    assert pd.read_csv(routes.with_suffix(".csv"))["Route"][0].startswith(f"'{HOSTILE} → ")
    assert r"\input{" not in routes.with_suffix(".tex").read_text("utf-8")
    drawn = ElementTree.parse(out / "bhaskaran-2021-figure-11-ours.svg")
    assert HOSTILE in "".join(drawn.getroot().itertext())
    pages = pypdf.PdfReader(io.BytesIO((out / "papers.pdf").read_bytes())).pages
    text = " ".join(" ".join(page.extract_text().split()) for page in pages)
    assert HOSTILE in text and "Extension for L-" in text and "Ada Example" not in text

    assert "--replace" in cli(*command).err
    (out / "notes.tex").write_text("mine")
    make_course(workspace, "Empty")
    assert cli("replicate", "--out", out, "--course", "Empty", "--replace").code == 0
    assert (out / "notes.tex").exists() and not routes.with_suffix(".csv").exists()


def test_the_viewers_rights_hold():
    view = make_view(**two_clusters())

    def sizes(seen):
        part = replication.parts_of(seen, SECOND, item(SECOND, "Table 7"))["ours"]
        return part.lacking or list(part.table["Learners"])

    assert sizes(view) == [24, 3]
    assert sizes(replace(view, audience=Audience(5))) is True  # 27 less 24 would give the 3 away
    with pytest.raises(NotAllowed):
        api.replicate(sealed(view))


def test_the_page_shows_each_item_and_follows_a_learner(page, workspace):
    make_course(workspace, **two_clusters())
    app = page("papers", learner="l01")
    assert "t = 3.292299" in page_text(app)
    app.button_group[0].set_value("Figure 4").run()
    assert "Nobody has answered the survey" in page_text(app)
    shown = {}
    app.session_state["papers tab"] = "Follow a learner"
    for step in app.run().radio[0].options[:5]:
        app.session_state["papers tab"] = "Follow a learner"
        shown[step] = tables(app.radio[0].set_value(step).run())[0]
    assert "draws on: Sequential, Sensing, Visual, Active" in page_text(app)
    assert [len(table) for table in shown.values()] == [3, 3, 3, 6, 1]
    assert list(shown["5. Maximal"]["Learners"]) == [24]


def test_the_page_needs_no_course_and_follows_a_learner_to_their_list(page, simulated, monkeypatch):
    monkeypatch.setattr(replication, "simulated_class", lambda: simulated[0])
    app = page("papers")
    assert "no evidence about real learners" in page_text(app)
    app.session_state["papers tab"] = "Follow a learner"
    for step in app.run().radio[0].options[5:]:
        app.session_state["papers tab"] = "Follow a learner"
        assert len(tables(app.radio[0].set_value(step).run())[0]), step
