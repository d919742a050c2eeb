"""Generate models for the suite's own types, run the suite, and insist on full counts."""

import os
import re
import shlex
import subprocess
import sys
import tempfile
from pathlib import Path

from tools.generator.render import ROOT, write_package
from tools.generator.sources import catalog_files, compile_protos
from tools.generator.views import Catalog

_PROTOS = ("conformance/conformance.proto", "google/protobuf/test_messages_proto3.proto")
# Binary and JSON, then text. A testee that skips everything also exits with 0, so we count.
_EXPECTED_SUCCESSES = [1503, 427]


def main() -> None:
    runner, include = os.environ.get("CONFORMANCE_RUNNER"), os.environ.get("CONFORMANCE_INCLUDE")
    if not runner or not include:
        raise SystemExit("set CONFORMANCE_RUNNER and CONFORMANCE_INCLUDE: see docs/exactness.md")
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        _generate(Path(include), scratch / "proto")
        testee = scratch / "testee"
        command = [sys.executable, "-m", "tools.conformance.testee", str(scratch / "proto")]
        testee.write_text(f"#!/bin/sh\nexec {shlex.join(command)}\n")
        testee.chmod(0o755)
        arguments = ["--enforce_recommended", "--output_dir", folder, str(testee)]
        run = subprocess.run([runner, *arguments], cwd=ROOT, stderr=subprocess.PIPE, check=False)
    summary = run.stderr.decode(errors="replace")
    print(summary.strip())
    successes = [int(number) for number in re.findall(r"SUITE PASSED: (\d+) successes", summary)]
    if run.returncode or successes != _EXPECTED_SUCCESSES:
        raise SystemExit(f"expected {_EXPECTED_SUCCESSES} successes, found {successes}")


def _generate(include: Path, folder: Path) -> None:
    files = {file.name: file for file in catalog_files()}
    for file in compile_protos(include, _PROTOS):
        files.setdefault(file.name, file)
    modules = Catalog(list(files.values())).modules
    write_package([modules[name] for name in _PROTOS], folder)


main()
