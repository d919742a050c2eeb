cimport cython

from tfmodels.codec cimport primitives
from tfmodels.features cimport reader
from tfmodels.features.reader cimport Scanner

ctypedef long long i64

cdef Py_ssize_t _MOST_RECORDS, _MOST_LENGTHS
cdef i64 _LARGEST, _SMALLEST, _MAGNITUDE, _INFINITY

@cython.final
cdef class Count:
    cdef readonly i64 count
    cdef readonly list records
    cdef inline int add(self, i64 record) except -1

@cython.final
cdef class FeatureTally:
    cdef readonly str name
    cdef readonly list missing
    cdef readonly dict kinds, lengths
    cdef readonly i64 min_length, max_length, not_finite
    cdef i64 _least_integer, _greatest_integer, _least_rank, _greatest_rank, _turn, _last_length
    cdef Count _with_last_length
    cdef list _usual

    # What the specs demand.
    cdef bint _is_required, _must_be_finite
    cdef set _allowed_kinds
    cdef frozenset _strings
    cdef i64 _fewest, _most, _multiple_of, _lowest, _highest

    # What was measured last.
    cdef int _kind
    cdef i64 _length, _low, _high, _not_finite

    @cython.locals(count=Count)
    cdef int _add_kind(self, i64 record, str kind) except -1

    @cython.locals(count=Count)
    cdef inline int _add_length(self, i64 record, i64 length) except -1

    cdef int _add_values(self, str kind, object values) except -1
    cdef inline void _widen(self, int kind, i64 low, i64 high) noexcept

    @cython.locals(length=i64, strings=list)
    cdef bint _measure(self, Scanner scanner) except -1

    @cython.locals(low=i64, high=i64, at=Py_ssize_t, top=i64, byte=i64, rank=i64)
    cdef Py_ssize_t _measure_floats(self, bytes data, Py_ssize_t start, Py_ssize_t stop) except -2

    @cython.locals(low=i64, high=i64, at=Py_ssize_t, byte=i64, length=i64, number=i64, shift=int)
    cdef Py_ssize_t _measure_integers(self, bytes data, Py_ssize_t start, Py_ssize_t stop) except -2

    @cython.locals(count=Count)
    cdef inline int _commit(self, i64 record) except -1

@cython.final
cdef class FeatureCounter:
    cdef readonly Count records
    cdef readonly object names
    cdef dict _tallies, _specs
    cdef list _watched, _measured
    cdef Scanner _scanner
    cdef i64 _turn, _required

    @cython.locals(tally=FeatureTally)
    cpdef add_features(self, i64 record, object features)

    @cython.locals(tally=FeatureTally)
    cpdef add_feature_lists(self, i64 record, object lists)

    @cython.locals(
        scanner=Scanner, measured=list, tally=FeatureTally, present=Py_ssize_t, required=i64,
        index=Py_ssize_t,
    )
    cpdef Py_ssize_t take(self, bytes data, i64 record) except -1

    @cython.locals(tally=FeatureTally)
    cdef FeatureTally _present(self, object name)

    @cython.locals(tally=FeatureTally, has_full=bint)
    cdef int _end_record(self, i64 record) except -1
