from tests.checks.case import FLOAT, attrs, cases
from tests.checks.rules.graph_cases import function


def value(dtype="FLOAT"):
    return f"op_inputs {{ tensor {{ dtype: DT_{dtype} }} }}"


def handle(op_id=9, output=0):
    fields = f'op_id: {op_id} output_num: {output} device: "/device:CPU:0" dtype: DT_BOOL'
    return f"op_inputs {{ remote_handle {{ {fields} }} }}"


def run(name, *more, id=1, **values):
    return f'operation {{ id: {id} name: "{name}" {" ".join(more)} {attrs("attrs", **values)} }}'


def packed(*dtypes, device=""):
    handles = (f"handles {{ local_handle {{ tensor {{ dtype: DT_{one} }} }} }}" for one in dtypes)
    return f'send_packed_handle {{ device_name: "{device}" {" ".join(handles)} }}'


EAGER_CASES = cases(
    "tensorflow.eager.QueueItem",
    {
        "sync": ["sync_remote_executor_for_stream {}"],
        "removal": ["remove_function {}"],
        "nothing": ["", "warning empty-queue-item"],
        "type attr left to the input": [run("Less", value(), value())],
        "type attr that an output needs": [run("Neg", value()), "error missing-attr /operation"],
        "the input's dtype before the default": [run("LeakyRelu", value("DOUBLE"))],
        "an unseen input's dtype before the default": [run("LeakyRelu", handle())],
        "no inference after a list": [
            run("ConcatV2", value(), value(), value("INT64"), T=FLOAT, N="i: 2"),
            "error input-dtype /operation/opInputs/2",
        ],
        "a handle's stated dtype is ignored": [run("Neg", handle(), T=FLOAT)],
        "handle without a device": [
            run("Size", "op_inputs { remote_handle {} }"),
            "warning missing-handle /operation/opInputs/0/remoteHandle",
        ],
        "inputs of TensorFlow 1.15": [
            run("Neg", "inputs { op_id: 1 }", T=FLOAT),
            "warning retired-inputs /operation/inputs",
        ],
        "function": [run("f", "is_function: true")],
        "op called as a function": [
            run("NoOp", "is_function: true"),
            "error unknown-function /operation/isFunction",
        ],
        "no name": ["operation {}", "error missing-op /operation"],
        "removed op": [run("BatchCholesky", value(), T=FLOAT), "error removed-op /operation/name"],
        "local device": [run("NoOp", 'device: "CPU:0"'), "error invalid-device /operation/device"],
        "too few inputs": [run("Neg", T=FLOAT), "error input-count /operation"],
        "the input overrules the attr": [
            run("Neg", value(), T="type: DT_STRING"),
            "warning input-dtype /operation/opInputs/0",
        ],
        "inputs that no type attr fits": [
            run("Less", value(), value("INT32")),
            "error input-dtype /operation/opInputs/1",
        ],
        "input of a dtype that is not allowed": [
            run("Less", value("STRING"), handle()),
            "error attr-not-allowed /operation/opInputs/0",
        ],
        "no reference can be sent": [
            run("Assign", value(), value(), T=FLOAT),
            "error input-dtype /operation/opInputs/0",
        ],
        "empty input": [
            run("Neg", "op_inputs {}", T=FLOAT),
            "error missing-handle /operation/opInputs/0",
        ],
        "sent tensor": ["send_tensor { tensors {} }", "error invalid-dtype /sendTensor/tensors/0"],
        "sent to a local name": ['send_tensor { device_name: "CPU:0" }'],
        "nothing packed": ["send_packed_handle {}", "error missing-handle /sendPackedHandle"],
        "packed for a local name": [
            packed("FLOAT", device="CPU:0"),
            "error invalid-device /sendPackedHandle/deviceName",
        ],
        "two dtypes packed": [
            packed("FLOAT", "INT32"),
            "error input-dtype /sendPackedHandle/handles/1",
        ],
        "registered function": [
            "register_function { function_def {} }",
            "error invalid-op-name /registerFunction/functionDef",
        ],
    },
)
EAGER_CASES += cases(
    "tensorflow.eager.QueueItem",
    {
        "inputs of 1.15 for a later worker": [
            run("Neg", "inputs { op_id: 1 }", T=FLOAT),
            "error retired-inputs /operation/inputs",
        ]
    },
    target="2.3",
)


def queue(*items):
    return " ".join(f"queue {{ {item} }}" for item in items)


def register(**changes):
    return f"register_function {{ {function(**changes).replace('function', 'function_def', 1)} }}"


SEND = "send_tensor { op_id: 9 tensors { dtype: DT_FLOAT } }"
RELEASE = "handle_to_decref { op_id: 9 }"
EAGER_CASES += cases(
    "tensorflow.eager.EnqueueRequest",
    {
        "id taken": [
            queue(SEND, run("Neg", value(), id=9, T=FLOAT)),
            "warning duplicate-operation-id /queue/1/operation/id",
        ],
        "id of no output": [queue(run("NoOp"), run("NoOp"))],
        "id used again after its release": [queue(SEND, RELEASE, SEND, run("Size", handle()))],
        "released handle": [
            queue(SEND, RELEASE, run("Size", handle())),
            "error missing-handle /queue/2/operation/opInputs/0/remoteHandle",
        ],
        "no such output": [
            queue(SEND, run("Size", handle(output=1))),
            "error unknown-output /queue/1/operation/opInputs/0/remoteHandle",
        ],
        "dtype of an earlier output": [
            queue(SEND, run("Size", handle()), run("Less", handle(), handle(1), id=2)),
            "error input-dtype /queue/2/operation/opInputs/1",
        ],
        "function with an op's name": [
            queue(register(name="Neg")),
            "error function-shadows-op /queue/0/registerFunction/functionDef/signature/name",
        ],
        "local handle without a tensor": [
            queue("send_packed_handle { handles { local_handle {} } }"),
            "error missing-handle /queue/0/sendPackedHandle/handles/0/localHandle",
        ],
        "call": [queue(register(), register(), run("f", value(), "is_function: true"))],
        "call with another dtype": [
            queue(register(), run("f", value("INT32"), "is_function: true")),
            "error input-dtype /queue/1/operation/opInputs/0",
        ],
        "two definitions": [
            queue(register(), register(ret="x")),
            "error duplicate-function /queue/1/registerFunction/functionDef/signature/name",
        ],
        "defined again after its removal": [
            queue(register(), 'remove_function { function_name: "f" }', register(ret="x"))
        ],
    },
)
