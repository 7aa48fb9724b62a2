"""The manual's examples run as they stand, and it leaves out no command or public name.

Each page's `sh` and `python` blocks run in order, on a demo school of its own, in a folder that
has the repository's `data/` and `docs/`. A fence with no language is not allowed.
"""

import inspect
import re
import shlex
import shutil
from dataclasses import fields
from datetime import date, timedelta
from pathlib import Path

import pytest
import typer

from analytics import api, sign_in
from analytics.cli.main import app
from pages.shell.navigation import SECTIONS
from tests.builders import ROOT

pytestmark = pytest.mark.slow

DOCS = ROOT / "docs"
PAGES = [ROOT / "README.md", ROOT / "data/sample/README.md", *sorted(DOCS.rglob("*.md"))]
FENCE = re.compile(r"^```(\w*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)
COMMANDS = typer.main.get_command(app).commands
TOOLS = {"cd", "git", "lint-imports", "mypy", "pip", "pipx", "pytest", "ruff", "source", "uv", "."}


def short_name(path):
    return str(path.relative_to(ROOT))


every_page = pytest.mark.parametrize("path", PAGES, ids=short_name)


def text_of(path):
    return path.read_text(encoding="utf-8")


def prose_of(path):
    return FENCE.sub("", text_of(path))


def command_lines(block):
    """Each command's words, without its comment or where it sends its output."""
    for line in block.replace("\\\n", " ").splitlines():
        for command in shlex.join(shlex.split(line, comments=True)).split(" '&&' "):
            if words := shlex.split(command.split(" '>' ")[0]):
                yield words


def only_parsed(words):
    """These would serve for ever, or need a cluster, another library or minutes of work."""
    return (
        words[0] in ("app", "refresh")
        or "--scheduler" in words
        or any("examples/" in word for word in words)
    )


def filled_in(words):
    """As a shell expands `*`, and as a reader replaces the manual's two placeholders."""
    for word in words:
        if word == "RUN":
            yield api.run_list(api.Workspace())["run"].iloc[0]
        elif word == "YYYY-MM-DD":
            yield str(date.today() + timedelta(weeks=6))
        elif "*" in word:
            yield from sorted(map(str, Path().glob(word)))
        else:
            yield word


def check_options(name, words):
    assert name in COMMANDS, f"there is no command {name}"
    known = {flag for one in COMMANDS[name].params for flag in (*one.opts, *one.secondary_opts)}
    given = {word for word in words if word.startswith("--")}
    assert given <= known | {"--workspace", "--help"}, name


def check_other_program(words):
    program = Path(words[0]).name
    if program.startswith("python") and words[2].startswith("benchmarks."):
        source = text_of(ROOT / f"{words[2].replace('.', '/')}.py")
        assert '__name__ == "__main__"' in source
        source += text_of(ROOT / "benchmarks/public.py")
        assert all(f'"{word}"' in source for word in words if word.startswith("--")), words
    elif program == "streamlit":
        assert (ROOT / words[2]).is_file()
    else:
        assert (
            program.startswith("python")
            or words[0] in TOOLS
            or program in TOOLS
            or (ROOT / words[0]).is_file()
        ), words


@pytest.fixture(scope="module")
def demo_school(tmp_path_factory):
    workspace = api.Workspace(tmp_path_factory.mktemp("demo"))
    api.load_demo(workspace, today=date.today())
    # Learners' links need a school server, so this is the one that the manual sets up.
    settings = dict(FENCE.findall(text_of(DOCS / "school.md")))["toml"]
    (workspace.path / sign_in.FILE).write_text(settings.replace("...", "x" * 32))
    return workspace.path


@every_page
def test_the_examples_work(path, demo_school, cli, tmp_path, monkeypatch):
    shutil.copytree(demo_school, tmp_path / "workspace")
    for folder in ("data", "docs"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    monkeypatch.chdir(tmp_path)
    names = {"__name__": "example"}
    for language, block in FENCE.findall(text_of(path)):
        assert language in ("sh", "python", "text", "toml"), block
        if language == "python":
            exec(compile(block, path.name, "exec"), names)
        for words in command_lines(block) if language == "sh" else ():
            if Path(words[0]).name != "studypath":
                check_other_program(words)
            elif only_parsed(words[1:]):
                COMMANDS[words[1]].make_context(words[1], words[2:])
            else:
                result = cli(*filled_in(words[1:]))
                assert result.code == 0, f"{shlex.join(words)}\n{result.err}"


@every_page
def test_commands_named_in_prose_exist(path):
    prose = " ".join(prose_of(path).split())
    assert not re.search(r"^ {4}studypath", text_of(path), re.MULTILINE), "put it in a fence"
    for name, options in re.findall(r"`studypath ([a-z][a-z-]*)([^`]*)`", prose):
        check_options(name, re.findall(r"--[\w-]+", options))
    for command in re.findall(r"`(python -m benchmarks[^`]*)`", prose):
        check_other_program(command.split())


@pytest.mark.parametrize("path", PAGES[1:], ids=short_name)
def test_what_is_in_bold_is_on_a_screen(path):
    """Bold is for a label, a menu's "Set up › Data", or a screen's tab: "Data › Class list"."""
    screens = {screen.title: screen for section in SECTIONS.values() for screen in section}
    labels = "".join(map(text_of, (ROOT / "pages").rglob("*.py")))
    prose = " ".join(prose_of(path).split())
    for bold in re.findall(r"\*\*([A-Z][^*]*)\*\*", prose):
        first, _, second = bold.partition(" › ")
        if not second:
            assert labels.count(f'"{first}"'), bold
        elif first in SECTIONS:
            assert screens[second] in SECTIONS[first], bold
        else:
            assert f'"{second}"' in text_of(ROOT / "pages" / f"{screens[first].file}.py"), bold


@pytest.mark.parametrize("path", [*PAGES, ROOT / "CHANGELOG.md"], ids=short_name)
def test_links_resolve(path):
    for target in re.findall(r"\]\((?!https?:)([^)]+)\)", prose_of(path)):
        file, _, anchor = target.partition("#")
        linked = path.parent / file if file else path
        assert linked.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.+)$", prose_of(linked).lower(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", one).replace(" ", "-") for one in headings]


