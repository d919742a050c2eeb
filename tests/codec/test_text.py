"""The text reader: its positions, its faults, and its agreement with Google's parser."""

import math
import random
import re

import google.protobuf
import pytest
from google.protobuf import text_format
from hypothesis import given, settings
from hypothesis import strategies as st

import tfmodels
from tests.oracle import canonical, google_read, google_write
from tests.random_messages import is_map, is_repeated, random_message

TYPES = st.sampled_from(
    ["tensorflow." + name for name in ("GraphDef", "TensorProto", "ConfigProto", "OpDef")]
    + ["xla.AutotuningLog"]
)
RANDOMS = st.randoms(use_true_random=True)
MANY = settings(max_examples=settings().max_examples * 5)


def places(text, type, **options):
    report = tfmodels.validate(text, type, format="text", **options)
    return [(each.rule, each.path, each.line, each.column) for each in report.findings]


def test_all_faults_are_reported_with_their_places():
    text = """node { nme: "a" }
node {
  name: 5 input: ["x", 7, "y", 8]
  attr { value { i: 1 b: true } key: "a/b" }
  op: "A" op: "B"
}
versions { producer: 99999999999 }"""
    assert places(text, "GraphDef") == [
        ("unknown-field", "/node/0/nme", 1, 8),
        ("invalid-value", "/node/1/name", 3, 3),
        ("invalid-value", "/node/1/input/1", 3, 24),
        ("invalid-value", "/node/1/input/3", 3, 32),
        ("oneof-conflict", "/node/1/attr/a~1b/b", 4, 23),
        ("duplicate-field", "/node/1/op", 5, 11),
        ("out-of-range", "/versions/producer", 7, 12),
    ]


@pytest.mark.parametrize(
    ("text", "line", "column", "words"),
    [
        ('node { name: "a"\nnode { name: "b" }', 2, 19, "for line 1"),
        ('node { name: "a }', 1, 14, "does not end"),
        ("node { }\n}", 2, 1, "'}'"),
        ('node { name "a" }', 1, 13, "':'"),
        ("// note\nnode { }", 1, 1, "'#'"),
        ("node { name: \u201ca\u201d }", 1, 14, "curly"),
        ('node { input: ["a" 1] }', 1, 20, "']'"),
        ("node { name: <<END\nno end }", 1, 14, "END"),
    ],
)
def test_a_syntax_error_stands_alone(text, line, column, words):
    (finding,) = tfmodels.validate(text, "GraphDef", format="text").findings
    assert (finding.rule, finding.line, finding.column) == ("syntax", line, column)
    assert words in finding.message


def test_a_finding_of_the_checks_gets_the_place_of_its_field():
    text = 'node { name: "a" op: "NoOp" }\nnode {\n  name: "b" op: "NoOp"\n'
    text += '  input: "^a"\n  input: "^aa"\n}'
    assert [place[1:] for place in places(text, "GraphDef")] == [("/node/1/input/1", 5, 3)]


def test_a_finding_of_the_checks_follows_the_keys_of_a_json_document():
    tensor = '{"dtype": 1, "tensor_content": "AA=="}'
    report = tfmodels.validate(f'{{"list": {{"tensor": [{tensor}]}}}}', "AttrValue")
    assert [finding.path for finding in report.findings] == ["/list/tensor/0/tensor_content"]


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_blocks_hold_their_lines_as_they_stand(newline):
    text = 'summary: <<END\n"One" \\n # two\n\nENDING é\nEND\ndescription: <<EOT\nEOT\nname: "A"'
    op = tfmodels.loads(text.replace("\n", newline), "OpDef")
    assert (op.summary, op.description, op.name) == ('"One" \\n # two\n\nENDING é', "", "A")


def test_what_text_drops_or_changes_is_a_warning():
    report = tfmodels.validate("attributes { a: [1, 2] }", "SavedObject")
    assert report.valid and [finding.rule for finding in report.findings] == ["reserved-field"]
    with pytest.warns(tfmodels.DataLossWarning, match="/attr/k"):
        node = tfmodels.loads('attr { key: "k" value { i: 1 } } attr { key: "k" }', "NodeDef")
    assert node.attr == {"k": tfmodels.AttrValue()}
    with pytest.warns(tfmodels.DataLossWarning, match="-inf"):
        assert tfmodels.loads("f: -1e39", "AttrValue").f == -math.inf
    with pytest.warns(tfmodels.DataLossWarning, match="DT_NEW"):
        values = tfmodels.loads(
            "type: [DT_NEW, DT_INT32] x: 1", "AttrValue.ListValue", ignore_unknown=True
        )
    assert values.type == [3]


def test_a_report_is_cut_at_its_limit_and_errors_outlast_warnings():
    text = 'attr { key: "k" }' * 1500 + "name: 5"
    report = tfmodels.validate(text, "NodeDef")
    assert (report.valid, report.truncated, len(report.findings)) == (False, True, 1000)
    assert report.findings[-1].path == "/name"


