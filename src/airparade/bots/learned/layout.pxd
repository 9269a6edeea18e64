# cython: language_level=3, cdivision=True, boundscheck=False, wraparound=False
# The rows of the networks that read hints as `expert` does. Stored weights rest on this order: see
# VERSION in weights.py.

from airparade.bots.learned.question cimport ORIGIN, Row
from airparade.bots.learned.terms cimport (
    BELIEFS, CLASSES, DECKS, FINE_ODDS, HEIGHTS, KEEPS, LIVES, ODDS, PACES, SLOT_SETS, STATUSES,
    TOKENS, WIDTHS, WORTHS,
)
from airparade.native cimport MAX_PARADE_SEATS, MAX_SLOTS

ctypedef int LastMove
cdef enum:
    NO_MOVE
    DISCARDED
    PLAYED
    MISPLAYED
    HINTED_MOVER       # and the next for a rank
    HINTED_OTHER = 6   # the same
    LAST_MOVES = 8

ctypedef int MoveKind
cdef enum:
    A_DISCARD
    A_SURE_PLAY
    A_BET
    A_SUIT_HINT
    A_RANK_HINT
    MOVE_KINDS

ctypedef int Whereabouts   # of a card that is needed
cdef enum:
    WITH_MOVER
    WITH_NEXT
    WITH_OTHER
    IN_DECK_ONCE
    IN_DECK_TWICE
    PLACES

ctypedef int Count
cdef enum:
    FEW = 4            # a count from 0 to 3 or more
    SOME = 8           # to 7 or more
    DEPTHS = 16        # the same, for the draws from a card to one end of the deck
    NEXT_RANKS = 16    # a set of the four ranks after a pile


cdef struct TableRows:
    Row tokens_lives[TOKENS][LIVES]
    Row deck_turns[DECKS][MAX_PARADE_SEATS + 1]
    Row pace_deck[PACES][DECKS]
    Row pace_tokens[PACES][TOKENS]
    Row deck_tokens[DECKS][TOKENS]
    Row deck_lives[DECKS][LIVES]
    Row lost_last_copies[FEW][SOME]
    Row height_needed_deck[HEIGHTS][HEIGHTS][DECKS]
    Row height_in_sight_claimed[HEIGHTS][NEXT_RANKS][FEW]
    Row last_move_tokens[LAST_MOVES][TOKENS]
    Row last_move_shown[LAST_MOVES][SLOT_SETS]
    Row status_tokens[STATUSES][TOKENS]


cdef struct OwnRows:
    Row slot_belief_keep[MAX_SLOTS][BELIEFS][KEEPS]
    Row playable_useless_keep[ODDS][ODDS][KEEPS]
    Row last_copy_keep_soon[ODDS][KEEPS][ODDS]
    Row rank_belief_width[HEIGHTS][BELIEFS][WIDTHS]
    Row public_private[BELIEFS][BELIEFS]
    Row hinted_belief_slot[2][BELIEFS][MAX_SLOTS]


# A hand whose cards are seen.
cdef struct SeenRows:
    Row class_belief_keep[CLASSES][BELIEFS][KEEPS]
    Row slot_class_kept[MAX_SLOTS][CLASSES][2]
    Row rank_class_keep[HEIGHTS][CLASSES][KEEPS]
    Row class_width_named[CLASSES][WIDTHS][4]
    Row misread_class_belief[CLASSES][BELIEFS]
    Row status_tokens[STATUSES][TOKENS]
    Row status_chop[STATUSES][CLASSES + 1]
    Row chop_tokens[CLASSES + 1][TOKENS]
    Row unknown_plays_pace[FEW][PACES]
    Row status_own_status[STATUSES][STATUSES]


cdef struct MoveRows:
    Row tokens_expert[TOKENS][2]
    Row pace[PACES]
    Row deck[DECKS]
    Row worth[WORTHS]
    Row status[STATUSES]
    Row next_chop[CLASSES + 1]


# A play or a discard.
cdef struct CardRows:
    Row slot_keep[MAX_SLOTS][KEEPS]
    Row public_private[BELIEFS][BELIEFS]
    Row rank_width[HEIGHTS][WIDTHS]
    Row playable_lives[FINE_ODDS][LIVES]
    Row useless[FINE_ODDS]
    Row last_copy[FINE_ODDS]
    Row opening[FINE_ODDS]
    Row in_sight[FINE_ODDS]
    Row loss[WORTHS]
    Row last_move_slot_hinted[LAST_MOVES][MAX_SLOTS][2]
    Row alarm_next_chop[CLASSES + 1]


# A hint, by how its target's hand reads after it.
cdef struct HintRows:
    Row class_belief_keep[CLASSES][BELIEFS][KEEPS]
    Row class_before_after[CLASSES][BELIEFS][BELIEFS]
    Row class_rank_fresh[CLASSES][HEIGHTS][2]
    Row class_width_touched[CLASSES][WIDTHS][2]
    Row misread_class_belief[CLASSES][BELIEFS]
    Row status_chop[STATUSES][CLASSES + 1]
    Row status_before_after[STATUSES][STATUSES]
    Row kind_touched[2][SLOT_SETS]
    Row kind_focus[2][CLASSES + 1]
    Row gain[WORTHS]


# What only the value network sees.
cdef struct TruthRows:
    SeenRows own
    Row place_gap_deck[PLACES][HEIGHTS][DECKS]
    Row place_gap_rank[PLACES][HEIGHTS][HEIGHTS]
    Row blind[DECKS]       # it does not see the deck's order; the rest are for when it does
    Row from_bottom_above[DEPTHS][HEIGHTS]
    Row from_top_gap[DEPTHS][HEIGHTS]
    Row next_draws[2][CLASSES]


cdef struct PartnerRows:
    SeenRows hand
    HintRows hint


# The partners come last, so that a smaller table has fewer rows.
cdef struct Layout:
    TableRows table
    OwnRows own
    MoveRows move[MOVE_KINDS]
    CardRows card[2]       # a discard, and a play
    TruthRows truth
    PartnerRows partner[MAX_PARADE_SEATS - 1]


cdef inline Layout* layout() noexcept nogil:
    return <Layout*>&ORIGIN[0]


cdef inline int rows_for(int players) noexcept nogil:
    return sizeof(Layout) - (MAX_PARADE_SEATS - players) * sizeof(PartnerRows)
