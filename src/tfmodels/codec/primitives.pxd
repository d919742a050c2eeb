from cpython.object cimport PyTypeObject

cdef extern from "Python.h":
    object PyObject_GenericGetDict(object, void*)
    bint PyUnicode_IS_ASCII(object)
    char* ascii_of "(char*)PyUnicode_DATA"(object)
    Py_ssize_t PyUnicode_GET_LENGTH(object)

cdef extern from *:
    """
    static unsigned int tfmodels_ticks;
    #define tfmodels_allocate(type, no_arguments) PyBaseObject_Type.tp_new(type, no_arguments, NULL)
    """
    unsigned int tfmodels_ticks
    object tfmodels_allocate(PyTypeObject*, tuple)

cdef int take_turns() except -1

cdef inline int tick() except -1:
    global tfmodels_ticks
    tfmodels_ticks += 1
    return take_turns() if tfmodels_ticks % 4096 == 0 else 0

cdef inline object allocate(object cls):
    if not isinstance(cls, type):
        raise TypeError
    return tfmodels_allocate(<PyTypeObject*>cls, ())

cdef inline dict values_of(object message):
    return PyObject_GenericGetDict(message, NULL)

cdef void hide_from_collector(dict values) noexcept
cdef object from_varint(int opcode, unsigned long long number)
cdef bytes bytes_at(bytes data, Py_ssize_t start, Py_ssize_t end)
cdef object from_fixed(int opcode, bytes data, Py_ssize_t position)
cdef list from_packed(int opcode, bytes data, Py_ssize_t start, Py_ssize_t end)
cdef list rounded_floats(int opcode, list values)
cdef bint is_in_order(dict entries, bint is_wire) noexcept
cdef str key_at(bytes data, Py_ssize_t start, Py_ssize_t end)