def restyled(message, rng):
    """The message as text, in any of the spellings that the format allows."""
    space = lambda: rng.choice([" ", "\n", "\t", " # c }\n", "\r\n"])  # noqa: E731
    parts = []
    for field, value in rng.sample(message.ListFields(), len(message.ListFields())):
        if is_map(field):
            items = [value.GetEntryClass()(key=key, value=value[key]) for key in value]
        else:
            items = list(value) if is_repeated(field) else [value]
        texts = [literal(field, item, rng) for item in items]
        if (is_repeated(field) or is_map(field)) and rng.random() < 0.5:
            texts = ["[" + f",{space()}".join(texts) + "]"]
        colon = rng.choice([":", ""]) if field.message_type else ":"
        parts += [
            f"{field.name}{colon}{space()}{text}{rng.choice(['', ',', ';'])}" for text in texts
        ]
    return space().join(parts)


def literal(field, value, rng):
    if field.message_type:
        opener, closer = rng.choice(["{}", "<>"])
        return f"{opener} {restyled(value, rng)} {closer}"
    if isinstance(value, str | bytes):
        quote = rng.choice("'\"")
        raw = value.encode() if isinstance(value, str) else value
        spell = lambda byte: rng.choice([f"\\{byte:03o}", f"\\x{byte:02x}"])  # noqa: E731
        return f"{quote}{''.join(map(spell, raw))}{quote}" + rng.choice(["", ' ""', "\n''"])
    if isinstance(value, bool):
        return rng.choice(["true", "True", "t", "1"] if value else ["false", "False", "f", "0"])
    if isinstance(value, float):
        return rng.choice(
            [repr(value), repr(value).upper() if "f" not in repr(value) else repr(value)]
        )
    if field.enum_type:
        known = field.enum_type.values_by_number.get(value)
        return rng.choice([str(value), known.name if known else str(value)])
    sign = "-" if value < 0 else ""
    return rng.choice([str(value), f"{sign}0x{abs(value):x}", f"{sign}0{abs(value):o}"])


@MANY
@given(TYPES, RANDOMS)
def test_every_spelling_reads_as_it_does_for_google(name, rng):
    text = restyled(random_message(name, rng), rng).encode()
    ours = tfmodels.loads(text, name, format="text")
    assert canonical(google_read(bytes(ours), name, "binary")) == canonical(
        google_read(text, name, "text")
    )


# Where the specification and the conformance suite are stricter than Google's Python parser.
_STRICTER = (
    "given twice",
    "no valid escape",
    "expected a decimal",
    "expected an integer",
    "are both set",
)
# And where they are laxer: a sign may stand apart from its number.
_LAXER = re.compile(r"-[\s#]")
if google.protobuf.__version__.startswith("5."):
    # That release takes only three dotted names before a type URL's slash.
    _LAXER = re.compile(_LAXER.pattern + r"|\[(?!type\.googleapis\.com/)[^\]\n]*/")


def test_a_sign_may_stand_apart_from_its_number():
    assert tfmodels.loads("priority: - # comment\n 5", "KernelDef").priority == -5


@pytest.mark.filterwarnings("ignore:invalid escape sequence")
@MANY
@given(TYPES, RANDOMS)
def test_damaged_text_is_judged_as_google_judges_it(name, rng):
    text = google_write(random_message(name, rng, depth=2), "text").decode()
    at = rng.randint(0, len(text))
    text = text[:at] + rng.choice(["", *"{}<>[]:,;\"'#-.0e\\ \n"]) + text[at + rng.randint(0, 2) :]
    report = tfmodels.validate(text, name, format="text", checks=False)
    try:
        expected = google_read(text.encode(), name, "text")
    except (text_format.ParseError, ValueError):
        assert report.findings or _LAXER.search(text), text
        return
    if not report.findings:
        ours = bytes(tfmodels.loads(text, name, format="text"))
        assert canonical(google_read(ours, name, "binary")) == canonical(expected)
    elif not report.valid:
        assert any(words in report.findings[0].message for words in _STRICTER), (text, report)


def test_a_comment_need_not_be_utf8():
    assert tfmodels.loads(b'# caf\xe9\nop: "Abs"', "KernelDef", format="text").op == "Abs"


def test_an_octal_escape_past_a_byte_keeps_its_low_bits_with_a_warning():
    assert places(r's: "\501"', "AttrValue") == [("out-of-range", "/s", 1, 1)]
    with pytest.warns(tfmodels.DataLossWarning):
        assert tfmodels.loads(r's: "\501"', "AttrValue", format="text").s == b"A"


def test_a_surrogate_pair_is_refused_for_what_it_is():
    (finding,) = tfmodels.validate(r'op: "\ud83d\ude00"', "KernelDef", format="text").findings
    assert "surrogate pair" in finding.message


def test_decimals_of_every_length_round_as_in_python():
    draw = random.Random(0)
    words = ["-0.0", "-0", "0.", "999999999999999", "9007199254740993", "0.0000000000001"]
    for _ in range(20_000):
        whole, part = (draw.randrange(10 ** draw.randrange(1, 12)) for _ in range(2))
        words.append(f"{draw.choice(['', '-'])}{whole}.{part:0{draw.randrange(1, 14)}}")
    text = "".join(f"double_val: {word} " for word in words)
    read = tfmodels.loads(text, "tensorflow.TensorProto", format="text").double_val
    assert [number.hex() for number in read] == [float(word).hex() for word in words]
