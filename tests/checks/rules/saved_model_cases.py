"""SavedModels: their signatures, what the loader refuses, and what a session cannot answer."""

from tests.checks.case import FLOAT, cases, node, shape

SERVE = 'meta_info_def { tags: "serve" }'
ANY_SHAPE = "tensor_shape { unknown_rank: true }"
STRING = "type: DT_STRING"
INIT = "__saved_model_init_op"


def signature(key, fetch, output="t", feed=None):
    sides = f'outputs {{ key: "{output}" value {{ name: "{fetch}" {ANY_SHAPE} }} }}'
    if feed:
        sides += f' inputs {{ key: "x" value {{ name: "{feed}" {ANY_SHAPE} }} }}'
    return f'signature_def {{ key: "{key}" value {{ {sides} }} }}'


def served(graph, more="", init=None, feed=None):
    """A model whose signature `s` fetches the node `y`."""
    more += signature(INIT, init, INIT) if init else ""
    fetching = signature("s", "y:0", feed=feed)
    return f"meta_graphs {{ {SERVE} graph_def {{ {graph} }} {fetching} {more} }}"


def constant(name, dtype="DT_FLOAT"):
    return node(name, "Const", dtype=f"type: {dtype}", value=f"tensor {{ dtype: {dtype} }}")


def model(info, side="outputs"):
    """`x` has a default, so that a signature may fetch it unfed."""
    sizes = f"shape {{ {shape(-1, 3)} }}"
    shapes = f"list {{ {sizes} }}"
    x = node("x", "PlaceholderWithDefault", "c", dtype=FLOAT, shape=sizes, _output_shapes=shapes)
    described = f'key: "s" value {{ {side} {{ key: "t" value {{ {info} }} }} }}'
    graph = f"graph_def {{ {x} {constant('c')} }}"
    return f"meta_graphs {{ {SERVE} {graph} signature_def {{ {described} }} }}"


PLAIN = constant("y") + node("init", "NoOp")
FITTING = f"tensor_shape {{ {shape(5, -1)} }}"
OUT, IN = (f"/metaGraphs/0/signatureDef/s/{side}/t" for side in ("outputs", "inputs"))
SAVED_MODEL_CASES = cases(
    "tensorflow.SavedModel",
    {
        "signature": [model(f'name: "x:0" dtype: DT_FLOAT {FITTING}')],
        "init op": [served(PLAIN, init="init")],
        "empty": ["", "error no-meta-graph"],
        "same tags": [served(PLAIN) * 2, "warning duplicate-tags /metaGraphs/1"],
        "no encoding": [model("dtype: DT_FLOAT"), f"error signature-tensor {OUT}"],
        "no such node": [model('name: "y:0"'), f"error signature-tensor {OUT}/name"],
        "no graph": [
            f"meta_graphs {{ {SERVE} {signature('s', 'y')} }}",
            f"error signature-tensor {OUT}/name",
        ],
        "no such port": [model('name: "x:1"'), f"error signature-tensor {OUT}/name"],
        "node as input": [
            model(f'name: "x" {FITTING}', "inputs"),
            f"warning signature-tensor {IN}/name",
        ],
        "component": [
            model('composite_tensor { components { name: "y:0" } }'),
            f"error signature-tensor {OUT}/compositeTensor/components/0/name",
        ],
        "other dtype": [
            model(f'name: "x:0" dtype: DT_INT32 {FITTING}'),
            f"warning signature-dtype {OUT}/dtype",
        ],
        "no shape means a scalar": [model('name: "x:0"'), f"error signature-shape {OUT}"],
        "an input's bad shapes": [
            model(f'name: "x:0" tensor_shape {{ {shape(-2, 3)} }}', "inputs")
            + model(f'name: "x:0" tensor_shape {{ {shape(2**62, 3)} }}', "inputs"),
            "warning duplicate-tags /metaGraphs/1",
            f"warning invalid-dimension {IN}/tensorShape/dim/0/size",
            f"warning shape-too-large {IN.replace('/0/', '/1/')}/tensorShape",
        ],
        "an input's shape is not read": [
            model(f'name: "x:0" tensor_shape {{ {shape(3)} }}', "inputs"),
            f"warning signature-shape {IN}/tensorShape",
        ],
    },
)


