# Tower with all cards known: a beam search over trades, which is a proof once nothing is cut.
#
# Between trades any seat can be given the turn by passing, so only the order of trades matters.
# Every trade adds to the cards that seats have held, so equal positions meet at equal depths.

MAX_WIDTH = 1 << 16


# What one type can still come to. The sums over all types bound the score and steer the beam.
cdef struct Outlook:
    int triples, pairs, steps


cdef struct Trade:
    int rating, parent
    u8 left, right     # places


cdef inline Outlook outlook_of(const Rules* rules, const Whereabouts* cards,
                               const u8* copies) noexcept nogil:
    cdef Whereabouts a = cards[copies[0]]
    cdef Whereabouts b = cards[copies[1]]
    cdef Whereabouts c = cards[copies[2]]
    cdef int ab = distance(rules, a, b)
    cdef int ac = distance(rules, a, c)
    cdef int bc = distance(rules, b, c)
    if a.reach & b.reach & c.reach:
        return Outlook(1, 0, (ab + ac + bc + 1) // 2)
    return Outlook(0, 1, min(ab, ac, bc)) if min(ab, ac, bc) < FAR else Outlook(0, 0, 0)


cdef inline void add(Outlook* total, Outlook part, int sign) noexcept nogil:
    total.triples += sign * part.triples
    total.pairs += sign * part.pairs
    total.steps += sign * part.steps


cdef inline int bound_of(const Rules* rules, Outlook total) noexcept nogil:
    cdef int triples = min(total.triples, rules.players)
    cdef int at_ends = 0 if rules.ring else max(triples - (rules.players - 2), 0)
    return 5 * triples - at_ends + min(total.pairs, rules.players - triples)


cdef inline u64 card_key(const Tower* pos, u32 holders, int card, int seat) noexcept nogil:
    return scramble(<u64>holders << 16 | pos.type_of[card] << 8 | seat)


cdef int better_first(const void* one, const void* other) noexcept nogil:
    cdef const Trade* a = <const Trade*>one
    cdef const Trade* b = <const Trade*>other
    return (b.rating - a.rating or a.parent - b.parent or a.left - b.left or a.right - b.right)


cdef void* block_of(size_t count, size_t size) except NULL:
    cdef void* block = calloc(count, size)
    if block == NULL:
        raise MemoryError
    return block


@cython.final
cdef class Beam:
    """One search of one width. `score` is the best known; `trades` reach it if it was beaten."""

    cdef object game           # keeps the rules alive
    cdef const Rules* rules
    cdef u8 copies[MAX_TYPES][3]
    cdef Tower* layer
    cdef Tower* next_layer
    cdef Trade* found
    cdef u64* seen
    cdef u64 last_seen
    cdef int width, count
    cdef readonly int score
    cdef readonly int bound    # of all that was left unexplored
    cdef readonly list trades

    def __cinit__(self, state, int width, int to_beat):
        cdef Tower start
        cdef int card, kind
        load_state(state, &start)
        if not 1 <= width <= MAX_WIDTH:
            raise ValueError(f"the width must be from 1 to {MAX_WIDTH}")
        self.game = state.game
        self.width = width
        self.score = to_beat
        self.rules = rules_of(self.game)
        self.last_seen = (1 << (<object>(16 * width + 1024)).bit_length()) - 1
        self.layer = <Tower*>block_of(width, sizeof(Tower))
        self.next_layer = <Tower*>block_of(width, sizeof(Tower))
        self.found = <Trade*>block_of(2 * width + 200, sizeof(Trade))
        self.seen = <u64*>block_of(self.last_seen + 1, sizeof(u64))
        self.layer[0] = start
        for kind in range(self.rules.identities):
            self.copies[kind] = [card for card in range(self.rules.card_count)
                                 if start.type_of[card] == kind]

    def __dealloc__(self):
        free(self.layer)
        free(self.next_layer)
        free(self.found)
        free(self.seen)

    cdef Outlook survey(self, const Tower* pos, Whereabouts* cards) noexcept nogil:
        cdef Outlook total = Outlook(0, 0, 0)
        cdef int kind
        find_whereabouts(self.rules, pos, cards)
        for kind in range(self.rules.identities):
            add(&total, outlook_of(self.rules, cards, self.copies[kind]), 1)
        return total

    cdef int rate(self, const Tower* pos, Whereabouts* cards, Outlook total, int one,
                  int other) noexcept nogil:
        """128 * how promising a trade of two cards is, plus the bound after it."""
        cdef Whereabouts was_one = cards[one]
        cdef Whereabouts was_other = cards[other]
        cdef int kind, sign
        for sign in range(-1, 2, 2):
            kind = pos.type_of[one]
            add(&total, outlook_of(self.rules, cards, self.copies[kind]), sign)
            if pos.type_of[other] != kind:
                add(&total, outlook_of(self.rules, cards, self.copies[pos.type_of[other]]), sign)
            cards[one] = moved(self.rules, pos, one, was_other.seat) if sign < 0 else was_one
            cards[other] = moved(self.rules, pos, other, was_one.seat) if sign < 0 else was_other
        cdef int bound = bound_of(self.rules, total)
        return 128 * (1000 + 4 * bound - total.steps) + bound

    cdef void expand(self, int parent) noexcept nogil:
        cdef const Tower* pos = &self.layer[parent]
        cdef Whereabouts cards[MAX_CARDS]
        cdef u32 holders[MAX_CARDS]
        cdef Outlook total = self.survey(pos, cards)
        cdef u64 after
        cdef u64 key = 0
        cdef int left, right, seat, other, one, two, rating
        memset(holders, 0, sizeof(holders))
        for left in range(3 * self.rules.players):
            one = pos.card_at[left]
            for seat in range(self.rules.players):
                holders[one] |= has(pos.ever_held[seat], one) << seat
            key += card_key(pos, holders[one], one, left // 3)
        for left in range(3 * self.rules.players):
            seat = left // 3
            one = pos.card_at[left]
            other = self.rules.neighbour[seat][1]
            if not (has(pos.up, 3 * seat) and has(pos.up, 3 * other) and has(pos.fresh[1], left)):
                continue
            for right in range(3 * other, 3 * other + 3):
                two = pos.card_at[right]
                after = (key - card_key(pos, holders[one], one, seat)
                         - card_key(pos, holders[two], two, other)
                         + card_key(pos, holders[one] | 1 << other, one, other)
                         + card_key(pos, holders[two] | 1 << seat, two, seat))
                if has(pos.fresh[0], right) and self.seen[after & self.last_seen] != after:
                    self.seen[after & self.last_seen] = after
                    rating = self.rate(pos, cards, total, one, two)
                    if rating & 127 > self.score:
                        self.found[self.count] = Trade(rating, parent, left, right)
                        self.count += 1
        if self.count > 2 * self.width:
            self.cut()

    cdef void cut(self) noexcept nogil:
        qsort(self.found, self.count, sizeof(Trade), better_first)
        while self.count > self.width:
            self.count -= 1
            self.bound = max(self.bound, self.found[self.count].rating & 127)

    cdef int advance(self) noexcept nogil:
        """Make the trades that were kept. Returns the one that beats the best score, or -1."""
        cdef int at, points
        cdef int best = -1
        for at in range(self.count):
            self.next_layer[at] = self.layer[self.found[at].parent]
            swap_cards(self.rules, &self.next_layer[at], self.found[at].left, self.found[at].right,
                       True)
            points = score(self.rules, &self.next_layer[at])
            if points > self.score:
                self.score = points
                best = at
        self.layer, self.next_layer = self.next_layer, self.layer
        return best

    def run(self, double deadline):
        cdef Whereabouts cards[MAX_CARDS]
        cdef int ceiling = bound_of(self.rules, self.survey(&self.layer[0], cards))
        cdef int first, parent, best
        cdef int size = 1
        cdef list steps = []
        while size and self.score < ceiling:
            self.count = 0
            for first in range(0, size, 1024):
                if perf_counter() >= deadline:
                    self.bound = ceiling
                    return
                with nogil:
                    for parent in range(first, min(first + 1024, size)):
                        self.expand(parent)
                check_stop()
            with nogil:
                self.cut()
                best = self.advance()
            size = self.count
            steps.append((<char*>self.found)[:size * sizeof(Trade)])
            if best >= 0:
                self.trades = trace(steps, best)


cdef list trace(list steps, int at):
    cdef const Trade* layer
    cdef bytes packed
    trades = []
    for packed in reversed(steps):
        layer = <const Trade*><const char*>packed
        trades.append((layer[at].left, layer[at].right))
        at = layer[at].parent
    return trades[::-1]
