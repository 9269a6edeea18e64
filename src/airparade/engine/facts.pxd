# cython: language_level=3, cdivision=True, boundscheck=False, wraparound=False
# The rule of each fact in fact_table.py, which says what it tells.
# A question that has no meaning in a game gets -1.

cimport airparade.engine.parade.position as parade
cimport airparade.engine.parade.view as parade_view
cimport airparade.engine.tower.position as tower
from airparade.engine.bits cimport has, popcount
from airparade.engine.games cimport Position
from airparade.engine.parade.cards cimport (
    RANKS, SUITS, discard_action, hint_action, identities_of, play_action,
)
from airparade.engine.parade.position cimport Parade
from airparade.engine.rules cimport NO_CARD, PARADE, Rules
from airparade.engine.tower.moves cimport slots_of
from airparade.engine.tower.position cimport Tower


ctypedef int Switch     # the bits of `switches`
cdef enum:
    EMPTY_HINTS = 1
    DISCARD_AT_MAX_HINTS = 2
    SUIT_RETURNS_HINT = 4
    KEEP_SCORE_ON_BOOM = 8
    END_WHEN_STUCK = 16
    RING = 32
    UNUSUAL = 64       # a variant, or one of the following
    HALF_HINTS = 128
    ALTERNATING = 256
    CARD_CYCLE = 512
    DECK_PLAYS = 1024
    ALL_OR_NOTHING = 2048


cdef inline int viewer(const Rules* rules, const Position* pos) noexcept nogil:
    return pos.turn.viewer


cdef inline int ending(const Rules* rules, const Position* pos) noexcept nogil:
    return pos.turn.end


cdef inline int cards_held(const Rules* rules, const Position* pos, int seat) noexcept nogil:
    if Position is Parade:
        return parade.hand_length(pos, seat)
    else:
        return rules.hand_size


cdef inline int booms(const Rules* rules, const Position* pos) noexcept nogil:
    if Position is Parade:
        return pos.booms
    else:
        return -1


cdef inline int deck_size(const Rules* rules, const Position* pos) noexcept nogil:
    if Position is Parade:
        return parade.deck_size(rules, pos)
    else:
        return -1


cdef inline int turns_left(const Rules* rules, const Position* pos) noexcept nogil:
    if Position is Parade:
        return pos.turns_left
    else:
        return -1


cdef inline int pile(const Rules* rules, const Position* pos, int suit) noexcept nogil:
    if Position is Parade:
        return parade.pile(rules, pos, suit)
    else:
        return -1


cdef inline int cards_played(const Rules* rules, const Position* pos) noexcept nogil:
    if Position is Parade:
        return popcount(pos.played)
    else:
        return -1


cdef inline int discarded(const Rules* rules, const Position* pos, int identity) noexcept nogil:
    if Position is Parade:
        return popcount(pos.discards & rules.copies[rules.code[identity]])
    else:
        return -1


cdef inline int named(const Rules* rules, const Position* pos, int seat, int slot) noexcept nogil:
    if Position is Parade:
        return parade.named(&pos.hands[seat], slot)
    else:
        return -1


cdef inline int useless(const Rules* rules, const Position* pos) noexcept nogil:
    if Position is Parade:
        return identities_of(rules, rules.all_cards & ~parade_view.needed_cards(rules, pos))
    else:
        return -1


cdef inline int last_copies(const Rules* rules, const Position* pos) noexcept nogil:
    if Position is Parade:
        return identities_of(
            rules, parade_view.last_copy_cards(rules, pos, parade_view.needed_cards(rules, pos)))
    else:
        return -1


cdef inline int best_score(const Rules* rules, const Position* pos) noexcept nogil:
    if Position is Parade:
        return parade_view.best_score(rules, pos)
    else:
        return -1


cdef inline int is_up(const Rules* rules, const Position* pos, int seat) noexcept nogil:
    if Position is Tower:
        return has(pos.up, 3 * seat)
    else:
        return -1


cdef inline int passes(const Rules* rules, const Position* pos) noexcept nogil:
    if Position is Tower:
        return pos.passes
    else:
        return -1


cdef inline int rejections_left(const Rules* rules, const Position* pos) noexcept nogil:
    if Position is Tower:
        if rules.limits_rejections:
            return rules.max_rejections - pos.rejections
    return -1


