# What games leave for the backward pass, and the parts of that pass that NumPy is slow at.

cdef enum TapeSizes:
    FULL_TAPE = 256            # inputs; so few stay in the cache
    TAPE_INPUTS = FULL_TAPE + MAX_ACTIONS
    TAPE_ROWS = 32 * MAX_FEATURES


@cython.final
cdef class Tape:
    """Inputs of one network that have a slope, with their activations."""

    cdef float[:, ::1] embedded, hidden, slopes
    cdef int32_t[::1] first_of_move    # by input: the first one that shares its shared rows
    # The slopes by each input's sum of rows, and from TAPE_INPUTS on by each move's shared sum.
    cdef float[:, ::1] by_sum
    cdef int32_t[::1] rows, owners     # the rows of the table, and the entry in `by_sum` of each
    cdef int32_t[::1] sorted_owners, starts
    cdef int count, row_count

    def __cinit__(self, Learned bot not None, bint for_value):
        cdef const Network* network = &bot.brain.value if for_value else &bot.brain.policy
        self.embedded = np.zeros((TAPE_INPUTS, network.hidden.inputs), np.float32)
        self.hidden = np.zeros((TAPE_INPUTS, network.hidden.outputs), np.float32)
        self.slopes = np.zeros((TAPE_INPUTS, network.last.outputs), np.float32)
        self.rows, self.owners, self.sorted_owners = np.zeros((3, TAPE_ROWS), np.int32)
        self.first_of_move = np.zeros(TAPE_INPUTS, np.int32)
        self.by_sum = aligned_copy(np.zeros((2 * TAPE_INPUTS, network.hidden.inputs)), np.float32)
        self.starts = np.zeros(network.rows + 2, np.int32)

    cdef bint suits(self, const Network* network) noexcept:
        return (self.embedded.shape[1] == network.hidden.inputs
                and self.hidden.shape[1] == network.hidden.outputs
                and self.slopes.shape[1] == network.last.outputs
                and self.starts.shape[0] == network.rows + 2)

    cpdef bint is_full(self) noexcept nogil:
        return self.count >= FULL_TAPE or self.row_count + MAX_FEATURES > TAPE_ROWS

    cdef void add_rows(self, const Sparse* inputs, int start, int stop, int owner) noexcept nogil:
        cdef int32_t* owners = &self.owners[self.row_count]
        cdef int at
        memcpy(&self.rows[self.row_count], &inputs.rows[start], (stop - start) * sizeof(int32_t))
        for at in range(stop - start):
            owners[at] = owner
        self.row_count += stop - start

    cdef void add(self, const Sparse* inputs, const Activations* found,
                  const float* slopes) noexcept nogil:
        """`slopes` is [input, output]. An input whose slopes are all 0 is left out."""
        cdef int width = self.embedded.shape[1]
        cdef int hidden = self.hidden.shape[1]
        cdef int outputs = self.slopes.shape[1]
        cdef int first = self.count
        cdef int one, start
        for one in range(inputs.count):
            if not has_any(slopes + one * outputs, outputs):
                continue
            copy_floats(&self.embedded[self.count, 0], &found.embedded[one * width], width)
            copy_floats(&self.hidden[self.count, 0], &found.hidden[one * hidden], hidden)
            copy_floats(&self.slopes[self.count, 0], slopes + one * outputs, outputs)
            start = inputs.ends[one - 1] if one else inputs.shared
            self.add_rows(inputs, start, inputs.ends[one], self.count)
            self.first_of_move[self.count] = first
            self.count += 1
        if self.count > first:
            self.add_rows(inputs, 0, inputs.shared, TAPE_INPUTS + first)

    def contents(self):
        """The activations of the two layers, and the slopes by the outputs; each [input, unit]."""
        arrays = np.asarray(self.embedded), np.asarray(self.hidden), np.asarray(self.slopes)
        return [array[:self.count] for array in arrays]

    cdef void sort_by_row(self) noexcept nogil:
        """A counting sort. A row's owners then lie from its entry in `starts` to the next."""
        cdef int32_t* starts = &self.starts[0]
        cdef const int32_t* rows = &self.rows[0]
        cdef const int32_t* owners = &self.owners[0]
        cdef int32_t* sorted_owners = &self.sorted_owners[0]
        cdef int count = self.row_count
        cdef int at, row
        memset(starts, 0, self.starts.shape[0] * sizeof(int32_t))
        for at in range(count):
            starts[rows[at] + 2] += 1
        for row in range(2, self.starts.shape[0]):
            starts[row] += starts[row - 1]
        for at in range(count):
            sorted_owners[starts[rows[at] + 1]] = owners[at]
            starts[rows[at] + 1] += 1

    cdef void sum_by_move(self, const float* slopes) noexcept nogil:
        cdef int width = self.by_sum.shape[1]
        cdef float* shared
        cdef int one, at
        copy_floats(&self.by_sum[0, 0], slopes, self.count * width)
        memset(&self.by_sum[<int>TAPE_INPUTS, 0], 0, self.count * width * sizeof(float))
        for one in range(self.count):
            shared = &self.by_sum[<int>TAPE_INPUTS + self.first_of_move[one], 0]
            for at in range(width):
                shared[at] += slopes[one * width + at]

    def spread(self, const float[:, ::1] slopes not None, float[:, ::1] gradient not None,
               u8[::1] touched not None):
        """Add each input's slopes by its sum to its rows of a gradient, and empty the tape."""
        cdef int width = self.embedded.shape[1]
        cdef int rows = self.starts.shape[0] - 2
        cdef const int32_t* starts = &self.starts[0]
        cdef const int32_t* owners = &self.sorted_owners[0]
        cdef int row
        if (slopes.shape[0], slopes.shape[1], gradient.shape[0], gradient.shape[1],
                touched.shape[0]) != (self.count, width, rows, width, rows):
            raise ValueError("these arrays do not fit the tape")
        with nogil:
            self.sum_by_move(&slopes[0, 0])
            self.sort_by_row()
            for row in range(rows):
                if starts[row + 1] == starts[row]:
                    continue
                touched[row] = True
                layers.add_rows(&self.by_sum[0, 0], width, owners + starts[row],
                                starts[row + 1] - starts[row], &gradient[row, 0], LINEAR,
                                &gradient[row, 0])
        self.count = 0
        self.row_count = 0


cdef inline bint has_any(const float* numbers, int count) noexcept nogil:
    cdef int at
    cdef int found = 0
    for at in range(count):
        found |= numbers[at] != 0
    return found


cdef inline void copy_floats(float* to, const float* source, int count) noexcept nogil:
    memcpy(to, source, count * sizeof(float))


def through_relu(float[:, ::1] slopes not None, const float[:, ::1] activations not None):
    """Zero the slopes of the units that were idle. NumPy takes several times as long."""
    cdef float* numbers = &slopes[0, 0]
    cdef const float* tests = &activations[0, 0]
    cdef float slope
    cdef Py_ssize_t at
    if (slopes.shape[0], slopes.shape[1]) != (activations.shape[0], activations.shape[1]):
        raise ValueError("these arrays differ in shape")
    with nogil:
        for at in range(slopes.shape[0] * slopes.shape[1]):
            slope = numbers[at]
            numbers[at] = slope if tests[at] != 0 else 0
