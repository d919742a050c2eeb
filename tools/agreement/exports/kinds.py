"""Each way to export a model. A function makes random choices, and returns words for them."""

import tempfile
from collections.abc import Callable
from functools import reduce
from pathlib import Path
from random import Random
from typing import Any

import numpy
import tensorflow as tf

from tools.agreement.exports.layouts import WORDS
from tools.agreement.exports.pieces import EAGER_PIECES, GRAPH_PIECES, PIECES, WAYS, Piece, Step

v1 = tf.compat.v1
_ROWS = tf.TensorSpec([None, 4], tf.float32, "x")


def _chain(root: Any, pieces: dict[str, Piece], random: Random) -> tuple[Step, str]:
    """One or two pieces, each reached in some way, one after the other."""
    names = random.sample(sorted(pieces), random.randint(1, 2))
    ways = [random.choice(["directly", random.choice(sorted(WAYS))]) for _ in names]
    root.parts = [tf.Module() for _ in names]
    chosen = list(zip(names, ways, root.parts, strict=True))
    steps = [WAYS[way](pieces[name](part)) for name, way, part in chosen]
    words = ", ".join(f"{name} {way}" for name, way, _ in chosen)
    return lambda x: reduce(lambda y, step: step(y), steps, x), words


def _save(root: Any, step: Step, path: Path, spec: Any = _ROWS, **options: Any) -> None:
    root.serve = tf.function(lambda x: {"y": step(x)}, input_signature=[spec], autograph=False)
    tf.saved_model.save(root, str(path), root.serve, tf.saved_model.SaveOptions(**options))


def module(path: Path, random: Random) -> str:
    root = tf.Module()
    step, words = _chain(root, PIECES | EAGER_PIECES, random)
    how = random.choice(["plain", "plain", "plain", "in small shards", "with no signature"])
    if how == "with no signature":
        tf.saved_model.save(root, str(path))
    elif how == "in small shards":
        policy = tf.train.experimental.MaxShardSizePolicy(max_shard_size=random.choice([8, 200]))
        _save(root, step, path, experimental_sharding_callback=policy)
    else:
        _save(root, step, path)
    return f"{words}; {how}"


def builder(path: Path, random: Random) -> str:
    """TensorFlow 1's builder, with either kind of control flow and some init op or none."""
    has_switches = random.random() < 0.5
    init = random.choice(["no init op", "tables", "tables and locals", "tables and locals"])
    method = random.choice(["predict", "predict", "classify", "regress"])
    saved = random.choice(["all", "all", "all", "trainable"])
    v1.disable_control_flow_v2() if has_switches else v1.enable_control_flow_v2()
    try:
        with tf.Graph().as_default(), v1.Session(config=_soft_placement()) as session:
            step, words = _chain(tf.Module(), PIECES | GRAPH_PIECES, random)
            signature = _signature(method, step)
            session.run(v1.global_variables_initializer())
            fillers = [v1.tables_initializer(), v1.local_variables_initializer()]
            made = v1.saved_model.Builder(str(path))
            made.add_meta_graph_and_variables(
                session,
                ["serve"],
                {"serving_default": signature},
                assets_collection=v1.get_collection(v1.GraphKeys.ASSET_FILEPATHS),
                main_op={"tables": fillers[0], "tables and locals": tf.group(fillers)}.get(init),
                saver=v1.train.Saver(v1.trainable_variables()) if saved == "trainable" else None,
            )
            made.save()
    finally:
        v1.enable_control_flow_v2()
    return f"{words}; {method}; {init}; saves {saved}{'; Switch and Merge' * has_switches}"


def _signature(method: str, step: Step) -> Any:
    if method == "predict":
        x = v1.placeholder(tf.float32, [None, 4], "x")
        return v1.saved_model.predict_signature_def({"x": x}, {"y": step(x)})
    examples = v1.placeholder(tf.string, [None], "examples")
    y = step(tf.io.parse_example(examples, {"x": tf.io.FixedLenFeature([4], tf.float32)})["x"])
    if method == "classify":
        return v1.saved_model.classification_signature_def(examples, None, y)
    return v1.saved_model.regression_signature_def(examples, y[:, 0])


def _soft_placement() -> Any:
    return v1.ConfigProto(allow_soft_placement=True)


