"""Writing schemas/ and the OpenAPI document, from the models that were just generated."""

import json
import shutil
from pathlib import Path
from typing import Any

import tfmodels
from tools.generator.render import ROOT


def write_schemas() -> None:
    folder = ROOT / "schemas"
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir()
    for name in tfmodels.type_names():
        (folder / f"{name}.json").write_text(
            _layout(tfmodels.schema_for(name)) + "\n", newline="\n"
        )


def write_openapi() -> None:
    from tfmodels_api import create_app

    path: Path = ROOT / "api" / "openapi.json"
    path.write_text(_layout(create_app().openapi(), levels=5) + "\n", newline="\n")


def _layout(value: Any, levels: int = 4, indent: str = "") -> str:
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
