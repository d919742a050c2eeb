cimport cython

@cython.final
cdef class Sieve:
    cdef readonly long long index
    cdef public long long messages_left
    cdef long long _stride
    cdef object _records, _take
