"""The types among which one input is to be recognised."""

import contextlib
import os
import re
from collections.abc import Iterable, Sequence
from functools import cache, cached_property, lru_cache

from tfmodels.descriptors.messages import MessageDescriptor
from tfmodels.descriptors.registry import CATALOG, Registry
from tfmodels.diagnostics.errors import UnknownTypeError
from tfmodels.recognition.kinds import FILE_KINDS, KINDS_IN_RECORDS, Kind, folded

# The text format's specification advises this comment at the top of a file.
_TYPE_COMMENT = re.compile(
    rb"(?:\xef\xbb\xbf)?(?:\s*+#[^\n]*+)*?\s*+#\s*+proto-message:[ \t]*+\.?([\w.]+)"
)
_LONGEST_HEADER = 1 << 13


class Candidates:
    """The catalog's usual kinds and a user's own types.

    Args:
        unlike: A type to leave out of the usual kinds, with its namesakes in other packages.
        header: The start of a text, whose comments may state its type.

    Attributes:
        usual: The kinds that people keep in such files, the commonest first.
        stated: The type that the header or the file's name spells out, if any.
        named: That type, or else the usual kinds whose conventional name the file has.
    """

    def __init__(
        self,
        file_name: str,
        in_records: bool,
        registry: Registry | None,
        unlike: str = "",
        header: bytes = b"",
    ) -> None:
        self.registry = registry or CATALOG
        self.usual = _usual(in_records, unlike.rpartition(".")[2])
        name = os.path.basename(file_name).lower()
        self.stated = self._stated(os.path.basename(file_name), header)
        self.named = (
            [self.stated]
            if self.stated
            else [
                kind
                for kind in (self.usual if name else ())
                if kind.file_name and re.search(kind.file_name, name)
            ]
        )

    def _stated(self, file_name: str, header: bytes) -> Kind | None:
        # The service names its downloads for their type, and a browser may add " (1)".
        parts = re.split(r"[^\w.]", file_name)[0].split(".")
        names = [".".join(parts[:length]) for length in range(len(parts), 1, -1)]
        found = next((name for name in names if name in self.registry), None)
        if comment := _TYPE_COMMENT.match(header, 0, _LONGEST_HEADER):
            with contextlib.suppress(UnknownTypeError):
                found = self.registry.model_for(comment[1].decode()).__descriptor__.name
        return next((k for k in self.usual if k.name == found), Kind(found)) if found else None

    def marked(self, top_level_names: Iterable[str]) -> list[Kind]:
        """The usual kinds that one of these names points to."""
        names = folded(top_level_names)
        if names.isdisjoint(_all_marks()):
            return []
        return [kind for kind in self.usual if not names.isdisjoint(kind.folded_marks)]

    @cached_property
    def own(self) -> list[Kind]:
        """The types that only the user's registry has."""
        names = [] if self.registry is CATALOG else self.registry.type_names()
        return _kinds([name for name in names if name not in CATALOG])

    def whole_catalog(self) -> list[Kind]:
        """Every type of the catalog, but protobuf's own."""
        return _kinds(CATALOG.type_names())

    def descriptor(self, kind: Kind) -> MessageDescriptor:
        """The kind's type, in the user's version if the registry has one."""
        descriptor: MessageDescriptor = self.registry.model_for(kind.name).__descriptor__
        return descriptor

    def outermost(self, kinds: Sequence[Kind]) -> list[Kind]:
        """Where a user's types fit equally, a file is of one that is not part of another."""
        parts = {
            field.declared.type
            for kind in self.own
            for field in self.descriptor(kind).fields
            if field.declared.type != kind.name
        }
        return [kind for kind in kinds if kind.name not in parts] or list(kinds)


def may_point_to_a_type(top_level_names: Iterable[str], registry: Registry | None) -> bool:
    """False only if `Candidates` would have no `marked` kind for these names, and none `own`."""
    is_catalog = registry is None or registry is CATALOG
    return not is_catalog or not folded(top_level_names).isdisjoint(_all_marks())


@lru_cache
def _usual(in_records: bool, unlike: str) -> Sequence[Kind]:
    kinds = KINDS_IN_RECORDS if in_records else FILE_KINDS
    return [kind for kind in kinds if not kind.name.endswith(f".{unlike}")]


def _kinds(names: list[str]) -> list[Kind]:
    return [Kind(name) for name in names if not name.startswith("google.protobuf.")]


@cache
def _all_marks() -> frozenset[str]:
    return frozenset().union(*(kind.folded_marks for kind in (*FILE_KINDS, *KINDS_IN_RECORDS)))
