"""The compiled twin of scanning.py, which documents these names."""

from cpython.bytes cimport PyBytes_AS_STRING, PyBytes_FromStringAndSize
from cpython.conversion cimport PyOS_string_to_double
from libc.math cimport fabs
from libc.string cimport memchr

import jiter

from tfmodels.codec.primitives cimport PyUnicode_GET_LENGTH, PyUnicode_IS_ASCII, ascii_of

from tfmodels.codec import opcodes

cdef extern from "Python.h":
    Py_UCS4 PyUnicode_READ_CHAR(object, Py_ssize_t)

cdef int FLOAT = opcodes.FLOAT


cdef inline bint is_digit(Py_UCS4 character) noexcept:
    return "0" <= character <= "9"


cdef object plain_integer(str word):
    cdef Py_ssize_t index, length = len(word)
    cdef long long number = 0
    if not length or not PyUnicode_IS_ASCII(word):
        return None
    cdef const char* digits = ascii_of(word)
    cdef bint is_negative = digits[0] == b"-"
    if not 0 < length - is_negative <= 18 or (digits[is_negative] == b"0" and length > 1):
        return None
    for index in range(is_negative, length):
        if not is_digit(digits[index]):
            return None
        number = 10 * number + digits[index] - ord("0")
    return -number if is_negative else number


cdef inline const char* after_digits(const char* at) noexcept:
    while is_digit(at[0]):
        at += 1
    return at


cdef inline double short_decimal(const char* at) noexcept:
    """Up to 15 digits and their power of ten are exact as doubles, so one division rounds right."""
    cdef long long digits = 0, scale = 0
    cdef double sign = -1 if at[0] == b"-" else 1
    while at[0]:
        if at[0] == b".":
            scale = 1
        elif is_digit(at[0]):
            digits, scale = 10 * digits + at[0] - ord("0"), 10 * scale
        at += 1
    return sign * <double>digits / <double>max(scale, 1)


cdef object plain_float(int opcode, str word):
    if not PyUnicode_IS_ASCII(word):
        return None
    # An ASCII string ends with a NUL, at which each of these steps stops.
    cdef const char* start = ascii_of(word)
    cdef const char* at = start + (start[0] == b"-")
    if not is_digit(at[0]):
        return None
    at = at + 1 if at[0] == b"0" else after_digits(at)
    if at[0] == b".":
        at = after_digits(at + 1)
    cdef bint is_short = at - start <= 15 and at[0] != b"e"
    if at[0] == b"e":
        at += 2 if at[1] == b"+" or at[1] == b"-" else 1
        if not is_digit(at[0]):
            return None
        at = after_digits(at)
    if at - start != len(word):
        return None
    cdef double number = (
        short_decimal(start) if is_short else PyOS_string_to_double(start, NULL, NULL)
    )
    if not fabs(number) < 1e38:
        return None
    return <double><float>number if opcode == FLOAT else number


cdef inline Py_UCS4 char_at(str text, Py_ssize_t index) noexcept:
    """NUL outside the text. Unlike Cython's own indexing, this is inlined."""
    return PyUnicode_READ_CHAR(text, index) if 0 <= index < PyUnicode_GET_LENGTH(text) else 0


cdef Py_ssize_t end_of_space(str text, Py_ssize_t position) except -1:
    cdef Py_ssize_t end = len(text)
    cdef Py_UCS4 character
    while position < end:
        character = char_at(text, position)
        if character == "#":
            while position < end and char_at(text, position) != "\n":
                position += 1
        elif character == " " or "\t" <= character <= "\r":
            position += 1
        else:
            break
    return position


cdef inline bint is_in_name(Py_UCS4 character) noexcept:
    cdef bint is_letter = "a" <= character <= "z" or "A" <= character <= "Z"
    return is_letter or character == "_" or is_digit(character)


cdef Py_ssize_t end_of_name(str text, Py_ssize_t position) except -1:
    cdef Py_ssize_t end = len(text)
    if position < end and not is_digit(char_at(text, position)):
        while position < end and is_in_name(char_at(text, position)):
            position += 1
    return position


