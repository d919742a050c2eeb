"""`target`: judging by one TensorFlow release."""

import pytest

from tests.checks.case import FLOAT, attrs, node, summary
from tests.checks.rules.graph_cases import A, called, function, inner, neg
from tests.reference_data import SHARED, needs_shared, table
from tfmodels import check, load, loads
from tfmodels.checks import Checker, known_targets
from tfmodels.checks.ops.releases import all_releases, release_for
from tfmodels.proto.tensorflow import OpDef, OpList
from tools import extract_ops

GRAD = A + node("m", "MatMul", "a", "a", T=FLOAT, grad_a="b: false")
UINT = "type: DT_UINT32"
ADD_UINT = node("a", "Placeholder", dtype=UINT) + node("b", "AddV2", "a", "a", T=UINT)
FLOAT8 = "type: DT_FLOAT8_E5M2"
TYPE_SPEC = "type_spec_class: EXTENSION_TYPE_SPEC"
# What a graph's files other than saved_model.pb decide is not judged here.
LOADING = [row for row in table("loading/verdicts.tsv") if not row["path"].startswith("altered/")]


def findings(text, target, type="GraphDef", **options):
    return check(loads(text, type, format="text"), target=target, **options)


def saved_model(graph, ops=""):
    info = f'meta_info_def {{ tags: "serve" stripped_op_list {{ {ops} }} }}'
    return (
        f"meta_graphs {{ {info} graph_def {{ {graph} }} signature_def {{ key: 's' value {{}} }} }}"
    )


@needs_shared
@pytest.mark.parametrize("row", LOADING, ids=lambda row: row["path"])
def test_the_verdicts_of_three_real_releases(row):
    path = SHARED / "loading" / row["path"]
    message = load(path, "SavedModel" if path.is_dir() else "GraphDef")
    for target in ("2.22", "2.13", "1.15"):
        errors = [one for one in check(message, target=target) if one.severity == "error"]
        assert ("refuses" if errors else "loads") == row[target]
        assert all("is the first release that accepts" in one.message for one in errors)


@pytest.mark.parametrize(
    ("text", "refused_by", "found", "first"),
    [
        (GRAD, "2.4", "unknown-attr /node/1/attr/grad_a", "2.5"),
        (ADD_UINT, "1.15", "attr-not-allowed /node/1/attr/T/type", "2.4"),
        (
            node("a", "Placeholder", dtype=FLOAT8),
            "2.11",
            "invalid-dtype /node/0/attr/dtype",
            "2.12",
        ),
        (
            node("a", "Placeholder", dtype="type: DT_FLOAT8_E5M2FNUZ"),
            "2.18",
            "invalid-dtype /node/0/attr/dtype",
            "2.19",
        ),
        (node("a>b", "NoOp"), "1.15", "invalid-node-name /node/0/name", "2.0"),
        ("versions { min_consumer: 1000 }", "2.8", "graph-version /versions/minConsumer", "2.9"),
        ("versions { bad_consumers: 175 }", "2.1", "graph-version /versions/badConsumers/0", "2.3"),
        (
            node("a", "Placeholder", dtype="type: DT_RESOURCE")
            + node("b", "DisableCopyOnRead", "a"),
            "2.0",
            "unknown-op /node/1/op",
            "2.10",
        ),
    ],
)
def test_an_error_names_the_first_release_that_accepts(text, refused_by, found, first):
    (finding,) = findings(text, refused_by)
    assert summary([finding]) == (f"error {found}",)
    assert f"; {first} is the first release" in finding.message
    assert all(one.severity == "warning" for one in findings(text, first))
    before = known_targets()[known_targets().index(first) - 1]
    assert summary(findings(text, before)) == (f"error {found}",)


def test_the_first_release_must_accept_the_whole_node():
    text = node("a", "Placeholder", dtype=FLOAT8, new="i: 1")
    assert ["2.12 is the first" in one.message for one in findings(text, "2.0")] == [True, True]


def test_an_op_that_was_dropped_names_the_last_release():
    text = A + node("b", "CompareAndBitpack", "a", "a", T=FLOAT)
    (finding,) = findings(text, "2.22")
    last = [release for release in all_releases() if release.find("CompareAndBitpack")][-1]
    assert f"{last.name} is the last release" in finding.message


def test_an_ignored_attr_says_when_it_came():
    (finding,) = findings(GRAD, "2.13")
    assert finding.severity == "warning"
    assert "came with 2.16" in finding.message


