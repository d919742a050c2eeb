"""The warnings about the server, against a session that has only a CPU."""

from collections import Counter
from itertools import product
from random import Random

import pytest

tf = pytest.importorskip("tensorflow")

from tfmodels import check, load  # noqa: E402
from tfmodels.checks.ops.releases import release_for  # noqa: E402
from tfmodels.checks.ops.signatures import Signature  # noqa: E402
from tools.agreement.releases import loader  # noqa: E402
from tools.agreement.releases.samples import graph_of  # noqa: E402

v1 = tf.compat.v1


def test_a_node_is_placed_where_we_find_a_kernel(tmp_path):
    release, random, verdicts = release_for(None), Random(0), Counter()
    for name in [*list(release.encoded_ops)[::5], "AccumulateNV2", "ParallelConcat"]:
        graph = graph_of(Signature(release.find(name)), random)
        findings = check(graph) if graph else []
        if graph is None or any(one.severity == "error" for one in findings):
            continue
        (tmp_path / "graph.pb").write_bytes(bytes(graph))
        try:
            refusal = loader.load(tmp_path / "graph.pb")
        except ValueError:  # A shape function refuses the random attrs.
            continue
        if not refusal or "No OpKernel" in refusal:
            assert bool(refusal) == any(one.rule == "no-kernel" for one in findings), name
            verdicts[bool(refusal)] += 1
    assert min(verdicts[True], verdicts[False]) > 50


def no_kernel(x):
    return tf.raw_ops.SegmentSumV2(data=x, segment_ids=[0, 1], num_segments=2)


def on(device):
    def negative(x):
        with tf.device(device):
            return -x

    return negative


def traced(function, **options):
    return tf.function(function, autograph=False, **options)


NO_INLINE = {"_noinline": True}
BODIES = {
    "no kernel": no_kernel,
    "no kernel, unused": lambda x: (no_kernel(x), -x)[1],
    "no kernel in a branch": lambda x: tf.cond(x[0] > 9, lambda: no_kernel(x), lambda: x),
    "compiled": lambda x: traced(no_kernel, jit_compile=True)(x),
    "below a compiled call": lambda x: traced(lambda y: traced(no_kernel)(y), jit_compile=True)(x),
    "accumulated": lambda x: tf.raw_ops.AccumulateNV2(inputs=[x, x], shape=[2]),
    "/gpu:0 in a branch": lambda x: tf.cond(x[0] > 9, lambda: on("/gpu:0")(x), lambda: x),
    "/gpu:0 in a loop": lambda x: tf.while_loop(lambda y: y[0] > 9, on("/gpu:0"), [x])[0],
    "/gpu:0 in a data set": lambda x: tf.data.Dataset.range(2).reduce(
        x, lambda y, _: on("/gpu:0")(y)
    ),
    "/gpu:0 not inlined": lambda x: traced(on("/gpu:0"), experimental_attributes=NO_INLINE)(x),
    "/gpu:0 compiled": lambda x: traced(on("/gpu:0"), jit_compile=True)(x),
    **{device: on(device) for device in ("/gpu:0", "/cpu:0", "/cpu:1", "/job:worker", "/task:1")},
}


def save_object(body, folder):
    module = tf.Module()
    module.call = traced(lambda x: {"y": body(x)}, input_signature=[tf.TensorSpec([2])])
    tf.saved_model.save(module, folder, signatures=module.call)


def save_graph(body, folder):
    with tf.Graph().as_default(), v1.Session() as session:
        x = v1.placeholder(tf.float32, [2])
        y = body(x) * 2 + 1  # The optimizer passes over a graph of fewer than four nodes.
        signature = v1.saved_model.predict_signature_def({"x": x}, {"y": y})
        builder = v1.saved_model.Builder(folder)
        builder.add_meta_graph_and_variables(session, ["serve"], {"serving_default": signature})
        builder.save()


def save_call(body, folder):
    save_graph(traced(body), folder)


def save_again(body, folder):
    """TensorFlow 1's own loops and branches, which end up inside a function."""
    v1.disable_control_flow_v2()
    try:
        save_graph(body, f"{folder}.first")
    finally:
        v1.enable_control_flow_v2()
    loaded = tf.saved_model.load(f"{folder}.first")
    save_object(lambda x: loaded.signatures["serving_default"](x=x)["y"], folder)


@pytest.mark.parametrize(
    ("name", "save"),
    [
        *product(BODIES, [save_object, save_graph, save_call]),
        *product(["/gpu:0", "/gpu:0 in a branch", "/gpu:0 in a loop"], [save_again]),
    ],
)
def test_a_warning_exactly_if_the_model_does_not_answer(name, save, tmp_path):
    folder = str(tmp_path / "model")
    save(BODIES[name], folder)
    with tf.Graph().as_default(), v1.Session() as session:
        try:
            meta_graph = v1.saved_model.loader.load(session, ["serve"], folder)
            signature = meta_graph.signature_def["serving_default"]
            session.run(signature.outputs["y"].name, {signature.inputs["x"].name: [1, 2]})
            expected = set()
        except tf.errors.OpError:
            expected = {"pinned-device" if name.startswith("/") else "no-kernel"}
    assert {one.rule for one in check(load(folder, "SavedModel"))} == expected
