"""/docs in Chromium, behind a prefix and with no internet."""

import json
from pathlib import Path

import pytest

import tfmodels
from tests.service.servers import PREFIX
from tfmodels_api.openapi import EXAMPLES

# Its tensor's bytes are no UTF-8, so that a download by way of text would spoil them.
TENSOR = tfmodels.TensorProto(dtype="DT_UINT8", tensor_content=bytes(range(256)))


@pytest.fixture(scope="module")
def docs(browser, own_types_server):
    home = own_types_server.url + PREFIX
    with browser.new_context() as context:
        page, errors, urls = context.new_page(), [], []
        page.set_default_timeout(60_000)  # Only so that a broken test ends.
        page.on("pageerror", lambda error: errors.append(error))
        page.on("request", lambda request: urls.append(request.url))
        page.goto(f"{home}/docs")
        yield page
    assert not errors
    assert all(url.startswith((home, "data:", "blob:")) for url in urls)


def opened(docs, operation_id):
    operation = docs.locator(f".opblock[id$='-{operation_id}']")
    if not operation.locator(".opblock-body").count():
        operation.locator(".opblock-summary").click()
        operation.get_by_role("button", name="Try it out").click()
    return operation


def execute(operation):
    with operation.page.expect_response(lambda answer: answer.request.method == "POST") as answer:
        operation.get_by_role("button", name="Execute").click()
    return answer.value


@pytest.mark.parametrize(
    ("to", "accept"), [("binary", "application/x-protobuf"), ("jsonl", "application/json")]
)
def test_an_upload_is_converted_and_downloaded_whole(docs, to, accept):
    operation = opened(docs, "convert")
    operation.get_by_label("Request content type").select_option("multipart/form-data")
    operation.locator("tr[data-param-name=type] input").fill("TensorProto")
    operation.locator("tr[data-param-name=to] select").select_option(to)
    operation.locator("tr[data-code='200'] select").select_option(accept)
    file = {"name": "a.pb", "mimeType": "text/plain", "buffer": bytes(TENSOR)}
    operation.locator("input[type=file]").set_input_files(file)
    assert execute(operation).ok
    with docs.expect_download() as download:
        operation.get_by_role("link", name="Download file").click()
    assert download.value.suggested_filename == f"converted{tfmodels.FORMATS[to].suffixes[0]}"
    assert Path(download.value.path()).read_bytes() == b"".join(
        tfmodels.Conversion(tfmodels.Input(bytes(TENSOR), "TensorProto"), to)
    )
    operation.get_by_role("button", name="Clear").click()


@pytest.mark.parametrize(
    ("operation_id", "type"),
    [
        ("validateQueueItem", "tensorflow.eager.QueueItem"),
        ("inspectFile", "tensorflow.KernelDef"),
    ],
)
def test_an_example_is_sent_as_it_is_shown(docs, operation_id, type):
    operation = opened(docs, operation_id)
    for media_type in ("application/json", "multipart/form-data", "text/plain"):
        operation.get_by_label("Request content type").select_option(media_type)
        if media_type != "multipart/form-data":
            shown = operation.locator("textarea").input_value()
            answer = execute(operation)
            assert (answer.request.post_data, answer.status) == (shown, 200)
            assert tfmodels.loads(shown, type) == tfmodels.loads(json.dumps(EXAMPLES[type]), type)


def test_types_that_hold_each_other_are_not_copied_into_every_place(docs, own_types_server):
    document = own_types_server.get("/openapi.json").json()
    shown = docs.evaluate("document => JSON.stringify(withoutCycles(document))", document)
    assert "schemas/AttrValue" in json.dumps(document) and "schemas/AttrValue" not in shown
    assert "schemas/KernelDef" in shown
