"""Taking the file out of a multipart form as it streams in. Nothing is written to disk."""

from collections.abc import Iterator

from python_multipart.exceptions import FormParserError
from python_multipart.multipart import MultipartParser, parse_options_header

from tfmodels_api.problems import Problem, bad_parameter
from tfmodels_api.work.parameters import Parameters

MULTIPART = "multipart/form-data"
# What a form may hold beside its file.
ENVELOPE_BYTES = 64 * 1024
_FIELD = "file"
_MOST_FIELDS = 20
# Bytes that resemble the boundary are slow to parse, and that happens in the server process.
_PIECE_BYTES = 32 * 1024


class Upload:
    """A form with the field `file`. Its media type is left unread, since clients only guess it."""

    def __init__(self, content_type: str, parameters: Parameters) -> None:
        self.filename = ""
        self._parameters = parameters
        self._fields: list[str] = []
        self._headers: list[tuple[bytearray, bytearray]] = []
        self._content = bytearray()
        self._is_complete = False
        boundary = parse_options_header(content_type)[1].get(b"boundary")
        if not boundary:
            raise Problem(400, f"the Content-Type {MULTIPART} lacks its boundary")
        try:
            self._parser = MultipartParser(
                boundary,
                {
                    "on_part_begin": self._headers.clear,
                    "on_header_begin": lambda: self._headers.append((bytearray(), bytearray())),
                    "on_header_field": lambda data, a, b: self._headers[-1][0].extend(data[a:b]),
                    "on_header_value": lambda data, a, b: self._headers[-1][1].extend(data[a:b]),
                    "on_headers_finished": self._begin_field,
                    "on_part_data": self._take,
                    "on_end": self._end,
                },
            )
        except FormParserError:
            raise _damaged() from None

    def unpack(self, chunk: bytes) -> Iterator[bytes]:
        """The bytes of the file that this chunk of the form holds."""
        for start in range(0, len(chunk), _PIECE_BYTES):
            try:
                self._parser.write(chunk[start : start + _PIECE_BYTES])
            except FormParserError:
                raise _damaged() from None
            yield bytes(self._content)
            self._content.clear()

    def finish(self) -> None:
        if not self._is_complete:
            raise Problem(400, "the multipart form is cut short")
        if _FIELD not in self._fields:
            raise bad_parameter("form", _FIELD, "it is missing, and must hold the upload")

    def _begin_field(self) -> None:
        headers = {bytes(name).lower(): bytes(value) for name, value in self._headers}
        disposition = parse_options_header(headers.get(b"content-disposition"))[1]
        name = disposition.get(b"name", b"").decode(errors="replace")
        if name == _FIELD:
            if _FIELD in self._fields:
                raise bad_parameter("form", name, "it is given twice; send one file in a request")
            self.filename = disposition.get(b"filename", b"").decode(errors="replace")
        elif b"filename" in disposition:
            raise bad_parameter("form", name, f"the one upload goes in the field `{_FIELD}`")
        elif name in self._parameters.names():
            raise bad_parameter("form", name, "it goes in the query")
        elif advice := self._parameters.advice_on(name):
            raise bad_parameter("form", name, f"it is unknown; {advice}")
        self._fields.append(name)
        if len(self._fields) > _MOST_FIELDS:
            raise Problem(400, f"the multipart form has more than {_MOST_FIELDS} fields")

    def _take(self, data: bytes, start: int, end: int) -> None:
        if self._fields[-1] == _FIELD:
            self._content += data[start:end]

    def _end(self) -> None:
        self._is_complete = True


def _damaged() -> Problem:
    return Problem(400, "the body is not the multipart form that Content-Type says")
