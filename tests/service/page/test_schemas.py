"""The schema view."""

import json

from playwright.sync_api import expect

from tests.service.page.visitor import MENDED_GRAPH


def test_the_schema_follows_the_input_and_links_its_types(visitor, server):
    visitor.validate(MENDED_GRAPH)
    visitor.page.get_by_text("JSON Schema", exact=True).click()
    visitor.page.get_by_role("link", name="NodeDef", exact=True).click()
    node = visitor.page.get_by_role("article", name="NodeDef", exact=True)
    expect(node).to_be_focused()
    expect(node).to_contain_text("attr map to AttrValue")
    assert visitor.page.url == f"{server.url}/"


def test_each_mode_from_the_empty_page(visitor, server):
    visitor.page.get_by_text("JSON Schema", exact=True).click()
    visitor.press("tensorflow.KernelDef")
    link = visitor.page.get_by_role("link", name="Save the JSON Schema")
    keys = visitor.page.locator("#definitions dt > code").filter(has_text="device")
    for mode, shown in [
        ("validation", ["deviceType", "device_type"]),
        ("serialization", ["deviceType"]),
        ("plain", ["deviceType"]),
    ]:
        visitor.page.get_by_label("Mode").select_option(mode)
        expect(keys).to_have_text(shown)
        schema = server.get("/v1/schemas/KernelDef", params={"mode": mode}).json()
        name, content = visitor.save(link)
        assert (name, json.loads(content)) == (schema["$id"], schema)
    expect(visitor.page.get_by_role("article")).to_contain_text(schema["description"][:40])
    visitor.page.get_by_label("Names of the .proto file").check()
    expect(keys).to_have_text(["device_type"])
    assert visitor.fits_a_phone("schema")

    visitor.page.get_by_label("Schema of").fill("KernalDef")
    visitor.keys.press("Enter")
    expect(visitor.button("tensorflow.KernelDef")).to_be_visible()
    expect(link).to_be_hidden()
