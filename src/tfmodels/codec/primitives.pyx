"""The compiled twin of primitives.py, which documents these names."""

import gc

from cpython.bytes cimport PyBytes_AS_STRING, PyBytes_FromStringAndSize
from cpython.dict cimport PyDict_Next
from cpython.float cimport PyFloat_AS_DOUBLE
from cpython.list cimport PyList_New, PyList_SET_ITEM
from cpython.object cimport PyObject
from cpython.ref cimport Py_INCREF
from cpython.unicode cimport PyUnicode_DecodeUTF8
from cpython.version cimport PY_VERSION_HEX
from libc.math cimport isfinite, isnan
from libc.stdint cimport int32_t, int64_t, uint32_t, uint64_t
from libc.string cimport memcmp, memcpy

from tfmodels.codec import opcodes

cdef extern from "Python.h":
    double PyFloat_Unpack4(const char*, int) except? -1
    bint PyObject_GC_IsTracked(object)
    void PyObject_GC_Track(void*)
    void PyObject_GC_UnTrack(void*)

IS_COMPILED = True

cdef int ENUM = opcodes.ENUM, BOOL = opcodes.BOOL
cdef int INT32 = opcodes.INT32, INT64 = opcodes.INT64
cdef int UINT32 = opcodes.UINT32, UINT64 = opcodes.UINT64, SINT32 = opcodes.SINT32
cdef int FIXED32 = opcodes.FIXED32, SFIXED32 = opcodes.SFIXED32, FIXED64 = opcodes.FIXED64
cdef int FLOAT = opcodes.FLOAT, DOUBLE = opcodes.DOUBLE

# The interpreter handles signals and switches threads when it enters a function of its own.
cdef object interpreted_function = eval("lambda: None", {})


cdef int take_turns() except -1:
    interpreted_function()
    return 0


# From Python 3.14 on, the interpreter expects every dict to be tracked.
cdef bint is_hiding = PY_VERSION_HEX < 0x030E0000
cdef bint has_hidden = False


cdef void hide_from_collector(dict values) noexcept:
    global has_hidden
    cdef Py_ssize_t position = 0
    cdef PyObject* value
    if is_hiding:
        has_hidden = True
        PyObject_GC_UnTrack(<void*>values)
        while PyDict_Next(values, &position, NULL, &value):
            if type(<object>value) is list or type(<object>value) is dict:
                PyObject_GC_UnTrack(value)


def stop_hiding():
    global is_hiding
    was_hiding, is_hiding = is_hiding, False
    return was_hiding and has_hidden


def show_to_collector(list holders):
    for holder in holders:
        for held in gc.get_referents(holder):
            if (type(held) is list or type(held) is dict) and not PyObject_GC_IsTracked(held):
                PyObject_GC_Track(<void*>held)
                holders.append(held)


cdef object from_varint(int opcode, unsigned long long number):
    if opcode == INT64:
        return <int64_t>number
    if opcode == INT32 or opcode == ENUM:
        return <int32_t>number
    if opcode == BOOL:
        return number != 0
    if opcode == UINT32:
        return <uint32_t>number
    if opcode == UINT64:
        return number
    if opcode == SINT32:
        number = <uint32_t>number
    return <int64_t>(number >> 1) ^ -<int64_t>(number & 1)


cdef inline int width_of(int opcode) noexcept:
    return 4 if opcode == FLOAT or opcode == FIXED32 or opcode == SFIXED32 else 8


cdef inline uint32_t little_endian(const unsigned char* at) noexcept:
    return at[0] | <uint32_t>at[1] << 8 | <uint32_t>at[2] << 16 | <uint32_t>at[3] << 24


cdef inline object fixed_at(int opcode, const unsigned char* at):
    cdef uint32_t low = little_endian(at)
    cdef uint64_t bits
    cdef float single
    cdef double wide
    if opcode == FLOAT:
        memcpy(&single, &low, 4)
        # A cast changes a signalling NaN. From Python 3.14 on, `struct` keeps it.
        return PyFloat_Unpack4(<const char*>at, True) if isnan(single) else <double>single
    if opcode == FIXED32:
        return low
    if opcode == SFIXED32:
        return <int32_t>low
    bits = low | <uint64_t>little_endian(at + 4) << 32
    if opcode == DOUBLE:
        memcpy(&wide, &bits, 8)
        return wide
    if opcode == FIXED64:
        return bits
    return <int64_t>bits


