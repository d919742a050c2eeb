"""What random models are made of: state, and ways in which a signature can reach it.

Every step maps floats of the shape [batch, 4] to the same. A piece keeps what it makes on a module,
and works in a graph of TensorFlow 1 as well as in eager mode.
"""

from collections.abc import Callable
from typing import Any, TypeAlias

import numpy
import tensorflow as tf

from tools.agreement.exports.layouts import WORDS, text_file

v1 = tf.compat.v1
Step: TypeAlias = Callable[[Any], Any]
Piece: TypeAlias = Callable[[Any], Step]
_LINES = (tf.string, tf.lookup.TextFileIndex.WHOLE_LINE, tf.int64, -1)


def _scaling(variable: Any) -> Step:
    return lambda x: x * tf.cast(tf.convert_to_tensor(variable), tf.float32)


def _weights(dtype: str = "float32", value: float = 2, **options: Any) -> Piece:
    def make(module: Any) -> Step:
        module.weights = tf.Variable(tf.cast(tf.fill([4], value), dtype), **options)
        return _scaling(module.weights)

    return make


def _embedding(dtype: str) -> Piece:
    def make(module: Any) -> Step:
        module.rows = tf.Variable(tf.ones([40, 4], dtype))
        return lambda x: x + tf.cast(tf.gather(module.rows, tf.argmax(x, 1)), tf.float32)

    return make


def _counter(module: Any) -> Step:
    module.calls = tf.Variable(0.0)
    return lambda x: x + module.calls.assign_add(1.0)


def _scratch(module: Any) -> Step:
    """The signature fills this variable before it reads it."""
    module.last = tf.Variable(0.0)
    return lambda x: x + module.last.assign(tf.reduce_sum(x))


def _generator(module: Any) -> Step:
    module.generator = tf.random.Generator.from_seed(1)
    return lambda x: x + module.generator.normal([4])


def _table(make: Callable[[], Any]) -> Piece:
    def piece(module: Any) -> Step:
        module.table = make()

        def step(x: Any) -> Any:
            ids = module.table.lookup(tf.strings.as_string(x[:, 0]))
            return x + tf.reshape(tf.cast(ids, tf.float32), [-1, 1])

        return step

    return piece


def _pairs() -> Any:
    return tf.lookup.KeyValueTensorInitializer(WORDS, tf.range(len(WORDS), dtype=tf.int64))


def _file() -> Any:
    return tf.lookup.TextFileInitializer(text_file("words.txt", WORDS), *_LINES)


def _from_dataset() -> Any:
    rows = tf.data.Dataset.from_tensor_slices((WORDS, tf.range(len(WORDS), dtype=tf.int64)))
    return tf.data.experimental.table_from_dataset(rows, default_value=-1)


def _asset(module: Any) -> Step:
    module.scale = tf.saved_model.Asset(text_file("scale.txt", ["2"]))
    return lambda x: x * tf.strings.to_number(tf.io.read_file(module.scale))


def _callback(call: Callable[..., Any]) -> Piece:
    return lambda module: lambda x: tf.reshape(call(numpy.tanh, [x], tf.float32), [-1, 4])


def _mirrored(module: Any) -> Step:
    with tf.distribute.MirroredStrategy(["/cpu:0"]).scope():
        return _weights()(module)


def _sharded_variable(module: Any) -> Step:
    from tensorflow.python.distribute.sharded_variable import ShardedVariable

    module.shards = ShardedVariable([tf.Variable(tf.ones([2])) for _ in range(2)])
    return _scaling(module.shards)


def _old_variable(dtype: str = "float32", parts: int = 0, **options: Any) -> Piece:
    def make(module: Any) -> Step:
        with v1.variable_scope(None, "layer"):
            partitioner = v1.fixed_size_partitioner(parts) if parts else None
            ones = v1.ones_initializer()
            made = v1.get_variable("w", [4], dtype, ones, partitioner=partitioner, **options)
        return _scaling(made)

    return make


def _running_mean(module: Any) -> Step:
    """The signature fills this variable, but only after it has read it."""
    mean = v1.Variable(0.0, collections=[v1.GraphKeys.LOCAL_VARIABLES], trainable=False)
    return lambda x: x + mean.assign((mean + tf.reduce_mean(x)) / 2)


def _metric(module: Any) -> Step:
    mean, _ = v1.metrics.mean(tf.ones([2]))
    return lambda x: x + mean


