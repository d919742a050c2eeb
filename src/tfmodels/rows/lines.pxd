cimport cython

from tfmodels.codec.buffers cimport TextBuffer

cdef int _STRING, _BYTES, _FLOAT, _INT64

@cython.locals(out=TextBuffer, separator=str)
cpdef bytes line_of(dict row)

@cython.locals(separator=str)
cdef int _put_values(TextBuffer out, list values) except -1
