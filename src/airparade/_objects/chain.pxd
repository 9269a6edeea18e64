cimport cython

from airparade.engine.bits cimport u64
from airparade.engine.rules cimport Move


# One move of a history. Nodes never change, so clones, views and samples share their chain.
@cython.final
@cython.no_gc
cdef class Node:
    cdef Node parent
    cdef Py_ssize_t turn
    cdef Move move
    # If its draw was chosen: the cards that lay above that one, and the key after the move. A
    # sample shares the node but not the key, and so learns nothing of the true deck's order.
    cdef int passed_over
    cdef u64 key_after


cdef Node new_node(Node parent)
cdef bytes moves_up_to(Node node)
