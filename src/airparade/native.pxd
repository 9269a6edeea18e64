# cython: language_level=3, cdivision=True, boundscheck=False, wraparound=False
# The engine for outside Cython code: `from airparade.native cimport ...`. docs/native.md
# describes each name. The functions are inline, so they cost what they cost in the core.

from cpython.pycapsule cimport PyCapsule_New, PyCapsule_SetContext
from libc.stdint cimport int64_t, uint64_t

from airparade.engine.abi cimport (
    AP_MAX_VIEWS, AP_NO_HAND_FITS, AP_POLICY_CAPSULE, AP_SAMPLED, AP_TOO_COMPLEX, ap_bot,
    ap_bot_capsule, ap_load_history, ap_move, ap_private_load, ap_private_state,
    ap_rules_of, ap_team_of, ap_weigh, ap_weighing_bot_capsule,
)
from airparade.engine.bits cimport (
    all_if, lowest_index, pop_lowest, popcount,
)
from airparade.engine.facts cimport (
    ALL_OR_NOTHING, ALTERNATING, CARD_CYCLE, DECK_PLAYS, DISCARD_AT_MAX_HINTS, EMPTY_HINTS,
    END_WHEN_STUCK, HALF_HINTS, KEEP_SCORE_ON_BOOM, RING, SUIT_RETURNS_HINT, UNUSUAL,
)
from airparade.engine.games cimport (
    Position, apply, apply_if_legal, card, choose_draw, copy, count_hands, deal_deck, deck_overlay,
    done, hints_left, key, legal_mask, loose_key, new_game, observation, overlay, playable, player,
    rollout, sample, score, slot_mask, view, view_before,
)
from airparade.engine.layout cimport assert_layout
from airparade.engine.parade.cards cimport rank_of, suit_of
from airparade.engine.parade.position cimport Parade, code_at
from airparade.engine.parade.reading cimport (
    cards_after, cards_like, cards_of_rank, cards_touched, count_identities, inverted_cards,
    lowest_code, playable_cards, possible_cards, possible_cards_before, seat_after, slots_named,
    slots_named_before, slots_touched,
)
from airparade.engine.parade.view cimport in_play, last_copy_cards, needed_cards, unseen_by_both
from airparade.engine.policy cimport advance, choose, estimate, play_out, probabilities, recall
from airparade.engine.team cimport Chance, CompiledPolicy, Decide, Observe, Team, Weigh
from airparade.engine.rng cimport (
    Random, rng_below, rng_new, rng_next, rng_pick, seed_of_game,
)
from airparade.engine.rules cimport (
    ACCEPT, ALL_PASSED, CYCLED, DISCARD, EVERYONE, FELL_SHORT, HINT_RANK, HINT_SUIT, HINT_TYPE,
    MAX_ACTIONS, MAX_PARADE_SEATS, MAX_SLOTS, NO_CARD, NOBODY, OFFER, OUT_OF_BOOMS, OUT_OF_TURNS,
    PASS, PERFECT, PLAY, PLAYING, PUT_DOWN, REGAINED_HINT, REJECT, SCORED, STUCK, TOWER, Move,
    Rules,
)
from airparade.engine.sets cimport ActionMask, CardSet, IdentitySet, SlotSet
from airparade.engine.tower.position cimport Tower

include "engine/fact_names.pxi"

ctypedef int (*Policy)(const Rules*, const void* view, Random*, void* context) noexcept nogil


cdef inline const Rules* rules_of(object game) except NULL:
    """Valid while the Game lives. ImportError if this module was built for another version."""
    assert_layout()
    return <const Rules*>ap_rules_of(game)


cdef inline bint is_tower(const Rules* rules) noexcept nogil:
    return rules.kind == TOWER


cdef inline int load_table(object table, const char* name, Position* out) except -1:
    cdef bint wants_tower = Position is Tower
    if is_tower(rules_of(getattr(table, "game", table))) != wants_tower:
        raise TypeError("a Tower position needs a Tower struct, and any other a Parade struct")
    return ap_private_load(table, name, out)


cdef inline int load_state(object state, Position* out) except -1:
    return load_table(state, "airparade.State", out)


cdef inline int load_view(object seen, Position* out) except -1:
    return load_table(seen, "airparade.View", out)


cdef inline object to_state(object game, const Position* pos, const Move* moves, int turns):
    """`moves` become its history: all that led to the position, the last few, or none."""
    cdef bint wants_tower = Position is Tower
    if is_tower(rules_of(game)) != wants_tower:
        raise TypeError("a Tower position needs a Tower struct, and any other a Parade struct")
    return ap_private_state(game, pos, <const ap_move*>moves, turns)


cdef inline object policy_capsule(Policy decide, void* context):
    """What `simulate` and `rollout` take as a policy. `context` must outlive it."""
    capsule = PyCapsule_New(<void*>decide, AP_POLICY_CAPSULE, NULL)
    PyCapsule_SetContext(capsule, context)
    return capsule


cdef inline object bot_capsule(CompiledPolicy policy):
    """The same for a policy with memory. Its `parameters` must outlive the capsule."""
    return ap_bot_capsule(<ap_bot*>&policy)


cdef inline object weighing_bot_capsule(CompiledPolicy policy, Weigh weigh):
    """The same for a policy that gives a weight for every action. Its `decide` may be NULL."""
    return ap_weighing_bot_capsule(<ap_bot*>&policy, <ap_weigh>weigh)


cdef inline const Team* team_of(object lineup) except NULL:
    """The compiled policies of a Lineup, valid while it lives."""
    return <const Team*>ap_team_of(lineup)


cdef inline int evaluate(const Team* team, char* memories, const Position* positions, size_t count,
                         float* chances, float* values) noexcept nogil:
    return team.rules.call.evaluate(
        team, memories, positions, sizeof(positions[0]), count, chances, values)


cdef inline int odds(const Rules* rules, const Position* pos, int target, void* room, size_t size,
                     int64_t budget, double* chances) noexcept nogil:
    return rules.call.odds(rules, pos, target, room, size, budget, chances, NULL, NULL)


cdef inline size_t belief_size(const Team* team, int hands) noexcept nogil:
    return team.rules.call.belief_size(team, hands)


cdef inline int believe(const Team* team, void* belief, int hands, const Position* seen,
                        const Move* moves, int turns, double floor, uint64_t seed) noexcept nogil:
    """airparade.h has the contract of these three."""
    return team.rules.call.believe(team, belief, hands, seen, moves, turns, floor, seed)


cdef inline bint sample_belief(const Team* team, const void* belief, Random* rng,
                               Position* out) noexcept nogil:
    return team.rules.call.sample_belief(team, belief, rng, out)


cdef inline int load_history(object table, Move* out, int most) except -1:
    """Copy the first `most` moves of a State or a View, and return how many it has in all."""
    return ap_load_history(table, <ap_move*>out, most)
