"""REST bodies that went through Serving's own parser and writer."""

import functools
import json

import jsonschema
import pytest
from pydantic import ValidationError

import tfmodels
from tests.reference_data import SHARED, needs_shared
from tfmodels.contracts.answers import answer_of
from tfmodels.contracts.bodies import read_body
from tfmodels.contracts.served import served_model
from tfmodels.contracts.syntax import parse_body
from tfmodels.contracts.validators import as_json
from tfmodels.diagnostics.log import Log

pytestmark = needs_shared

LINES = (SHARED / "serving/rest.jsonl").read_text().splitlines() if SHARED else []
ROWS = [json.loads(line) for line in LINES]
EXPECTED = {
    "error": lambda report: not report.valid,
    "no error": lambda report: report.valid,
    "finding": lambda report: report.findings,
    "any": lambda report: True,
}
REQUESTS = {"predict": "Predict", "classify": "Classification", "regress": "Regression"}
by_model = pytest.mark.parametrize("name", sorted({row["model"] for row in ROWS}))


@functools.cache
def model(name):
    return served_model(SHARED / "serving/models" / name)


@functools.cache
def contract(name, signature):
    try:
        return tfmodels.contract_for(model(name), signature)
    except ValueError:
        return None


@functools.cache
def validator(found, of_answers=False):
    schema = found.Response.model_json_schema() if of_answers else found.json_schema()
    return jsonschema.Draft202012Validator(schema)


def rows_of(name, key="body"):
    return [row for row in ROWS if row["model"] == name and key in row]


def contract_of(row):
    """That of the signature which Serving would choose, if the body's route can run it."""
    try:
        signature = json.loads(row["body"]).get("signature_name")
    except (ValueError, AttributeError):
        signature = None
    found = contract(row["model"], signature if isinstance(signature, str) else None)
    return found if found and found.method == row["verb"] else None


def request_of(row):
    try:
        return contract_of(row).Request.model_validate_json(row["body"])
    except ValidationError:
        return None


def recorded(row, key):
    kind = REQUESTS[row["verb"]] + key.capitalize()
    return tfmodels.loads(json.dumps(row[key]), f"tensorflow.serving.{kind}")


def canonical(text):
    return json.dumps(json.loads(text), sort_keys=True)


@by_model
def test_validate_gives_the_expected_result(name):
    checks = tfmodels.Checks(model=model(name))
    reports = [(row, tfmodels.validate(row["body"], checks=checks)) for row in rows_of(name)]
    assert [row["body"] for row, it in reports if not EXPECTED[row["expected"]](it)] == []
    # What Serving's parser refuses is never valid, whatever else a row allows.
    assert not [row for row, it in reports if it.valid and row["serving"] == "parser refuses"]


@by_model
def test_the_reader_makes_each_request_that_serving_made(name):
    """Also of the bodies that `Request` refuses, for their shapes or for what is ignored."""
    for row in rows_of(name, "request"):
        if row["serving"] == "writer refuses" and name == "half":
            continue  # The reader stops at a signature that REST cannot serve.
        log = Log()
        body = read_body(parse_body(row["body"].encode(), log), model(name).signatures, log)
        assert body.to_message() == recorded(row, "request"), row["body"]
        if "answer" in row:
            in_rows = body.layout == "instances"
            answer = answer_of(recorded(row, "response"), body.signature, in_rows=in_rows)
            assert json.dumps(as_json(answer), sort_keys=True) == canonical(row["answer"])


@by_model
def test_the_models_take_the_sound_bodies_and_give_servings_messages(name):
    for row in filter(contract_of, rows_of(name)):
        request, found = request_of(row), contract_of(row)
        assert bool(request) == (row["expected"] in ("no error", "any")), row["body"]
        if request is None:
            continue
        assert request.to_message() == recorded(row, "request")
        again = found.Request.model_validate_json(request.model_dump_json())
        assert again.to_message() == request.to_message()
        if "answer" in row:
            response = found.Response.from_message(recorded(row, "response"), request)
            assert canonical(response.model_dump_json()) == canonical(row["answer"])
            read = found.Response.model_validate_json(row["answer"])
            assert canonical(read.model_dump_json()) == canonical(row["answer"])
            for key, tensor in recorded(row, "response").outputs.items():
                made = read.to_message().outputs[key]
                assert tfmodels.from_numpy(tfmodels.to_numpy(made)) == tfmodels.from_numpy(
                    tfmodels.to_numpy(tensor)
                )
            validator(found, of_answers=True).validate(json.loads(row["answer"]))


def documented_difference(row, errors):
    """Each kind is listed in docs/contracts.md."""
    if not errors:
        return "Infinity" in row["body"]
    return all(
        any(words in error["msg"] for words in ("one length", "; write", "so write", "erialized"))
        or (error["type"] == "missing-feature" and "context" in row["body"])
        or error["type"] == "duplicate-field"
        for error in errors
    )


@by_model
def test_the_schema_and_the_model_agree(name):
    for row in filter(contract_of, rows_of(name)):
        found, errors = contract_of(row), []
        try:
            document = json.loads(row["body"])
            found.Request.model_validate_json(row["body"])
        except ValidationError as refusal:
            errors = refusal.errors()
        except ValueError:
            continue
        fits = validator(found).is_valid(document)
        assert fits != bool(errors) or documented_difference(row, errors), (row["body"], errors)
