# `expert`'s conventions, and `learned`'s reading by them, as a function table. They work in lanes,
# so _conventions.pyx is built for each instruction set.

from cpython.pycapsule cimport PyCapsule_GetPointer

from airparade._core cimport ValueMoves
from airparade.bots.learned.question cimport Encoding
from airparade.bots.learned.sums cimport Parts
from airparade.engine.rules cimport Rules
from airparade.engine.sets cimport CardSet
from airparade.engine.team cimport Decide, Observe


cdef struct Conventions:
    Decide decide
    ValueMoves value_moves
    Observe observe
    Encoding encoding
    void (*suspect)(const Rules*, const void*, const void*, CardSet*) noexcept nogil
    const Parts* parts


cdef inline const Conventions* best_conventions() except NULL:
    from airparade.engine.kernels.cpu import built_for_slots
    table = built_for_slots("airparade.bots._conventions").table
    return <const Conventions*>PyCapsule_GetPointer(table, "airparade.conventions")
