cimport cython

from tfmodels.codec cimport primitives
from tfmodels.codec.buffers cimport TextBuffer
from tfmodels.codec.tables cimport FieldTable, MessageTable
from tfmodels.codec.writer_base cimport Writer

cdef bint IS_COMPILED
cdef int MESSAGE, STRING, BYTES, ENUM, BOOL, INT32, SINGULAR, REPEATED
cdef str UNKNOWN_FIELDS
cdef list _SPELL
cdef dict SPELLINGS
cdef object b2a_base64

@cython.final
cdef class JsonWriter(Writer):
    cdef TextBuffer out
    cdef int naming
    cdef bint with_defaults, with_nulls

    @cython.locals(
        fields=list, values=dict, out=TextBuffer, seen=Py_ssize_t, field=FieldTable, is_written=bint
    )
    cpdef message(self, message, MessageTable table, int depth, str separator)

    cdef bint _is_written_with_defaults(self, FieldTable field, value) except -1

    @cython.locals(out=TextBuffer, opcode=int)
    cpdef value(self, FieldTable field, value, int depth)

    cpdef container(self, FieldTable field, value, tuple step, int depth)

    @cython.locals(out=TextBuffer, index=Py_ssize_t)
    cdef _list(self, FieldTable field, list items, tuple step, int depth)

    @cython.locals(out=TextBuffer, opcode=int, is_first=bint)
    cdef _map(self, MessageTable entry, entries, tuple step, int depth)
