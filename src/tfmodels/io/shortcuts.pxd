cimport cython

@cython.final
cdef class Sieve:
    cdef readonly long long index
    cdef public long long messages_left
    cdef long long _stride
    cdef object _records, _take

    @cython.locals(taken=Py_ssize_t, messages=Py_ssize_t, record=tuple, data=bytes, may_take=bint)
    cdef object _next_left(self)
