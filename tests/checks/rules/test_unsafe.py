"""`untrusted`: the ops that reach outside the process, and the model's own uses of them."""

import pytest

from tests.checks.case import attrs, node, summary
from tests.checks.rules.graph_cases import function, inner
from tests.reference_data import SHARED, needs_shared
from tfmodels import AttrValue, Event, NodeDef, check, load, loads
from tfmodels.checks.ops.releases import all_releases
from tfmodels.checks.rules.unsafe.kinds import DOUBTFUL, UNSAFE
from tfmodels.proto.tensorflow import CollectionDef, GradientDef, OpDef, SavedUserObject, TensorInfo
from tfmodels.proto.third_party.tensorflow.python.keras.protobuf import SavedObject

MODELS = sorted((SHARED / "loading" / "models").iterdir()) if SHARED else []
UNSAFE_MODELS = {"reads_file": "ReadFile", "writes_file": "WriteFile", "runs_python": "PyFunc"}


def unsafe(message, **options):
    return [one for one in check(message, untrusted=True, **options) if one.rule == "unsafe-op"]


def graph(text):
    return loads(text, "GraphDef", format="text")


def text(name, value):
    return node(name, "Const", value=f'tensor {{ dtype: DT_STRING string_val: "{value}" }}')


def meta_graph_of(name):
    return load(SHARED / "loading" / "models" / name, "SavedModel").meta_graphs[0]


def find(meta_graph, name):
    library = meta_graph.graph_def.library
    bodies = [
        meta_graph.graph_def.node,
        *(f.node_def for f in (library.function if library else ())),
    ]
    return next(node for body in bodies for node in body if node.name.endswith(name))


def save_call(meta_graph):
    """The node that calls a TensorFlow 2 model's saver, and that function."""
    call = find(meta_graph, meta_graph.saver_def.save_tensor_name.removesuffix(":0"))
    functions = meta_graph.graph_def.library.function
    return call, next(one for one in functions if one.signature.name == call.attr["f"].func.name)


def unsafe_ops(meta_graph):
    return sorted(finding.message.split("'")[-2] for finding in unsafe(meta_graph))


def test_every_listed_op_exists_in_some_release():
    known = {name for release in all_releases() for name in release.encoded_ops}
    assert UNSAFE.keys() | DOUBTFUL.keys() <= known


def test_every_op_that_takes_a_file_or_an_address_is_listed():
    words = ("file", "path", "directory", "logdir", "uri", "url", "address", "prefix")
    takers = {
        op.name
        for release in (all_releases()[0], all_releases()[-1])
        for op in map(release.find, release.encoded_ops)
        for part in (*op.input_arg, *op.attr)
        if part.type in (7, "string", "list(string)")
        if any(piece.removesuffix("s").startswith(words) for piece in part.name.split("_"))
    }
    # These prefix the names of statistics, not of files.
    assert takers - UNSAFE.keys() == {
        "SetStatsAggregatorDataset",
        "ExperimentalSetStatsAggregatorDataset",
    }


@pytest.mark.parametrize(
    ("nodes", "severity"),
    [
        (node("n", "ReadFile"), "error"),
        (node("n", "IO>KafkaInput"), "error"),
        (node("n", "PrintV2"), None),
        (node("n", "PrintV2", output_stream='s: "stdout"'), None),
        (node("n", "PrintV2", output_stream='s: "file:///tmp/x"'), "error"),
        (node("n", "PrintV2", output_stream='placeholder: "x"'), "error"),
        (node("n", "DebugIdentity", debug_urls="list {}"), None),
        (node("n", "DebugIdentity", debug_urls='list { s: "grpc://host" }'), "error"),
        (node("n", "DecodeProtoV2", descriptor_source='s: "bytes://x"'), None),
        (node("n", "DecodeProtoV2", descriptor_source='s: "/x"'), "error"),
        (node("n", "CacheDataset", "d", "f") + text("f", ""), None),
        (node("n", "CacheDataset", "d", "f") + text("f", "/x"), "error"),
        (node("n", "PartitionedCall", f='func { name: "WriteFile" }'), "error"),
        (node("n", "SaveV2", "f") + text("f", "model"), "error"),
        (node("n", "DatasetFromGraph"), "error"),
        (node("n", "MlirPassthroughOp"), "error"),
        (node("n", "_Send"), "error"),
        (node("n", "XlaCallModule"), "warning"),
    ],
)
def test_kinds(nodes, severity):
    assert summary(unsafe(graph(nodes))) == (
        (f"{severity} unsafe-op /node/0/op",) if severity else ()
    )
    assert "unsafe-op" not in {finding.rule for finding in check(graph(nodes))}


def test_a_custom_op_is_not_vouched_for():
    found = unsafe(graph(node("n", "Mine")), ops=[OpDef(name="Mine")])
    assert summary(found) == ("warning unsafe-op /node/0/op",)


READS = function(inner("n", "ReadFile", "x"))


