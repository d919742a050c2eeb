"""Records, small messages and contracts."""

import base64
import json
import subprocess

from playwright.sync_api import expect

import tfmodels
from tests.reference_data import corpus
from tests.service.page.visitor import MARKUP

# One pixel.
PNG = base64.b64decode(
    "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg=="
)


def example(number):
    features = {
        "id": {"int64List": {"value": [number] * (2 if number == 17 else 1)}},
        "image": {"bytesList": {"value": [PNG]}},
        "raw": {"bytesList": {"value": [b"\xff" * 5000]}},
        "text": {"bytesList": {"value": [f"größe {MARKUP}".encode()]}},
    }
    return tfmodels.model_for("Example")(features={"feature": features})


def sees_records(visitor, numbers):
    titles = visitor.content.get_by_role("heading", level=3)
    expect(titles).to_have_text([f"Record {number}" for number in numbers])


def test_records_are_paged_and_reached_by_number(visitor, tmp_path):
    tfmodels.write_records(tmp_path / "train.tfrecord", map(example, range(40)))
    visitor.drop(tmp_path / "train.tfrecord")
    sees_records(visitor, range(5))
    rows = dict(visitor.rows("Record 3"))
    assert (rows["id"], rows["text"]) == ("3", f"größe {MARKUP}")
    assert rows["raw"].startswith("5,000 bytes: ff ff") and len(rows["raw"]) < 80
    pictures = visitor.page.locator("main img")
    expect(pictures).to_have_count(5)
    expect(pictures.first).to_have_js_property("naturalWidth", 1)
    visitor.press("Next")
    sees_records(visitor, range(5, 10))
    visitor.press("record 17")  # The summary names it as odd.
    assert dict(visitor.rows("Record 17"))["id"] == "17, 17"
    expect(visitor.content.get_by_role("heading", name="Record 17")).to_be_in_viewport()
    assert visitor.fits_a_phone("records")
    visitor.page.get_by_label("Go to record").fill("38")
    visitor.keys.press("Enter")
    sees_records(visitor, [38, 39])
    expect(visitor.button("Next")).to_be_disabled()
    visitor.page.get_by_label("Go to record").fill("40")
    visitor.press("Go")
    expect(visitor.content).to_contain_text("There is no record 40.")
    visitor.press("Previous")
    sees_records(visitor, range(35, 40))


def test_a_finding_leads_to_its_record(visitor):
    lines = [json.dumps({"op": "Relu", "deviceType": "CPU", "label": f"{n}"}) for n in range(12)]
    lines[7] = '{"opp": 1}'
    visitor.validate("\n".join(lines), "KernelDef")
    expect(visitor.summary).to_contain_text("11 records")
    visitor.findings.get_by_role("button", name="record 7").click()
    sees_records(visitor, range(7, 12))
    expect(visitor.content.get_by_role("listitem")).to_contain_text("no field 'opp'")
    assert dict(visitor.rows("Record 11"))["label"] == "11"


def test_a_small_message_is_shown_whole(visitor):
    constraint = {"name": "T", "allowed_values": {"list": {"type": ["DT_FLOAT", "DT_HALF"]}}}
    visitor.type.fill("KernelDef")
    visitor.open("kernel.pb", bytes(tfmodels.KernelDef(op="Relu", constraint=[constraint])))
    assert visitor.rows("Content") == [
        ["op", "Relu"],
        ["constraint[0].name", "T"],
        ["constraint[0].allowed_values.list.type", "DT_FLOAT, DT_HALF"],
    ]
    assert visitor.fits_a_phone("small")


def arguments_of(line):
    """What a real shell makes of a curl line."""
    script = f"curl() {{ printf '%s\\0' \"$@\"; }}; {line}"
    said = subprocess.run(["sh", "-c", script], capture_output=True, text=True, check=True)
    return said.stdout.split("\0")[:-1]


def test_a_contract_has_its_features_and_documents(visitor):
    model = corpus("../serving/models/classifier").resolve()
    visitor.drop(model)
    contract = tfmodels.contract_for(model)
    rows = visitor.rows(f"Features of {contract.signature}")
    assert {row[0] for row in rows[1:]} == set(contract.features)
    url, _, body = arguments_of(visitor.page.get_by_label("Example request").text_content())
    assert url == "http://localhost:8501/v1/models/classifier:classify"
    assert tfmodels.validate(body, model=model).findings == []
    name, schema = visitor.save(visitor.button("Save the schema"))
    assert (name, json.loads(schema)) == ("request.schema.json", contract.json_schema())
    document = visitor.save(visitor.button("Save the OpenAPI document"))[1]
    assert json.loads(document) == contract.openapi()
    assert visitor.fits_a_phone("contract")


def model_with_an_input(folder, name, size):
    info = {
        "name": "x:0",
        "dtype": "DT_FLOAT",
        "tensor_shape": {"dim": [{"size": -1}, {"size": size}]},
    }
    signature = {"inputs": {name: info, "b": info}, "outputs": {"y": info}}
    graph = {"meta_info_def": {"tags": ["serve"]}, "signature_def": {name: signature}}
    folder.mkdir()
    model = tfmodels.model_for("SavedModel")(meta_graphs=[graph])
    (folder / "saved_model.pb").write_bytes(bytes(model))
    return folder


def test_users_text_stays_text_in_the_curl_line(visitor, tmp_path):
    name = f"it's  $(echo a) `echo b` \"\\\n{MARKUP}"
    model = model_with_an_input(tmp_path / "it's $HOME {a,b}", name, 2)
    visitor.drop(model)
    visitor.press("Copy")
    url, flag, body = arguments_of(visitor.page.evaluate("navigator.clipboard.readText()"))
    assert (url.rpartition("/")[2], flag) == ("it's%20%24HOME%20%7Ba%2Cb%7D:predict", "-d")
    expected = tfmodels.Contract.document(model, "example")
    assert json.loads(body, parse_float=str) == json.loads(expected, parse_float=str)
    expect(visitor.page.locator("main img")).to_have_count(0)


def test_a_long_example_goes_into_a_file(visitor, tmp_path):
    model = model_with_an_input(tmp_path / "wide", "a", 1000)
    visitor.drop(model)
    line = visitor.page.get_by_label("Example request").text_content()
    assert arguments_of(line)[-1] == "@request.json"
    saved = visitor.save(visitor.button("Save request.json"))
    assert saved == ("request.json", tfmodels.Contract.document(model, "example").encode())
