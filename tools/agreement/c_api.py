"""Serving's own loader and session, which TensorFlow's wheel offers through its C API.

Python's loaders take models that this one refuses, and Python's session compares shapes.
"""

import ctypes
import functools
import os
from ctypes import c_char_p, c_int, c_size_t, c_void_p
from importlib.util import find_spec
from pathlib import Path
from typing import Any, NamedTuple, Self

_FLOAT = 1


class Call(NamedTuple):
    """`feeds` maps the name of a tensor to a serialized TensorProto."""

    feeds: dict[str, bytes]
    fetches: list[str]


class _Output(ctypes.Structure):
    _fields_ = (("operation", c_void_p), ("index", c_int))


class Session:
    """The meta graph tagged `serve`, with Serving's default options. A refusal raises."""

    def __init__(self, folder: Path) -> None:
        self._status, self._graph = _call("NewStatus"), _call("NewGraph")
        options, tags = _call("NewSessionOptions"), (c_char_p * 1)(b"serve")
        arguments = (options, None, os.fsencode(folder), tags, 1, self._graph, None)
        self._session = self._checked("LoadSessionFromSavedModel", *arguments)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self._checked("DeleteSession", self._session)
        _call("DeleteGraph", self._graph)

    def run(self, call: Call) -> None:
        values = (c_void_p * len(call.feeds))(*map(self._tensor, call.feeds.values()))
        feeds = (self._outputs(list(call.feeds)), values, len(values))
        results = (c_void_p * len(call.fetches))()
        fetches = (self._outputs(call.fetches), results, len(results))
        self._checked("SessionRun", self._session, None, *feeds, *fetches, None, 0, None)

    def _tensor(self, proto: bytes) -> c_void_p:
        tensor = _call("AllocateTensor", _FLOAT, None, 0, c_size_t(4))
        buffer = _call("NewBufferFromString", proto, c_size_t(len(proto)))
        self._checked("TensorFromProto", buffer, tensor)
        return tensor

    def _outputs(self, names: list[str]) -> ctypes.Array[_Output]:
        outputs = []
        for name in names:
            node, _, port = name.partition(":")
            if not (operation := _call("GraphOperationByName", self._graph, node.encode())):
                raise LookupError(f"the graph has no node {node!r}")
            outputs.append(_Output(operation, int(port or 0)))
        return (_Output * len(outputs))(*outputs)

    def _checked(self, name: str, *arguments: Any) -> c_void_p:
        result = _call(name, *arguments, self._status)
        if _library().TF_GetCode(self._status):
            message = ctypes.string_at(_call("Message", self._status))
            raise RuntimeError(message.decode(errors="replace"))
        return result


def _call(name: str, *arguments: Any) -> c_void_p:
    function = getattr(_library(), f"TF_{name}")
    function.restype = c_void_p
    return c_void_p(function(*arguments))


@functools.cache
def _library() -> ctypes.CDLL:
    package = find_spec("tensorflow")
    assert package and package.origin
    return ctypes.CDLL(str(Path(package.origin).with_name("libtensorflow_cc.so.2")))
