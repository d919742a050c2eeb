"""A contract's pydantic models, its schema and its documents."""

import copy
import json
import pickle
import re
import subprocess
import sys
from random import Random

import pytest
from jsonschema import Draft202012Validator
from pydantic import ValidationError, field_validator

import tfmodels
from tests.contracts.building import (
    CLASSIFIER,
    DENSE,
    MIXED,
    PARSER,
    REGRESSOR,
    info,
    model,
    parser,
    shape,
)
from tests.oracle import google_class
from tests.savedmodel.building import EXPORT
from tfmodels import contract_for
from tfmodels.proto.tensorflow.serving import PredictResponse

NAMES = [
    "class",
    "class_",
    "model_config",
    "model_dump",
    "_x",
    "",
    "1",
    "a b",
    "a_b",
    "$id",
    "Config",
]
NAMES += ["self", "cls", "json", "\ufb01", "fi", "<b>", "b64", "properties", "__class__", "mro"]
MODELS = [
    DENSE,
    MIXED,
    CLASSIFIER,
    REGRESSOR,
    PARSER,
    model({"x": info(None), "k": info([], "DT_BOOL")}),
]
MODELS += [model({"x": info([2, -1], "DT_STRING")}, name="other")]
MODELS += [model(dict.fromkeys(NAMES, info([-1])), dict.fromkeys(NAMES, info([-1])))]
MODELS += [parser(**dict.fromkeys(NAMES, ("int", [], False)))]


def places(call, *arguments, **keywords):
    with pytest.raises(ValidationError) as caught:
        call(*arguments, **keywords)
    return [error["loc"] for error in caught.value.errors()]


@pytest.mark.parametrize("each", MODELS)
def test_the_example_fits_the_models_the_schemas_and_validate(each):
    contract = contract_for(each)
    example = contract.example()
    text = example.model_dump_json()
    assert json.loads(text) == example.model_dump() == example.model_dump(mode="json")
    assert json.loads(text) == json.loads(tfmodels.Contract.document(each, "example"))
    assert contract.Request.model_validate_json(text) == example == copy.deepcopy(example)
    assert tfmodels.validate(text, model=each).findings == []
    assert tfmodels.check(example.to_message(), model=each) == []
    for schema in (contract.json_schema(), contract.Request.model_json_schema()):
        Draft202012Validator.check_schema(schema)
        Draft202012Validator(schema).validate(json.loads(text))
    Draft202012Validator.check_schema(contract.Instance.model_json_schema())
    assert pickle.loads(pickle.dumps(contract)).json_schema() == contract.json_schema()


def test_any_name_is_a_field():
    contract = contract_for(MODELS[-2])
    values = {name: float(index) for index, name in enumerate(NAMES)}
    row = contract.Instance.model_validate(values)
    assert (row.class__, row.class_, row.model_config_) == (0, 1, 2)
    assert row.model_dump() == values
    assert set(contract.Instance.model_json_schema()["required"]) == set(NAMES)
    inputs = contract.Request(instances=[row]).to_message().inputs
    assert {name: tensor.float_val[0] for name, tensor in inputs.items()} == values
    answer = contract.Response.from_message(PredictResponse(outputs=inputs))
    assert answer.model_dump() == {"predictions": [values]}


def test_an_instance_states_ranges_and_sizes_and_can_be_subclassed():
    contract = contract_for(MIXED)
    properties = contract.Instance.model_json_schema()["properties"]
    assert (properties["age"]["minimum"], properties["age"]["maximum"]) == (0, 255)
    assert (
        contract_for(DENSE).Instance.model_json_schema()["properties"]["features"]["maxItems"] == 4
    )
    assert places(contract.Instance, age=256, name=1, ids=[1, True]) == [
        ("age",),
        ("ids", 1),
        ("name",),
    ]

    class Adult(contract.Instance):
        note: str = ""

        @field_validator("age")
        def is_adult(cls, age):
            assert age >= 18
            return age

    assert places(Adult, age=1, name="a", ids=[]) == [("age",)]
    request = contract.Request(instances=[Adult(age=20, name=b"\xff", ids=[], note="x")])
    assert request.model_dump() == {"instances": [{"age": 20, "ids": [], "name": {"b64": "/w=="}}]}
    assert isinstance(request.instances[0], contract.Instance)