@pytest.mark.parametrize(
    ("type", "content"),
    [
        ("GraphDef", f"library {{ {function()} {READS} }}"),
        ("FunctionDefLibrary", READS),
        ("FunctionDef", inner("n", "ReadFile", "x")),
        ("NodeDef", 'op: "ReadFile"'),
        ("RunMetadata", f"partition_graphs {{ {node('n', 'ReadFile')} }}"),
        ("tensorflow.eager.QueueItem", f'operation {{ name: "PyFunc" {attrs("attrs")} }}'),
        ("tensorflow.eager.QueueItem", f"register_function {{ library {{ {READS} }} }}"),
    ],
)
def test_it_is_an_error_wherever_it_stands_even_if_never_called(type, content):
    assert [one.severity for one in unsafe(loads(content, type, format="text"))] == ["error"]


def test_a_graphs_saver_is_its_own_until_another_node_needs_it():
    saver = text("save/Const", "model") + node("save/SaveV2", "SaveV2", "save/Const")
    saver += node("save/restore_all", "NoOp")
    assert unsafe(graph(saver)) == []
    assert len(unsafe(graph(saver + node("out", "NoOp", "^save/SaveV2")))) == 1
    assert len(unsafe(graph(saver.replace('"model"', '"/x"')))) == 1
    assert len(unsafe(graph(saver.replace('"NoOp"', '"NoOp" input: "^save/SaveV2"')))) == 1


def test_a_constant_that_the_caller_feeds_is_no_constant():
    nodes = node("n", "CacheDataset", "d", "f") + text("f", "")
    signature = 'signature_def { key: "s" value { inputs { key: "x" value { name: "f:0" } } } }'
    assert len(unsafe(loads(f"graph_def {{ {nodes} }} {signature}", "MetaGraphDef"))) == 1


@pytest.mark.parametrize("saved", [SavedObject, SavedUserObject])
@pytest.mark.parametrize(
    ("metadata", "severities"),
    [
        ('{"class_name": "Dense", "name": "Lambda"}', []),
        ('{"config": {"layers": [{"class_name": "Lambda"}]}}', ["error"]),
        ('{"class_name": "L\\u0061mbda"}', ["error"]),
        ("[" * 100_000, ["warning"]),
    ],
    ids=["dense", "nested", "escaped", "too deep"],
)
def test_a_keras_lambda_runs_python(saved, metadata, severities):
    assert [one.severity for one in unsafe(saved(metadata=metadata))] == severities
    assert check(saved(metadata=metadata)) == []


@pytest.mark.parametrize("folder", MODELS, ids=lambda folder: folder.name)
def test_real_models(folder):
    found = unsafe(load(folder, "SavedModel"))
    assert bool(found) == (folder.name in UNSAFE_MODELS)
    assert all(
        one.severity == "error" and UNSAFE_MODELS[folder.name] in one.message for one in found
    )


@needs_shared
class TestOnlyTheModelsOwnFilesAreExempt:
    def test_a_saver_with_a_path_of_its_own(self):
        model = meta_graph_of("lookup")
        find(model, "SaveV2").input[0] = "Const:output:0"
        assert unsafe_ops(model) == ["SaveV2"]

    def test_a_suffix_that_leaves_the_folder(self):
        model = meta_graph_of("tf1_partitioned")
        find(model, "save/Const_2").attr["value"].tensor.string_val[0] = b"/../../x"
        assert unsafe_ops(model) == ["MergeV2Checkpoints", "SaveV2"]

    def test_another_op_in_the_restorer(self):
        model = meta_graph_of("lookup")
        find(model, "RestoreV2").op = "WriteFile"
        assert unsafe_ops(model) == ["WriteFile"]

    @pytest.mark.parametrize("key", ["serving_default", "__saved_model_init_op"])
    def test_a_saver_that_loading_or_serving_runs(self, key):
        model = meta_graph_of("lookup")
        model.signature_def[key].outputs["x"] = TensorInfo(name=model.saver_def.save_tensor_name)
        assert "SaveV2" in unsafe_ops(model)

    def test_a_saver_with_a_second_caller(self):
        model = meta_graph_of("lookup")
        call, _ = save_call(model)
        other = NodeDef(name="n", op=call.op, attr=call.attr, input=["Const_1", *call.input[1:]])
        model.graph_def.node.append(other)
        assert unsafe_ops(model) == ["MergeV2Checkpoints", "SaveV2"]

    def test_a_saver_that_the_restorer_runs(self):
        model = meta_graph_of("lookup")
        find(model, model.saver_def.restore_op_name).input.append(f"^{save_call(model)[0].name}")
        assert unsafe_ops(model) == ["MergeV2Checkpoints", "SaveV2"]

    @pytest.mark.parametrize("way", ["attr", "gradient", "interface", "list", "object"])
    def test_a_saver_that_can_get_other_arguments(self, way):
        model = meta_graph_of("lookup")
        call, saver = save_call(model)
        name = saver.signature.name
        if way == "attr":
            call.attr["f"].func.attr["g"] = AttrValue(func={"name": name})
        elif way == "gradient":
            model.graph_def.library.gradient.append(GradientDef(gradient_func=name))
        elif way == "interface":
            saver.attr["api_implements"] = AttrValue(s=b"x")
        elif way == "list":
            saver.signature.input_arg[0].number_attr = "N"
        else:
            saved = next(one for one in model.object_graph_def.nodes if one.function)
            saved.function.concrete_functions.append(name)
        assert unsafe_ops(model) == ["MergeV2Checkpoints", "SaveV2"]

    def test_an_asset_that_feeds_no_data(self):
        model = meta_graph_of("lookup")
        info = model.asset_file_def[0].tensor_info
        info.name = "^" + info.name.removesuffix(":0")
        assert unsafe_ops(model) == ["InitializeTableFromTextFileV2"]

    def test_an_asset_that_is_listed_again_with_another_file(self):
        model = meta_graph_of("lookup")
        model.asset_file_def.append(model.asset_file_def[0].model_copy(update={"filename": "/x"}))
        assert unsafe_ops(model) == ["InitializeTableFromTextFileV2"]

    @pytest.mark.parametrize(
        "maker",
        [
            node("n", "Const", value="tensor { dtype: DT_RESOURCE }"),
            node("n", "ParseTensor", out_type="type: DT_RESOURCE"),
            node("n", "VarHandleOp", shared_name='placeholder: "x"'),
            node("n", "PartitionedCall", f='func { name: "VarHandleOp" }'),
            node("n", "_VarHandlesOp"),
        ],
    )
    def test_a_handle_that_may_be_to_any_variable(self, maker):
        model = meta_graph_of("lookup")
        model.graph_def.node += graph(maker).node
        assert unsafe_ops(model) == ["InitializeTableFromTextFileV2"]

    @pytest.mark.parametrize("filename", ["../../x", "/x", "gs://b/x"])
    def test_an_asset_outside_the_folder(self, filename):
        model = meta_graph_of("lookup")
        model.asset_file_def[0].filename = filename
        assert unsafe_ops(model) == ["InitializeTableFromTextFileV2"]

    def test_a_path_that_is_no_asset(self):
        model = meta_graph_of("lookup")
        find(model, "Variable/Assign").input[1] = "Const_1"
        assert unsafe_ops(model) == ["InitializeTableFromTextFileV2"]

    def test_a_second_handle_to_the_assets_variable(self):
        model = meta_graph_of("lookup")
        shared = {"shared_name": AttrValue(s=find(model, "Variable").attr["shared_name"].s)}
        model.graph_def.node.append(NodeDef(name="n", op="VarHandleOp", attr=shared))
        assert unsafe_ops(model) == ["InitializeTableFromTextFileV2"]


