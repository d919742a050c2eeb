"""Telling people that a rewritten config has lost its comments."""

from tfmodels.diagnostics.faults import Fault
from tfmodels.formats import FORMATS
from tfmodels.formats.reading import Reading

_WITH_COMMENTS = ("text", "yaml")


def note_dropped_comments(reading: Reading, to: str) -> None:
    """Warn at the first comment of a sound reading, if the format `to` could have held it.

    It is no loss, since the message stays whole. By its cause, the command's `--strict` knows that.
    """
    if reading.format in _WITH_COMMENTS and to in _WITH_COMMENTS and b"#" in reading.data:
        position = FORMATS[reading.format].find_comment(reading.data)
        if position is not None:
            problem = "comments are dropped, from this one on; only the message is converted"
            note = Fault("warning", "dropped-field", None, problem, position, cause="comments")
            reading.log.add(note)
