"""Records that skip the general reader give the same results as those that do not."""

import io
import math
import random

import pytest

import tfmodels
from tests.features.agreement import CHECKS, assert_both_ways_agree
from tests.samples import record_file
from tfmodels import Example, Limits, from_row, read_rows, write_rows
from tfmodels.features.reader import RowReader
from tfmodels.features.tally import FeatureCounter

INTEGERS = [0, 1, -1, 127, 128, -200, -201, 70000, 70001, 2**63 - 1, -(2**63)]
FLOATS = [0.0, -0.0, 1e-45, 0.1, 2.5, -2.5, 2.5000002, -3e38, math.inf, -math.inf, math.nan]
STRINGS = [b"", b"x", b"\xff", b'"\n', b"y" * 200]
POOLS = {"a": INTEGERS, "ab": FLOATS, "é": STRINGS, "": INTEGERS, "other": FLOATS}
# Legal, but not as writers have it: two parts, unpacked numbers, the value before the key, no key,
# no value, two kinds, a long tag, a padded length, and bits past the 64th.
UNUSUAL = [
    "0a0c0a0a0a016112051a030a0101 0a0c0a0a0a016112051a030a0102",
    "0a0d0a0b0a016112061a0408010802",
    "0a0c0a0a12051a030a01010a0161",
    "0a090a0712051a030a0101",
    "0a050a030a0161",
    "0a0e0a0c0a016112071a030a01010a00",
    "8a000c0a0a0a016112051a030a0101",
    "0a8c000a0a0a016112051a030a0101",
    "0a150a130a0161120e1a0c0a0affffffffffffffffff7f",
    "0a180a0a0a016112051a030a01010a0a0a016112051a030a0107",
    "",
    "0a00",
]


def random_row(rng):
    row = {}
    for name, pool in POOLS.items():
        if rng.random() < 0.9:
            pool = rng.choice(list(POOLS.values())) if rng.random() < 0.03 else pool
            pool = pool[:2] if rng.random() < 0.7 else pool
            row[name] = rng.choices(pool, k=rng.choice([1] * 9 + [0, 2, 3, 4, 70]))
    return row


def mutated(data, rng):
    data, at = bytearray(data), rng.randrange(len(data) + 1)
    new = rng.choice([b"", b"\0", b"\x80", b"\x0a", b"\x12", b"\x1a", rng.randbytes(1)])
    data[at : at + rng.choice([0, 1, 1, 1, 999])] = new
    return bytes(data)


@pytest.mark.parametrize("checks", CHECKS, ids=["alone", "by a schema", "by some rules"])
@pytest.mark.parametrize("seed", range(4))
def test_sound_and_mutated_records(seed, checks):
    rng = random.Random(seed)
    records = [bytes(from_row(random_row(rng))) for _ in range(120)]
    assert_both_ways_agree(records, checks)
    assert_both_ways_agree(records, checks, Limits(messages=rng.randrange(1, 900), findings=9))
    assert_both_ways_agree(records, checks, Limits(findings=5))
    records += [mutated(record, rng) for record in records] + list(map(bytes.fromhex, UNUSUAL))
    rng.shuffle(records)
    assert_both_ways_agree(records, checks)


@pytest.mark.parametrize("depth", range(1, 6))
def test_the_limit_on_depth(depth):
    assert_both_ways_agree([bytes(from_row({"a": 1}))] * 3, CHECKS[0], Limits(depth=depth))


def test_a_row_is_taken_only_from_a_record_that_has_no_finding():
    rng, reader, taken = random.Random(0), RowReader(), 0
    for _ in range(3000):
        record = mutated(bytes(from_row(random_row(rng))), rng)
        if reader.take(record, 0):
            taken += 1
            example = Example.parse(record)
            assert not tfmodels.unknown_fields(example)
            assert repr(reader.taken()) == repr([tfmodels.to_row(example)])
    assert taken > 300


def test_usual_records_do_take_the_shortcuts():
    example = from_row({"a": [1, -1], "b": 0.5, "c": "x" * 300, "d": []})
    counter = FeatureCounter()
    assert not counter.take(bytes(example), 0)
    counter.add_features(0, example.features.feature)
    assert counter.take(bytes(example), 1) == RowReader().take(bytes(example), 1) == 9


def test_written_rows_have_the_bytes_of_their_messages():
    rng, stream = random.Random(0), io.BytesIO()
    rows = [
        {name: rng.choices(pool, k=rng.randrange(1, 70)) for name, pool in POOLS.items()}
        for _ in range(400)
    ]
    write_rows(stream, rows)
    assert stream.getvalue() == record_file(map(from_row, rows))
    assert len(list(read_rows(io.BytesIO(stream.getvalue())))) == len(rows)
