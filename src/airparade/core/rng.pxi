# Random numbers that are the same on every platform.


@cython.final
cdef class Rng:
    """A stream of random numbers, from a seed of 0 to 2**64 - 1. Give each thread its own."""

    def __init__(self, seed):
        self.stream = rng_new(read_seed(seed))

    def next(self):
        """64 random bits, such as a seed for another stream."""
        return rng_next(&self.stream)

    def below(self, bound, /):
        """An integer from 0 to bound - 1, without bias."""
        return rng_below(&self.stream, whole_number("bound", bound, 1, MAX_SEED))

    def random(self):
        """A float from 0 up to, but not including, 1."""
        return rng_fraction(&self.stream)

    def choice(self, items, /):
        """A uniform item of a sequence."""
        if not len(items):
            raise AirParadeError("cannot choose from an empty sequence")
        cdef Random stream = self.stream
        chosen = items[rng_below(&stream, len(items))]
        self.stream = stream
        return chosen

    def copy_from(self, Rng other not None, /):
        """Go on with another generator's numbers."""
        self.stream = other.stream

    def __reduce__(self):
        return *reduced("Rng", 0), (1, self.stream.state)

    def __setstate__(self, stored):
        version, state = stored
        whole_number("an Rng's format version", version, 1, 1)
        self.stream.state = read_seed(state)


def game_seed(seed, index):
    """The seed of game `index` in a simulation or a batch that was given `seed`."""
    return seed_of_game(read_seed(seed), whole_number("index", index, 0, MAX_SEED))


def fractions(Rng rng not None, Py_ssize_t count):
    """So many of its `random()`, as an array."""
    result = np.empty(count)
    cdef double* values = <double*>data_of(result)
    cdef Py_ssize_t index
    for index in range(count):
        values[index] = rng_fraction(&rng.stream)
    return result
