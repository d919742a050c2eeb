"""Finding files and their imports, and saying what is wrong with them."""

import importlib.util
import os
import pydoc

import pytest
from google.protobuf import text_format, timestamp_pb2, type_pb2
from google.protobuf.descriptor_pb2 import FileDescriptorSet

import tfmodels
from tests.cli.running import tfmodels as command
from tests.dynamic.protos import JOB, write
from tfmodels.dynamic import ProtoFileError, load_protos

pytest.importorskip("grpc_tools")
TREE = {
    "acme/api/a.proto": 'import "acme/lib/b.proto"; message A { optional B b = 1; }',
    "acme/lib/b.proto": "message B {}",
}


def own_types(registry):
    return sorted(set(registry.type_names()) - set(tfmodels.type_names()))


def as_set(text):
    return text_format.Parse(text, FileDescriptorSet()).SerializeToString()


def with_field(text):
    field = f'field {{ name: "b" number: 1 label: LABEL_OPTIONAL {text} }}'
    return as_set(f'file {{ name: "a.proto" message_type {{ name: "A" {field} }} }}')


@pytest.mark.parametrize("paths", [["."], ["acme"], ["acme/api"], ["acme/lib", "acme/api/a.proto"]])
def test_a_tree_loads_from_any_level(paths, tmp_path, monkeypatch):
    write(tmp_path, TREE)
    monkeypatch.chdir(tmp_path)
    assert own_types(load_protos(*paths)) == ["A", "B"]


def test_includes_sets_and_namesakes_together(tmp_path):
    write(
        tmp_path,
        {
            "one/main.proto": 'import "dep.proto"; import "s.proto";'
            "message A { optional S s = 1; }",
            "two/main.proto": 'import "google/protobuf/descriptor.proto"; message B {}'
            "extend google.protobuf.FieldOptions { optional string unit = 5000; }",
            "third party/dep.proto": "message Dep {}",
            "set.binpb": as_set('file { name: "s.proto" message_type { name: "S" } }'),
        },
    )
    paths = [tmp_path / name for name in ("one", "two/main.proto", "set.binpb")]
    found = own_types(load_protos(*paths, include=[tmp_path / "third party"]))
    assert [name for name in found if "." not in name] == ["A", "B", "Dep", "S"]


def test_a_file_with_a_bom_and_crlf_gives_the_same(tmp_path, registry):
    (path,) = write(tmp_path, {"job.proto": "\ufeff" + JOB.replace("\n", "\r\n")})
    schemas = [tfmodels.schema_for(each.model_for("Job")) for each in (load_protos(path), registry)]
    assert schemas[0] == schemas[1]


def test_a_comment_in_latin_1_is_no_obstacle(tmp_path):
    (path,) = write(tmp_path, {"a.proto": b"// caf\xe9\nmessage A {}"})
    assert load_protos(path).model_for("A").__doc__ == "caf\ufffd"


@pytest.mark.parametrize(
    ("source", "place", "cause"),
    [
        ('syntax = "proto3";\nmessage A { int32 a = 1 }', "2:25", 'Expected ";"'),
        ('syntax = "proto3";\n\nimport "no/such.proto";', "3:1", '"no/such.proto" was not found'),
        ('syntax = "proto3";\nmessage A { Lost a = 1; }', "2:13", '"Lost" is not defined'),
        ('syntax = "proto3";\nmessage A {}'.encode("utf-16"), "1:1", "UTF-16"),
        ("// a\nimport \u201cb.proto\u201d;", "2:8", "curly quote"),
    ],
)
def test_an_error_has_its_file_line_and_cause(source, place, cause, tmp_path):
    (path,) = write(tmp_path, {"a.proto": source})
    with pytest.raises(ProtoFileError) as caught:
        load_protos(path)
    assert str(caught.value).startswith(f"{path}:{place}: ") and cause in str(caught.value)


def test_an_error_in_an_import_names_that_file_and_is_bad_usage(tmp_path):
    first, second = write(tmp_path, {"a.proto": 'import "b.proto";', "b.proto": "\nmessage {"})
    result = command("types", "--proto", first)
    assert result.status == 2 and f"{second}:2:" in result.err


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "neither a .proto file nor"),
        (b'syntax = "proto3";', "neither a .proto file nor"),
        (bytes(tfmodels.GraphDef(node=[{"name": "x"}])), "neither a .proto file nor"),
        (as_set('file { name: "a.proto" dependency: "b.proto" }'), "'b.proto' is missing"),
        (as_set('file { name: "a.proto" dependency: "a.proto" }'), "leads back"),
        (with_field('type: TYPE_BOOL json_name: "??"').replace(b"??", b"\xff\xfe"), "UTF-8"),
        (with_field(r'type: TYPE_UINT64 default_value: "\0"'), "default"),
        (with_field('type: TYPE_INT32 default_value: "010"'), "default"),
        (with_field('type: TYPE_FLOAT default_value: "0x1p3"'), "default"),
        (
            as_set(
                'file { name: "a.proto" message_type { name: "A" '
                'field { name: "b" number: 1 type_name: ".B" } } }'
            ),
            "a.proto: .*B",
        ),
    ],
)
def test_a_bad_descriptor_set_is_refused(content, cause, tmp_path):
    with pytest.raises(ProtoFileError, match=cause):
        load_protos(*write(tmp_path, {"set.binpb": content}))