def test_an_instance_of_features_knows_their_kinds():
    for each in (CLASSIFIER, PARSER):
        contract = contract_for(each)
        row = contract.Instance(age=41, box=(1, 2))
        assert row.model_dump_json() == '{"age":41.0,"box":[1,2]}'
        assert places(contract.Instance, age="a", box=[1]) == [("age",), ("box",)]
        assert places(contract.Instance, age=[], box=[1, 2], citty="a") == [("citty",)]
        key = "examples" if each is CLASSIFIER else "instances"
        request = contract.Request(**{key: [row]}).to_message()
        assert bytes(tfmodels.from_row({"age": 41.0, "box": [1, 2]})) in bytes(request)


def test_one_instance_is_a_batch_of_one_as_inputs():
    contract = contract_for(model({"x": info([-1, 2]), "k": info([])}))
    request = contract.Request(inputs=contract.Instance(x=[1, 2], k=3))
    assert request.model_dump() == {"inputs": {"x": [[1, 2]], "k": 3}}


def test_an_input_named_b64_is_not_decoded():
    contract = contract_for(model({"b64": info([-1], "DT_STRING")}))
    request = contract.Request(instances=[contract.Instance(b64="aGk=")])
    assert request.to_message().inputs["b64"].string_val == [b"aGk="]
    assert contract.example().to_message().inputs["b64"].string_val == [b"1"]


def test_numpy_arrays_are_values():
    numpy = pytest.importorskip("numpy")
    contract, batch = contract_for(DENSE), numpy.arange(8, dtype="float32").reshape(2, 4)
    for request in (
        contract.Request(instances=batch),
        contract.Request(instances=list(batch)),
        contract.Request(instances=[list(row) for row in batch]),
        contract.Request(instances=[contract.Instance(features=row) for row in batch]),
        contract.Request(inputs={"features": batch}),
    ):
        assert (tfmodels.to_numpy(request.to_message().inputs["features"]) == batch).all()
        json.loads(request.model_dump_json())
    assert places(contract.Request, inputs=batch > 0) == [("inputs", 0, 0)]
    row = contract_for(CLASSIFIER).Instance(age=numpy.float32(1), box=numpy.array([1, 2]))
    assert row.model_dump() == {"age": 1.0, "box": [1, 2]}


def test_contracts_work_without_numpy():
    program = f"""
import sys; sys.modules["numpy"] = None
import tfmodels
contract = tfmodels.contract_for({str(EXPORT)!r})
(tensor,) = contract.example().to_message().inputs.values()
response = tfmodels.model_for("PredictResponse")(outputs={{"scores": tensor}})
print(contract.Response.from_message(response).predictions[0][0])
"""
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "0.5\n"


def test_a_changed_request_is_read_again():
    request = contract_for(DENSE).Request(instances=[[1, 2, 3, 4]])
    request.instances[0][0] = 9
    message = request.to_message("m", 2)
    assert message.inputs["features"].float_val == [9, 2, 3, 4]
    assert (message.model_spec.name, message.model_spec.version.value) == ("m", 2)
    request.instances[0][1] = "2"
    assert places(request.to_message) == [("instances", 0, 1)]


def test_a_request_is_for_its_own_signature():
    Request = contract_for(model({"x": info([-1])}, name="other")).Request
    assert Request(inputs=[1]).model_dump() == {"signature_name": "other", "inputs": [1]}
    assert Request(signature_name=None, instances=None, inputs=[1]) == Request(inputs=[1])
    for name in ("", "serving_default"):
        assert places(Request, signature_name=name, inputs=[1]) == [("signature_name",)]


