# cython: cdivision=True
"""The compiled twin of exponents.py, which documents this name."""

from libc.stdint cimport uint64_t
from libc.string cimport memcpy, memset

cdef extern from "Python.h":
    bint PY_BIG_ENDIAN

cdef enum:
    QUARTER = 256
    BLOCK = 4 * QUARTER


cdef inline uint64_t word_at(const unsigned char* at) noexcept:
    cdef uint64_t word = 0
    cdef int index
    if PY_BIG_ENDIAN:
        for index in range(8):
            word |= <uint64_t>at[index] << 8 * index
    else:
        memcpy(&word, at, 8)
    return word


cdef inline uint64_t carries(
    const unsigned char* at, Py_ssize_t blocks, uint64_t masks, uint64_t ones
) noexcept:
    """Adding one to a run of bits carries into the sign only if all of them are set."""
    cdef uint64_t found = 0
    cdef Py_ssize_t block, index
    cdef const unsigned char* word
    for block in range(blocks):
        # With a fixed length and four words in a step, GCC's vector code is three times as fast.
        for index in range(QUARTER // 8):
            word = at + BLOCK * block + 8 * index
            found |= (
                (word_at(word) & masks) + ones
                | (word_at(word + QUARTER) & masks) + ones
                | (word_at(word + 2 * QUARTER) & masks) + ones
                | (word_at(word + 3 * QUARTER) & masks) + ones
            )
    return found


cpdef bint has_all_bits(bytes data, int width, unsigned long long mask) except -1:
    cdef const unsigned char* start = data
    cdef Py_ssize_t blocks = len(data) // BLOCK
    cdef unsigned char[BLOCK] rest
    cdef uint64_t masks = 0
    cdef int index
    for index in range(8 // width):
        masks |= <uint64_t>mask << 8 * width * index
    cdef uint64_t ones = masks & ~(masks << 1), signs = masks << 1 & ~masks
    memset(rest, 0, BLOCK)
    memcpy(rest, start + BLOCK * blocks, len(data) % BLOCK)
    return (carries(start, blocks, masks, ones) | carries(rest, 1, masks, ones)) & signs != 0
