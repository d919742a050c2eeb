import json

from playwright.sync_api import expect

import tfmodels

KERNEL = tfmodels.KernelDef(op="Relu", device_type="GPU", priority=200)


def test_losses_are_named_and_binary_keeps_them(visitor):
    content = bytes(KERNEL) + b"\xf8\x07\x01"
    visitor.type.fill("KernelDef")
    visitor.open("relu.pb", content)
    visitor.sees("Valid tensorflow.KernelDef, with warnings")
    visitor.convert("json")
    expect(visitor.conversion).to_contain_text("with 1 value dropped")
    expect(visitor.conversion.get_by_role("listitem").last).to_contain_text("127")
    name, saved = visitor.save(visitor.download)
    assert (name, json.loads(saved)) == ("relu.json", KERNEL.model_dump(mode="json"))
    expect(visitor.page.get_by_label("Converted text")).to_have_text(saved.decode())
    visitor.photograph("converted")
    visitor.convert("binary")
    assert visitor.save(visitor.download) == ("relu.pb", content)


def test_the_formats_are_those_of_the_service(visitor, server):
    names = [format["name"] for format in server.get("/v1/formats").json()["formats"]]
    assert visitor.page.locator("#to option").all_inner_texts() == names
    visitor.validate('op: "Relu" device_type: "GPU"', "KernelDef")
    visitor.sees("Valid tensorflow.KernelDef")
    expect(visitor.page.locator("#to option:text-is('rows')")).to_be_disabled()
    visitor.page.get_by_label("Proto names").check()
    visitor.convert("yaml")
    assert visitor.save(visitor.download)[1] == b"---\nop: Relu\ndevice_type: GPU\n"


def test_what_cannot_be_converted_says_why(visitor):
    visitor.validate("opp: 1", "KernelDef")
    visitor.convert("json")
    expect(visitor.conversion.get_by_role("listitem")).to_contain_text("opp")
    expect(visitor.download).to_be_hidden()


def test_the_chosen_format_comes_back_after_a_record_file(visitor):
    to = visitor.page.get_by_label("Convert to")
    to.select_option("text")
    visitor.paste_over((KERNEL.model_dump_json() + "\n") * 2)
    expect(to).to_have_value("tfrecord")
    visitor.paste_over(KERNEL.model_dump_json())
    expect(to).to_have_value("text")