@pytest.mark.parametrize(
    ("each", "answer"),
    [
        (CLASSIFIER, {"results": [[["no", 0.25], ["yes", 0.1]]]}),
        (REGRESSOR, {"results": [0.1, 2.0]}),
        (MIXED, {"outputs": {"label": ["é"], "raw_bytes": [{"b64": "/w=="}]}}),
        (MIXED, {"predictions": [{"label": "a", "raw_bytes": {"b64": "YQ=="}}]}),
        (MIXED, {"predictions": []}),
    ],
)
def test_answers_go_both_ways(each, answer):
    contract = contract_for(each)
    message = contract.Response.model_validate(answer).to_message()
    theirs = google_class(message.__descriptor__.name).FromString(bytes(message))
    inputs = {"age": [1], "name": ["a"], "ids": [[1]]}
    body = contract.Request(inputs=inputs) if "outputs" in answer else None
    assert contract.Response.from_message(theirs, body).model_dump() == answer
    Draft202012Validator(contract.Response.model_json_schema()).validate(answer)


def test_bad_answers_are_refused():
    Response = contract_for(DENSE).Response
    with pytest.raises(ValidationError, match="Serving refused: 'no model'"):
        Response.model_validate_json('{"error": "no model"}')
    assert places(Response, predictions=["a"]) == [("predictions", 0)]
    assert places(contract_for(CLASSIFIER).Response, results=[[[1, 2]]]) == [("results", 0, 0)]
    for at, pair in enumerate([["\ud800", 1], ["a", 1e39]]):
        assert places(contract_for(CLASSIFIER).Response, results=[[pair]]) == [
            ("results", 0, 0, at)
        ]
    with pytest.raises(ValidationError, match="twice"):
        Response.model_validate_json('{"predictions": [1], "predictions": [2]}')
    with pytest.raises(TypeError, match="the contract's Request"):
        Response.from_message(Response(predictions=[1]).to_message(), {"instances": [[1] * 4]})
    with pytest.raises(ValueError, match="has the outputs 'z'"):
        Response.from_message(PredictResponse(outputs={"z": {}}))
    with pytest.raises(ValueError, match="is DT_BOOL, but the signature gives DT_FLOAT"):
        Response.from_message(PredictResponse(outputs={"y": {"dtype": "DT_BOOL"}}))
    unfilled = {"dtype": "DT_FLOAT", "tensor_shape": shape([2**27])}
    with pytest.raises(ValueError, match="too large for JSON"):
        Response.from_message(PredictResponse(outputs={"y": unfilled}))
    with pytest.raises(ValueError, match="no first dimension"):
        Response.from_message(PredictResponse(outputs={"y": {"dtype": "DT_FLOAT"}}))


@pytest.mark.parametrize(
    ("each", "signature", "words"),
    [
        (model({"x": info([-1], "DT_HALF")}), None, "DT_HALF.*gRPC"),
        (model({"x": info([-1])}, {"y": info([-1], "DT_UINT16")}), None, "output 'y'.*gRPC"),
        (model({"x": {"coo_sparse": {}}}), None, "sparse"),
        (DENSE, "serving_defualt", "did you mean 'serving_default'"),
    ],
)
def test_a_signature_without_a_contract_is_told_why(each, signature, words):
    with pytest.raises(ValueError, match=words):
        contract_for(each, signature)


@pytest.mark.parametrize(
    "each",
    [
        model({"x": info([-1, 10**6, 10**6])}),
        model({"x": info([10**12, 0])}),
        model({"x": info([10**6, *[1] * 31])}),
        parser(x=("float", [10**12], True)),
    ],
)
def test_a_huge_shape_has_a_schema_but_no_example(each):
    assert "1000000" in json.dumps(contract_for(each).json_schema())
    with pytest.raises(ValueError, match="too large"):
        contract_for(each).example()