def function(name, body, returns="r:value:0", dtype="DT_FLOAT"):
    """It takes one handle, `h`."""
    arguments = (
        f'input_arg {{ name: "h" type: DT_RESOURCE }} output_arg {{ name: "o" type: {dtype} }}'
    )
    returned = f'ret {{ key: "o" value: "{returns}" }}'
    return f'function {{ signature {{ name: "{name}" {arguments} }} {body} {returned} }}'


def variable(name="v", shared="w"):
    return node(name, "VarHandleOp", dtype=FLOAT, shape="shape {}", shared_name=f's: "{shared}"')


def branches(one, other):
    names = {
        "then_branch": f'func {{ name: "{one}" }}',
        "else_branch": f'func {{ name: "{other}" }}',
    }
    types = {"Tin": "list { type: DT_RESOURCE }", "Tout": "list { type: DT_FLOAT }"}
    return node("y", "If", "c", "v", Tcond=FLOAT, **types, **names)


def main_ops(*names):
    listed = " ".join(f'value: "{name}"' for name in names)
    return f'collection_def {{ key: "saved_model_main_op" value {{ node_list {{ {listed} }} }} }}'


def saver(filename):
    return f'saver_def {{ filename_tensor_name: "{filename}" restore_op_name: "init" }}'


def fill(handle="v"):
    return node("fill", "AssignVariableOp", handle, "c", dtype=FLOAT)


def pairs(values, table="HashTableV2", init="fill"):
    """A table that is given the keys a, b and a."""
    three = f"tensor_shape {{ {shape(3)} }}"
    keys = f'tensor {{ dtype: DT_STRING {three} string_val: ["a", "b", "a"] }}'
    graph = node("fill", "LookupTableImportV2", "t", "k", "c", Tin=STRING, Tout=FLOAT)
    graph += node("t", table, key_dtype=STRING, value_dtype=FLOAT)
    graph += node("k", "Const", dtype=STRING, value=keys) + constant("y")
    if values:
        held = f"tensor {{ dtype: DT_FLOAT {three} float_val: {values} }}"
        return served(graph + node("c", "Const", dtype=FLOAT, value=held), init=init)
    return served(graph + node("c", "Neg", "y", T=FLOAT), init=init)


def with_strings(must_compile):
    """A function that turns a number into a string, called with or without jit_compile."""
    body = node("n", "Const", field="node_def", dtype=FLOAT, value="tensor { dtype: DT_FLOAT }")
    body += node("r", "AsString", "n:output:0", field="node_def", T=FLOAT)
    types = {"Tin": "list { type: DT_RESOURCE }", "Tout": "list { type: DT_STRING }"}
    compiled = {"_XlaMustCompile": f"b: {must_compile}"}
    call = node("y", "PartitionedCall", "v", f='func { name: "Text" }', **types, **compiled)
    library = f"library {{ {function('Text', body, 'r:output:0', 'DT_STRING')} }}"
    return served(variable() + call + library)


