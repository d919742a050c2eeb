"""Exports whose signatures take every dtype, odd names, and Examples in each way we know."""

import keras
import tensorflow as tf

v1, io = tf.compat.v1, tf.io

INTEGERS = ["int8", "int16", "int32", "int64", "uint8", "uint32", "uint64"]
DTYPES = ["float32", "float64", *INTEGERS, "bool", "string"]
ODD_NAMES = ["class", "model_config", "a b/c", "<b>*/", "_x", "1st", "$ref", "b64", "größe", "json"]
FEATURES = {
    "age": io.FixedLenFeature([], tf.float32),
    "box": io.FixedLenFeature([2, 2], tf.int64),
    "city": io.FixedLenFeature([], tf.string, "Oslo"),
    "pair": io.FixedLenFeature([2], tf.float32, [0.0, 0.0]),
    "points": io.FixedLenSequenceFeature([3], tf.float32, allow_missing=True),
    "tags": io.VarLenFeature(tf.string),
    "ids": io.RaggedFeature(tf.int64),
}
STRINGS = tf.TensorSpec([None], tf.string, "examples")


def scores_of(serialized, features=FEATURES):
    return io.parse_example(serialized, features)["age"]


@tf.function
def nested(unused, serialized):
    return tf.function(scores_of)(tf.identity(serialized))


@tf.function
def handed_back(serialized):
    return tf.size(serialized), tf.reshape(serialized, [-1])


def mapped(serialized):
    def one(example):
        return io.parse_single_example(example, FEATURES)["age"]

    return tf.map_fn(one, serialized, fn_output_signature=tf.float32)


def brightness(images):
    def one(data):
        return tf.reduce_mean(tf.cast(io.decode_jpeg(data, 3), tf.float32))

    return tf.map_fn(one, images, fn_output_signature=tf.float32)


def sequences(serialized):
    lists = {"steps": io.VarLenFeature(tf.int64)}
    context = {"age": io.FixedLenFeature([], tf.float32, 0.0)}
    return io.parse_sequence_example(serialized, context, lists)[0]["age"]


def in_branch(serialized):
    return tf.cond(tf.size(serialized) > 5, lambda: scores_of(serialized), lambda: tf.zeros([1]))


def photos(serialized):
    features = {"jpeg": io.FixedLenFeature([], tf.string), "tags": io.VarLenFeature(tf.string)}
    return brightness(io.parse_example(serialized, features)["jpeg"])


OF_STRINGS = {
    "serving_default": scores_of,
    "nested": lambda serialized: nested(tf.constant(1), serialized),
    "handed_back": lambda serialized: scores_of(handed_back(serialized)[1]),
    "mapped": mapped,
    "images": brightness,
    "photos": photos,
    "sequences": sequences,
    "in_branch": in_branch,
    "stripped": lambda serialized: scores_of(tf.strings.strip(serialized), {"age": optional()}),
}


def optional():
    return io.FixedLenFeature([], tf.float32, 0.0)


def version_2(folder):
    def signature(function, *specs):
        return tf.function(function).get_concrete_function(*specs)

    signatures = {
        name: signature(lambda examples, run=run: {"score": run(examples)}, STRINGS)
        for name, run in OF_STRINGS.items()
    }
    signatures["weighted"] = signature(
        lambda examples, weight: {"score": scores_of(examples) * weight},
        STRINGS,
        tf.TensorSpec([None], tf.float32, "weight"),
    )
    signatures["dtypes"] = signature(
        lambda *values: {name: tf.identity(it) for name, it in zip(DTYPES, values, strict=True)},
        *(tf.TensorSpec([None, 2], name, name) for name in DTYPES),
    )
    signatures["scalars"] = signature(
        lambda x, k: {"sum": tf.reduce_sum(x) * k},
        tf.TensorSpec([3, None], tf.float32, "x"),
        tf.TensorSpec([], tf.float32, "k"),
    )
    tf.saved_model.save(tf.Module(), str(folder), signatures)


