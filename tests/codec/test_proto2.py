"""What proto2 adds: our findings for it. The conformance suite judges the bytes."""

import pytest

import tfmodels
from tests.codec.legacy import ORDER, order_type

FORMATS = ("binary", "json", "text")


def findings(data, format):
    report = tfmodels.validate(data, order_type(), format=format, checks=False)
    return [(each.severity, each.rule, each.path) for each in report.findings]


@pytest.mark.parametrize("format", FORMATS)
def test_every_kind_of_field_survives(format):
    order = tfmodels.loads(ORDER, order_type())
    assert tfmodels.loads(tfmodels.dumps(order, format), order_type(), format=format) == order


@pytest.mark.parametrize(
    ("format", "data", "path"),
    [
        ("binary", b"\x2a\x02\x08\x01\x2a\x00", "/parts/1/id"),
        ("binary", b"\x32\x03\x0a\x01x", "/spares/x/id"),
        ("json", '{"parts": [{"id": 1}, {"id": null}]}', "/parts/1/id"),
        ("text", "Note { reply { main {} } }", "/note/reply/main/id"),
        ("text", 'spares { key: "x" }', "/spares/x/id"),
    ],
)
def test_a_missing_required_field_has_its_path(format, data, path):
    assert findings(data, format) == [("error", "missing-required", path)]


def test_a_later_part_of_a_message_may_bring_its_required_field():
    assert order_type().parse(b"\x22\x00\x22\x02\x08\x07").main.id == 7


@pytest.mark.parametrize("format", FORMATS)
def test_a_message_without_its_required_field_is_not_written(format):
    with pytest.raises(tfmodels.EncodeError) as error:
        tfmodels.dumps(order_type()(parts=[{}]), format)
    assert [(f.rule, f.path) for f in error.value.findings] == [("missing-required", "/parts/0/id")]


def test_a_number_that_a_closed_enum_lacks_is_an_unknown_field_in_binary():
    order = order_type().parse(b"\x12\x02\x05\x02\x08\x05")
    assert (order.grade, order.history) == (None, [2])
    assert tfmodels.unknown_fields(order) == b"\x10\x05\x08\x05"
    assert findings(b"\x08\x05", "binary") == [("warning", "unknown-enum", "/grade")]


@pytest.mark.parametrize(("format", "data"), [("json", '{"grade": 5}'), ("text", "grade: 5")])
def test_it_is_an_error_elsewhere(format, data):
    assert findings(data, format) == [("error", "unknown-enum", "/grade")]


def test_a_string_that_is_not_utf8_is_kept_but_has_no_json():
    data = b"\xba\x01\x02a\xff"
    assert findings(data, "binary") == [("warning", "invalid-utf8", "/l/0")]
    assert findings(rb'l: "\377"', "text") == [("warning", "invalid-utf8", "/l/0")]
    order = order_type().parse(data)
    assert (
        bytes(order) == bytes(tfmodels.loads(tfmodels.dumps(order, "text"), order_type())) == data
    )
    with pytest.raises(tfmodels.EncodeError, match="invalid-utf8"):
        tfmodels.dumps(order, "json")


def test_a_group_that_never_ends_is_damage():
    assert findings(b"\x3b\x42\x01a", "binary") == [("error", "damaged", "/note")]


@pytest.mark.parametrize("format", FORMATS)
def test_a_number_that_a_closed_enum_lacks_is_not_written(format):
    order = order_type()()
    order.history.append(9)
    order.by_year[1] = 9
    with pytest.raises(tfmodels.EncodeError) as error:
        tfmodels.dumps(order, format)
    assert [each.path for each in error.value.findings] == ["/history/0", "/byYear/1"]