READS = function("Reads", node("r", "ReadVariableOp", "h", field="node_def", dtype=FLOAT))
ZERO = node("r", "Const", field="node_def", dtype=FLOAT, value="tensor { dtype: DT_FLOAT }")
IGNORES, RETURNS = function("Ignores", ZERO, "r:output:0"), function("Id", "", "h", "DT_RESOURCE")
AGAIN = function("Again", node("r", "Again", "h", field="node_def"), "r:o:0")
STATE = variable() + constant("c") + f"library {{ {READS} {IGNORES} {RETURNS} }}"
READ = node("y", "ReadVariableOp", "v", dtype=FLOAT)
TABLE = node("t", "HashTableV2", key_dtype=STRING, value_dtype=FLOAT)
TABLE += constant("k", "DT_STRING") + constant("c")
TABLE += node("y", "LookupTableFindV2", "t", "k", "c", Tin=STRING, Tout=FLOAT)
IMPORT = node("fill", "LookupTableImportV2", "t", "k", "c", Tin=STRING, Tout=FLOAT)
OLD = node("v", "VariableV2", dtype=FLOAT, shape="shape {}") + node("y", "Identity", "v", T=FLOAT)
X = node("x", "Placeholder", dtype=FLOAT)
PYTHON = node("p", "PyFunc", token='s: "f"', Tin="list {}", Tout="list { type: DT_FLOAT }")
RESTORE = "".join(constant(name, "DT_STRING") for name in ("path", "other", "y"))
RESTORE += node("init", "RestoreV2", "path", "y", "y", dtypes="list { type: DT_FLOAT }")
OPTIMIZER = 'user_object { identifier: "optimizer" } slot_variables { slot_name: "m" }'
OPTIMIZED = served(PLAIN, f"object_graph_def {{ nodes {{ {OPTIMIZER} }} }}")
GRAPH, FIRST = "/metaGraphs/0", "/metaGraphs/0/graphDef/node/0"
EMPTY = f"error uninitialized-variable {FIRST}"
SAVED_MODEL_CASES += cases(
    "tensorflow.SavedModel",
    {
        "variable that nothing fills": [served(STATE + READ), EMPTY],
        "filled by the init op": [served(STATE + READ + fill(), init="fill")],
        "filled by a node that nothing runs": [served(STATE + READ + fill()), EMPTY],
        "filled through its shared name": [
            served(STATE + READ + variable("twin") + fill("twin"), init="fill")
        ],
        "another is filled": [
            served(STATE + READ + variable("other", "u") + fill("other"), init="fill"),
            EMPTY,
        ],
        "filled by the signature itself": [
            served(STATE + fill() + node("y", "ReadVariableOp", "v", "^fill", dtype=FLOAT)),
            f"warning uninitialized-variable {FIRST}",
        ],
        "filled on first use": [
            served(
                STATE
                + fill()
                + node("test", "VarIsInitializedOp", "v")
                + node("y", "ReadVariableOp", "v", "^test", "^fill", dtype=FLOAT)
            )
        ],
        "filled by another signature": [
            served(STATE + READ + fill(), signature("reset", "fill")),
            f"warning uninitialized-variable {FIRST}",
        ],
        "perhaps filled by a custom op": [
            served(STATE + READ + node("fill", "Custom", "v"), init="fill"),
            "warning unknown-op /metaGraphs/0/graphDef/node/3/op",
        ],
        "read in a function": [served(STATE + node("y", "Reads", "v")), EMPTY],
        "handed to a function that ignores it": [served(STATE + node("y", "Ignores", "v"))],
        "returned by a function": [
            served(STATE + node("id", "Id", "v") + node("y", "Reads", "id")),
            EMPTY,
        ],
        "read in both branches": [served(STATE + branches("Reads", "Reads")), EMPTY],
        "read in one branch": [
            served(STATE + branches("Ignores", "Reads")),
            f"warning uninitialized-variable {FIRST}",
        ],
        "read for an output that is not used": [
            served(STATE + node("r", "Reads", "v") + node("y", "Identity", "c", "^r", T=FLOAT)),
            f"warning uninitialized-variable {FIRST}",
        ],
        "reference variable": [served(OLD), EMPTY],
        "reference variable and a custom op": [
            served(OLD + node("fill", "Custom", "v"), init="fill"),
            "warning unknown-op /metaGraphs/0/graphDef/node/2/op",
        ],
        "filled reference variable": [
            served(OLD + constant("c") + node("fill", "Assign", "v", "c", T=FLOAT), init="fill")
        ],
        "empty table": [served(TABLE + IMPORT), f"error uninitialized-table {FIRST}"],
        "filled table": [served(TABLE + IMPORT, main_ops("fill"))],
        "table that another signature fills": [
            served(TABLE + IMPORT, signature("load", "fill")),
            f"warning uninitialized-table {FIRST}",
        ],
        "anonymous table": [
            served(TABLE.replace("HashTableV2", "AnonymousHashTable") + IMPORT, init="fill"),
            f"error uninitialized-table {FIRST}",
        ],
        "mutable table": [served(TABLE.replace("HashTableV2", "MutableHashTableV2"))],
        "a key with two values": [pairs([1, 2, 3]), f"error duplicate-table-key {FIRST}"],
        "the last value stands for the rest": [pairs([1, 2]), f"error duplicate-table-key {FIRST}"],
        "a key with one value twice": [pairs([1, 2, 1])],
        "a key twice with computed values": [pairs(None), f"warning duplicate-table-key {FIRST}"],
        "a key twice in a mutable table": [pairs([1, 2, 3], "MutableHashTableV2")],
        "a key twice that nothing loads": [pairs([1, 2, 3], init=None)],
        "strings in a function": [with_strings("false")],
        "strings in a compiled function": [
            with_strings("true"),
            f"warning no-kernel {GRAPH}/graphDef/library/function/0/nodeDef/1",
        ],
        "fed placeholder": [served(X + node("y", "Neg", "x", T=FLOAT), feed="x:0")],
        "placeholder that is no input": [
            served(X + node("y", "Neg", "x", T=FLOAT)),
            f"error unfed-placeholder {FIRST}",
        ],
        "placeholder for the init op": [
            served(X + constant("y") + node("init", "NoOp", "^x"), init="init", feed="x:0"),
            f"error unfed-placeholder {FIRST}",
        ],
        "two main ops": [
            served(PLAIN, main_ops("init", "y")),
            f"error loader-op {GRAPH}/collectionDef/saved_model_main_op",
        ],
        "two main ops behind an init signature": [served(PLAIN, main_ops("init", "y"), "init")],
        "init signature without its output": [
            served(PLAIN, signature(INIT, "init")),
            f"error loader-op {GRAPH}/signatureDef/{INIT}",
        ],
        "filename that is no string": [
            served(PLAIN, saver("y:0")),
            f"error loader-op {GRAPH}/saverDef/filenameTensorName",
        ],
        "saver": [served(RESTORE, saver("path:0"))],
        "saver that is fed elsewhere": [
            served(RESTORE, saver("other:0")),
            f"error loader-op {GRAPH}/saverDef/filenameTensorName",
        ],
        "init op that runs the saver": [
            served(RESTORE, saver("path:0"), init="init"),
            f"error loader-op {GRAPH}/saverDef/filenameTensorName",
        ],
        "init op with no name": [served(PLAIN, signature(INIT, "", INIT))],
        "init op as a control input": [served(PLAIN, init="^init")],
        "function that calls itself": [
            served(PLAIN + f"library {{ {AGAIN} }}"),
            f"error recursive-function {GRAPH}/graphDef/library/function/0/nodeDef/0/op",
        ],
        "other tags": [served(PLAIN).replace("serve", "train"), f"warning no-serve-tag {GRAPH}"],
        "nothing to call": [f"meta_graphs {{ {SERVE} }}", f"warning no-signature {GRAPH}"],
        "Python": [
            served(PYTHON + node("y", "Neg", "p", T=FLOAT)),
            f"warning python-callback {FIRST}",
        ],
        "Python that nothing runs": [served(PYTHON + PLAIN)],
        "Keras 2's optimizer": [
            OPTIMIZED,
            f"warning needs-tf-keras {GRAPH}/objectGraphDef/nodes/0",
        ],
    },
)


