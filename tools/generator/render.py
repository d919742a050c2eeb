"""Writing Python modules from the templates."""

import shutil
import subprocess
import sys
import textwrap
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import jinja2

from tools.generator.views import ModuleView

ROOT = Path(__file__).parent.parent.parent
_WIDTH = 94

_TEMPLATES = jinja2.Environment(
    loader=jinja2.FileSystemLoader(Path(__file__).parent / "templates"),
    trim_blocks=True,
    keep_trailing_newline=True,
    undefined=jinja2.StrictUndefined,
)
_TEMPLATES.filters["prose"] = lambda text, indent: f"\n{' ' * indent}".join(
    textwrap.wrap(
        text.replace("\\", "\\\\"), _WIDTH - indent, break_long_words=False, break_on_hyphens=False
    )
)


def render(template: str, path: Path, **values: Any) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(_TEMPLATES.get_template(template).render(**values), newline="\n")


def write_package(modules: list[ModuleView], folder: Path) -> None:
    """Replace `folder` by the package `tfmodels.proto`."""
    shutil.rmtree(folder, ignore_errors=True)
    exports: dict[str, list[tuple[str, str]]] = {}
    for module in modules:
        parts = module.package.split(".")
        render("module.py.j2", folder.joinpath(*parts, f"{module.name}.py"), module=module)
        for length in range(len(parts) + 1):
            exports.setdefault(".".join(parts[:length]), [])
        exports[module.package] += [
            (each.name, module.name) for each in module.enums + module.messages
        ]
    for package, names in exports.items():
        path = folder.joinpath(*package.split("."), "__init__.py")
        render("package.py.j2", path, package=package, exports=sorted(names))
    render("index.py.j2", folder / "_index.py", modules=modules)
    _tidy([folder])


def _tidy(paths: Iterable[Path]) -> None:
    """With the pinned ruff of this environment, not whichever is on the path."""
    for command in (["check", "--select", "I,RUF022", "--fix"], ["format"]):
        ruff = [sys.executable, "-m", "ruff", *command, "--quiet", "--no-cache"]
        subprocess.run([*ruff, "--config", ROOT / "pyproject.toml", *paths], check=True, cwd=ROOT)
