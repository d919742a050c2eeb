import json
from pathlib import Path

SCHEMAS = Path(__file__).parent.parent / "schemas"


def published_schema(name):
    return json.loads((SCHEMAS / f"{name}.json").read_text())