def test_every_picture_is_shown_and_described():
    shown = re.findall(r"!\[[^]]+\]\([\w/]*pictures/([^)]+)\)", "".join(map(text_of, PAGES)))
    assert set(shown) == {picture.name for picture in (DOCS / "pictures").iterdir()}


def test_the_readme_leads_to_every_page_and_the_source_names_only_real_ones():
    linked = set(re.findall(r"docs/[\w/-]+\.md", text_of(ROOT / "README.md")))
    assert linked == {page.relative_to(ROOT).as_posix() for page in DOCS.rglob("*.md")}
    for file in [*(ROOT / "analytics").rglob("*.py"), *(ROOT / "pages").rglob("*.py")]:
        assert set(re.findall(r"docs/[\w/-]+\.md", text_of(file))) <= linked, file


@pytest.mark.parametrize("path", [*PAGES, *DOCS.glob("examples/*.py")], ids=short_name)
def test_users_are_given_only_public_names(path):
    text = text_of(path)
    imports = re.findall(r"^(?:from|import) analytics\b.*", text, re.MULTILINE)
    assert set(imports) <= {"from analytics import api"}
    assert set(re.findall(r"\banalytics\.\w+", text)) <= {"analytics.api"}
    assert set(re.findall(r"\bapi\.([A-Za-z]\w*)", text)) - {"py"} <= set(api.__all__)


