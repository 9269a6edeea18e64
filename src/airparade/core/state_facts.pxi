# The table's facts, for all the rows of a States. `index` is a suit, a seat or the like.

ctypedef int (*RowFact)(const Rules* rules, const void* pos, int index) noexcept nogil


cdef object fact_rows(States states, str name, int kind, RowFact fact, tuple shape):
    """int32 [n, *shape]"""
    cdef Py_ssize_t row
    cdef int index
    cdef int width = shape[0] if shape else 1
    cdef int32_t* numbers
    with guard_of(states):
        if kind not in (EITHER_GAME, states.rules.kind):
            raise NotInGame(f"{name} has no meaning in {states.game.spec.name}")
        result = np.empty((states.size, *shape), np.int32)
        numbers = <int32_t*>data_of(result)
        with nogil:
            for row in range(states.size):
                for index in range(width):
                    numbers[row * width + index] = fact(states.rules, states.at(row), index)
    return result


cdef int hints_of(const Rules* rules, const void* pos, int index) noexcept nogil:
    return (<const Parade*>pos).hints


cdef int booms_of(const Rules* rules, const void* pos, int index) noexcept nogil:
    return (<const Parade*>pos).booms


cdef int pile_of(const Rules* rules, const void* pos, int index) noexcept nogil:
    return position.pile(rules, <const Parade*>pos, index)


cdef int discarded_of(const Rules* rules, const void* pos, int index) noexcept nogil:
    return facts.discarded(rules, <const Parade*>pos, index)


cdef int deck_size_of(const Rules* rules, const void* pos, int index) noexcept nogil:
    return deck_size(rules, <const Parade*>pos)


cdef int turns_left_of(const Rules* rules, const void* pos, int index) noexcept nogil:
    cdef const Parade* table = <const Parade*>pos
    return table.turns_left if table.drawn == rules.last_round_from else -1


cdef int best_score_of(const Rules* rules, const void* pos, int index) noexcept nogil:
    return facts.best_score(rules, <const Parade*>pos)


cdef int hints_left_of(const Rules* rules, const void* pos, int index) noexcept nogil:
    return rules.call.hints_left(rules, pos, index)


cdef int is_up_of(const Rules* rules, const void* pos, int index) noexcept nogil:
    return facts.is_up(rules, <const Tower*>pos, index)


cdef int passes_of(const Rules* rules, const void* pos, int index) noexcept nogil:
    return (<const Tower*>pos).passes


cdef int offer_of(const Rules* rules, const void* pos, int index) noexcept nogil:
    cdef int place = (<const Tower*>pos).offered
    if place == NO_CARD:
        return -1
    return place % 3 if index else place // 3


cdef int rejections_of(const Rules* rules, const void* pos, int index) noexcept nogil:
    return (<const Tower*>pos).rejections
