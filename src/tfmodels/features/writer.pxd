cimport cython

from tfmodels.codec cimport primitives
from tfmodels.codec.buffers cimport WireBuffer
from tfmodels.features cimport reader

cdef bytes _FIRST_FIELD, _SECOND_FIELD
cdef list _TAG_OF_KIND
cdef int _STRING, _BYTES, _FLOAT, _INT64

@cython.final
cdef class Column:
    cdef readonly object name
    cdef int kind, empty_kind
    cdef bint is_fixed, has_gaps, has_steps

@cython.final
cdef class RowWriter:
    cdef public bint is_unsettled
    cdef readonly bint is_sequence
    cdef bint _allows_steps
    cdef object _specs
    cdef dict _columns, _orders
    cdef list _lists

    @cython.locals(
        order=list, out=WireBuffer, start=Py_ssize_t, column=Column, is_plain=bint, is_missing=bint
    )
    cpdef bytes encode(self, dict row)

    @cython.locals(column=Column)
    cpdef Column _column(self, object name)

    @cython.locals(values=list, kind=int, entry=Py_ssize_t)
    cdef _put_cell(self, WireBuffer out, Column column, object value)

    cdef list _fitted(self, Column column, int kind, list values)

    @cython.locals(kind=int)
    cdef int _keep_steps(self, Column column, object value, list values) except -1

    @cython.locals(column=Column, entry=Py_ssize_t, body=Py_ssize_t)
    cdef bytes _finish(self, WireBuffer out, Py_ssize_t start, dict row)

cdef bint _needs_integers(Column column) noexcept
cdef list as_list(object value)
cdef int plain_kind(list values) except -1

@cython.locals(feature=Py_ssize_t, start=Py_ssize_t)
cdef int _put_feature(WireBuffer out, bytes tag, int kind, list values) except -1

@cython.locals(text=str)
cdef str checked_name(object name)
cdef str list_name(str key, dict row)
