"""Each library under test, behind the same verbs, making the same output by its fastest setting."""

import contextlib
import importlib
import io
import json
import os
import sys
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from google.protobuf import descriptor_pool, json_format, message_factory, text_format
from google.protobuf.descriptor_pb2 import FileDescriptorSet

import tfmodels

_DESCRIPTORS = "catalog.binpb"
_PLAIN_PACKAGE = "plain_betterproto"
_compact = json.JSONEncoder(separators=(",", ":"), ensure_ascii=False, check_circular=False).encode


@dataclass
class Peer:
    """By format. A library that lacks a format has no entry."""

    read: dict[str, Callable[[bytes], Any]]
    write: dict[str, Callable[[Any], bytes | str]]


def write_descriptors(scratch: Path) -> list[Any]:
    """Put the catalog's files where the peers find them, and return them."""
    from tfmodels.dynamic.names import default_json_name
    from tools.generator.sources import catalog_files, messages_in

    files = catalog_files()
    for _, message in messages_in(files):
        for field in message.field:  # protobuf-py does not work these out.
            field.json_name = field.json_name or default_json_name(field.name)
    (scratch / _DESCRIPTORS).write_bytes(FileDescriptorSet(file=files).SerializeToString())
    return list(files)


def prepare(scratch: Path) -> None:
    """Write the descriptors, and generate plain betterproto2's classes."""
    from betterproto2_compiler.lib.google.protobuf import FileDescriptorProto, SourceCodeInfo
    from betterproto2_compiler.lib.google.protobuf.compiler import CodeGeneratorRequest
    from betterproto2_compiler.plugin.parser import generate_code

    files = write_descriptors(scratch)
    request = CodeGeneratorRequest(parameter="client_generation=none")
    for file in files:
        request.proto_file.append(FileDescriptorProto.parse(file.SerializeToString()))
        request.proto_file[-1].source_code_info = SourceCodeInfo()
    os.environ["PATH"] += os.pathsep + str(Path(sys.executable).parent)  # The compiler runs ruff.
    with contextlib.redirect_stderr(io.StringIO()):
        response = generate_code(request)
    for module in response.file:
        path = scratch / _PLAIN_PACKAGE / module.name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(module.content)


def _ours(name: str, scratch: Path) -> Peer:
    model = tfmodels.model_for(name)
    return Peer(
        {
            "binary": model.parse,
            "json": model.model_validate_json,
            "text": lambda data: tfmodels.loads(data, model, format="text"),
        },
        {
            "binary": bytes,
            "json": model.model_dump_json,
            "text": lambda message: tfmodels.dumps(message, "text"),
        },
    )


def _google(name: str, scratch: Path) -> Peer:
    pool = descriptor_pool.DescriptorPool()
    for file in FileDescriptorSet.FromString((scratch / _DESCRIPTORS).read_bytes()).file:
        pool.Add(file)
    cls = message_factory.GetMessageClass(pool.FindMessageTypeByName(name))
    return Peer(
        {
            "binary": cls.FromString,
            "json": lambda data: json_format.Parse(data, cls(), descriptor_pool=pool),
            "text": lambda data: text_format.Parse(data.decode(), cls(), descriptor_pool=pool),
        },
        {
            "binary": lambda message: message.SerializeToString(deterministic=True),
            "json": lambda message: _compact(
                json_format.MessageToDict(message, descriptor_pool=pool)
            ),
            "text": lambda message: text_format.MessageToString(message, descriptor_pool=pool),
        },
    )


def _betterproto(name: str, scratch: Path) -> Peer:
    if str(scratch) not in sys.path:
        sys.path.append(str(scratch))
    model = tfmodels.model_for(name)
    package = model.__module__.replace("tfmodels.proto", _PLAIN_PACKAGE).rpartition(".")[0]
    cls = getattr(importlib.import_module(package), model.__name__)
    return Peer(
        {"binary": cls.parse, "json": cls.from_json},
        {"binary": bytes, "json": lambda message: _compact(message.to_dict())},
    )


def _protobuf_py(name: str, scratch: Path) -> Peer:
    from protobuf import wkt

    registry = wkt.FileDescriptorSet.from_binary(
        (scratch / _DESCRIPTORS).read_bytes()
    ).to_registry()
    descriptor: Any = registry.message(name)
    cls = descriptor.type
    return Peer(
        {"binary": cls.from_binary, "json": cls.from_json},
        {"binary": cls.to_binary, "json": cls.to_json},
    )


OURS, PROTOBUF_PY, GOOGLE, BETTERPROTO = "tfmodels", "protobuf-py", "Google", "betterproto2"
PEERS = {OURS: _ours, PROTOBUF_PY: _protobuf_py, GOOGLE: _google, BETTERPROTO: _betterproto}
