"""Rebuild every generated file."""

import argparse

from google.protobuf.descriptor_pb2 import FileDescriptorSet

from tfmodels._catalog import FILES
from tools.generator.reference import write_reference
from tools.generator.render import ROOT, render, write_package
from tools.generator.sources import catalog_files
from tools.generator.views import Catalog

_PARTS = ("models", "schemas", "openapi", "reference")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=_PARTS)
    only = parser.parse_args().only
    if only in (None, "models"):
        files, package = catalog_files(), ROOT / "src" / "tfmodels" / "proto"
        modules = list(Catalog(files).modules.values())
        write_package(modules, package)
        (package / FILES).write_bytes(FileDescriptorSet(file=files).SerializeToString())
        render("types.md.j2", ROOT / "docs" / "catalog-types.md", modules=modules)

    from tools.generator import documents  # Imports the models, so only now.

    if only in (None, "schemas"):
        documents.write_schemas()
    if only in (None, "openapi"):
        documents.write_openapi()
    if only in (None, "reference"):
        write_reference()


main()
