# distutils: language = c++
"""The compiled twin of buffers.py, which documents these names."""

from collections.abc import Callable

from cpython.bytes cimport PyBytes_AS_STRING, PyBytes_FromStringAndSize, PyBytes_GET_SIZE
from cpython.float cimport PyFloat_AS_DOUBLE, PyFloat_AsDouble
from cpython.long cimport PyLong_AsLongLong, PyLong_AsLongLongAndOverflow, PyLong_AsUnsignedLongLong
from cpython.mem cimport PyMem_Free, PyMem_Realloc
from cpython.number cimport PyNumber_Index
from cpython.unicode cimport PyUnicode_AsUTF8String, PyUnicode_DecodeUTF8
from libc.math cimport fabs, frexp, isinf, isnan
from libc.stdint cimport INT32_MAX, INT32_MIN, UINT32_MAX, int64_t, uint32_t, uint64_t
from libc.string cimport memchr, memcpy, memmove

from tfmodels.codec.primitives cimport PyUnicode_GET_LENGTH, PyUnicode_IS_ASCII, ascii_of, tick

from tfmodels.codec import opcodes

cdef extern from "Python.h":
    int PyFloat_Pack4(double, char*, int) except -1
    const int PY_LITTLE_ENDIAN

cdef extern from *:
    """
    #include <charconv>
    // Each writes at most 32 characters, and gives their end. Floats get their shortest digits.
    static char* integer_digits(char* out, long long number) {
        return std::to_chars(out, out + 32, number).ptr;
    }
    static char* float_digits(char* out, float number) {
        return std::to_chars(out, out + 32, number, std::chars_format::fixed).ptr;
    }
    static char* double_digits(char* out, double number) {
        return std::to_chars(out, out + 32, number, std::chars_format::fixed).ptr;
    }
    """
    char* integer_digits(char*, long long)
    char* float_digits(char*, float)
    char* double_digits(char*, double)

Spell = SpellAll = Callable

cdef int STRING = opcodes.STRING, BYTES = opcodes.BYTES, BOOL = opcodes.BOOL
cdef int INT64 = opcodes.INT64
cdef int UINT32 = opcodes.UINT32, UINT64 = opcodes.UINT64
cdef int SINT32 = opcodes.SINT32, SINT64 = opcodes.SINT64
cdef int FIXED32 = opcodes.FIXED32, SFIXED32 = opcodes.SFIXED32
cdef int FIXED64 = opcodes.FIXED64, SFIXED64 = opcodes.SFIXED64
cdef int FLOAT = opcodes.FLOAT, DOUBLE = opcodes.DOUBLE


cdef inline char* varint_at(char* out, uint64_t number) noexcept:
    """Write up to 10 bytes, and give their end."""
    while number > 127:
        out[0] = <char>(number | 128)
        out += 1
        number >>= 7
    out[0] = <char>number
    return out + 1


cpdef bytes encode_varint(object number):
    cdef char groups[10]
    cdef char* end = varint_at(groups, number & 0xFFFFFFFFFFFFFFFF)
    return PyBytes_FromStringAndSize(groups, end - <char*>groups)


cdef inline uint64_t checked_integer(int opcode, object value) except? 7:
    """The 64 bits of an integer that has to fit its type."""
    if not isinstance(value, int):
        value = PyNumber_Index(value)
    if opcode == UINT64 or opcode == FIXED64:
        return PyLong_AsUnsignedLongLong(value)
    cdef long long number = PyLong_AsLongLong(value)
    if not fits(opcode, number):
        raise OverflowError
    return <uint64_t>number


cdef inline bint fits(int opcode, long long number) noexcept:
    if opcode == INT64 or opcode == SINT64 or opcode == SFIXED64:
        return True
    if opcode == UINT64 or opcode == FIXED64:
        return number >= 0
    if opcode == UINT32 or opcode == FIXED32:
        return 0 <= number <= <long long>UINT32_MAX
    return INT32_MIN <= number <= INT32_MAX


