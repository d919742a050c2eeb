"""Writing schemas/ and the OpenAPI document, from the models that were just generated."""

import json
import shutil
from pathlib import Path
from typing import Any

import tfmodels
from tfmodels.schemas.documents import schema_index
from tools.generator.render import ROOT


def write_schemas() -> None:
    folder = ROOT / "schemas"
    shutil.rmtree(folder, ignore_errors=True)
    (folder / "plain").mkdir(parents=True)
    index = schema_index()
    _write(folder / "index.json", index, levels=2)
    for name, entry in index.items():
        for mode, file in entry["files"].items():
            _write(folder / file, tfmodels.schema_for(name, mode))


def write_openapi() -> None:
    from tfmodels_api import create_app

    _write(ROOT / "api" / "openapi.json", create_app().openapi(), levels=5)


def _write(path: Path, document: Any, levels: int = 4) -> None:
    path.write_text(_layout(document, levels) + "\n", newline="\n")


def _layout(value: Any, levels: int, indent: str = "") -> str:
    """Indented down to one property a line: diffs stay readable, at a third of the size."""
    if not levels or not isinstance(value, dict) or not value:
        return json.dumps(value)
    inner = indent + " "
    members = (
        f"{inner}{json.dumps(key)}: "
        + _layout(item, 0 if key == "dependentSchemas" else levels - 1, inner)
        for key, item in value.items()
    )
    return "{\n" + ",\n".join(members) + f"\n{indent}}}"
