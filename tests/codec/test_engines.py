"""The compiled and the interpreted engine agree, and both are safe to share and to interrupt."""

import enum
import gc
import os
import pickle
import signal
import struct
import subprocess
import sys
import weakref
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

import tfmodels
from tests.codec.outcomes import FORMATS, outcomes
from tests.samples import GRAPH_BYTES

THRESHOLDS = gc.get_threshold()
SEEDS = ["quick"]
if os.environ.get("HYPOTHESIS_PROFILE") == "thorough":
    SEEDS = [f"thorough {number}" for number in range(30)]


@pytest.mark.skipif(tfmodels.engine() != "compiled", reason="only one engine is installed")
@pytest.mark.parametrize("seed", SEEDS)
def test_both_give_the_same_bytes_and_findings(seed):
    command = [sys.executable, "-m", "tests.codec.outcomes", seed]
    engine, theirs = pickle.loads(subprocess.check_output(command, cwd=Path(__file__).parents[2]))
    assert engine == "interpreted"
    for ours, expected in zip(outcomes(seed), theirs, strict=True):
        assert ours == expected


@pytest.mark.parametrize("format", FORMATS)
def test_threads_may_read_and_write_at_once(format):
    data = GRAPH_BYTES * 1000
    graph, expected = (
        tfmodels.GraphDef.parse(data),
        tfmodels.dumps(tfmodels.GraphDef.parse(data), format),
    )

    def work(turn):
        if turn % 2:  # Looking at an empty list adds it to a message that is being written.
            assert not any(node.input is None or node.attr is None for node in graph.node)
        return tfmodels.loads(tfmodels.dumps(graph, format), tfmodels.GraphDef, format=format)

    with ThreadPoolExecutor(4) as pool:
        assert {tfmodels.dumps(each, format) for each in pool.map(work, range(6))} == {expected}
    assert gc.get_threshold() == THRESHOLDS


@pytest.mark.skipif(not hasattr(signal, "setitimer"), reason="there is no interval timer")
@pytest.mark.parametrize(
    ("format", "data"),
    [
        ("binary", b"\n\0" * 10**7 + b"\xff"),
        ("binary", b"\x78\0" * 10**7 + b"\xff"),
        ("text", b"node{}" * 10**6 + b"}"),
    ],
    ids=["messages", "unknown fields", "text"],
)
def test_ctrl_c_ends_a_long_read(format, data):
    """The input ends in a fault, so a reader that had gone on to the end would have logged it."""
    from tfmodels.codec import read_binary, read_text
    from tfmodels.diagnostics.log import Log

    read = read_binary if format == "binary" else read_text
    log = Log()
    before = signal.signal(signal.SIGVTALRM, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt):
            signal.setitimer(signal.ITIMER_VIRTUAL, 0.03)
            read(data, tfmodels.GraphDef.__descriptor__, log)
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        signal.signal(signal.SIGVTALRM, before)
    assert not log.failed
    assert gc.get_threshold() == THRESHOLDS


def test_a_cycle_through_an_attribute_of_ones_own_is_collected():
    class Owner:
        pass

    owner = Owner()
    owner.graph = tfmodels.GraphDef.parse(GRAPH_BYTES)
    owner.graph.node[0]._owner = owner
    alive = weakref.ref(owner)
    del owner
    gc.collect()
    assert alive() is None


@pytest.mark.parametrize(
    ("text", "rules"),
    [
        (r'{"name": "a\\", "op": ":\":"}', []),
        (r'{"name": ":", "name" : "\":"}', ["duplicate-field"]),
        (r'{"attr": {"k": {"i": 1}, "\u006b": {}}}', ["duplicate-field"]),
    ],
)
def test_a_repeated_json_key_is_told_from_a_colon_in_a_string(text, rules):
    report = tfmodels.validate(text, "NodeDef", format="json", checks=False)
    assert [finding.rule for finding in report.findings] == rules


def test_map_keys_that_are_shared_stay_their_own():
    keys = [f"{stem}{number}" for stem in ("", "é", "k" * 62) for number in range(3000)]
    node = tfmodels.NodeDef(attr={key: {"s": key.encode()} for key in keys})
    assert tfmodels.NodeDef.parse(bytes(node)) == node


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces a limit on memory")
@pytest.mark.parametrize(("format", "item"), [("binary", b"\x1a\2ab"), ("text", b'input:"ab"')])
def test_running_out_of_memory_is_an_exception(format, item):
    program = f"""
import resource, tfmodels
tfmodels.loads({item}, "NodeDef", format={format!r})
data = {item} * 10**6
size = int(open("/proc/self/statm").read().split()[0]) * resource.getpagesize()
resource.setrlimit(resource.RLIMIT_AS, (size + 30 * 2**20,) * 2)
try:
    tfmodels.loads(data, "NodeDef", format={format!r})
except MemoryError:
    print("caught")
"""
    assert subprocess.check_output([sys.executable, "-c", program]) == b"caught\n"


@pytest.mark.parametrize("nan", [b"\1\0\x80\x7f", b"\1\0\xc0\xff"], ids=["signalling", "quiet"])
def test_a_nan_comes_back_as_pythons_own_struct_gives_it(nan):
    expected = struct.pack("<f", *struct.unpack("<f", nan))
    assert bytes(tfmodels.AttrValue.parse(b"\x25" + nan)) == b"\x25" + expected
    assert bytes(tfmodels.TensorProto.parse(b"\x2a\4" + nan)) == b"\x2a\4" + expected


@pytest.mark.parametrize("format", [*FORMATS, "yaml"])
def test_a_member_of_a_users_enum_is_written_as_its_value(format):
    name = enum.Enum("Name", {"Z": "a", "Y": "b", "X": "é\n"}, type=str)
    size = enum.Enum("Size", {"LARGE": 300}, type=int)
    scale = enum.Enum("Scale", {"HALF": 0.5}, type=float)
    magic = enum.Enum("Magic", {"PNG": b"PNG"}, type=bytes)

    def node(change):
        built = tfmodels.NodeDef()
        for member in name:
            built.input.append(change(member))
            built.attr[change(member)] = value = tfmodels.AttrValue(list={})
            value.list.i.append(change(size.LARGE))
            value.list.f.append(change(scale.HALF))
            value.list.s.append(change(magic.PNG))
        return tfmodels.dumps(built, format)

    assert node(lambda member: member) == node(lambda member: member.value)