def test_paths_that_hold_nothing(tmp_path, job_proto):
    with pytest.raises(ProtoFileError, match=r"no \.proto files"):
        load_protos(tmp_path)
    for name in ("a.proto", "a.binpb"):
        with pytest.raises(FileNotFoundError):
            load_protos(tmp_path / name)
    with pytest.raises(FileNotFoundError):
        load_protos(job_proto, include=tmp_path / "lost")


def test_only_sources_need_the_extra(tmp_path, job_proto, monkeypatch):
    monkeypatch.setattr(importlib.util, "find_spec", lambda name: None)
    with pytest.raises(ImportError, match=r"pip install 'tfmodels\[protoc\]'"):
        load_protos(job_proto)
    content = as_set('file { name: "s.proto" message_type { name: "S" } }')
    assert own_types(load_protos(*write(tmp_path, {"set.binpb": content}))) == ["S"]


@pytest.mark.parametrize("name", ["huge.binpb", "huge.proto", "imported.proto"])
def test_a_huge_file_is_refused_unread(name, tmp_path):
    importer, huge = write(tmp_path, {"a.proto": 'import "imported.proto";', name: ""})
    os.truncate(huge, 3 << 30)
    with pytest.raises(ProtoFileError, match=f"{name}: .* 256 MiB"):
        load_protos(importer if name == "imported.proto" else huge)


def test_an_import_from_outside_its_root_is_refused(tmp_path):
    files = {"in/a.proto": 'import "../b.proto";', "b.proto": "message B {}"}
    with pytest.raises(ProtoFileError, match=r"a\.proto:1:1"):
        load_protos(write(tmp_path, files)[0])


def test_urls_serve_as_paths_do(tmp_path):
    memory = pytest.importorskip("fsspec").filesystem("memory")
    top = f"memory://{tmp_path.name}"
    memory.pipe({f"{top}/{name}": text.encode() for name, text in TREE.items()})
    memory.pipe(f"{top}/set.binpb", with_field("type: TYPE_BOOL"))
    for path in ("", "/acme/api", "/acme/api/a.proto"):
        assert own_types(load_protos(top + path)) == ["A", "B"]
    assert own_types(load_protos(f"{top}/set.binpb")) == ["A"]
    memory.pipe(f"{top}/acme/lib/b.proto", b"message {")
    with pytest.raises(ProtoFileError, match=f"{top}/acme/lib/b.proto:1:"):
        load_protos(f"{top}/acme/api/a.proto")
    memory.rm(top, recursive=True)


def test_googles_generated_code_brings_its_imports():
    registry = load_protos(type_pb2)
    for other in (type_pb2.Field, type_pb2.Syntax, type_pb2.DESCRIPTOR, type_pb2.Type.DESCRIPTOR):
        assert load_protos(other) is registry
    theirs = type_pb2.Type(name="a", source_context={"file_name": "b"}, fields=[{"number": 1}])
    ours = registry.model_for("google.protobuf.Type").from_pb2(theirs)
    assert ours.source_context.file_name == "b" and bytes(ours) == theirs.SerializeToString()


def test_descriptors_in_memory_serve_beside_files(tmp_path):
    given = FileDescriptorSet.FromString(with_field("type: TYPE_BOOL"))
    (path,) = write(tmp_path, {"c.proto": 'import "a.proto"; message C { optional A a = 1; }'})
    for descriptors in (given, given.file[0]):
        assert own_types(load_protos(descriptors, timestamp_pb2, path)) == ["A", "C"]


def test_what_protoc_did_not_generate_is_refused():
    with pytest.raises(ProtoFileError, match="os has no DESCRIPTOR"):
        load_protos(os)
    with pytest.raises(TypeError, match="not list"):
        load_protos(["a.proto"])


def test_comments_reach_help_and_enum_values(registry):
    assert "name: Unique in its queue." in pydoc.render_doc(registry.model_for("Job"))
    urgency = registry.find_class("acme.Urgency")
    assert urgency.__proto_descriptions__ == {"URGENCY_HIGH": "Before all others."}


@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
def test_a_comment_ends_at_any_line_ending(tmp_path, ending):
    lines = ['syntax = "proto3";', "// A job.", "message Job {}", ""]
    (tmp_path / "job.proto").write_bytes(ending.join(lines).encode())
    assert load_protos(tmp_path / "job.proto").model_for("Job").__doc__.strip() == "A job."
