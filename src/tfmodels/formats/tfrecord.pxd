cimport cython

from tfmodels.codec cimport primitives

ctypedef unsigned long long u64

cdef Py_ssize_t _HEADER_SIZE, _FOOTER_SIZE
cdef u64 _MASK_DELTA, _LOW_WORD
cdef list _recent_headers
cdef object _pack_checksum, crc32c

cpdef bytes checksum(bytes data)
cpdef bytes frame(bytes data)

@cython.locals(records=list, at=Py_ssize_t, first=Py_ssize_t, stop=Py_ssize_t, size=Py_ssize_t, data=bytes)
cdef tuple _sound_records(bytes held, Py_ssize_t end, long long start)

@cython.locals(header=bytes)
cdef bytes _header(u64 size)

@cython.locals(crc=u64)
cdef u64 _checksum(bytes data) except? 0

@cython.locals(number=u64, byte=u64, index=int)
cdef u64 _word(bytes data, Py_ssize_t at) except? 0
