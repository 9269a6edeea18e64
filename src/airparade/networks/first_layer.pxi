# A network's first layer: a sum of rows of a table. fields.py explains it.

cdef u64 EMPTY_ENTRY = <u64>-1

ctypedef int FirstLayerSize
cdef enum:
    ROW_BITS = 16
    MAX_WIDTH = 4096
    PACKED_BYTES = 1032        # for MAX_INPUTS, and a word to spare


cdef struct Field:
    u64 mask, usual, multiplier
    int32_t start, shift, first_entry, first_row


cdef struct FirstLayer:
    const Field* fields
    int field_count, card_fields, card_bits
    const u64* entries
    void* table
    const void* start
    const float* units         # NULL if the table holds floats, and not int16
    int inputs, width
    Activation activation


# A belief asks about many hands of one position, which share all but the cards in sight.
cdef struct SharedSum:
    float sum[MAX_WIDTH]
    u8 observation[PACKED_BYTES]
    bint is_known


cdef inline int list_rows(const FirstLayer* layer, const Field* fields, int field_count,
                          const u8* observation, int32_t* rows) noexcept nogil:
    cdef const Field* field
    cdef const u64* entry
    cdef u64 value = 0
    cdef u64 changed
    cdef int at, number
    cdef int count = 0
    for at in range(field_count):
        field = &fields[at]
        memcpy(&value, observation + (field.start >> 3), sizeof(value))
        value = value >> (field.start & 7) & field.mask
        entry = layer.entries + field.first_entry + (value * field.multiplier >> field.shift)
        while entry[0] >> ROW_BITS != value and entry[0] != EMPTY_ENTRY:
            entry += 1
        if entry[0] != EMPTY_ENTRY:
            number = entry[0] & low_bits(ROW_BITS)
            rows[count] = field.first_row + number
            count += number != 0
            continue
        changed = value ^ field.usual
        while changed:
            number = pop_lowest(&changed)
            rows[count] = field.start + number + layer.inputs * has(field.usual, number)
            count += 1
    return count


cdef inline void add_up(const FirstLayer* layer, const int32_t* rows, int count, const void* start,
                        void* out) noexcept nogil:
    if layer.units:
        arithmetic.add_short_rows(<const int16_t*>layer.table, layer.width, rows, count,
                                  <const int16_t*>start, <int16_t*>out)
    else:
        arithmetic.add_rows(<const float*>layer.table, layer.width, rows, count,
                            <const float*>start, LINEAR, <float*>out)


cdef inline bint is_shared(const FirstLayer* layer, const SharedSum* shared,
                           const u8* observation) noexcept nogil:
    cdef int mixed = layer.card_bits // 8      # the byte in which the cards end
    if not shared.is_known:
        return False
    if (observation[mixed] ^ shared.observation[mixed]) >> layer.card_bits % 8:
        return False
    return memcmp(observation + mixed + 1, shared.observation + mixed + 1,
                  (layer.inputs - 1) // 8 - mixed) == 0


cdef inline void first_layer(const FirstLayer* layer, SharedSum* shared, const u8* observation,
                             float* out) noexcept nogil:
    cdef int32_t rows[MAX_INPUTS + 1]
    cdef int16_t shorts[MAX_WIDTH]
    cdef int others = layer.field_count - layer.card_fields
    cdef int count
    if not is_shared(layer, shared, observation):
        count = list_rows(layer, layer.fields, others, observation, rows)
        add_up(layer, rows, count, layer.start, shared.sum)
        memcpy(shared.observation, observation, (layer.inputs + 7) // 8)
        shared.is_known = True
    count = list_rows(layer, layer.fields + others, layer.card_fields, observation, rows)
    if layer.units:
        add_up(layer, rows, count, shared.sum, shorts)
        arithmetic.widen(shorts, layer.units, layer.width, layer.activation, out)
    else:
        arithmetic.add_rows(<const float*>layer.table, layer.width, rows, count, shared.sum,
                            layer.activation, out)


cdef object new_table(FirstLayer* layer, object given):
    """Fill `layer.table` from a FirstLayer of weights.py, and return what owns it."""
    cdef Py_ssize_t row
    cdef Py_ssize_t row_bytes = given.start.nbytes
    cdef Py_ssize_t first = 2 * layer.inputs
    cdef Py_ssize_t rows = first + len(given.layout.part_counts)
    cdef const int32_t* parts = <const int32_t*>data_of(given.layout.parts)
    cdef const int32_t* counts = <const int32_t*>data_of(given.layout.part_counts)
    block = byte_rows(1, rows * row_bytes + CACHE_LINE)[0]
    block = block[-<size_t>data_of(block) % CACHE_LINE:][:rows * row_bytes]
    table = block.view(given.start.dtype).reshape(rows, layer.width)
    table[:layer.inputs] = given.weights
    np.negative(given.weights, out=table[layer.inputs:first])
    zeros = np.zeros(row_bytes, np.uint8)
    cdef const void* nothing = data_of(zeros)
    layer.table = data_of(table)
    with nogil:
        for row in range(first, rows):
            add_up(layer, parts, counts[row - first], nothing, <char*>layer.table + row * row_bytes)
            parts += counts[row - first]
    return table
