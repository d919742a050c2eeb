"""The examples in the README and the docs run, and print what they show."""

import contextlib
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import typer

import tfmodels
import tfmodels_api
from tests.node_tools import NODE, needs_node
from tests.service.servers import running
from tfmodels.cli.app import app_with
from tools.generator.reference import reference

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", ROOT / "CONTRIBUTING.md", *sorted((ROOT / "docs").rglob("*.md"))]
DEFAULT_URL = "http://127.0.0.1:8000"


def pages_with(text):
    pages = [page for page in PAGES if text in page.read_text()]
    return pytest.mark.parametrize("page", pages, ids=lambda page: str(page.relative_to(ROOT)))


@pytest.fixture
def clone(tmp_path, monkeypatch):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)


@pages_with("```python")
def test_python_examples(page, clone, capsys):
    names = {}
    blocks = re.findall(r"```python\n(.*?)```\n(?:\n```text\n(.*?)```)?", page.read_text(), re.S)
    for source, shown in blocks:
        exec(compile(source, page.name, "exec"), names)
        assert capsys.readouterr().out == shown


@pytest.mark.skipif(not shutil.which("curl"), reason="there is no curl on PATH")
@pages_with("```console")
def test_shell_examples(page, clone):
    path = os.pathsep.join([os.path.dirname(sys.executable), os.environ["PATH"]])
    sessions = "".join(re.findall(r"```console\n(.*?)```", page.read_text(), re.S))
    with running() if DEFAULT_URL in sessions else contextlib.nullcontext() as server:
        for step in re.split(r"^\$ ", sessions, flags=re.M)[1:]:
            command, _, shown = step.partition("\n")
            run = subprocess.run(
                command.replace(DEFAULT_URL, server.url) if server else command,
                shell=True,
                env={"PATH": path, "PYTHONPATH": os.environ.get("PYTHONPATH", "")},
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                text=True,
            )
            assert run.stdout.rstrip() == shown.rstrip()


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.M)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pages_with("](")
def test_links_lead_somewhere(page):
    for file, anchor in re.findall(r"\]\(([\w./-]*)(?:#([\w-]+))?\)", page.read_text()):
        target = page.parent / file if file else page
        assert target.exists()
        assert not anchor or anchor in anchors(target)


def test_the_index_lists_every_page():
    index = ROOT / "docs" / "README.md"
    listed = {index.parent / file for file in re.findall(r"\]\(([\w./-]+)", index.read_text())}
    assert set(index.parent.rglob("*.md")) - listed == {index}


def test_the_reference_describes_every_public_name():
    page = reference()
    described = re.findall(r"^### (\w+)\n\n(?:```py\n[^`]*```\n\n)?[^#\s]", page, re.M)
    for module in (tfmodels, tfmodels_api):
        described += re.findall(r"^    (\w+): ", module.__doc__, re.M)
    assert {*tfmodels.__all__, *tfmodels_api.__all__, "ProfileFiles"} - set(described) == set()


def test_the_command_line_page_has_every_command_and_flag():
    page = (ROOT / "docs" / "command-line.md").read_text()
    commands = typer.main.get_command(app_with()).commands
    assert [name for name in commands if f"`{name}" not in page] == []
    names = {name for each in commands.values() for option in each.params for name in option.opts}
    assert {name for name in names if name.startswith("--")} == set(
        re.findall(r"--[a-z][a-z-]+", page)
    ) - {"--help"}


@needs_node
def test_the_readme_makes_a_zod_schema(tmp_path):
    readme = (ROOT / "README.md").read_text()
    (tmp_path / "schemas").symlink_to(ROOT / "schemas")
    (tmp_path / "node_modules").symlink_to(NODE / "node_modules")
    source, shown = re.search(r"```js\n(.*?// (\w+)\n)```", readme, re.S).groups()
    (tmp_path / "kernel.mjs").write_text(source)
    run = subprocess.run(["node", "kernel.mjs"], cwd=tmp_path, capture_output=True, text=True)
    assert run.stdout.strip() == shown, run.stderr