def test_every_command_is_listed_with_only_its_own_options():
    rows = re.findall(
        r"^\| `([a-z][a-z-]*)([^`]*)` \|", text_of(DOCS / "commands.md"), re.MULTILINE
    )
    assert sorted(name for name, _ in rows) == sorted(COMMANDS)
    for name, options in rows:
        check_options(name, re.findall(r"--[\w-]+", options))


def test_every_public_name_and_every_table_of_a_view_is_documented(demo_school):
    text = prose_of(DOCS / "python.md")
    assert set(api.__all__) <= set(re.findall(r"`(\w+)[(`]", text))
    view = api.Workspace(demo_school).course("Biology 9A (demo)").view()
    tables = dict(re.findall(r"^\| `view\.(\w+)` \|([^|]*)\|", text, re.MULTILINE))
    held = {one.name for one in fields(view) if hasattr(getattr(view, one.name), "columns")}
    assert held <= set(tables)
    for name, columns in tables.items():
        assert set(re.findall(r"`(\w+)`", columns)) <= set(getattr(view, name)), name
    course = api.Workspace(demo_school).courses()[0]
    objects = {"workspace": course.workspace, "course": course, "view": view}
    for owner, member in re.findall(r"`(workspace|course|view)\.(\w+)", text):
        assert hasattr(objects[owner], member)


def test_the_documented_arguments_are_the_real_ones():
    calls = re.findall(r"`(\w+)\(([^`]*)\)`", prose_of(DOCS / "python.md"))
    for name, arguments in calls:
        if name in api.__all__:
            real = list(inspect.signature(getattr(api, name)).parameters)
            written = re.findall(r"(?:^|, )\**([a-z_]+)", arguments)
            assert written == [one for one in real if one in written], name


def test_every_module_that_the_methods_name_exists():
    modules = re.findall(r"`(?!analytics/)(\w+/[\w/.]*)`", text_of(DOCS / "methods.md"))
    assert len(modules) > 30
    assert not [name for name in modules if not (ROOT / "analytics" / name).exists()]


def test_own_sequences_give_the_patterns_worked_out_by_hand():
    sequences = [["a", "b", "c"], ["a", "x", "b", "c"], [{"a", "y"}, "b", "c"]]
    routes = api.mine_sequences(sequences, "route", min_support=1)
    assert [["b"], ["c"]] in list(routes["pattern"])
    assert [["a"], ["b"], ["c"]] not in list(routes["pattern"])
    with_gaps = api.mine_sequences(sequences, "apriori", min_support=1)
    assert with_gaps[["pattern", "learners"]].to_numpy().tolist() == [[[["a"], ["b"], ["c"]], 3]]
    with pytest.raises(api.AnalyticsError, match="no mode"):
        api.mine_sequences(sequences, "routes")


def test_the_three_comparisons_give_what_the_command_prints(demo_school, cli, monkeypatch):
    monkeypatch.setenv("STUDYPATH_WORKSPACE", str(demo_school))
    name, roster = "History 10 (demo)", ROOT / "data/sample/roster.csv"
    pairs = {
        ("--course", name, "--by", "gender", "--measure", "marks"): api.compare(
            [api.Workspace().course(name).view()], "gender", ["marks"], test="student"
        ),
        (roster, "--by", "gender", "--measure", "age"): api.compare_file(
            roster, "gender", ["age"], test="student"
        ),
        ("--summary", "6.75 8.7 28", "--summary", "4.6 2.8 28"): api.compare_figures(
            (6.75, 8.7, 28), (4.6, 2.8, 28), test="student"
        ),
    }
    for arguments, comparison in pairs.items():
        printed = cli("compare", *arguments, "--test", "student", "--format", "json")
        assert [row["p"] for row in printed.rows] == pytest.approx(list(comparison.table["p"]))
        assert comparison.sentence in printed.err
    with pytest.raises(api.AnalyticsError, match="no test"):
        api.compare_figures((1, 1, 9), (2, 1, 9), test="Student's")
