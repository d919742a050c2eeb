cimport cython

from tfmodels.features.writer cimport RowWriter

cdef Py_ssize_t _BATCH_BYTES

@cython.final
cdef class Spool:
    cdef RowWriter _writer
    cdef object _folder, _file
    cdef list _records, _numbers
    cdef Py_ssize_t _held

    @cython.locals(data=bytes)
    cpdef add(self, dict row, object number)
