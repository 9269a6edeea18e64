# cython: language_level=3, cdivision=True, boundscheck=False, wraparound=False
# A network of one output over sparse features, for many inputs that share most of them.

from libc.stdint cimport int16_t, int32_t

from airparade.engine.layer_table cimport EMBEDDING, HIDDEN, RELU, Dense, Head, Sparse
from airparade.engine.layers cimport (
    FLOATS, MOST_VECTORS, Active, Shorts, multiply_panel, vectors,
)
from airparade.engine.rules cimport MAX_ACTIONS


cdef struct Activations:
    float embedded[MAX_ACTIONS][EMBEDDING]
    float hidden[MAX_ACTIONS][HIDDEN]


cdef inline void add_shorts(Shorts* sums, const int16_t* table, const int32_t* rows, int start,
                            int stop) noexcept nogil:
    cdef int at, column
    for at in range(start, stop):
        for column in range(EMBEDDING // (2 * FLOATS)):
            sums[column] += (<const Shorts*>(table + rows[at] * EMBEDDING))[column]


cdef inline void apply_head(const Head* head, int count, Activations* found,
                            float* out) noexcept nogil:
    cdef const float* bias = head.bias
    cdef Dense layer = Dense(&head.weights[0][0], bias, EMBEDDING, HIDDEN, RELU)
    cdef float parts[HIDDEN]
    cdef int one, at
    multiply_panel(&layer, 0, HIDDEN, &found.embedded[0][0], Active(NULL, EMBEDDING), count,
                   &found.hidden[0][0])
    for one in range(count):
        # Folded in halves, which is the same order for vectors of any width.
        for at in range(HIDDEN // FLOATS):
            vectors(parts)[at] = (vectors(found.hidden[one])[at]
                                  * vectors(&head.last_weights[0])[at])
        for at in range(16):
            parts[at] += parts[16 + at]
        for at in range(8):
            parts[at] += parts[8 + at]
        for at in range(4):
            parts[at] += parts[4 + at]
        out[one] = (parts[0] + parts[2]) + (parts[1] + parts[3]) + head.last_bias[0]


cdef inline void forward_rounded(const Head* head, const int16_t* table, float unit,
                                 const Sparse* inputs, float* out) noexcept nogil:
    """The table has whole numbers of `unit`s."""
    cdef Activations found
    cdef Shorts shared[MOST_VECTORS]
    cdef Shorts sums[MOST_VECTORS]
    cdef int16_t totals[EMBEDDING]
    cdef int16_t zero = 0
    cdef int one, column
    cdef int start = inputs.shared
    for column in range(EMBEDDING // (2 * FLOATS)):
        shared[column] = (<const Shorts*>(table + inputs.rows[0] * EMBEDDING))[column]
    add_shorts(shared, table, &inputs.rows[0], 1, start)
    for one in range(inputs.count):
        for column in range(EMBEDDING // (2 * FLOATS)):
            sums[column] = shared[column]
        add_shorts(sums, table, &inputs.rows[0], start, inputs.ends[one])
        for column in range(EMBEDDING // (2 * FLOATS)):
            (<Shorts*>&totals[0])[column] = sums[column]
        for column in range(EMBEDDING):
            found.embedded[one][column] = max(totals[column], zero) * unit
        start = inputs.ends[one]
    apply_head(head, inputs.count, &found, out)
