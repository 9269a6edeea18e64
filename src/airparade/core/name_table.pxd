# cython: language_level=3, cdivision=True, boundscheck=False, wraparound=False

from cpython.unicode cimport PyUnicode_AsUTF8AndSize
from libc.string cimport memcpy

from airparade.engine.bits cimport hash_word, u8, u64

# Looks up the names of cards and moves. A record has a hundred of them, each a new string, and a
# dict would spend longer hashing them than the engine spends on the game.


cdef extern from "Python.h":
    bint PyUnicode_IS_ASCII(object text)


cdef struct Name:
    u64 head, tail     # the first and the last eight bytes, which may overlap
    u8 length          # 0 in an empty entry
    u8 value


cdef struct Names:
    Name entries[256]  # never more than a quarter full


cdef inline const char* ascii_of(object text, Py_ssize_t* length) except? NULL:
    """NULL for anything but ASCII text."""
    if not isinstance(text, str) or not PyUnicode_IS_ASCII(text):
        return NULL
    return PyUnicode_AsUTF8AndSize(text, length)


cdef inline Name* entry_for(Names* names, const char* text, int length, Name* name) noexcept:
    """The entry that holds this text of 1 to 16 bytes, or the empty one that would."""
    cdef int at
    name[0] = Name(0, 0, length, 0)
    if length >= 8:
        memcpy(&name.head, text, 8)
        memcpy(&name.tail, text + length - 8, 8)
    else:
        for at in range(length):
            name.head = name.head << 8 | <u8>text[at]
    cdef u8 place = <u8>hash_word(hash_word(0, name.head), name.tail)
    cdef Name* entry = &names.entries[place]
    while entry.length and (entry.head != name.head or entry.tail != name.tail
                            or entry.length != length):
        place += 1
        entry = &names.entries[place]
    return entry


cdef inline int add_name(Names* names, str text, int value) except -1:
    cdef Name name
    cdef bytes encoded = text.encode()
    if len(encoded) > 16:
        return 0
    cdef Name* entry = entry_for(names, encoded, len(encoded), &name)
    name.value = value
    entry[0] = name
    return 0


cdef inline int find_name(Names* names, const char* text, Py_ssize_t length) noexcept:
    """The value of a name, or -1."""
    cdef Name name
    if text == NULL or not 1 <= length <= 16:
        return -1
    cdef const Name* entry = entry_for(names, text, length, &name)
    return entry.value if entry.length else -1


cdef inline int find_text(Names* names, object text) except -2:
    cdef Py_ssize_t length = 0
    cdef const char* start = ascii_of(text, &length)
    return find_name(names, start, length)
