"""Two messages of one type, field by field."""

import dataclasses
import struct
from collections.abc import Mapping, Sequence
from itertools import takewhile, zip_longest
from typing import Any

from tfmodels.checks.values.tensors import sizes_of
from tfmodels.codec import open_any
from tfmodels.comparison import matching
from tfmodels.comparison.breaking import feature_changes, removal_breaks, signature_change_breaks
from tfmodels.comparison.changes import Changes, change, changed
from tfmodels.comparison.showing import shown, shown_shape
from tfmodels.comparison.values import has_plain_values, value_difference
from tfmodels.descriptors.messages import ANY, MAP, REPEATED, UNKNOWN_FIELDS, FieldDescriptor
from tfmodels.descriptors.registry import Registry
from tfmodels.diagnostics.log import Log
from tfmodels.diagnostics.paths import Path, key_text, keys_of, pointer, split_pointer
from tfmodels.diagnostics.wording import count


@dataclasses.dataclass(frozen=True)
class Comparison:
    """How the two sides name things. A meta graph has a comparison of its own.

    Attributes:
        old_names: The old name of each function that has been renumbered.
        objects: The name of each object of the old model, and of the new one.
        unchecked: Receives a sentence for each thing that could not be compared.
    """

    registry: Registry | None = None
    old_names: Mapping[str, str] = dataclasses.field(default_factory=dict)
    objects: tuple[Sequence[str], Sequence[str]] = ((), ())
    unchecked: list[str] = dataclasses.field(default_factory=list)

    def messages(self, old: Any, new: Any, path: Path) -> Changes:
        match old.__descriptor__.name:
            case "tensorflow.TensorProto" if has_plain_values(old) and has_plain_values(new):
                if old.dtype != new.dtype or sizes_of(old) != sizes_of(new):
                    yield changed(path, shown(old), shown(new))
                elif difference := value_difference(old, new):
                    yield change("changed", path, f"{shown(old)}: {difference}")
                if old.version_number != new.version_number:
                    numbers = str(old.version_number), str(new.version_number)
                    yield changed((path, "versionNumber"), *numbers)
                yield from _unknown_fields(old, new, path)
            case "tensorflow.TensorShapeProto" if shown_shape(old) != shown_shape(new):
                yield changed(path, shown_shape(old), shown_shape(new))
            case "tensorflow.MetaGraphDef":
                yield from self._meta_graphs(old, new, path)
            case "tensorflow.SignatureDef":
                yield from self._signatures(old, new, path)
            case name if name == ANY and old.type_url == new.type_url and old.value != new.value:
                depth = len(keys_of(path))
                payloads = [
                    open_any(each, Log(), registry=self.registry, depth=depth)
                    for each in (old, new)
                ]
                if any(isinstance(payload, str) for payload in payloads):
                    yield from self._fields(old, new, path)
                else:
                    yield from self.messages(payloads[0], payloads[1], (path, "value"))
            case _:
                yield from self._fields(old, new, path)

    def _meta_graphs(self, old: Any, new: Any, path: Path) -> Changes:
        old_names = matching.renumbered_functions(old, new)
        if old_names:
            summary = f"the number in the name of {count(len(old_names), 'function')}"
            yield change("changed", (path, "graphDef", "library"), summary)
        objects = matching.object_names(old), matching.object_names(new)
        yield from Comparison(self.registry, old_names, objects)._fields(old, new, path)
        yield from feature_changes(old, new, path, self.unchecked)

    def _signatures(self, old: Any, new: Any, path: Path) -> Changes:
        is_called = not pointer(path).rpartition("/")[2].startswith("__saved_model_")
        for found in self._fields(old, new, None):
            keys = split_pointer(found.path)
            breaking = is_called and signature_change_breaks(old, new, keys, found.kind)
            yield found.model_copy(
                update={"path": pointer(path) + found.path, "breaking": breaking}
            )

    def _fields(self, old: Any, new: Any, path: Path) -> Changes:
        descriptor = old.__descriptor__
        for field in descriptor.fields:
            if field.name not in old.__dict__ and field.name not in new.__dict__:
                continue
            before, after = field.value_in(old.__dict__), field.value_in(new.__dict__)
            place, full_name = (path, field.json_name), f"{descriptor.name}.{field.name}"
            if full_name in matching.OBJECT_NUMBERS:
                before, after = map(_object_names, (before, after), self.objects)
            if field.cardinality == MAP:
                yield from self._named(field, before, after, place)
            elif name_of := matching.NAMED_LISTS.get(full_name):
                before, after = (matching.by_name(map(name_of, it), it) for it in (before, after))
                yield from self._named(field, before, after, place)
            elif full_name == matching.OBJECTS and any(self.objects):
                before, after = map(matching.by_name, self.objects, (before, after))
                yield from self._named(field, before, after, place)
            elif field.cardinality == REPEATED and field.message_type:
                yield from self._listed(field, before, after, place)
            else:
                yield from self._values(field, before, after, place)
        yield from _unknown_fields(old, new, path)

    def _named(
        self, field: FieldDescriptor, old: dict[Any, Any], new: dict[Any, Any], path: Path
    ) -> Changes:
        new = {self.old_names.get(key, key): value for key, value in new.items()}
        # A map's order is chance, and would make the order of the changes so too.
        for key in sorted(old | new) if field.cardinality == MAP else old | new:
            place = (path, key_text(key))
            if key not in new and removal_breaks(key, old[key]):
                yield change("removed", place, breaking=True)
            elif not (self.old_names and matching.are_counters(key, old.get(key), new.get(key))):
                yield from self._values(field, old.get(key), new.get(key), place)

    def _listed(
        self, field: FieldDescriptor, old: list[Any], new: list[Any], path: Path
    ) -> Changes:
        """By position, once the equal ends are set aside: one inserted item is one change."""
        tail = 0
        if len(old) != len(new):
            pairs = zip(reversed(old), reversed(new), strict=False)
            tail = sum(1 for _ in takewhile(lambda pair: bytes(pair[0]) == bytes(pair[1]), pairs))
        for index, pair in enumerate(zip_longest(old[: len(old) - tail], new[: len(new) - tail])):
            yield from self._values(field, *pair, (path, index))

    def _values(self, field: FieldDescriptor, old: Any, new: Any, path: Path) -> Changes:
        """Single values, or lists of scalars. None is no value."""
        if old is None or new is None:
            if new is not None:
                yield change("added", path, shown(new, field))
            elif old is not None:
                yield change("removed", path, shown(old, field))
        elif field.message_type:
            yield from self.messages(old, new, path)
        elif _exact(old, {}) != _exact(new, self.old_names):
            before, after = shown(old, field), shown(new, field)
            if before == after:
                size = f" of {count(len(old), 'item')}" if isinstance(old, list) else ""
                yield change("changed", path, f"{before}{size}, with other content")
            else:
                yield changed(path, before, after)


def _exact(value: Any, old_names: Mapping[str, str]) -> Any:
    """A form in which NaN equals itself, 0.0 differs from -0.0, and functions have old names."""
    if isinstance(value, list):
        return [_exact(item, old_names) for item in value]
    if isinstance(value, float):
        return struct.pack("d", value)
    return old_names.get(value, value) if isinstance(value, str) else value


def _object_names(numbers: Any, names: Sequence[str]) -> Any:
    if isinstance(numbers, list):
        return [_object_names(number, names) for number in numbers]
    return names[numbers] if 0 <= numbers < len(names) else numbers


def _unknown_fields(old: Any, new: Any, path: Path) -> Changes:
    before, after = (bytes(each.__dict__.get(UNKNOWN_FIELDS, b"")) for each in (old, new))
    if before != after:
        sizes = f"{count(len(before), 'byte')} -> {count(len(after), 'byte')}"
        yield change("changed", path, f"unknown fields: {sizes}")
