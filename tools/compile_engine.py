"""Compile each module that has a .pxd file. `compile_engine.py BUILD` fills BUILD/lib.

The .pxd files hold the C types, so the Python source needs nothing of Cython's to run.
"""

import os
import sys
from pathlib import Path

from Cython.Build import cythonize
from setuptools import Distribution, Extension

_SOURCE = Path(__file__).resolve().parent.parent / "src"
_IS_MSVC = sys.platform == "win32"
_FLAGS = [] if _IS_MSVC else ["-O2", "-g0"]
_CPP_FLAGS = [*_FLAGS, "/std:c++17" if _IS_MSVC else "-std=c++17"]
# What the engine needs of a compiler, so that a machine without one is told apart in a moment.
_PROBES = {
    "probe_c.c": "#include <Python.h>\n",
    "probe_cpp.cpp": "#include <charconv>\nvoid probe(char* s) { std::to_chars(s, s + 9, 1.f); }\n",
}


def main(build: Path) -> None:
    build.mkdir(parents=True, exist_ok=True)
    os.chdir(_SOURCE)
    probes = []
    for name, code in _PROBES.items():
        module = Path(name).stem
        linkage = 'extern "C" ' if name.endswith(".cpp") else ""
        (build / name).write_text(f"{code}{linkage}void PyInit_{module}(void) {{}}\n")
        probes.append(_extension(module, build / name))
    _compile(probes, build / "probes", build)

    extensions = []
    for declarations in sorted(Path("tfmodels").rglob("*.pxd")):
        twin = declarations.with_suffix(".pyx")
        source = twin if twin.exists() else declarations.with_suffix(".py")
        extensions.append(_extension(".".join(source.with_suffix("").parts), source))
    directives = {"language_level": 3, "annotation_typing": False, "auto_pickle": False}
    generated = cythonize(  # type: ignore[no-untyped-call]
        extensions,
        build_dir=str(build / "c"),
        compiler_directives=directives,
        nthreads=os.cpu_count(),
        quiet=True,
    )
    _compile(generated, build / "lib", build)


def _extension(name: str, source: Path) -> Extension:
    is_cpp = source.suffix == ".cpp" or source.read_text().startswith("# distutils: language = c++")
    return Extension(name, [str(source)], extra_compile_args=_CPP_FLAGS if is_cpp else _FLAGS)


def _compile(extensions: list[Extension], into: Path, build: Path) -> None:
    command = Distribution({"ext_modules": extensions}).get_command_obj("build_ext")
    command.build_lib, command.build_temp = str(into), str(build / "objects")
    command.parallel = os.cpu_count()
    command.ensure_finalized()
    command.run()


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve())
