# cython: language_level=3, cdivision=True, boundscheck=False, wraparound=False
# A network over sparse features: its answers, its gradients, and a step of Adam.

from libc.math cimport sqrtf
from libc.stdint cimport int16_t, uint16_t
from libc.string cimport memset

from airparade.engine.bits cimport u8
from airparade.engine.layer_table cimport (
    EMBEDDING, HEAD_ROWS, HIDDEN, LINEAR, RELU, Activations, Adam, Dense, Gradient, Head, Sparse,
)
from airparade.engine.layers cimport (
    FLOATS, MOST_VECTORS, Active, Floats, Shorts, if_positive, multiply_add, multiply_panel, splat,
    vectors,
)


cdef inline void add_floats(Floats* sums, const float* table, const uint16_t* rows, int start,
                            int stop) noexcept nogil:
    cdef int at, column
    for at in range(start, stop):
        for column in range(EMBEDDING // FLOATS):
            sums[column] += vectors(table + rows[at] * EMBEDDING)[column]


cdef inline void add_shorts(Shorts* sums, const int16_t* table, const uint16_t* rows, int start,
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


cdef inline void forward(const Head* head, const float* table, const Sparse* inputs,
                         Activations* found, float* out) noexcept nogil:
    cdef Floats shared[MOST_VECTORS]
    cdef Floats sums[MOST_VECTORS]
    cdef int one, column
    cdef int start = inputs.shared
    for column in range(EMBEDDING // FLOATS):
        shared[column] = splat(0)
    add_floats(shared, table, &inputs.rows[0], 0, start)
    for one in range(inputs.count):
        for column in range(EMBEDDING // FLOATS):
            sums[column] = shared[column]
        add_floats(sums, table, &inputs.rows[0], start, inputs.ends[one])
        for column in range(EMBEDDING // FLOATS):
            vectors(found.embedded[one])[column] = if_positive(sums[column], sums[column])
        start = inputs.ends[one]
    apply_head(head, inputs.count, found, out)


cdef inline void forward_rounded(const Head* head, const int16_t* table, float unit,
                                 const Sparse* inputs, float* out) noexcept nogil:
    """The same from a table of whole numbers of `unit`s, which is half as much to read."""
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


cdef inline void spread(const float* slope, const uint16_t* rows, int start, int stop,
                        Gradient* gradient) noexcept nogil:
    """Add a sum's slope to each of its rows."""
    cdef Floats parts[MOST_VECTORS]
    cdef float* table = gradient.values + HEAD_ROWS * EMBEDDING
    cdef u8* touched = gradient.touched
    cdef size_t row
    cdef int at, column
    for column in range(EMBEDDING // FLOATS):
        parts[column] = vectors(slope)[column]
    for at in range(start, stop):
        row = rows[at]
        touched[row] = True
        for column in range(EMBEDDING // FLOATS):
            vectors(table + row * EMBEDDING)[column] += parts[column]


cdef inline void backward_through_head(const Head* head, const float* embedded, const float* hidden,
                                       float slope, Gradient* gradient,
                                       float* embedded_slope) noexcept nogil:
    cdef Head* total = <Head*>gradient.values
    cdef float hidden_slope[HIDDEN]
    cdef float zeros[EMBEDDING]
    cdef Floats parts[MOST_VECTORS]
    cdef Floats* sums
    cdef int at, column
    total.last_bias[0] += slope
    for column in range(HIDDEN // FLOATS):
        vectors(total.last_weights)[column] += splat(slope) * vectors(hidden)[column]
        parts[column] = if_positive(
            vectors(hidden)[column], splat(slope) * vectors(&head.last_weights[0])[column])
        vectors(hidden_slope)[column] = parts[column]
        vectors(total.bias)[column] += parts[column]
    for at in range(EMBEDDING):
        sums = vectors(total.weights[at])
        for column in range(HIDDEN // FLOATS):
            sums[column] = multiply_add(splat(embedded[at]), parts[column], sums[column])
    memset(zeros, 0, sizeof(zeros))
    cdef const float* no_bias = zeros
    cdef Dense back = Dense(&gradient.transposed[0][0], no_bias, HIDDEN, EMBEDDING, LINEAR)
    multiply_panel(&back, 0, EMBEDDING, hidden_slope, Active(NULL, HIDDEN), 1, embedded_slope)
    for column in range(EMBEDDING // FLOATS):
        vectors(embedded_slope)[column] = if_positive(
            vectors(embedded)[column], vectors(embedded_slope)[column])


cdef inline void backward(const Head* head, const Sparse* inputs, const Activations* found,
                          const float* slopes, Gradient* gradient) noexcept nogil:
    """Add the gradient of the sum of each answer times its slope."""
    cdef float shared_slope[EMBEDDING]
    cdef float own_slope[EMBEDDING]
    cdef int one, column
    cdef int start = inputs.shared
    cdef bint any_slope = False
    memset(shared_slope, 0, sizeof(shared_slope))
    for one in range(inputs.count):
        if slopes[one] != 0:
            any_slope = True
            backward_through_head(head, &found.embedded[one][0], &found.hidden[one][0], slopes[one],
                                  gradient, own_slope)
            spread(own_slope, &inputs.rows[0], start, inputs.ends[one], gradient)
            for column in range(EMBEDDING // FLOATS):
                vectors(shared_slope)[column] += vectors(own_slope)[column]
        start = inputs.ends[one]
    if any_slope:
        spread(shared_slope, &inputs.rows[0], 0, inputs.shared, gradient)


cdef inline void ascend(const Adam* given, float* row, float* first, float* second,
                        const float* slope) noexcept nogil:
    """A step of Adam for one row, with its two moments."""
    cdef Adam adam = given[0]
    cdef float tiny = 1e-12    # keeps the moments of a dead unit from becoming slow denormals
    cdef float one = 1
    cdef int at
    for at in range(EMBEDDING):
        first[at] = adam.first_decay * first[at] + (one - adam.first_decay) * slope[at]
        first[at] = (first[at] + tiny) - tiny
    for at in range(EMBEDDING):
        second[at] = (adam.second_decay * second[at] + tiny * tiny
                      + (one - adam.second_decay) * slope[at] * slope[at])
    for at in range(EMBEDDING):
        row[at] += adam.rate * first[at] / (sqrtf(second[at]) + adam.epsilon)