cdef inline const unsigned char* checked(bytes data, Py_ssize_t start, Py_ssize_t end) except NULL:
    if not 0 <= start <= end <= len(data):
        raise IndexError("a range lies outside the data")
    return <const unsigned char*>PyBytes_AS_STRING(data)


cdef bytes bytes_at(bytes data, Py_ssize_t start, Py_ssize_t end):
    return PyBytes_FromStringAndSize(<const char*>checked(data, start, end) + start, end - start)


cdef inline int fill(list items, Py_ssize_t index, object item) except -1:
    """Put an item in the next empty place of a new list."""
    Py_INCREF(item)
    PyList_SET_ITEM(items, index, item)
    if index & 255 == 255:
        # Another thread must not find the unfinished list through the collector.
        PyObject_GC_UnTrack(<void*>items)
        take_turns()
        PyObject_GC_Track(<void*>items)
    return 0


cdef object from_fixed(int opcode, bytes data, Py_ssize_t position):
    return fixed_at(opcode, checked(data, position, position + width_of(opcode)) + position)


cdef list from_packed(int opcode, bytes data, Py_ssize_t start, Py_ssize_t end):
    cdef const unsigned char* run = checked(data, start, end)
    cdef list numbers
    cdef Py_ssize_t index, length = 0
    cdef uint64_t number = 0
    cdef int shift = 0, width = width_of(opcode)
    if opcode >= FIXED32:
        length = (end - start) >> (2 if width == 4 else 3)
        if length * width != end - start:
            return None
        numbers = PyList_New(length)
        for index in range(length):
            fill(numbers, index, fixed_at(opcode, run + start + index * width))
        return numbers
    for index in range(start, end):
        length += run[index] < 128
    numbers = PyList_New(length)
    length = 0
    for index in range(start, end):
        number |= <uint64_t>(run[index] & 127) << shift
        if run[index] < 128:
            fill(numbers, length, from_varint(opcode, number))
            length += 1
            number = shift = 0
        elif shift == 63:
            return None
        else:
            shift += 7
    return None if shift else numbers


cdef list rounded_floats(int opcode, list values):
    cdef list rounded = []
    cdef double number
    for value in values:
        tick()
        if type(value) is not float:
            return None
        number = PyFloat_AS_DOUBLE(value)
        if opcode == FLOAT and <float>number != number:
            value = number = <float>number
        if not isfinite(number):
            return None
        rounded.append(value)
    return rounded


cdef bint is_in_order(dict entries, bint is_wire) noexcept:
    cdef Py_ssize_t position = 0, length, last_length = 0
    cdef const char* last = NULL
    cdef PyObject* key
    cdef int order
    while PyDict_Next(entries, &position, &key, NULL):
        if type(<object>key) is not str or not PyUnicode_IS_ASCII(<object>key):
            return len(entries) < 2
        length = PyUnicode_GET_LENGTH(<object>key)
        if last != NULL:
            order = memcmp(last, ascii_of(<object>key), min(last_length, length))
            if order > 0 or (order == 0 and (last_length < length) == is_wire):
                return False
        last, last_length = ascii_of(<object>key), length
    return True


cdef list recent_keys = [""] * 1024


cdef str key_at(bytes data, Py_ssize_t start, Py_ssize_t end):
    cdef const char* first = <const char*>checked(data, start, end) + start
    cdef Py_ssize_t index, length = end - start
    cdef uint32_t digest = 0
    if length > 64:
        return PyUnicode_DecodeUTF8(first, length, NULL)
    for index in range(length):
        digest = (digest ^ <unsigned char>first[index]) * 16777619u
    index = (digest ^ digest >> 16) % 1024u
    cdef str key = recent_keys[index]
    if not PyUnicode_IS_ASCII(key) or len(key) != length or memcmp(ascii_of(key), first, length):
        key = recent_keys[index] = PyUnicode_DecodeUTF8(first, length, NULL)
    return key
