from airparade.engine.bits cimport u8
from airparade.engine.rules cimport Rules


cdef class Ruleset:
    cdef Rules rules
    cdef readonly str name
    cdef readonly tuple cards, copies
    cdef readonly object _notation
    cdef dict identity_of, action_of
    cdef tuple identity
    cdef Py_hash_t hashed

    cdef int read_deck(self, object deck, u8* identities) except -1
    cdef int check_same(self, Ruleset other) except -1


cdef object native_capsule(const void* pointer, const char* name, object abi)
