"""The manual's examples run, and it leaves out no command or flag."""

import os
import re
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest
import typer

from tests.harness import PATIENCE, ROOT, run
from tuple_out_cli import api
from tuple_out_cli.cli.app import app
from tuple_out_cli.core.listings import game_names
from tuple_out_cli.games.tuple_out.command.recipes import RECIPES
from tuple_out_cli.games.tuple_out.rules import Rules

PAGES = {
    path: path.read_text("utf-8") for path in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
}
BLOCK = re.compile(r"^```(\w*)\n(.*?)^```", re.M | re.S)
WITH_EXAMPLES = [
    path for path, text in PAGES.items() if "```sh\n" in text and path.stem not in game_names()
]


def commands(command=None, words=()):
    command = command or typer.main.get_command(app)
    yield " ".join(words), command
    if hasattr(command, "list_commands"):
        context = command.make_context("tuple-out", [], resilient_parsing=True)
        for name in command.list_commands(context):
            yield from commands(command.get_command(context, name), (*words, name))


@pytest.mark.slow
def test_every_command_and_flag_is_documented_and_has_an_example():
    found = dict(commands())
    assert {"play", "variants sweep", "arcade poker"} <= found.keys()
    for words, command in found.items():
        game = words.removeprefix("arcade ")
        manual = "".join(
            text for path, text in PAGES.items() if path.stem not in set(game_names()) - {game}
        )
        assert f"tuple-out {words}".strip() in manual
        for parameter in command.params:
            for flag in (*parameter.opts, *parameter.secondary_opts):
                assert not flag.startswith("--") or re.search(rf"{flag}(?![\w-])", manual), (
                    words,
                    flag,
                )
        assert f"Example: tuple-out {words}".strip() in run(f"{words} --help").out


def test_the_python_api_is_documented():
    page = PAGES[ROOT / "docs" / "python-api.md"]
    assert all(re.search(rf"^\| `{name}[(`]|gives a `{name}`", page, re.M) for name in api.__all__)


def test_links_lead_somewhere():
    for path, text in PAGES.items():
        for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", text):
            page = (path.parent / target).resolve() if target else path
            assert page.exists(), (path.name, target)
            if anchor:
                titles = re.findall(r"^#+ (.*)", page.read_text("utf-8"), re.M)
                assert anchor in [
                    re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles
                ]


def test_the_files_that_the_manual_names_exist():
    folders = "cli|api|games|ui|table|records|core|share|tests"
    named = re.findall(rf"`((?:{folders})/[\w/.]*)`", "".join(PAGES.values()))
    assert len(named) > 15
    for name in named:
        assert (ROOT / "tuple_out_cli" / name).exists() or (ROOT / name).exists(), name


@pytest.mark.slow
@pytest.mark.parametrize("page", WITH_EXAMPLES, ids=lambda path: path.name)
def test_the_examples_run(page):
    """`sh` blocks run with every move a stop. A block that starts with a file name is saved."""
    blocks = BLOCK.findall(PAGES[page])
    for tool in ("jq", "perl"):
        if any(f"{tool} " in code for kind, code in blocks if kind == "sh") and not shutil.which(
            tool
        ):
            pytest.skip(f"needs {tool}")
    settings = os.environ | {
        "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    }
    printed = None
    for kind, code in blocks:
        if named := re.match(r"# (\w+\.\w+)\n", code):
            Path(named[1]).write_text(code)
        elif kind == "sh":
            script = ["bash", "-e", "-o", "pipefail", "-c", code]
            done = subprocess.run(
                script,
                input="s\n" * 99,
                capture_output=True,
                text=True,
                env=settings,
                timeout=PATIENCE,
            )
            assert done.returncode == 0, done.stderr
            assert (printed := done.stdout)
        elif kind == "text":
            assert printed == code


def test_the_example_record_replays():
    (record,) = (
        code for kind, code in BLOCK.findall(PAGES[ROOT / "docs" / "records.md"]) if kind == "json"
    )
    Path("log").write_text(record.replace("\n", ""))
    assert "ana wins with 14" in run("replay --records log").out


def test_the_recipes_on_the_page_are_those_that_are_offered_and_are_sound():
    page = PAGES[ROOT / "docs" / "house-rules.md"]
    printed = re.findall(r'^\*\*"(.*?)"\*\*.*?^```toml\n(.*?)^```', page, re.M | re.S)
    assert len(printed) == page.count("```toml")
    assert [(words, tomllib.loads(code)) for words, code in printed] == [
        (recipe.words(Rules()), recipe.keys) for recipe in RECIPES
    ]
    for number, (_, code) in enumerate(printed):
        # The limit of turns lets a game end in a tie, which a play-off needs.
        Path(f"{number}.toml").write_text(f"target = 50\nturns = 9\n{code}")
    verdicts = run("variants check --format json", *Path().glob("*.toml")).json
    assert [verdict["warnings"] for verdict in verdicts] == [[]] * len(RECIPES)


def test_every_command_takes_format_and_plain():
    for words, command in commands():
        flags = {flag for parameter in command.params for flag in parameter.opts}
        assert not words or {"--format", "--plain"} <= flags, words
