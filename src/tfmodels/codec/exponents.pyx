"""The compiled twin of exponents.py, which documents this name."""

from libc.stdint cimport uint64_t
from libc.string cimport memcpy, memset

cdef enum:
    # Compilers turn a loop of a fixed length into vector instructions.
    BLOCK = 256


cdef inline uint64_t word_at(const unsigned char* at) noexcept nogil:
    return (
        <uint64_t>at[0] | <uint64_t>at[1] << 8 | <uint64_t>at[2] << 16 | <uint64_t>at[3] << 24
        | <uint64_t>at[4] << 32 | <uint64_t>at[5] << 40 | <uint64_t>at[6] << 48
        | <uint64_t>at[7] << 56
    )


cdef inline uint64_t carries(const unsigned char* at, uint64_t masks, uint64_t ones) noexcept nogil:
    """Adding one to a run of bits carries into the sign only if all of them are set."""
    cdef uint64_t found = 0
    cdef int index
    for index in range(BLOCK // 8):
        found |= (word_at(at + 8 * index) & masks) + ones
    return found


cpdef bint has_all_bits(bytes data, int width, unsigned long long mask) except -1:
    cdef const unsigned char* start = data
    cdef Py_ssize_t position = 0, size = len(data)
    cdef unsigned char[BLOCK] rest
    cdef uint64_t masks = 0, found = 0
    cdef int index
    for index in range(8 // width):
        masks |= <uint64_t>mask << 8 * width * index
    cdef uint64_t ones = masks & ~(masks << 1), signs = masks << 1 & ~masks
    while position + BLOCK <= size:
        found |= carries(start + position, masks, ones)
        position += BLOCK
    memset(rest, 0, BLOCK)
    memcpy(rest, start + position, size - position)
    return (found | carries(rest, masks, ones)) & signs != 0
