# cython: language_level=3, cdivision=True, boundscheck=False, wraparound=False
# What a position asks of the two networks. An Encoding writes it, for playing and for training.
#
# A feature is one entry in a struct of Rows, and its row in a network's table is that entry's place
# in the struct. No such struct exists: it is laid over ORIGIN, of which only the address counts.

from libc.stdint cimport int32_t
from libc.string cimport memcpy

from airparade.engine.layer_table cimport InLanes, Sparse
from airparade.engine.rules cimport MAX_ACTIONS, Rules
from airparade.engine.team cimport Observe

ctypedef unsigned char Row


cdef enum Purpose:
    TO_MOVE        # from a view: the choices
    TO_MOVE_IN_INTEGERS    # the same, with each one's own rows left in lanes
    TO_JUDGE       # from a position: the value
    TO_LEARN       # from a position: both


# The moves that the policy chooses among. A logit is a prior plus two of the network's outputs:
# the move's own, and one that it shares with moves like it.
cdef struct Choices:
    int count
    int actions[MAX_ACTIONS]
    float priors[MAX_ACTIONS]
    int own_outputs[MAX_ACTIONS]
    int shared_outputs[MAX_ACTIONS]


cdef struct Question:
    Choices choices
    Sparse for_policy
    InLanes in_lanes
    Sparse for_value       # the first input gives the value, and the last the baseline in training
    int anchor             # the score that the value network's output is added to


cdef struct Encoding:
    void (*read)(const Rules*, const void* table, const void* memory, Purpose,
                 Question*) noexcept nogil
    Observe observe
    size_t memory_size


cdef extern from *:
    """static unsigned char ap_layout_origin[1 << 17] __attribute__((unused));"""
    Row ORIGIN "ap_layout_origin"[1 << 17]


# Where the next feature goes.
cdef struct Cursor:
    int32_t* at


cdef inline int place_of(const Row* row) noexcept nogil:
    return row - &ORIGIN[0]


cdef inline void add(Cursor* features, const Row* row) noexcept nogil:
    features.at[0] = place_of(row)
    features.at += 1


cdef inline void add_if(Cursor* features, bint holds, const Row* row) noexcept nogil:
    features.at[0] = place_of(row)
    features.at += holds


cdef inline void end_shared(Sparse* inputs, const Cursor* features) noexcept nogil:
    """All inputs share the rows so far."""
    inputs.shared = features.at - &inputs.rows[0]
    inputs.count = 0


cdef inline void end_input(Sparse* inputs, const Cursor* features) noexcept nogil:
    inputs.ends[inputs.count] = features.at - &inputs.rows[0]
    inputs.count += 1


cdef inline void end_only_input(Sparse* inputs, const Cursor* features) noexcept nogil:
    inputs.shared = 0
    inputs.count = 0
    end_input(inputs, features)


cdef inline Cursor copy_rows(const Sparse* source, int count, Sparse* copy) noexcept nogil:
    memcpy(&copy.rows[0], &source.rows[0], count * sizeof(int32_t))
    return Cursor(&copy.rows[count])


cdef inline void add_choice(Choices* choices, int action, const Row* own,
                            const Row* shared) noexcept nogil:
    """For a network with one input, whose outputs are laid out like features."""
    choices.actions[choices.count] = action
    choices.priors[choices.count] = 0
    choices.own_outputs[choices.count] = place_of(own)
    choices.shared_outputs[choices.count] = place_of(shared)
    choices.count += 1
