cpdef bint has_all_bits(bytes data, int width, unsigned long long mask) except -1