cdef class Buffer:
    # The first `used` bytes of `memory` are the output.

    def __cinit__(self):
        self.memory, self.capacity = self.first_memory, sizeof(self.first_memory)

    def __dealloc__(self):
        if self.memory != self.first_memory:
            PyMem_Free(self.memory)

    cdef int grow(self, Py_ssize_t length) except -1:
        cdef bint is_first = self.memory == self.first_memory
        cdef Py_ssize_t capacity = self.used + length + (self.used + length) // 2
        cdef char* memory = <char*>PyMem_Realloc(NULL if is_first else self.memory, capacity)
        if memory == NULL:
            raise MemoryError
        if is_first:
            memcpy(memory, self.memory, self.used)
        self.memory, self.capacity = memory, capacity
        return 0

    cdef bytes data(self):
        return PyBytes_FromStringAndSize(self.memory, self.used)


cdef inline char* room(Buffer out, Py_ssize_t length) except NULL:
    """The end of the output, with that many free bytes after it."""
    if length > out.capacity - out.used:
        out.grow(length)
    return out.memory + out.used


cdef inline int append(Buffer out, const char* start, Py_ssize_t length) except -1:
    if length == 1:
        room(out, 1)[0] = start[0]
    else:
        memcpy(room(out, length), start, length)
    out.used += length
    return 0


cdef inline int append_varint(Buffer out, uint64_t number) except -1:
    cdef char* end = varint_at(room(out, 10), number)
    out.used = end - out.memory
    return 0


cdef inline int append_number(Buffer out, int opcode, object value) except -1:
    cdef uint64_t bits
    cdef uint32_t low
    cdef double wide
    cdef float single
    cdef int index
    if opcode >= FLOAT:
        wide = PyFloat_AS_DOUBLE(value) if type(value) is float else PyFloat_AsDouble(value)
        memcpy(&bits, &wide, 8)
        if opcode == FLOAT:
            single = <float>wide
            if isinf(single) and not isinf(wide):
                raise OverflowError
            memcpy(&low, &single, 4)
            if isnan(wide):  # A cast changes a signalling NaN.
                PyFloat_Pack4(wide, <char*>&low, PY_LITTLE_ENDIAN)
            bits = low
    elif opcode == BOOL:
        if type(value) is not bool:
            raise TypeError
        bits = value is True
    else:
        bits = checked_integer(opcode, value)
        if opcode == SINT32 or opcode == SINT64:
            bits = bits << 1 ^ <uint64_t>(<int64_t>bits >> 63)
    if opcode < FIXED32:
        return append_varint(out, bits)
    cdef char* at = room(out, 8)
    for index in range(8):
        at[index] = <char>(bits >> 8 * index)
    out.used += 4 if opcode == FLOAT or opcode == FIXED32 or opcode == SFIXED32 else 8
    return 0


cdef class WireBuffer(Buffer):
    cdef int put(self, bytes data) except -1:
        return append(self, data, len(data))

    cdef Py_ssize_t open(self, bytes tag) except -1:
        append(self, tag, len(tag))
        append_varint(self, 0)
        return self.used

    cdef int close(self, Py_ssize_t start) except -1:
        cdef char head[10]
        if not 0 < start <= self.used:
            raise IndexError("a value starts outside the output")
        cdef Py_ssize_t length = self.used - start
        cdef Py_ssize_t more = varint_at(head, length) - <char*>head - 1
        if not more:
            self.memory[start - 1] = head[0]
            return 0
        room(self, more)
        memmove(self.memory + start + more, self.memory + start, length)
        memcpy(self.memory + start - 1, head, more + 1)
        self.used += more
        return 0

    cdef int put_field(self, bytes tag, int opcode, object value) except -1:
        append(self, tag, len(tag))
        if opcode > BYTES:
            return append_number(self, opcode, value)
        if opcode == STRING:
            if isinstance(value, str) and PyUnicode_IS_ASCII(value):
                append_varint(self, PyUnicode_GET_LENGTH(value))
                return append(self, ascii_of(value), PyUnicode_GET_LENGTH(value))
            value = PyUnicode_AsUTF8String(value)
        elif not isinstance(value, bytes):
            raise TypeError
        append_varint(self, PyBytes_GET_SIZE(value))
        return append(self, PyBytes_AS_STRING(value), PyBytes_GET_SIZE(value))

    cdef int put_packed(self, bytes tag, int opcode, list values) except -1:
        cdef Py_ssize_t start = self.open(tag)
        for value in values:
            tick()
            append_number(self, opcode, value)
        return self.close(start)