def test_the_openapi_document_has_each_signature_and_names_only_as_data():
    names = ["<img src=x>", "img src x", "1", "serving_default"]
    each = model({"<img>": info([-1])})
    each.signature_def = dict.fromkeys(names, each.signature_def["serving_default"])
    each.signature_def["serving_default"] = model({"x": info([], "DT_HALF")}).signature_def[
        names[3]
    ]
    document = json.loads(tfmodels.Contract.document(each, "openapi"))
    assert list(document.pop("x-unserved-signatures")) == ["serving_default"]
    schemas = document["components"]["schemas"]
    assert all(name.isidentifier() for name in schemas)
    body = document["paths"]["/v1/models/{model}:predict"]["post"]["requestBody"]
    schema = Draft202012Validator(document | body["content"]["application/json"]["schema"])
    assert [schema.is_valid({"signature_name": it, "inputs": [1]}) for it in names] == [
        True
    ] * 3 + [False]
    assert not re.search(r'"(description|summary|title)": "[^"]*<', json.dumps(document))


def mutated(value, random):
    odd = [None, True, 1, -1, 300, 2**63, 0.5, 1e39, "", "a", [], [1], [[1]], {}, {"b64": "aGk"}]
    if isinstance(value, list | dict) and value and random.random() < 0.8:
        key = random.choice(list(value) if isinstance(value, dict) else range(len(value)))
        value, choice = copy.copy(value), random.random()
        if choice < 0.1:
            del value[key]
        elif choice < 0.2 and isinstance(value, list):
            value.append(value[key])
        elif choice < 0.2:
            value[random.choice(["extra", "context", "inputs"])] = value[key]
        else:
            value[key] = mutated(value[key], random)
        return value
    return random.choice([*odd, [value]])


@pytest.mark.parametrize("each", MODELS[:7])
def test_the_model_validate_and_the_schema_agree_on_damaged_bodies(each):
    contract, random, checks = contract_for(each), Random(1), tfmodels.Checks(model=each)
    schema, example = Draft202012Validator(contract.json_schema()), contract.example().model_dump()
    for _ in range(50):
        body = mutated(example, random)
        report = tfmodels.validate(json.dumps(body), checks=checks)
        is_clean = all(it.rule == "unknown-feature" for it in report.findings)
        try:
            sent = contract.Request.model_validate_json(json.dumps(body)).model_dump()
        except ValidationError:
            assert not is_clean, body
        else:
            assert is_clean or sent.keys() - body.keys() == {"signature_name"}, body
            assert schema.is_valid(sent), body


def test_the_models_do_not_share_the_callers_lists():
    contract, row = contract_for(DENSE), [1, 2, 3, 4]
    made = [
        contract.Instance(features=row),
        contract.Request(instances=[row]),
        contract.Request.model_validate({"inputs": {"features": [row]}}),
        contract.Response(outputs=row),
    ]
    before = [each.model_dump_json() for each in made]
    row[0] = 9
    assert [each.model_dump_json() for each in made] == before


@pytest.mark.parametrize("sizes", [[-1], [-1, 1], [-1, -1, 1]])
def test_an_instance_is_serialized_in_the_shape_of_its_input(sizes):
    graph = PARSER.model_copy(deep=True)
    graph.signature_def["serving_default"].inputs["inputs"].tensor_shape = shape(sizes)
    contract = contract_for(graph)
    row = contract.Instance(age=1, box=[1, 2])
    for body in (contract.Request(instances=[row]), contract.Request(inputs=row)):
        tensor = body.to_message().inputs["inputs"]
        assert [dim.size for dim in tensor.tensor_shape.dim] == [1] * len(sizes)


def test_a_row_of_several_examples_holds_them_serialized():
    graph = PARSER.model_copy(deep=True)
    graph.signature_def["serving_default"].inputs["inputs"].tensor_shape = shape([-1, 3])
    assert list(contract_for(graph).Instance.model_fields) == ["inputs"]