def pair(first, second):
    """The function `F` of the floats `a` and `b`, which returns these two."""
    arguments = "".join(
        f'{side}_arg {{ name: "{arg}" type: DT_FLOAT }}'
        for side, args in (("input", "ab"), ("output", "op"))
        for arg in args
    )
    returned = f'ret {{ key: "o" value: "{first}" }} ret {{ key: "p" value: "{second}" }}'
    return f'function {{ signature {{ name: "F" {arguments} }} {returned} }}'


def calling(op, port, first="a", second="b"):
    """Hands a constant and the placeholder `x` to a function, and fetches one of its results."""
    both, f = "list { type: [DT_FLOAT, DT_FLOAT] }", 'func { name: "F" }'
    call = {
        "PartitionedCall": node("call", op, "c", "x", Tin=both, Tout=both, f=f),
        "If": node(
            "call",
            op,
            "c",
            "c",
            "x",
            Tcond=FLOAT,
            Tin=both,
            Tout=both,
            then_branch=f,
            else_branch=f,
        ),
        "While": node("call", op, "c", "x", T=both, body=f, cond='func { name: "Goes" }'),
    }[op]
    goes = 'input_arg { name: "a" type: DT_FLOAT } input_arg { name: "b" type: DT_FLOAT }'
    goes = f'signature {{ name: "Goes" {goes} output_arg {{ name: "o" type: DT_FLOAT }} }}'
    library = f'function {{ {goes} ret {{ key: "o" value: "a" }} }}'
    library += pair(first, second)
    fetched = node("y", "Identity", f"call:{port}", T=FLOAT)
    return served(X + constant("c") + call + fetched + f"library {{ {library} }}")