def _on_device(device: str) -> Piece:
    def make(module: Any) -> Step:
        def step(x: Any) -> Any:
            with tf.device(device):
                return tf.tanh(x)

        return step

    return make


PIECES: dict[str, Piece] = {
    "weights": _weights(),
    "half weights": _weights("float16"),
    "bfloat16 weights": _weights("bfloat16"),
    "frozen weights": _weights(trainable=False),
    "NaN weights": _weights(value=float("nan")),
    "embedding": _embedding("float32"),
    "half embedding": _embedding("float16"),
    "counter": _counter,
    "scratch variable": _scratch,
    "table of pairs": _table(lambda: tf.lookup.StaticHashTable(_pairs(), -1)),
    "table from a file": _table(lambda: tf.lookup.StaticHashTable(_file(), -1)),
    "table with buckets": _table(lambda: tf.lookup.StaticVocabularyTable(_file(), 2)),
    "table from a data set": _table(_from_dataset),
    "mutable table": _table(
        lambda: tf.lookup.experimental.MutableHashTable(tf.string, tf.int64, 0)
    ),
    "dense table": _table(
        lambda: tf.lookup.experimental.DenseHashTable(tf.string, tf.int64, 0, "<e>", "<d>")
    ),
    "numpy_function": _callback(tf.numpy_function),
    "py_function": _callback(tf.py_function),
    "on a GPU": _on_device("/device:GPU:0"),
}
EAGER_PIECES: dict[str, Piece] = {
    "generator": _generator,
    "asset": _asset,
    "mirrored variable": _mirrored,
    "sharded variable": _sharded_variable,
    "anonymous table": _table(
        lambda: tf.lookup.StaticHashTable(_pairs(), -1, experimental_is_anonymous=True)
    ),
}
GRAPH_PIECES: dict[str, Piece] = {
    "reference variable": _old_variable(use_resource=False),
    "partitioned variable": _old_variable(parts=2),
    "partitioned reference variable": _old_variable(parts=4, use_resource=False),
    "partitioned half variable": _old_variable("float16", parts=2),
    "local variable": _old_variable(collections=[v1.GraphKeys.LOCAL_VARIABLES], trainable=False),
    "variable in no collection": _old_variable(collections=[], trainable=False, use_resource=False),
    "metric": _metric,
    "running mean": _running_mean,
    "second placeholder": lambda module: _scaling(v1.placeholder(tf.float32, [])),
    "placeholder with a default": lambda module: _scaling(v1.placeholder_with_default(1.0, [])),
    "on a worker": _on_device("/job:worker/task:1"),
}


def _function(step: Step, **options: Any) -> Step:
    made: Step = tf.function(step, autograph=False, **options)
    return made


def _is_small(x: Any) -> Any:
    return tf.size(x) < 1000


def _loop(step: Step) -> Step:
    shapes = [tf.TensorShape([]), tf.TensorShape([None, 4])]
    return lambda x: tf.while_loop(
        lambda i, _: i < 2, lambda i, y: (i + 1, step(y)), [0, x], shapes
    )[1]


def _reduced(step: Step) -> Step:
    return lambda x: tf.data.Dataset.range(2).reduce(x, lambda y, _: step(y))


def _batched(step: Step) -> Step:
    return lambda x: tf.reshape(tf.nondifferentiable_batch_function(1, 8, 0)(step)(x), [-1, 4])


def _dropped(step: Step) -> Step:
    return lambda x: (step(x), x + 1)[1]


WAYS: dict[str, Callable[[Step], Step]] = {
    "directly": lambda step: step,
    "in a function": _function,
    "in two functions": lambda step: _function(lambda x: _function(step)(x) + 1),
    "in the branch taken": lambda step: lambda x: tf.cond(_is_small(x), lambda: step(x), lambda: x),
    "in the other branch": lambda step: lambda x: tf.cond(_is_small(x), lambda: x, lambda: step(x)),
    "in every case": lambda step: (
        lambda x: tf.switch_case(tf.size(x), [lambda: step(x), lambda: -step(x)])
    ),
    "in a loop": _loop,
    "in map_fn": lambda step: lambda x: tf.map_fn(lambda row: step(row[None])[0], x),
    "in a data set": _reduced,
    "in a batch function": _batched,
    "compiled by XLA": lambda step: _function(step, jit_compile=True),
    "for nothing": _dropped,
    "for an unused output": lambda step: lambda x: _function(lambda y: (step(y), -y))(x)[1],
}
