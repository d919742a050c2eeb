cimport cython

from tfmodels.codec cimport primitives
from tfmodels.features cimport reader, writer

cdef tuple _LIST_OF_KIND, KINDS
cdef object _SMALLEST, _LARGEST, Feature
cdef int _FLOAT

@cython.locals(features=dict, lists=dict)
cpdef example_of(dict row, bint is_sequence)

@cython.locals(given=list, values=list, kind=int)
cdef _feature_of(object value)

cdef _feature(int kind, list values)
cdef _message(object cls, object field, object value)
