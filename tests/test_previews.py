import base64

import pytest

import tfmodels
from tfmodels.formats.tfrecord import frame

PNG = b"\x89PNG\r\n\x1a\n" + bytes(50)
JPEG = b"\xff\xd8\xff\xe0" + bytes(50)
NUMBERED = [frame(bytes(tfmodels.from_row({"id": number}))) for number in range(100)]


def fields_of(message):
    (preview,) = tfmodels.summarize(bytes(message), type(message), records=range(1)).previews
    return {field.name: field for field in preview.fields}


def test_records_are_reached_by_number_and_reading_stops_after_them(tmp_path):
    (file := tmp_path / "a.tfrecord").write_bytes(b"".join(NUMBERED) + b"damage")
    for source in (file, file.read_bytes()):
        summary = tfmodels.summarize(source, records=range(60, 62))
        assert (summary.type, summary.records, summary.findings) == ("tensorflow.Example", 2, [])
        shown = [(each.record, each.fields[0].values) for each in summary.previews]
        assert shown == [(60, ["60"]), (61, ["61"])]
    assert tfmodels.summarize(b"".join(NUMBERED), records=range(100, 120)).previews == []


def test_a_bad_record_has_a_finding_and_keeps_the_others_numbers():
    body = NUMBERED[0] + frame(b"\n\x05a") + NUMBERED[2] + NUMBERED[3]
    summary = tfmodels.summarize(body, "Example", records=range(3))
    assert [each.record for each in summary.previews] == [0, 2]
    assert [each.record for each in summary.findings] == [1]
    assert tfmodels.summarize(body, "Example", records=range(2, 9)).findings == []


def test_damage_before_the_wanted_records_is_named():
    body = b"".join(NUMBERED[:5]) + b"\xff" * 20 + b"".join(NUMBERED[5:])
    summary = tfmodels.summarize(body, "Example", records=range(50, 60))
    assert (summary.previews, [each.record for each in summary.findings]) == ([], [5])


@pytest.mark.parametrize("body", [b'{"colour": "red"}', b"\xff\xff"])
def test_what_cannot_be_read_is_an_error(body):
    with pytest.raises(tfmodels.DecodeError):
        tfmodels.summarize(body, records=range(5, 9))


def test_values_are_readable_and_short():
    row = {"text": "größe\n猫", "long": "é" * 5000, "raw": b"\0\xff" * 99, "f": [0.1, float("inf")]}
    fields = fields_of(tfmodels.from_row(row | {"many": list(range(1000))}))
    assert fields["text"].values == ["größe\n猫"]
    assert fields["long"].values == ["é" * 200 + "... (10,000 bytes)"]
    assert fields["raw"].values == ["198 bytes: " + "00 ff " * 8 + "..."]
    assert (fields["f"].kind, fields["f"].values) == ("float", ["0.1", "inf"])
    assert (fields["many"].count, len(fields["many"].values)) == (1000, 20)


def test_pictures_are_data_urls_within_a_budget():
    fields = fields_of(tfmodels.from_row({"a": [PNG, JPEG], "huge": PNG.ljust(9 << 20)}))
    assert fields["a"].values == ["PNG, 58 bytes", "JPEG, 54 bytes"]
    assert fields["a"].pictures == [
        "data:image/png;base64," + base64.b64encode(PNG).decode(),
        "data:image/jpeg;base64," + base64.b64encode(JPEG).decode(),
    ]
    assert fields["huge"].pictures == []


@pytest.mark.parametrize(
    ("type", "text", "expected"),
    [
        (
            "NodeDef",
            'input: ["a", "b"] attr { key: "T" value { type: DT_HALF } }'
            'attr { key: "b" value { b: true } } experimental_type {}',
            {
                "input": ["a", "b"],
                "attr[T].type": ["DT_HALF"],
                "attr[b].b": ["true"],
                "experimental_type": [],
            },
        ),
        (
            "SequenceExample",
            'context { feature { key: "id" value { int64_list { value: 1 } } } } feature_lists {'
            'feature_list { key: "s" value { feature { bytes_list { value: "x" } } feature {} } }}',
            {"id": ["1"], "s[0]": ["x"], "s[1]": []},
        ),
    ],
)
def test_any_message_is_shown_by_its_paths(type, text, expected):
    fields = fields_of(tfmodels.loads(text, type))
    assert {name: field.values for name, field in fields.items()} == expected


def test_a_large_message_is_cut_and_says_so():
    graph = b'node { name: "a" }' * 300
    (preview,) = tfmodels.summarize(graph, "GraphDef", records=range(1)).previews
    assert (len(preview.fields), preview.truncated) == (200, True)
