"""Random changes to a ProtoJSON document, some legal and some not."""

import copy

from tests.random_messages import is_map, is_repeated

# No whole number here is so near a 64-bit bound that JavaScript would round it across.
_VALUES = [
    *(None, True, False, 0, 1, -1, 1.5, 2.0, 2**31 - 1, 2**31, -(2**31) - 1, 2**32, 2**70, 1e39),
    *(
        "",
        "0",
        "-0",
        "1",
        "-1",
        "01",
        "+1",
        " 1",
        "1\n",
        "1_0",
        "1.0",
        "1.5",
        "1e2",
        "0x1",
        "\u0661",
    ),
    *("2147483647", "2147483648", "-2147483648", "-2147483649", "4294967295", "4294967296"),
    *("9223372036854775807", "9223372036854775808", "-9223372036854775809"),
    *("18446744073709551615", "18446744073709551616"),
    *("NaN", "Infinity", "-Infinity", "nan", "inf", "true", "DT_FLOAT", "DT_FLOT"),
    *("-_8", "+/8=", "+/8", "+/8==", "A", "AA=", "AA==", "AAAA=", "AAAA\n", "!!!!", "A A="),
    *("1s", "-0.5s", "1.0000000001s", "1.s", "315576000000s", "315576000001s", "1"),
    *("2024-05-17T08:30:00Z", "2024-05-17T08:30:00.5+02:00", "2024-13-17T08:30:00Z"),
    *([], [None], [1], ["a"], [{}], [[]], {}, {"1": 1}, {"a": {}}, {"noSuchField": 1}),
    *({"@type": "x/y.Z", "@bytes": "AA=="}, {"@bytes": ""}, {"@type": 1}),
    {"@type": "x/y.Z", "@bytes": "", "more": 1},
]
_MAP_KEYS = ["0", "-1", "01", "1.0", "x", "", "true", "2147483648", "18446744073709551616"]


def mutated(document, descriptor, rng):
    document = copy.deepcopy(document)
    places = list(_objects(document, descriptor))
    if not places:
        return rng.choice(_VALUES)
    members, descriptor = rng.choice(places)
    if not descriptor.fields or rng.random() < 0.05:
        members["noSuchField"] = None
        return document
    present = [field for field in descriptor.fields if field.json_name in members]
    field = rng.choice(present if present and rng.random() < 0.5 else descriptor.fields)
    value = members.get(field.json_name)
    kind = rng.random()
    if kind < 0.15 and value is not None:
        members[field.name] = members.pop(field.json_name) if kind < 0.1 else value
    elif kind < 0.5 and value and is_map(field):
        members[field.json_name] = {rng.choice(_MAP_KEYS): next(iter(value.values()))}
    elif kind < 0.8 and is_repeated(field):
        members[field.json_name] = [rng.choice(_VALUES)]
    else:
        members[rng.choice([field.json_name, field.name])] = rng.choice(_VALUES)
    return document


def _objects(document, descriptor):
    """Each object that holds a message's fields. The inside of an Any is beyond a schema."""
    if descriptor.full_name.startswith("google.protobuf."):
        return
    yield document, descriptor
    for field in descriptor.fields:
        value, inner = document.get(field.json_name), field.message_type
        if value is None or inner is None:
            continue
        if is_map(field):
            items, inner = value.values(), inner.fields[1].message_type
        else:
            items = value if is_repeated(field) else [value]
        for item in items if inner else ():
            yield from _objects(item, inner)