def version_1(folder):
    """Its signatures share one placeholder, and each runs a parser of its own."""
    info, build = v1.saved_model.build_tensor_info, v1.saved_model.build_signature_def
    with tf.Graph().as_default(), v1.Session() as session:
        serialized = v1.placeholder(tf.string, [None])
        age = scores_of(serialized)
        scores = tf.stack([age, -age], 1)
        classes = tf.tile([["no", "yes"]], [tf.size(age), 1])
        old = tf.raw_ops.ParseExample(
            serialized=serialized,
            names=tf.constant([], tf.string),
            sparse_keys=["tags"],
            sparse_types=[tf.string],
            dense_keys=["height", "count"],
            dense_defaults=[tf.constant([], tf.float32), tf.constant([0], tf.int64)],
            dense_shapes=[[], [1]],
        ).dense_values[0]
        one = v1.placeholder(tf.string, [])
        single = tf.raw_ops.ParseSingleExample(
            serialized=one,
            num_sparse=1,
            sparse_keys=["tags"],
            sparse_types=[tf.string],
            dense_keys=["height", "count"],
            dense_defaults=[tf.constant([], tf.float32), tf.constant([0], tf.int64)],
            dense_shapes=[[], [1]],
        ).dense_values[0]
        v1.disable_control_flow_v2()
        try:
            looped = mapped(serialized)
        finally:
            v1.enable_control_flow_v2()
        odd = {name: v1.placeholder(tf.float32, [None]) for name in ODD_NAMES}
        predict = v1.saved_model.predict_signature_def
        signatures = {
            "serving_default": v1.saved_model.classification_signature_def(
                serialized, classes, scores
            ),
            "regression": v1.saved_model.regression_signature_def(serialized, old),
            "single": predict({"example": one}, {"height": single}),
            "mapped": predict({"examples": serialized}, {"age": looped}),
            "odd names</script>": build(
                {name: info(tensor) for name, tensor in odd.items()},
                {name: info(tensor + 1) for name, tensor in odd.items()},
            ),
        }
        builder = v1.saved_model.Builder(str(folder))
        builder.add_meta_graph_and_variables(session, ["serve"], signatures)
        builder.save()


def keras_lookups(folder):
    layers = keras.layers
    inputs = {
        "city": keras.Input((1,), dtype="string", name="city"),
        "text": keras.Input((), dtype="string", name="text"),
        "zip": keras.Input((1,), dtype="int64", name="zip"),
        "size": keras.Input((3,), name="size"),
    }
    words = layers.TextVectorization(vocabulary=["big", "flat"], output_sequence_length=4)
    parts = [
        layers.StringLookup(vocabulary=["Oslo", "Rome"], output_mode="one_hot")(inputs["city"]),
        layers.Flatten()(layers.Embedding(4, 2)(words(inputs["text"]))),
        layers.IntegerLookup(vocabulary=[10, 20], output_mode="one_hot")(inputs["zip"]),
    ]
    joined = layers.Concatenate()(
        [*(keras.ops.cast(it, "float32") for it in parts), inputs["size"]]
    )
    keras.Model(inputs, layers.Dense(2)(joined)).export(str(folder), verbose=False)


def closed_vocabularies(folder):
    """Its lookups fail on any value that they do not know."""
    (file := folder.with_suffix(".txt")).write_text("tram\nbus\n")
    module, lookup = tf.Module(), tf.lookup
    module.cities = keras.layers.StringLookup(vocabulary=["Oslo", "Rome"], num_oov_indices=0)
    module.zips = keras.layers.IntegerLookup(vocabulary=[10, 20], num_oov_indices=0)
    module.tables = [module.cities.lookup_table, module.zips.lookup_table]
    lines = lookup.TextFileInitializer(str(file), tf.string, -2, tf.int64, -1)
    module.rides = lookup.StaticHashTable(lines, -1)

    @tf.function(input_signature=[STRINGS, tf.TensorSpec([None], tf.int64, "zip")])
    def serve(examples, zip):
        specs = {"city": io.FixedLenFeature([], tf.string), "rides": io.VarLenFeature(tf.string)}
        parsed = io.parse_example(examples, specs)
        rides = tf.gather([1, 2], module.rides.lookup(parsed["rides"].values))
        return {"city": module.cities(parsed["city"]), "zip": module.zips(zip), "rides": rides}

    tf.saved_model.save(module, str(folder), serve)


def keras_images(folder):
    layers = [keras.layers.Conv2D(2, 7, 4), keras.layers.GlobalAveragePooling2D()]
    model = keras.Sequential([keras.Input((None, None, 3)), *layers])
    model.export(str(folder), verbose=False)


EXPORTS = {
    it.__name__: it
    for it in (version_2, version_1, keras_lookups, closed_vocabularies, keras_images)
}
