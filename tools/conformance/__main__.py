"""Load the suite's own types as a user would, run the suite, and insist on full counts."""

import os
import pickle
import re
import shlex
import subprocess
import sys
import tempfile
from pathlib import Path

import tfmodels

_ROOT = Path(__file__).parents[2]
# Binary and JSON, then text. A testee that skips everything also exits with 0, so we count.
_EXPECTED_SUCCESSES = [5649, 909]
_OPTIONS = ["--enforce_recommended", "--maximum_edition", "2023"]


def main() -> None:
    runner, include = os.environ.get("CONFORMANCE_RUNNER"), os.environ.get("CONFORMANCE_INCLUDE")
    if not runner or not include:
        raise SystemExit(
            "set CONFORMANCE_RUNNER and CONFORMANCE_INCLUDE: see docs/development/exactness.md"
        )
    print(f"The engine is {tfmodels.engine()}.", flush=True)
    with tempfile.TemporaryDirectory() as folder:
        registry, testee = Path(folder, "registry.pickle"), Path(folder, "testee")
        registry.write_bytes(pickle.dumps(tfmodels.load_protos(include)))
        command = [sys.executable, "-m", "tools.conformance.testee", str(registry)]
        testee.write_text(f"#!/bin/sh\nexec {shlex.join(command)}\n")
        testee.chmod(0o755)
        arguments = [runner, *_OPTIONS, "--output_dir", folder, str(testee)]
        run = subprocess.run(arguments, cwd=_ROOT, stderr=subprocess.PIPE, check=False)
    summary = run.stderr.decode(errors="replace")
    print(summary.strip())
    successes = [int(number) for number in re.findall(r"SUITE PASSED: (\d+) successes", summary)]
    if run.returncode or successes != _EXPECTED_SUCCESSES:
        raise SystemExit(f"expected {_EXPECTED_SUCCESSES} successes, found {successes}")


main()
