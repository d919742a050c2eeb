"""Add the files of some FileDescriptorSets that the TensorFlow and Serving wheels lack.

Run by hand for an upgrade: docs/development/catalog.md says where the sets come from.
"""

import argparse
from pathlib import Path

from google.protobuf.descriptor_pb2 import FileDescriptorProto, FileDescriptorSet

from tools.extract_descriptors import DESCRIPTORS, EXTRACTED, read_files, strip, write_files


def as_proto3(file: FileDescriptorProto) -> None:
    """protobuf 4.25 cannot build an editions file. One with only plain enums is also proto3."""
    if file.message_type or file.extension or "features" in str(file):
        raise SystemExit(f"{file.name} uses editions, which protobuf 4.25 cannot build")
    file.syntax = "proto3"
    file.ClearField("edition")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("name", choices=("xla", "serving"))
    parser.add_argument("descriptor_set", type=Path)
    arguments = parser.parse_args()
    known = {file.name for file in read_files(EXTRACTED)}
    given = FileDescriptorSet.FromString(arguments.descriptor_set.read_bytes()).file
    files = [file for file in given if file.name not in known]
    for file in files:
        if file.syntax == "editions":
            as_proto3(file)
        strip(file)
    write_files(files, DESCRIPTORS / f"{arguments.name}.txtpb", "import_descriptors")


if __name__ == "__main__":
    main()
