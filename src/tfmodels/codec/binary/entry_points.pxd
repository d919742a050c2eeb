from tfmodels.codec cimport primitives, tables
from tfmodels.codec.binary cimport reader
from tfmodels.codec.binary.reader cimport BinaryReader
from tfmodels.codec.binary.writer cimport BinaryWriter
from tfmodels.codec.traversal cimport Traversal

cdef Py_ssize_t LARGE_INPUT, MAX_MESSAGE_BYTES