cdef inline bint needs_no_escape(const char* start, Py_ssize_t length) noexcept:
    """In JSON and in text."""
    cdef Py_ssize_t index
    cdef unsigned char byte
    cdef bint is_plain = True
    for index in range(length):
        byte = start[index]
        is_plain &= (byte >= 32) & (byte < 127) & (byte != b'"') & (byte != b"'") & (byte != b"\\")
    return is_plain


cdef char* plain_float_digits(char* out, int opcode, double number) noexcept:
    """NULL for a number that gets an exponent, and where shortest digits are a matter of method."""
    cdef int exponent
    cdef char* end
    if number != 0 and not 1.1e-4 <= fabs(number) < (1e7 if opcode == FLOAT else 1e15):
        return NULL
    if opcode == DOUBLE:
        end = double_digits(out, number)
    elif fabs(frexp(<float>number, &exponent)) == 0.5 and exponent < -8:
        return NULL  # A power of two is nearer to the float below it than to the one above.
    else:
        end = float_digits(out, <float>number)
    if memchr(out, b".", end - out) != NULL:
        return end
    memcpy(end, b".0", 2)
    return end + 2


cdef class TextBuffer(Buffer):
    cdef int _put_plain(self, int opcode, object value) except -1:
        """Whether the value was plain, and so has been written."""
        cdef const char* start
        cdef char* end
        cdef Py_ssize_t length
        cdef long long number
        cdef int overflow = 0
        if opcode <= BYTES:
            if opcode == STRING and type(value) is str and PyUnicode_IS_ASCII(value):
                start, length = ascii_of(value), PyUnicode_GET_LENGTH(value)
            elif opcode == BYTES and type(value) is bytes:
                start, length = PyBytes_AS_STRING(value), PyBytes_GET_SIZE(value)
            else:
                return False
            if not needs_no_escape(start, length):
                return False
            end = room(self, length + 2)
            end[0] = end[length + 1] = b'"'
            memcpy(end + 1, start, length)
            end += length + 2
        elif opcode == BOOL:
            if type(value) is bool:
                self.put("true" if value is True else "false")
            return type(value) is bool
        elif opcode >= FLOAT:
            if type(value) is not float:
                return False
            end = plain_float_digits(room(self, 40), opcode, PyFloat_AS_DOUBLE(value))
            if end == NULL:
                return False
        else:
            if type(value) is not int:
                return False
            number = PyLong_AsLongLongAndOverflow(value, &overflow)
            if overflow or not fits(opcode, number):
                return False
            end = integer_digits(room(self, 40), number)
        self.used = end - self.memory
        return True

    cdef int put(self, str text) except -1:
        if text is not None and PyUnicode_IS_ASCII(text):
            return append(self, ascii_of(text), PyUnicode_GET_LENGTH(text))
        return self.put_ascii(PyUnicode_AsUTF8String(text))

    cdef int put_ascii(self, bytes data) except -1:
        return append(self, data, len(data))

    cdef int put_value(self, int opcode, object value, object spell) except -1:
        return self._put_plain(opcode, value) or self.put(spell(value))

    cdef int put_numbers(self, int opcode, list values, str separator, object spell) except -1:
        cdef bint is_first = True
        for value in values:
            tick()
            if not is_first:
                self.put(separator)
            is_first = False
            if not self._put_plain(opcode, value):
                self.put(spell([value], separator))
        return 0

    cdef str text(self):
        return PyUnicode_DecodeUTF8(self.memory, self.used, NULL)
