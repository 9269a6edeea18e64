# cython: language_level=3, cdivision=True, boundscheck=False, wraparound=False
# What both games share: a game's options and tables, whose turn it is, and the record of a move.

from libc.string cimport memcpy

from airparade.engine.abi cimport ap_functions
from airparade.engine.bits cimport all_if, u8, u64
from airparade.engine.sets cimport ActionMask, CardSet, IdentitySet, PlaceSet, SeatSet, SlotBytes


# Cython lets no member of a named enum index an array, and outside code does that with these. So
# each of these enums is named by the typedef above it.

ctypedef int Limit
cdef enum:
    MAX_SEATS = 20
    MAX_PARADE_SEATS = 6
    MAX_SLOTS = 6
    MAX_SUITS = 6
    MAX_CARDS = 64     # room for every physical card of either game
    MAX_CODES = 64     # Air Parade's card codes
    MAX_TYPES = 24     # room for Tower's types of card
    MAX_IDENTITIES = 30
    MAX_ACTIONS = 64
    PARADE_BYTES = 256

ctypedef int Absent     # in place of a seat, an action or a card
cdef enum:
    NOBODY = 255
    EVERYONE = 254     # the viewer of a public view
    NO_ACTION = 255
    NO_CARD = 255

ctypedef int GameKind
cdef enum:
    PARADE
    TOWER

ctypedef int Ending     # why a game ended
cdef enum:
    PLAYING
    OUT_OF_BOOMS
    PERFECT
    OUT_OF_TURNS
    STUCK
    ALL_PASSED
    FELL_SHORT         # with all_or_nothing, once a perfect score is out of reach

ctypedef int ActionKind
cdef enum:
    DISCARD
    PLAY
    HINT_SUIT
    HINT_RANK
    PASS
    PUT_DOWN
    OFFER
    REJECT
    ACCEPT
    HINT_TYPE

ctypedef int Outcome     # what a card's leaving brought about
cdef enum:
    SCORED = 1
    REGAINED_HINT = 2
    CYCLED = 4         # with card_cycle, a hint has this times 1 + the slot that moved


# An action id, decoded once when the game is loaded.
cdef struct Action:
    SlotBytes field      # a hint: the suit or rank bits of every slot
    SlotBytes pattern    # a hint: what those bits are in a matching card
    SlotBytes flag       # a hint: its own bit in every slot's mask
    u8 kind
    u8 slot
    u8 ahead       # Air Parade: seats from the mover to the target
    u8 side        # Tower: 0 for the left neighbour, 1 for the right
    u8 value       # the suit, rank or type, from 0


# What a hint of Air Parade touches, and what it teaches. parade/cards.pxd explains the two bytes.
cdef struct Reach:
    u64 codes
    CardSet cards
    u8 byte


cdef struct Rules:
    # These seven are ap_rules in the C header.
    const ap_functions* call
    int players, hand_size, num_actions, identities, observation_size, position_size

    u64 fingerprint    # of the options; Numba's arrays carry it, since they have no types
    const void* kernels
    int layout         # differs between releases whose structs do; Numba's cached code checks it
    GameKind kind
    int card_count, max_hints, max_score
    CardSet all_cards
    u8 sorted_deck[MAX_CARDS]
    u8 copies_of[MAX_IDENTITIES]
    Action actions[MAX_ACTIONS]

    # Air Parade. parade/cards.pxd explains card codes and card sets.
    int suits, ranks, max_booms
    bint empty_hints, discard_at_max_hints, suit_returns_hint, keep_score_on_boom
    bint end_when_stuck, random_first
    bint nonstandard       # a variant, or one of the next five: parade/variants.pxd
    bint half_hints        # `max_hints` and a position's `hints` then count halves
    bint alternating, card_cycle, deck_plays, all_or_nothing
    bint ends_early        # end_when_stuck or all_or_nothing
    int last_round_from    # the cards drawn by then
    int suit_hints, rank_hints
    u8 keeps_score[8]      # by ending
    ActionMask discard_actions, play_actions, hint_actions, actions_at_max_hints
    ActionMask later_suit_hints, later_rank_hints
    ActionMask hints_of_kind[4]
    SlotBytes unknown[2]
    SlotBytes newest_unknown[2]
    CardSet first_cards, top_copies
    CardSet copies[MAX_CODES]
    CardSet top_copy[MAX_CODES]
    CardSet copies_and_next[MAX_CODES]
    ActionMask hints_touching[MAX_CODES]
    CardSet cards_of_suits[64]
    CardSet cards_of_ranks[32]
    CardSet cards_known[2][128]
    IdentitySet identities_known[2][128]
    u64 encoded[2][256]
    IdentitySet identity_bit[MAX_CODES]
    IdentitySet first_identities[64]
    u8 ranks_in[1024]      # of a set of the first suit's cards
    int cards_in_suit
    u8 identity[MAX_CODES]
    u8 returns_hint[MAX_CODES]
    u8 code[MAX_IDENTITIES]
    u8 seat_at[12]
    u8 target_of[MAX_PARADE_SEATS][MAX_ACTIONS]    # [mover, action]: whose hand the action changes
    Reach reach[MAX_ACTIONS]
    u8 learnt[2][6][2][128]    # [SUITS or RANKS, value, touched, a byte]: what the byte becomes

    # Tower. tower/position.pxd explains places and seat sets.
    bint ring, pocket, limits_rejections
    int max_rejections
    SeatSet all_seats
    ActionMask hints_towards[2]
    u8 neighbour[MAX_SEATS + 1][2]

    # Air Parade's cards whose plays and discards swap their effects.
    CardSet inverted


# Both positions start with this.
cdef struct Turn:
    u8 player
    u8 end
    u8 viewer      # a seat or EVERYONE; NOBODY in a full position


# What a move of Air Parade overwrote, in the order of the position's own fields.
cdef struct ParadeUndo:
    u8 hints, booms, turns_left, drawn
    u8 last_action, last_shown, last_outcome, barred_kind
    SlotBytes known[2]     # of the hand that changed
    CardSet discards


cdef struct TowerUndo:
    u8 passes, offered, offer_side
    IdentitySet ruled_out[3]   # of the slots that a hint went to
    PlaceSet barred[2]
    SeatSet up


cdef union Undo:
    ParadeUndo parade
    TowerUndo tower


# A move and what undoes it. It holds public facts only, so views may share it.
cdef struct Move:
    u8 action, player, target
    u8 card        # the identity that left the hand
    u8 touched     # the slots that a hint matched
    u8 outcome
    Undo before


cdef inline void copy_position(const Rules* rules, void* to, const void* source) noexcept nogil:
    # A constant size lets the compiler copy in vector registers.
    if rules.position_size == PARADE_BYTES:
        memcpy(to, source, PARADE_BYTES)
    else:
        memcpy(to, source, rules.position_size)


cdef inline ActionMask without_plays(const Rules* rules, ActionMask legal) noexcept nogil:
    """What `random-safe` picks from: no play while another move is legal."""
    cdef ActionMask others = legal & ~rules.play_actions
    return others | (legal & all_if(others == 0))
