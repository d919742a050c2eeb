from tests.checks.case import FLOAT, cases, shape


def tensor(dtype, sizes, values=""):
    return f"dtype: DT_{dtype} tensor_shape {{ {shape(*sizes)} }} {values}"


MESSAGE_CASES = cases(
    "tensorflow.TensorShapeProto",
    {
        "partial": [shape(-1, 0, 2**62, 8)],
        "rank 255": [shape(*[1] * 255), "error shape-too-large"],
        "overflow": [shape(2**62, 2), "error shape-too-large"],
        "dims of unknown rank": ["unknown_rank: true dim {}", "error unknown-rank /unknownRank"],
    },
)
MESSAGE_CASES += cases(
    "tensorflow.TensorProto",
    {
        "a terabyte of one value": [tensor("FLOAT", [2**38], "float_val: 1")],
        "a terabyte of strings claimed": [
            tensor("STRING", [2**40], 'tensor_content: "a"'),
            "error tensor-content /tensorContent",
        ],
        "raw strings": [tensor("STRING", [2], r'tensor_content: "\1\2abc"')],
        "raw strings too long": [
            tensor("STRING", [2], r'tensor_content: "\1\1abc"'),
            "error tensor-content /tensorContent",
        ],
        "raw bool": [
            tensor("BOOL", [2], r'tensor_content: "\1\2"'),
            "error tensor-content /tensorContent",
        ],
        "bad dtype, with no word on the content": [
            'dtype: 77 tensor_content: "abc"',
            "error invalid-dtype /dtype",
        ],
        "unknown size, with no word on the content": [
            tensor("FLOAT", [-1], 'tensor_content: "abc"'),
            "error invalid-dimension /tensorShape/dim/0/size",
        ],
        "unknown rank": [
            "dtype: DT_FLOAT tensor_shape { unknown_rank: true }",
            "warning unknown-rank /tensorShape/unknownRank",
        ],
        "raw and typed": [
            tensor("INT8", [], 'tensor_content: "a" int_val: 1'),
            "warning ignored-values /intVal",
        ],
        "half a complex number": [
            tensor("COMPLEX64", [2], "scomplex_val: [1, 2, 3]"),
            "warning ignored-values /scomplexVal",
        ],
        "too wide": [tensor("INT4", [3], "int_val: [-8, 7, 8]"), "warning wrapped-value /intVal/2"],
        "inside a variant": [
            "dtype: DT_VARIANT variant_val { tensors {} }",
            "error invalid-dtype /variantVal/0/tensors/0",
        ],
    },
)
MESSAGE_CASES += cases(
    "tensorflow.serving.PredictRequest",
    {"in a map": ['inputs { key: "a/b" value {} }', "error invalid-dtype /inputs/a~1b"]},
)
MESSAGE_CASES += cases(
    "tensorflow.CollectionDef",
    {
        "in an Any": [
            "any_list { value { [type.googleapis.com/tensorflow.TensorProto] { dtype: 77 } } }",
            "error invalid-dtype /anyList/value/0/dtype",
        ]
    },
)
MESSAGE_CASES += cases("tensorflow.SavedSlice", {"bare values": ["data { float_val: [1, 2] }"]})


def op(attr="", arg=""):
    declared = f'attr {{ name: "a" {attr} }}' if attr else ""
    return f'name: "Op" {declared}' + (f' input_arg {{ name: "x" {arg} }}' if arg else "")


LENGTH = 'type: "int" has_minimum: true'
MESSAGE_CASES += cases(
    "tensorflow.OpDef",
    {
        "namespace": ['name: "Addons>Op"'],
        "negative minimum of an int": [op(f"{LENGTH} minimum: -2")],
        "list input": [op(LENGTH, 'type: DT_FLOAT number_attr: "a"')],
        "lower case": ['name: "op"', "error invalid-op-name /name"],
        "name taken": [
            op(arg=FLOAT) + 'output_arg { name: "x" type: DT_FLOAT }',
            "error duplicate-op-part /outputArg/0/name",
        ],
        "named as a dtype": [
            'name: "Op" attr { name: "int32" type: "int" }',
            "error invalid-attr-def /attr/0/name",
        ],
        "unknown attr type, not its users": [
            op('type: "typ"', 'type_attr: "a"'),
            "error invalid-attr-def /attr/0/type",
        ],
        "minimum of a string": [
            op('type: "string" has_minimum: true'),
            "error invalid-attr-def /attr/0",
        ],
        "minimum not switched on": [op('type: "int" minimum: 1'), "error invalid-attr-def /attr/0"],
        "allowed values of another kind": [
            op('type: "type" allowed_values { list { s: "a" } }'),
            "error invalid-attr-def /attr/0/allowedValues",
        ],
        "allowed ints without a default": [op('type: "int" allowed_values { list { i: 1 } }')],
        "allowed ints with a default": [
            op('type: "int" allowed_values { list { i: 1 } } default_value { i: 1 }'),
            "error invalid-attr-def /attr/0/allowedValues",
        ],
        "default below the minimum": [
            op(f"{LENGTH} minimum: 1 default_value {{ i: 0 }}"),
            "error attr-minimum /attr/0/defaultValue/i",
        ],
        "no type": [op(arg="is_ref: true"), "error invalid-arg-def /inputArg/0"],
        "reference type": [op(arg="type: DT_FLOAT_REF"), "error invalid-dtype /inputArg/0/type"],
        "type attr of another type": [
            op(LENGTH, 'type_attr: "a"'),
            "error invalid-arg-def /inputArg/0/typeAttr",
        ],
        "length without a minimum": [
            op('type: "int"', 'type: DT_FLOAT number_attr: "a"'),
            "error invalid-arg-def /inputArg/0/numberAttr",
        ],
    },
)