UNFED, PERHAPS_UNFED = (f"{kind} unfed-placeholder {FIRST}" for kind in ("error", "warning"))
INNER = function("Inner", node("r", "Placeholder", field="node_def", dtype=FLOAT), "r:output:0")
ELEMENTS = {"output_types": f"list {{ {FLOAT} }}", "output_shapes": "list { shape {} }"}
ITERATOR = node("i", "IteratorV2", shared_name='s: ""', container='s: ""', **ELEMENTS)
ITERATOR += constant("d", "DT_VARIANT") + node("fill", "MakeIterator", "d", "i")
FILE = constant("path", "DT_STRING") + node("y", "ReadFile", "path")
FED_TWICE = served(X + node("y", "Neg", "x", T=FLOAT), feed="x:0").replace(
    "inputs {", f'inputs {{ key: "w" value {{ name: "x:0" {ANY_SHAPE} }} }} inputs {{'
)
SAVED_MODEL_CASES += cases(
    "tensorflow.SavedModel",
    {
        **{
            f"placeholder for the {words} output of {op}": [calling(op, port), finding]
            for op in ("PartitionedCall", "If", "While")
            for words, port, finding in (("unused", 0, PERHAPS_UNFED), ("used", 1, UNFED))
        },
        "placeholder for a later round of a loop": [calling("While", 0, "b", "b"), UNFED],
        "placeholder in a branch of version 1": [
            served(node("y", "Placeholder", "^c", dtype=FLOAT) + constant("c")),
            PERHAPS_UNFED,
        ],
        "placeholder in a function": [
            served(variable() + node("y", "Inner", "v") + f"library {{ {INNER} }}"),
            f"warning unfed-placeholder {GRAPH}/graphDef/library/function/0/nodeDef/0",
        ],
        "placeholder in a function that nothing calls": [served(PLAIN + f"library {{ {INNER} }}")],
        "one tensor as two inputs": [
            FED_TWICE,
            f"error signature-tensor {GRAPH}/signatureDef/s/inputs/x/name",
        ],
        "iterator": [served(ITERATOR + node("y", "IteratorGetNext", "i", **ELEMENTS)), EMPTY],
        "iterator that the init op makes": [
            served(ITERATOR + node("y", "IteratorGetNext", "i", **ELEMENTS), init="fill")
        ],
        "iterator that the signature makes": [
            served(ITERATOR + node("y", "IteratorGetNext", "i", "^fill", **ELEMENTS))
        ],
        "file that is no asset": [served(FILE), f"warning external-file {GRAPH}/graphDef/node/1"],
        "file that the request names": [served(FILE, feed="path:0")],
    },
)
SAVED_MODEL_CASES += cases("tensorflow.SavedModel", {"with Keras 2": [OPTIMIZED]}, target="2.15")
