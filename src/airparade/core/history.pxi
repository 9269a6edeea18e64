# A history: a chain of moves, newest first.


cdef extern from "Python.h":
    Py_ssize_t Py_REFCNT(PyObject*)


@cython.final
@cython.no_gc
@cython.freelist(128)
cdef class Node:
    def __dealloc__(self):
        # Unlink the chain one node at a time: left to itself, it would be freed by recursion.
        cdef PyObject* parent = <PyObject*>self.parent
        while parent != <PyObject*>None and Py_REFCNT(parent) == 1:
            older = (<Node>parent).parent
            (<Node>parent).parent = None
            self.parent = older
            older = None
            parent = <PyObject*>self.parent


cdef Node new_node(Node parent):
    cdef Node node = Node.__new__(Node)
    node.parent = parent
    node.turn = 1 if parent is None else parent.turn + 1
    return node


cdef bytes moves_up_to(Node node):
    """The history as an array of Move structs, oldest first."""
    cdef bytes packed = PyBytes_FromStringAndSize(
        NULL, 0 if node is None else node.turn * sizeof(Move))
    while node is not None:
        (<Move*>PyBytes_AS_STRING(packed))[node.turn - 1] = node.move
        node = node.parent
    return packed


cdef inline uint16_t short_key(const Rules* rules, const void* pos) noexcept:
    return <uint16_t>rules.call.key(rules, pos)