cdef inline int offered(const Rules* rules, const Position* pos) noexcept nogil:
    if Position is Tower:
        return -1 if pos.offered == NO_CARD else pos.offered
    else:
        return -1


cdef inline int barred(const Rules* rules, const Position* pos, int seat, int side) noexcept nogil:
    if Position is Tower:
        return slots_of(pos.barred[side], seat)
    else:
        return -1


cdef inline int card_number(const Rules* rules, const Position* pos, int seat,
                            int slot) noexcept nogil:
    if Position is Tower:
        return pos.card_at[3 * seat + slot]
    else:
        return -1


cdef inline int holders(const Rules* rules, const Position* pos, int seat, int slot) noexcept nogil:
    if Position is Tower:
        return tower.holders(rules, pos, pos.card_at[3 * seat + slot])
    else:
        return -1


cdef inline int suits(const Rules* rules) noexcept nogil:
    return rules.suits


cdef inline int ranks(const Rules* rules) noexcept nogil:
    return rules.ranks


cdef inline int copies(const Rules* rules, int identity) noexcept nogil:
    return rules.copies_of[identity]


cdef inline int max_hints(const Rules* rules) noexcept nogil:
    return rules.max_hints >> rules.half_hints


cdef inline int max_booms(const Rules* rules) noexcept nogil:
    return rules.max_booms


cdef inline int max_score(const Rules* rules) noexcept nogil:
    return rules.max_score


cdef inline int switches(const Rules* rules) noexcept nogil:
    return (rules.empty_hints * EMPTY_HINTS | rules.discard_at_max_hints * DISCARD_AT_MAX_HINTS
            | rules.suit_returns_hint * SUIT_RETURNS_HINT | rules.end_when_stuck * END_WHEN_STUCK
            | rules.keep_score_on_boom * KEEP_SCORE_ON_BOOM | rules.ring * RING
            | rules.nonstandard * UNUSUAL | rules.half_hints * HALF_HINTS
            | rules.alternating * ALTERNATING | rules.card_cycle * CARD_CYCLE
            | rules.deck_plays * DECK_PLAYS | rules.all_or_nothing * ALL_OR_NOTHING)


cdef inline int action_kind(const Rules* rules, int action) noexcept nogil:
    return rules.actions[action].kind


cdef inline int action_slot(const Rules* rules, int action) noexcept nogil:
    return rules.actions[action].slot


cdef inline int action_value(const Rules* rules, int action) noexcept nogil:
    return rules.actions[action].value


cdef inline int action_towards(const Rules* rules, int action) noexcept nogil:
    return rules.actions[action].ahead + rules.actions[action].side


cdef inline int play(const Rules* rules, int slot) noexcept nogil:
    return play_action(rules, slot) if rules.kind == PARADE else -1


cdef inline int discard(const Rules* rules, int slot) noexcept nogil:
    return discard_action(rules, slot) if rules.kind == PARADE else -1


cdef inline int hint_suit(const Rules* rules, int ahead, int suit) noexcept nogil:
    return hint_action(rules, ahead, SUITS, suit) if rules.kind == PARADE else -1


cdef inline int hint_rank(const Rules* rules, int ahead, int rank) noexcept nogil:
    return hint_action(rules, ahead, RANKS, rank) if rules.kind == PARADE else -1


cdef inline int suit_hints(const Rules* rules) noexcept nogil:
    return rules.suit_hints


cdef inline int rank_hints(const Rules* rules) noexcept nogil:
    return rules.rank_hints


cdef inline int touched_by(const Rules* rules, int action) noexcept nogil:
    return identities_of(rules, rules.reach[action].cards) if rules.kind == PARADE else -1


cdef inline int inverted(const Rules* rules) noexcept nogil:
    return identities_of(rules, rules.inverted) if rules.kind == PARADE else -1


cdef inline int half_hint(const Rules* rules, const Position* pos) noexcept nogil:
    if Position is Parade:
        return pos.hints & rules.half_hints
    else:
        return -1


cdef inline int barred_kind(const Rules* rules, const Position* pos) noexcept nogil:
    if Position is Parade:
        return pos.barred_kind
    else:
        return -1
