"""Running the tools of tests/node."""

import json
import shutil
import subprocess
from pathlib import Path

import pytest

NODE = Path(__file__).parent / "node"
needs_node = pytest.mark.skipif(
    not (shutil.which("node") and (NODE / "node_modules").is_dir()), reason="run `make node-tools`"
)


def node_tool(name, *arguments, cwd):
    """Run a package's command, such as `tsc`."""
    command = [NODE / "node_modules" / ".bin" / name, *arguments]
    return subprocess.run(command, cwd=cwd, capture_output=True, text=True)


def node_script(name, question):
    """Give JSON to a script of ours, and return the JSON that it prints."""
    run = subprocess.run(
        ["node", NODE / name], input=json.dumps(question), capture_output=True, text=True
    )
    assert (run.returncode, run.stderr) == (0, "")
    return json.loads(run.stdout)
