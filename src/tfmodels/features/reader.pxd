cimport cython

from tfmodels.codec cimport primitives

cdef int NO_KIND, BYTES, FLOATS, INTEGERS, _FIRST_FIELD, _SECOND_FIELD, _FLOAT, _INT64

@cython.final
cdef class Scanner:
    cdef bytes data
    cdef str name
    cdef int kind
    cdef bint has_ended
    cdef Py_ssize_t start, stop, messages, _size, _next, _body_end

    cdef int begin(self, bytes data) except -1

    @cython.locals(entry=Py_ssize_t, end=Py_ssize_t, key=Py_ssize_t, key_end=Py_ssize_t, start=Py_ssize_t)
    cdef bint advance(self) except -1

    @cython.locals(position=Py_ssize_t, count=Py_ssize_t, first=Py_ssize_t)
    cdef Py_ssize_t count_strings(self, list into) except -2

    @cython.locals(opcode=int, strings=list)
    cdef list values(self)

    @cython.locals(data=bytes, size=Py_ssize_t, shift=int, byte=int)
    cdef Py_ssize_t _long_body(self, Py_ssize_t position, Py_ssize_t end) except -2

    @cython.locals(size=Py_ssize_t)
    cdef inline Py_ssize_t _body(self, int tag, Py_ssize_t position, Py_ssize_t end) except -2

    @cython.locals(start=Py_ssize_t)
    cdef inline Py_ssize_t _filling(self, int tag, Py_ssize_t position, Py_ssize_t end) except -2

@cython.final
cdef class RowReader:
    cdef public Py_ssize_t stride
    cdef list _rows
    cdef Scanner _scanner

    @cython.locals(scanner=Scanner, row=dict, values=list)
    cpdef Py_ssize_t take(self, bytes data, Py_ssize_t record) except -1
