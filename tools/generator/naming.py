"""Names of modules, attributes and JSON keys, where the compiler's own would not do."""

import re
from pathlib import PurePosixPath
from typing import Any

# Written out, so that a new release of a dependency cannot rename a field.
_METHODS = frozenset(
    """construct copy dict dump from_dict from_json from_orm from_pb2 is_set json load
    model_computed_fields model_config model_construct model_copy model_dump model_dump_json
    model_extra model_fields model_fields_set model_json_schema model_parametrized_name
    model_post_init model_rebuild model_validate model_validate_json model_validate_strings parse
    parse_file parse_obj parse_raw schema schema_json to_dict to_json to_pb2 update_forward_refs
    validate""".split()  # noqa: SIM905
)


def module_name(file: Any) -> str:
    """Private, and so never in the way of a subpackage."""
    return "_" + PurePosixPath(file.name).stem


def attribute_name(field: Any) -> str:
    name: str = field.py_name
    if "_" not in field.proto_name:
        name = re.sub(r"_(?=[0-9])", "", name)  # The compiler makes int_64_value of int64Value.
    name = name.lower().lstrip("_")  # pydantic takes a leading underscore to mean private.
    return f"{name}_" if name in _METHODS else name


def json_name(field: Any) -> str:
    declared: str = field.proto_obj.json_name
    return declared or default_json_name(field.proto_name)


def default_json_name(proto_name: str) -> str:
    """Protobuf's rule: drop each underscore and raise what follows."""
    return re.sub(r"_+(.?)", lambda match: match[1].upper(), proto_name)
