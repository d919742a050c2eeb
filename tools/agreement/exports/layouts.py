"""Small models of every layout, exported by TensorFlow. Each takes an absolute path."""

import contextlib
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import numpy
import tensorflow as tf

v1 = tf.compat.v1
WORDS = ["ant", "bee", "cat", "dog", "eel", "fox"]


def _save(module: Any, function: Callable[..., Any], spec: Any, path: Path, **options: Any) -> None:
    module.serve = tf.function(function, input_signature=[spec], autograph=False)
    settings = tf.saved_model.SaveOptions(**options)
    tf.saved_model.save(module, str(path), signatures=module.serve, options=settings)


def _floats(width: int) -> Any:
    return tf.TensorSpec([None, width], tf.float32, "features")


def _random(seed: int, *shape: int) -> Any:
    return numpy.random.default_rng(seed).normal(size=shape).astype("float32")


@contextlib.contextmanager
def in_scratch_folder() -> Iterator[None]:
    """An asset's first path stays in the model, so it is kept relative."""
    with tempfile.TemporaryDirectory() as scratch, contextlib.chdir(scratch):
        yield


def text_file(name: str, lines: list[str]) -> str:
    Path(name).write_text("".join(f"{line}\n" for line in lines))
    return name


def dense(
    path: Path, seed: int = 0, width: int = 4, dtype: str = "float32", **options: Any
) -> None:
    module = tf.Module()
    module.kernel = tf.Variable(_random(seed, width, 3).astype(dtype), name="kernel")
    module.bias = tf.Variable(tf.zeros(3, dtype), name="bias")

    def serve(features: Any) -> Any:
        return {"scores": tf.cast(features, dtype) @ module.kernel + module.bias}

    _save(module, serve, _floats(width), path, **options)


def sharded(path: Path) -> None:
    """The policy cuts variables into parts, and spreads those over several shards."""
    policy = tf.train.experimental.MaxShardSizePolicy(max_shard_size=200)
    dense(path, width=40, experimental_sharding_callback=policy)


def lookup(path: Path) -> None:
    """Two tables that are filled from assets, and an asset that nothing reads."""
    module, index = tf.Module(), tf.lookup.TextFileIndex
    with in_scratch_folder():
        words = text_file("words.txt", WORDS)
        pairs = text_file("plurals.tsv", [f"{word}\t{word}s" for word in WORDS])
        by_line = (words, tf.string, index.WHOLE_LINE, tf.int64, index.LINE_NUMBER)
        module.ids = tf.lookup.StaticHashTable(tf.lookup.TextFileInitializer(*by_line), -1)
        by_column = tf.lookup.TextFileInitializer(pairs, tf.string, 0, tf.string, 1, len(WORDS))
        module.plurals = tf.lookup.StaticHashTable(by_column, "")
        module.notes = tf.saved_model.Asset(text_file("notes.txt", ["A note."]))
        module.weights = tf.Variable(_random(1, len(WORDS)))

        def serve(words: Any) -> Any:
            weights = tf.gather(module.weights, module.ids.lookup(words))
            return {"weights": weights, "plurals": module.plurals.lookup(words)}

        _save(module, serve, tf.TensorSpec([None], tf.string, "words"), path)


def saved_again(path: Path) -> None:
    """Loading and saving wraps every function in another."""
    with tempfile.TemporaryDirectory() as scratch:
        lookup(Path(scratch))
        loaded = tf.saved_model.load(scratch)
        tf.saved_model.save(loaded, str(path), signatures=loaded.signatures)


def mixed_state(path: Path) -> None:
    """Strings, a table that saves itself, an empty variable and one of any shape."""
    module = tf.Module()
    module.labels = tf.Variable([["", "é"], ["a" * 200, "b"]])
    module.counts = tf.lookup.experimental.MutableHashTable(tf.string, tf.int64, 0)
    module.counts.insert(WORDS, tf.range(len(WORDS), dtype=tf.int64))
    module.parts = {
        "empty": tf.Variable(tf.zeros([0, 2])),
        "steps": [tf.Variable(7, dtype="int64")],
    }
    module.growing = tf.Variable([1.0, 2.0], shape=tf.TensorShape(None))
    spec = tf.TensorSpec([None], tf.string, "words")
    _save(module, lambda words: {"counts": module.counts.lookup(words)}, spec, path)


def no_variables(path: Path) -> None:
    _save(tf.Module(), lambda features: {"scores": features * 2}, _floats(4), path)


def version_1(path: Path, width: int = 6, parts: int = 1, resources: bool = False) -> None:
    """A graph of TensorFlow 1, with a table that its main op fills from an asset."""
    with in_scratch_folder(), tf.Graph().as_default(), v1.Session() as session:
        weights = v1.get_variable(
            "weights",
            [width, 2],
            initializer=v1.random_normal_initializer(seed=1),
            partitioner=v1.fixed_size_partitioner(parts) if parts > 1 else None,
            use_resource=resources,
        )
        index = tf.lookup.TextFileIndex
        file = text_file("words.txt", WORDS)
        filler = tf.lookup.TextFileInitializer(
            file, tf.string, index.WHOLE_LINE, tf.int64, index.LINE_NUMBER
        )
        words = v1.placeholder(tf.string, [None], "words")
        scores = tf.gather(weights, v1.lookup.StaticHashTable(filler, 0).lookup(words))
        session.run(v1.global_variables_initializer())
        signature = v1.saved_model.predict_signature_def({"words": words}, {"scores": scores})
        builder = v1.saved_model.Builder(str(path))
        builder.add_meta_graph_and_variables(
            session,
            ["serve"],
            {"serving_default": signature},
            assets_collection=v1.get_collection(v1.GraphKeys.ASSET_FILEPATHS),
            main_op=v1.tables_initializer(),
        )
        builder.save()


EXPORTS: dict[str, Callable[[Path], None]] = {
    "dense": dense,
    "dense_retrained": lambda path: dense(path, seed=1),
    "dense_wider": lambda path: dense(path, width=5),
    "dense_double": lambda path: dense(path, dtype="float64"),
    "debug_info": lambda path: dense(path, save_debug_info=True),
    "sharded": sharded,
    "lookup": lookup,
    "saved_again": saved_again,
    "mixed_state": mixed_state,
    "no_variables": no_variables,
    "version_1": version_1,
    "version_1_wider": lambda path: version_1(path, width=9),
    "version_1_resources": lambda path: version_1(path, resources=True),
    "version_1_partitioned": lambda path: version_1(path, parts=3, resources=True),
}


def export_all(root: Path) -> list[Path]:
    for name, export in EXPORTS.items():
        export(root / name)
    return [root / name for name in EXPORTS]
