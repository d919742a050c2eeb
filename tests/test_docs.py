"""The examples in the README and the docs run, and print what they show."""

import contextlib
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.service.servers import running

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
DEFAULT_URL = "http://127.0.0.1:8000"


def pages_with(text):
    pages = [page for page in PAGES if text in page.read_text()]
    return pytest.mark.parametrize("page", pages, ids=lambda page: page.name)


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
                env={"PATH": path},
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
