# cython: language_level=3, cdivision=True, boundscheck=False, wraparound=False
# Fills the table of layers. Each build compiles this for its own instruction set.

from airparade.engine.layer_table cimport Layers
from airparade.engine.layers cimport add_rows, dense, softmax_weights
from airparade.engine.sparse_layers cimport ascend, backward, forward, forward_rounded


cdef inline Layers layer_table() noexcept nogil:
    return Layers(add_rows, dense, softmax_weights, forward, forward_rounded, backward, ascend)
