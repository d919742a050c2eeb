"""Compiles the engine while a wheel is built. Where that fails, the wheel has it interpreted.

TFMODELS_ENGINE=compiled makes a failure fatal, and TFMODELS_ENGINE=interpreted skips the attempt.
That is the default on free-threaded Python, where a compiled engine would switch the GIL on.
"""

import os
import shutil
import subprocess
import sys
import sysconfig
import tempfile
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class EngineHook(BuildHookInterface):  # type: ignore[type-arg]
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        root, is_editable = Path(self.root), version == "editable"
        build = self._scratch = Path(tempfile.mkdtemp())
        is_free_threaded = sysconfig.get_config_var("Py_GIL_DISABLED")
        wanted = os.environ.get("TFMODELS_ENGINE") or ("interpreted" if is_free_threaded else None)
        command = [sys.executable, str(root / "tools" / "compile_engine.py"), str(build)]
        is_compiled = wanted != "interpreted" and subprocess.call(command) == 0
        if wanted == "compiled" and not is_compiled:
            raise RuntimeError("the engine could not be compiled")

        # Compiled and interpreted modules do not mix, so it is all of them or none.
        modules = _extension_modules(build / "lib") if is_compiled else []
        if is_editable:
            for stale in _extension_modules(root / "src"):
                stale.unlink()
            for module in modules:
                shutil.copy(module, root / "src" / module.relative_to(build / "lib"))
        elif modules:
            build_data.update(pure_python=False, infer_tag=True)
            for module in modules:
                build_data["force_include"][str(module)] = str(module.relative_to(build / "lib"))

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        shutil.rmtree(self._scratch, ignore_errors=True)


def _extension_modules(folder: Path) -> list[Path]:
    return [path for path in folder.rglob("*") if path.suffix in (".so", ".pyd")]