cdef Py_ssize_t end_of_run(str text, Py_ssize_t position) except -1:
    while is_in_name(char_at(text, position)) or char_at(text, position) == ".":
        position += 1
    return position


cdef Py_ssize_t end_of_word(str text, Py_ssize_t position) except -1:
    cdef Py_ssize_t after, end = end_of_run(text, position)
    if position < end < len(text) and char_at(text, end - 1) in "eE" and char_at(text, end) in "+-":
        after = end_of_run(text, end + 1)
        if after > end + 1:
            return after
    return end


cdef Py_ssize_t end_of_plain_string(str text, Py_ssize_t position) except -1:
    cdef Py_ssize_t end = len(text)
    while position < end and char_at(text, position) not in '"\\\n':
        position += 1
    return position


cpdef tuple escaped_bytes(str text, Py_ssize_t start):
    cdef Py_ssize_t index, position = start, end = len(text), length = 0
    while position < end and char_at(text, position) != '"':
        if char_at(text, position) == "\n" or char_at(text, position) > "\x7f":
            return None
        if char_at(text, position) != "\\":
            position += 1
        elif position + 1 < end and char_at(text, position + 1) in "nrt\\'\"":
            position += 2
        elif (
            position + 3 < end
            and "0" <= char_at(text, position + 1) <= "3"
            and "0" <= char_at(text, position + 2) <= "7"
            and "0" <= char_at(text, position + 3) <= "7"
        ):
            position += 4
        else:
            return None
        length += 1
    if position >= end:
        return None
    cdef bytes value = PyBytes_FromStringAndSize(NULL, length)
    cdef char* out = PyBytes_AS_STRING(value)
    cdef unsigned int byte
    for index in range(length):
        byte = ord(char_at(text, start))
        start += 1
        if byte == ord("\\"):
            byte = ord(char_at(text, start))
            start += 1
            if is_digit(byte):
                byte = (byte & 7) << 3 | ord(char_at(text, start)) & 7
                byte = byte << 3 | ord(char_at(text, start + 1)) & 7
                start += 2
            elif byte >= ord("n"):
                byte = 10 if byte == ord("n") else 13 if byte == ord("r") else 9
        out[index] = <char>byte
    return value, position


def plain_json(bytes data not None):
    # Counting the members twice finds a repeated key in a fraction of the time that jiter takes.
    cdef Py_ssize_t index = 0, end = len(data), members = 0
    cdef const char* text = data  # It ends with a NUL, so one byte past the end can be read.
    while index < end:
        if text[index] == b'"':
            index = closing_quote(text, index, end)
        elif text[index] == b":":
            members += 1
        elif text[index] == b"-" and text[index + 1] == b"0":
            if not is_digit(text[index + 2]) and text[index + 2] not in b".eE":
                raise ValueError
        index += 1
    document = jiter.from_json(data, allow_inf_nan=False, cache_mode="keys")
    if members_in(document) != members:
        raise ValueError
    return document


cdef inline Py_ssize_t closing_quote(const char* text, Py_ssize_t opening, Py_ssize_t end) noexcept:
    """`end` if there is none. A quote is escaped by an odd number of backslashes."""
    cdef const char* at = text + opening
    cdef Py_ssize_t backslashes = 1
    while backslashes % 2:
        at = <const char*>memchr(at + 1, b'"', text + end - at - 1)
        if at == NULL:
            return end
        backslashes = 0
        while at[-1 - backslashes] == b"\\":  # The opening quote ends this at the latest.
            backslashes += 1
    return at - text


cdef Py_ssize_t members_in(object value) except -1:
    """jiter nests no deeper than 200 levels, which bounds the recursion."""
    cdef Py_ssize_t members = 0
    if type(value) is dict:
        members = len(<dict>value)
        for item in (<dict>value).values():
            if type(item) is not str:
                members += members_in(item)
    elif type(value) is list:
        for item in <list>value:
            if type(item) is dict or type(item) is list:
                members += members_in(item)
    return members
