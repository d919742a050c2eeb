"""Telling what a file is: its format, its type, or that it is no protobuf at all."""
