"""Write the ops, kernels and tolerances of TensorFlow releases into the package.

Run by hand, with the Python of each environment that has a release to add or refresh:

    python -m tools.extract_ops tf-2.23/bin/python tf-1.15/bin/python

The releases that are not named stay as they are, so their wheels are not needed again.
"""

import argparse
import base64
import dataclasses
import json
import subprocess
import sys
from collections import defaultdict
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

from tfmodels.checks.ops import releases
from tfmodels.checks.ops.kernels import constraint_field
from tfmodels.codec import encode_varint
from tfmodels.proto.tensorflow import KernelList

FOLDER = Path(releases.__file__).parent
_PROBE = Path(__file__).with_name("release_facts.py")
_OP_TAG = b"\n"  # OpList.op


class Extracted(NamedTuple):
    """One release: its row of releases.json, all its ops in binary, and its CPU kernels."""

    facts: dict[str, Any]
    ops: dict[str, bytes]
    kernels: Mapping[str, releases.Kernels]


def extract(python: str) -> tuple[str, Extracted]:
    """The name and content of the release that this interpreter has installed."""
    facts = json.loads(subprocess.check_output([python, _PROBE]))
    name = ".".join(facts.pop("version").split(".")[:2])
    ops = releases.split_ops(base64.b64decode(facts.pop("ops")))
    kernels = cpu_kernels(KernelList.parse(base64.b64decode(facts.pop("kernels"))))
    return name, Extracted(facts, ops, {op: kernels[op] for op in kernels.keys() & ops})


def cpu_kernels(registered: KernelList) -> dict[str, releases.Kernels]:
    """For each op, what its kernels allow. One with a label serves only nodes that ask for it."""
    devices = ["CPU", "DEFAULT"]
    # Up to 2.3, a session also has XLA's CPU device. Only then does that get kernels for plain ops.
    if any((one.op, one.device_type) == ("MatMul", "XLA_CPU") for one in registered.kernel):
        devices.append("XLA_CPU")
    by_op = defaultdict(list)
    for kernel in registered.kernel:
        if kernel.device_type in devices and not kernel.label:
            allowed: dict[str, frozenset[Any]] = {}
            for constraint in kernel.constraint:
                field, values = constraint_field(constraint), constraint.allowed_values
                items = getattr(values.list, field) if values and field else ()
                plain = frozenset(item.decode() if field == "s" else int(item) for item in items)
                allowed[constraint.name] = plain & allowed.get(constraint.name, plain)
            by_op[kernel.op].append(allowed)
    return {op: _merged(kernels) for op, kernels in by_op.items()}


def _merged(kernels: list[dict[str, frozenset[Any]]]) -> releases.Kernels:
    """One entry for the kernels that differ in one attr only. Most ops are left with one."""
    if {} in kernels:
        return [{}]
    for attr in sorted({attr for kernel in kernels for attr in kernel}):
        merged: dict[object, dict[str, frozenset[Any]]] = {}
        for kernel in kernels:
            others = frozenset(item for item in kernel.items() if item[0] != attr)
            alike = merged.setdefault((others, attr in kernel), dict(kernel))
            if attr in kernel:
                alike[attr] |= kernel[attr]
        kernels = list(merged.values())
    listed = [{attr: sorted(kernel[attr]) for attr in sorted(kernel)} for kernel in kernels]
    return sorted(listed, key=json.dumps)


def shipped() -> dict[str, Extracted]:
    """The releases that the package has now."""
    fields = [field.name for field in dataclasses.fields(releases.Release)]
    facts = [field for field in fields if field not in ("name", "lacks", "newer")]
    return {
        release.name: Extracted(
            {fact: getattr(release, fact) for fact in facts},
            dict(release.encoded_ops),
            release.cpu_kernels,
        )
        for release in releases.all_releases()
    }


def files_for(extracted: dict[str, Extracted]) -> dict[str, bytes]:
    """The content of each file in `FOLDER`."""
    files, rows, kernel_rows = {}, [], []
    newer = Extracted({}, {}, {})
    for name in sorted(extracted, key=lambda name: [*map(int, name.split("."))], reverse=True):
        facts, ops, kernels = extracted[name]
        changed = [op for op_name, op in sorted(ops.items()) if newer.ops.get(op_name) != op]
        files[f"{name}.binpb"] = b"".join(_OP_TAG + encode_varint(len(op)) + op for op in changed)
        rows.append((name, json.dumps(facts | {"lacks": sorted(newer.ops.keys() - ops)})))
        differences = [
            (op, json.dumps(kernels.get(op, []), separators=(",", ":")))
            for op in sorted(ops)
            if kernels.get(op) != newer.kernels.get(op)
        ]
        kernel_rows.append((name, _one_to_a_line(differences)))
        newer = extracted[name]
    files["releases.json"] = f"{_one_to_a_line(rows[::-1])}\n".encode()
    files["kernels.json"] = f"{_one_to_a_line(kernel_rows[::-1])}\n".encode()
    return files


def _one_to_a_line(members: list[tuple[str, str]]) -> str:
    """A JSON object of these keys and JSON texts, in which a change is easy to review."""
    return "{\n" + ",\n".join(f'"{key}": {text}' for key, text in members) + "\n}"


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m tools.extract_ops", description=__doc__)
    parser.add_argument("pythons", nargs="*", metavar="PYTHON", default=[sys.executable])
    extracted = shipped() | dict(map(extract, parser.parse_args().pythons))
    for name, content in files_for(extracted).items():
        (FOLDER / name).write_bytes(content)


if __name__ == "__main__":
    main()