def saved_again(path: Path, random: Random) -> str:
    """Loading and saving wraps every function in another, and makes tables in functions."""
    first = random.choice([module, builder])
    with tempfile.TemporaryDirectory() as scratch:
        words = first(Path(scratch, "first"), random)
        root = tf.Module()
        root.loaded = tf.saved_model.load(f"{scratch}/first")
        inner = root.loaded.signatures["serving_default"]
        _save(root, lambda x: inner(x=x)["y"], path)
    return f"{first.__name__} with {words}"


def _network(keras: Any, random: Random) -> tuple[Any, str]:
    layers = keras.layers
    bodies: dict[str, Callable[[], list[Any]]] = {
        "dense": lambda: [keras.Input([4]), layers.Dense(3, "relu")],
        "convolution": lambda: [keras.Input([6, 6, 1]), layers.Conv2D(2, 3), layers.MaxPooling2D()],
        "LSTM": lambda: [keras.Input([3, 2]), layers.LSTM(2)],
        "GRU": lambda: [keras.Input([3, 2]), layers.Bidirectional(layers.GRU(2))],
        "embedding": lambda: [keras.Input([3], dtype="int32"), layers.Embedding(5, 2)],
        "string lookup": lambda: [
            keras.Input([1], dtype="string"),
            layers.StringLookup(vocabulary=WORDS, output_mode="multi_hot"),
        ],
        "integer lookup": lambda: [
            keras.Input([1], dtype="int64"),
            layers.IntegerLookup(vocabulary=[3, 5], output_mode="multi_hot"),
        ],
        "text": lambda: [
            keras.Input([1], dtype="string"),
            layers.TextVectorization(vocabulary=WORDS, output_mode="count"),
        ],
    }
    heads: dict[str, Callable[[], Any]] = {
        "dense": lambda: layers.Dense(2),
        "batch normalization": layers.BatchNormalization,
        "layer normalization": layers.LayerNormalization,
        "dropout": lambda: layers.Dropout(0.5),
        "softmax": layers.Softmax,
    }
    body, top = random.choice(sorted(bodies)), random.sample(sorted(heads), random.randint(1, 2))
    first, *rest = bodies[body]()
    rest += [layers.Flatten(), *(heads[name]() for name in top)]
    return keras.Model(first, reduce(lambda x, layer: layer(x), rest, first)), ", ".join(
        [body, *top]
    )


def keras_export(path: Path, random: Random) -> str:
    import keras

    model, words = _network(keras, random)
    model.export(str(path), verbose=False)
    return words


def keras_as_module(path: Path, random: Random) -> str:
    import keras

    model, words = _network(keras, random)
    tf.saved_model.save(model, str(path))
    return words


def tf_keras(path: Path, random: Random) -> str:
    import tf_keras

    model, words = _network(tf_keras, random)
    how = random.choice(["save", "save with an optimizer", "export"])
    if how == "save with an optimizer":
        model.compile(optimizer := tf_keras.optimizers.legacy.Adam(), "mse")
        weights = model.trainable_weights
        optimizer.apply_gradients(zip(map(tf.ones_like, weights), weights, strict=True))
    model.export(str(path)) if how == "export" else model.save(str(path))
    return f"{words}; {how}"


def jax2tf(path: Path, random: Random) -> str:
    import jax
    from jax.experimental import jax2tf

    functions: dict[str, Callable[[Any, Any], Any]] = {
        "matmul": lambda w, x: jax.numpy.tanh(x @ w),
        "softmax": lambda w, x: jax.nn.softmax(x + w[0]),
        "scan": lambda w, x: jax.lax.scan(lambda y, row: (y * row, None), x, w)[0],
    }
    name, batch = random.choice(sorted(functions)), random.choice([None, 2])
    platforms = random.choice([["cpu"], ["cpu"], ["cpu", "cuda"], ["cuda"], ["tpu"]])
    converted = jax2tf.convert(
        functions[name],
        polymorphic_shapes=[None, None if batch else "b, 4"],
        native_serialization_platforms=platforms,
        with_gradient=False,
    )
    root = tf.Module()
    root.weights = tf.Variable(numpy.eye(4, dtype="float32"))
    spec = tf.TensorSpec([batch, 4], tf.float32, "x")
    _save(root, lambda x: converted(root.weights, x), path, spec)
    return f"{name} for {' and '.join(platforms)}; batch of {batch or 'any size'}"