def test_a_custom_op_is_an_error_unless_it_is_given():
    text = node("a", "Mine")
    assert summary(findings(text, None)) == ("warning unknown-op /node/0/op",)
    assert summary(findings(text, "2.22")) == ("error unknown-op /node/0/op",)
    assert findings(text, "1.15", ops=[OpDef(name="Mine")]) == []


def test_the_files_own_op_def_checks_the_node_but_does_not_load_it():
    text = saved_model(A + node("b", "Mine", "a"), 'op { name: "Mine" }')
    place = "/metaGraphs/0/graphDef/node/1"
    for target, severity in ((None, "warning"), ("2.22", "error")):
        found = summary(findings(text, target, "SavedModel"))
        assert found == (f"{severity} unknown-op {place}/op", f"error input-count {place}")


def test_a_damaged_op_def_in_the_file_stops_no_loader():
    found = findings(saved_model(A, 'op { name: "not an op" }'), "2.22", "SavedModel")
    place = "/metaGraphs/0/metaInfoDef/strippedOpList/op/0/name"
    assert summary(found) == (f"warning invalid-op-name {place}",)


@pytest.mark.parametrize(
    ("graph", "severity"),
    [
        (A + neg("b", "a", new="i: 1"), "warning"),
        (A + neg("b", "a", new="i: 2"), "error"),
        (called(function(inner("n", "Neg", "x", new="i: 1"))), "error"),
    ],
)
def test_the_loader_drops_a_new_attr_at_its_default_outside_functions(graph, severity):
    written = 'op { name: "Neg" attr { name: "new" type: "int" default_value { i: 1 } } }'
    (finding,) = findings(saved_model(graph, written), "1.15", "SavedModel")
    assert (finding.severity, finding.rule) == (severity, "unknown-attr")


def test_a_saved_model_loads_every_function_as_of_the_loaders_version():
    library = f"library {{ {function(inner('n', 'BatchCholesky', 'x'), 'n:output:0')} }}"
    assert findings(library, "2.13") == []
    (finding,) = findings(saved_model(library), "2.13", "SavedModel")
    assert (finding.severity, finding.rule) == ("error", "removed-op")


def test_a_functions_argument_needs_a_known_dtype():
    text = f'signature {{ name: "f" input_arg {{ name: "x" {FLOAT8} }} }}'
    assert summary(findings(text, "2.11", "FunctionDef")) == (
        "error invalid-dtype /signature/inputArg/0/type",
    )
    assert findings(text, "2.12", "FunctionDef") == []


def test_a_type_spec_needs_a_known_class():
    (finding,) = findings(TYPE_SPEC, "2.5", "TypeSpecProto")
    assert "2.6 is the first release" in finding.message
    assert findings(TYPE_SPEC, "2.6", "TypeSpecProto") == []


def test_an_old_worker_reads_the_retired_inputs():
    text = f'name: "Neg" inputs {{ op_id: 1 }} {attrs("attrs", T=FLOAT)}'
    assert findings(text, "2.2", "tensorflow.eager.Operation") == []


@needs_shared
@pytest.mark.parametrize(
    ("target", "severities"),
    [("2.11", ["error"]), ("2.15", ["error"]), ("2.20", ["warning"]), ("2.22", []), (None, [])],
)
def test_a_jax_module_needs_a_release_that_reads_it(target, severities):
    found = check(load(SHARED / "serving" / "folders" / "jax", "SavedModel"), target=target)
    assert [one.severity for one in found if one.rule == "module-version"] == severities


def test_targets():
    assert known_targets() == ["1.15", *(f"2.{minor}" for minor in range(23))]
    assert release_for("2.13.1").name == "2.13"
    for unknown in ("2.99", "2", "", "2.13.x", "2.1\n"):
        with pytest.raises(ValueError, match=r"1\.15, 2\.0, .*2\.22"):
            Checker(target=unknown)
    with pytest.raises(TypeError, match="string"):
        Checker(target=2.10)


def test_the_generator_would_write_the_files_as_they_are():
    written = extract_ops.files_for(extract_ops.shipped())
    files = [*extract_ops.FOLDER.glob("*.binpb"), *extract_ops.FOLDER.glob("*.json")]
    assert written == {file.name: file.read_bytes() for file in files}


def test_the_shipped_ops_are_sound_and_hold_no_prose():
    encoded = {op for release in all_releases() for op in release.encoded_ops.values()}
    ops = OpList(op=[OpDef.parse(op) for op in encoded])
    assert check(ops) == []
    document = ops.to_json()
    assert not any(key in document for key in ('"summary":', '"description":', '"explanation":'))
