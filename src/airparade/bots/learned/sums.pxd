# cython: language_level=3, cdivision=True, boundscheck=False, wraparound=False
# A move's features come in pairs that have few combinations. The table that `learned` plays with
# has a row for each combination, after the stored rows: the sum of its two. Training takes them
# apart again.

from libc.stdint cimport int32_t

from airparade.bots.learned.layout cimport MOVE_KINDS, CardRows, HintRows, Layout, MoveRows, layout
from airparade.bots.learned.question cimport ORIGIN, Cursor, Row, end_input, place_of
from airparade.bots.learned.terms cimport (
    BELIEFS, CLASSES, DECKS, FINE_ODDS, HEIGHTS, KEEPS, PACES, STATUSES, TOKENS, WIDTHS, WORTHS,
)
from airparade.engine.layer_table cimport LANE_STRIDE, InLanes, Sparse
from airparade.native cimport MAX_PARADE_SEATS

ctypedef int Touch
cdef enum:
    TOUCHES = 13       # none, or one for each rank and whether the card is fresh


cdef struct MoveSums:
    Row pace_deck[PACES][DECKS]
    Row status_next_chop[STATUSES][CLASSES + 1]
    Row tokens_expert_worth[TOKENS][2][WORTHS]


cdef struct CardSums:
    Row useless_last_copy[FINE_ODDS][FINE_ODDS]
    Row opening_in_sight[FINE_ODDS][FINE_ODDS]


cdef struct HintSums:
    Row class_before_after_keep[CLASSES][BELIEFS][BELIEFS][KEEPS]
    Row class_touch_width[CLASSES][TOUCHES][WIDTHS]


cdef struct Sums:
    Row nothing            # for a move that lacks a feature
    MoveSums move[MOVE_KINDS]
    CardSums card[2]
    HintSums hint[MAX_PARADE_SEATS - 1]


# The stored rows that a sum is made of; below 0 for none.
cdef struct Parts:
    int32_t first, second


cdef inline Sums* sums() noexcept nogil:
    return <Sums*>&ORIGIN[sizeof(Layout)]


cdef inline int sums_for(int players) noexcept nogil:
    return sizeof(Sums) - (MAX_PARADE_SEATS - players) * sizeof(HintSums)


cdef inline int touch_term(int rank, bint is_fresh) noexcept nogil:
    """Of a card that a hint touches."""
    return 1 + 2 * rank + is_fresh


cdef inline int part_at(const Row* row) noexcept nogil:
    if row == NULL:
        return -1
    return place_of(row)


cdef inline void define(Parts* parts, const Row* total, const Row* first,
                        const Row* second) noexcept nogil:
    parts[total - &sums().nothing] = Parts(part_at(first), part_at(second))


cdef inline void define_move(Parts* parts, const MoveSums* total,
                             const MoveRows* rows) noexcept nogil:
    cdef int pace, deck, status, chop, tokens, expert, worth
    for pace in range(PACES):
        for deck in range(DECKS):
            define(parts, &total.pace_deck[pace][deck], &rows.pace[pace], &rows.deck[deck])
    for status in range(STATUSES):
        for chop in range(CLASSES + 1):
            define(parts, &total.status_next_chop[status][chop],
                   &rows.status[status], &rows.next_chop[chop])
    for tokens in range(TOKENS):
        for expert in range(2):
            for worth in range(WORTHS):
                define(parts, &total.tokens_expert_worth[tokens][expert][worth],
                       &rows.tokens_expert[tokens][expert], &rows.worth[worth])


cdef inline void define_card(Parts* parts, const CardSums* total,
                             const CardRows* rows) noexcept nogil:
    cdef int one, other
    for one in range(FINE_ODDS):
        for other in range(FINE_ODDS):
            define(parts, &total.useless_last_copy[one][other],
                   &rows.useless[one], &rows.last_copy[other])
            define(parts, &total.opening_in_sight[one][other],
                   &rows.opening[one], &rows.in_sight[other])


cdef inline void define_hint(Parts* parts, const HintSums* total, const HintRows* rows,
                             int kind) noexcept nogil:
    """For one class of card."""
    cdef const Row* change
    cdef int before, after, keep, width, rank, fresh
    for before in range(BELIEFS):
        for after in range(BELIEFS):
            change = NULL
            if before != after:
                change = &rows.class_before_after[kind][before][after]
            for keep in range(KEEPS):
                define(parts, &total.class_before_after_keep[kind][before][after][keep],
                       &rows.class_belief_keep[kind][after][keep], change)
    for width in range(WIDTHS):
        define(parts, &total.class_touch_width[kind][0][width],
               &rows.class_width_touched[kind][width][0], NULL)
        for rank in range(HEIGHTS):
            for fresh in range(2):
                define(parts, &total.class_touch_width[kind][touch_term(rank, fresh)][width],
                       &rows.class_width_touched[kind][width][1],
                       &rows.class_rank_fresh[kind][rank][fresh])


cdef inline void define_sums(Parts* parts) noexcept nogil:
    """An entry for each row of Sums."""
    cdef int at, kind
    define(parts, &sums().nothing, NULL, NULL)
    for at in range(MOVE_KINDS):
        define_move(parts, &sums().move[at], &layout().move[at])
    for at in range(2):
        define_card(parts, &sums().card[at], &layout().card[at])
    for at in range(MAX_PARADE_SEATS - 1):
        for kind in range(CLASSES):
            define_hint(parts, &sums().hint[at], &layout().partner[at].hint, kind)


cdef inline void take_apart(const Parts* parts, const InLanes* moves, int count,
                            Sparse* inputs) noexcept nogil:
    """Give so many moves their stored rows, after the rows that `inputs` share."""
    cdef Cursor features = Cursor(&inputs.rows[inputs.shared])
    cdef int first_sum = sizeof(Layout)
    cdef Parts found
    cdef int move, at, row
    for move in range(count):
        for at in range(moves.sizes[move]):
            row = moves.rows[moves.starts[move] + at * LANE_STRIDE]
            found = Parts(row, -1) if row < first_sum else parts[row - first_sum]
            features.at[0] = found.first
            features.at += found.first >= 0
            features.at[0] = found.second
            features.at += found.second >= 0
        end_input(inputs, &features)