def kernel(name="T", values=FLOAT):
    return f'op: "Neg" constraint {{ name: "{name}" allowed_values {{ list {{ {values} }} }} }}'


CONSTRAINT = "error kernel-constraint /constraint/0/allowedValues"
MESSAGE_CASES += cases(
    "tensorflow.KernelDef",
    {
        "kernel": [kernel() + 'host_memory_arg: ["x", "y"]'],
        "no op": ['device_type: "CPU"', "warning missing-op"],
        "custom op": ['op: "Mine" host_memory_arg: "x"', "warning unknown-op /op"],
        "no values": [kernel(values=""), CONSTRAINT],
        "two kinds": [kernel(values=f"{FLOAT} i: 1"), CONSTRAINT],
        "a kind that is passed over": [kernel(values=f"{FLOAT} f: 1")],
        "list of ints": [kernel("strides", "i: 1").replace("Neg", "Conv2D"), CONSTRAINT],
        "another kind": [kernel(values="i: 1"), CONSTRAINT],
        "no such attr": [kernel("U"), "warning unknown-attr /constraint/0/name"],
        "no such arg": [
            'op: "Neg" host_memory_arg: "z"',
            "error kernel-host-memory /hostMemoryArg/0",
        ],
    },
)
MESSAGE_CASES += cases(
    "tensorflow.DeviceAttributes",
    {
        "no affinity": ['name: "/device:CPU:0" incarnation: 1 locality { numa_node: -1 }'],
        "negative": [
            "locality { bus_id: -1 numa_node: -2 links { link { device_id: -1 } } }",
            "warning device-incarnation",
            "warning device-locality /locality/busId",
            "warning device-locality /locality/numaNode",
            "warning device-locality /locality/links/link/0/deviceId",
        ],
    },
)

for log in ("xla.AutotuningLog", "org.platanios.tensorflow.proto.AutotuningLog"):
    MESSAGE_CASES += cases(
        log,
        {
            "one success": [
                "results {} results { failure { kind: WRONG_RESULT reference_conv {} } }"
            ],
            "wrong results are candidates": ["results { failure { kind: WRONG_RESULT } }"],
            "only failures": [
                "results { failure { reference_gemm {} } }",
                "warning autotune-all-failed /results",
                "warning autotune-result /results/0/failure/referenceGemm",
            ],
            "negative": [
                "results { scratch_bytes: -1 run_time { nanos: -1 } }",
                "warning autotune-result /results/0/scratchBytes",
                "warning autotune-result /results/0/runTime",
            ],
        },
    )
MESSAGE_CASES += cases(
    "org.nd4j.ir.ArgDescriptor",
    {
        "type left at FLOAT": ["int64Value: 1"],
        "other width": ["argType: INT32 int64Value: 1"],
        "other field": ["argType: BOOL int64Value: 1", "warning ignored-arg-value /int64Value"],
        "narrow integer": ["argType: INT64 int32Value: 1", "warning ignored-arg-value /int32Value"],
        "narrow real": ["argType: DOUBLE floatValue: 1", "warning ignored-arg-value /floatValue"],
        "output": [
            "argType: OUTPUT_TENSOR outputValue {}",
            "warning ignored-arg-value /outputValue",
        ],
        "unknown type": ["argType: 99", "error unknown-arg-type /argType"],
    },
)


def steps(*features):
    listed = " ".join(f"feature {{ {feature} }}" for feature in features)
    return f'feature_lists {{ feature_list {{ key: "k" value {{ {listed} }} }} }}'


def example(feature):
    return f'examples {{ features {{ feature {{ key: "k" value {{ {feature} }} }} }} }}'


MESSAGE_CASES += cases(
    "tensorflow.SequenceExample",
    {
        "ragged": [steps("", "float_list { value: [1, 2] }", "float_list {}")],
        "mixed": [
            steps("float_list { value: 1 }", "", "int64_list { value: 1 }", "bytes_list {}"),
            "error mixed-feature-list /featureLists/featureList/k/feature/2",
        ],
    },
)
MESSAGE_CASES += cases(
    "tensorflow.serving.ExampleList",
    {
        "kind changes in an empty list, said once": [
            example("float_list { value: 1 }")
            + example("bytes_list {}")
            + example("int64_list { value: 1 }") * 2,
            "warning feature-kind-changes /examples/1/features/feature/k",
        ]
    },
)
MESSAGE_CASES += cases(
    "tensorflow.TypeSpecProto",
    {"too new": ["type_spec_class: EXTENSION_TYPE_SPEC", "error unknown-type-spec /typeSpecClass"]},
    target="2.5",
)
