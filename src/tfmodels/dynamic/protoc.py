"""Compiling .proto files with the protoc of grpcio-tools."""

import importlib.util
import os
import re
import subprocess
import sys
import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path

from google.protobuf.descriptor_pb2 import FileDescriptorProto, FileDescriptorSet

from tfmodels.dynamic.errors import ProtoFileError
from tfmodels.dynamic.sources import content_of, imports_in
from tfmodels.storage import Location, is_url

_MOST_LINES = 20
_STRAY_BYTE = re.compile(r"(.*?:\d+:\d+: )Interpreting non ascii codepoint (\d+)")


def compile_sources(
    sources: Mapping[str, Location],
    roots: Sequence[Location],
    compiled: Mapping[str, FileDescriptorProto],
) -> list[FileDescriptorProto]:
    """The descriptors of some files and their imports, with their comments.

    Args:
        sources: The files, by the names under which they are imported.
        roots: The folders in which other imports are looked for.
        compiled: The files that serve for imports which are in none of those.

    Raises:
        ImportError: If grpcio-tools is not installed.
        ProtoFileError: If protoc refuses a file.
    """
    if importlib.util.find_spec("grpc_tools") is None:
        raise ImportError(".proto files need grpcio-tools: pip install 'tfmodels[protoc]'")
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        copies = scratch / "sources"
        copied = _copy_with_imports(sources, roots, copies)
        fallback = FileDescriptorSet(file=compiled.values())
        (scratch / "in.binpb").write_bytes(fallback.SerializeToString())
        arguments = [
            *(f"--proto_path={root}" for root in (copies, *roots) if not is_url(str(root))),
            "--descriptor_set_in=in.binpb",
            "--descriptor_set_out=out.binpb",
            "--experimental_editions",  # The protoc that goes with protobuf 4.25 needs this.
            "--include_imports",
            "--include_source_info",
            *(str(copies / name) for name in sources),
        ]
        (scratch / "arguments").write_bytes(os.fsencode("\n".join(arguments)))
        # In a process of its own, because protoc writes its errors straight to standard error.
        command = [sys.executable, "-m", "grpc_tools.protoc", "@arguments"]
        run = subprocess.run(command, cwd=scratch, capture_output=True, check=False)
        if run.returncode:
            output = run.stderr.decode(errors="replace").replace(f"{copies}{os.sep}", "")
            raise ProtoFileError(_causes(output, copied))
        return list(FileDescriptorSet.FromString((scratch / "out.binpb").read_bytes()).file)


def _copy_with_imports(
    sources: Mapping[str, Location], roots: Sequence[Location], folder: Path
) -> dict[str, Location]:
    """protoc reads only from a disk, and names a file by the first root that holds it."""
    copied, waiting = dict(sources), list(sources)
    for name in waiting:
        content = content_of(copied[name])
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        # protoc ends a comment only at a line feed, so a lone carriage return must become one.
        (folder / name).write_bytes(content.replace(b"\r\n", b"\n").replace(b"\r", b"\n"))
        for imported in imports_in(content):
            if imported not in copied and _stays_below(imported):
                found = next((r / imported for r in roots if (r / imported).is_file()), None)
                if found:
                    copied[imported] = found
                    waiting.append(imported)
    return copied


def _stays_below(name: str) -> bool:
    """Whether a file of this name lies inside a root. protoc refuses to import any other."""
    return not any(
        part in ("", ".", "..") or "\\" in part or ":" in part for part in name.split("/")
    )


def _causes(output: str, sources: Mapping[str, Location]) -> str:
    """protoc's errors, under the paths that the user knows."""
    lines = [line for line in output.splitlines() if ": warning: " not in line]
    placed = [line for line in lines if re.match(r".*?:\d+:\d+: ", line)]
    # A missing import is reported twice, and only the second report has a line.
    missing = {line.rpartition(": ")[0] for line in lines if line.endswith(": File not found.")}
    causes = []
    for line in (placed or lines)[:_MOST_LINES]:
        if stray := _STRAY_BYTE.match(line):
            line = stray[1] + _cause_of_stray(int(stray[2]))
        if (found := re.search(r'Import "(.*)" was not found', line)) and found[1] in missing:
            advice = "name the folder that holds it with include= or --proto-include"
            line = f"{line[: found.end()]}; {advice}"
        name, colon, rest = line.partition(":")
        causes.append(f"{sources.get(name, name)}{colon}{rest}")
        if stray:
            break  # What protoc says after that follows from it.
    return "\n".join(causes)


def _cause_of_stray(byte: int) -> str:
    if byte in (0xFE, 0xFF):
        return "this is UTF-16 text, as PowerShell's `>` writes; save the file as UTF-8"
    return "a character that is not ASCII, such as a curly quote or a no-break space"
