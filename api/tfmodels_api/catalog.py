"""What the service offers, as the answers of the routes that list it."""

from pydantic import BaseModel, Field

from tfmodels import FORMATS


class TypeEntry(BaseModel):
    name: str = Field(description="The full name.")


class TypeList(BaseModel):
    types: list[TypeEntry]


class FormatEntry(BaseModel):
    name: str = Field(description="The value for `from` and `to`.")
    media_type: str = Field(description="The `Content-Type` of an answer in this format.")
    suffix: str = Field(description="How the name of such a file usually ends.")
    holds_records: bool = Field(description="Whether it holds any number of messages, or one.")
    readable: bool = Field(description="Whether it is read too, or only written.")
    types: list[str] | None = Field(description="The only types that it holds. Null for any.")


class FormatList(BaseModel):
    formats: list[FormatEntry]


class TargetList(BaseModel):
    targets: list[str] = Field(description="TensorFlow releases, the oldest first.")


class LimitList(BaseModel):
    max_body_bytes: int = Field(description="The largest body or archive, unpacked.")


def format_list() -> FormatList:
    entries = [
        FormatEntry(
            name=format.name,
            media_type=format.media_types[0],
            suffix=next(iter(format.suffixes), ""),
            holds_records=format.holds_records,
            readable=format.is_readable,
            types=list(format.types) or None,
        )
        for format in FORMATS.values()
    ]
    return FormatList(formats=entries)
