"""Finding the first comment of a config, which a conversion drops."""

import pytest

import tfmodels
from tfmodels.formats.comments import note_dropped_comments


def notes(text, format, to):
    source = tfmodels.Input(text, "NodeDef", format=format)
    (reading,) = source
    note_dropped_comments(reading, to)
    assert not reading.failed and not reading.log.losses
    return [(each.line, each.column) for each in source.findings(reading)]


@pytest.mark.parametrize(
    ("format", "text", "places"),
    [
        ("text", b"name: \"a#b\" op: '\\'#' device: <<END\n# no\nEND\n", []),
        ("text", 'name: "é#"\nop: "a" # one\n# two'.encode(), [(2, 9)]),
        ("text", b'op: "a" # caf\xe9', [(1, 9)]),
        ("yaml", b'name: a#b\nop: " # no"\ndevice: |\n  # no\n', []),
        ("yaml", b"# one\nname: a", [(1, 1)]),
        ("yaml", "name: é # one".encode(), [(1, 9)]),
        ("yaml", b"name: | # one\n  a\n", [(1, 9)]),
        ("yaml", b"name: |\n  a\n# one\nop: b", [(3, 1)]),
        ("yaml", b"input: [a, # one\r\n  b]", [(1, 12)]),
        ("json", b'{"name": " # no"}', []),
    ],
)
def test_the_first_comment_is_noted(format, text, places):
    assert notes(text, format, "text") == notes(text, format, "yaml") == places
    assert notes(text, format, "json") == []