def served(name):
    return load(SHARED / "serving" / "folders" / name, "SavedModel").meta_graphs[0]


@needs_shared
class TestASignatureMayReadItsOwnAsset:
    def test_as_it_was_saved(self):
        assert unsafe(served("reads_own_asset")) == []

    @pytest.mark.parametrize("fed", ["ReadVariableOp:0", "Variable:0", "asset_path_initializer:0"])
    def test_but_no_path_that_a_client_feeds(self, fed):
        model = served("reads_own_asset")
        model.signature_def["serving_default"].inputs["path"] = TensorInfo(name=fed)
        assert unsafe_ops(model) == ["ReadFile"]

    def test_nor_one_that_is_assigned_later(self):
        model = served("reads_own_asset")
        assign = node("n", "AssignVariableOp", "Variable", "serving_default_x")
        model.graph_def.node += graph(assign).node
        assert unsafe_ops(model) == ["ReadFile"]

    def test_nor_one_outside_the_folder(self):
        model = served("reads_own_asset")
        model.asset_file_def[0].filename = "../x"
        assert unsafe_ops(model) == ["ReadFile"]


@needs_shared
@pytest.mark.parametrize("runner", [None, "signature", "restorer", "main op", "locals", "user"])
def test_a_warm_start_is_an_error_only_if_something_runs_it(runner):
    model, name = served("v1_warm"), "checkpoint_initializer"
    if runner == "signature":
        model.signature_def["serving_default"].outputs["x"] = TensorInfo(name=f"{name}:0")
    elif runner == "restorer":
        find(model, model.saver_def.restore_op_name).input.append(f"^{name}")
    elif runner == "main op":
        model.collection_def["saved_model_main_op"] = CollectionDef(node_list={"value": [name]})
    elif runner == "locals":
        model.collection_def["local_variables"] = model.collection_def["variables"]
    elif runner == "user":  # Who imports a checkpoint's meta graph may initialize it.
        model.meta_info_def.tags = []
    (found,) = [one for one in unsafe(model) if name in one.message]
    assert found.severity == ("error" if runner else "warning")


def test_a_graph_in_an_event_is_said_to_be_unsearched():
    event = Event(graph_def=bytes(graph('node { name: "p" op: "PyFunc" }')))
    assert [(one.severity, one.path) for one in unsafe(event)] == [("warning", "/graphDef")]
    assert check(event) == unsafe(Event(step=1)) == []


def test_an_allowed_op_is_the_only_one_that_passes():
    both = graph(node("r", "ReadFile") + node("w", "WriteFile") + node("m", "XlaCallModule"))
    found = unsafe(both, allow_ops=["ReadFile", "XlaCallModule"])
    assert summary(found) == ("error unsafe-op /node/1/op",)
