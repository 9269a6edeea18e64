# cython: language_level=3, cdivision=True, boundscheck=False, wraparound=False
# All else that a Python View or Game can tell, one number at a time, for outside code.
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
    """The seat whose view this is; EVERYONE in a public view, NOBODY in a position."""
    return pos.turn.viewer


cdef inline int ending(const Rules* rules, const Position* pos) noexcept nogil:
    """Why the game is over, such as OUT_OF_BOOMS; PLAYING while it goes on."""
    return pos.turn.end


cdef inline int cards_held(const Rules* rules, const Position* pos, int seat) noexcept nogil:
    """The cards in a seat's hand."""
    if Position is Parade:
        return parade.hand_length(pos, seat)
    else:
        return rules.hand_size


cdef inline int booms(const Rules* rules, const Position* pos) noexcept nogil:
    """The boom tokens left."""
    if Position is Parade:
        return pos.booms
    else:
        return -1


cdef inline int deck_size(const Rules* rules, const Position* pos) noexcept nogil:
    """The cards left to draw."""
    if Position is Parade:
        return parade.deck_size(rules, pos)
    else:
        return -1


cdef inline int turns_left(const Rules* rules, const Position* pos) noexcept nogil:
    """The turns left in the last round; the number of players until the deck is empty."""
    if Position is Parade:
        return pos.turns_left
    else:
        return -1


cdef inline int pile(const Rules* rules, const Position* pos, int suit) noexcept nogil:
    """The height of a suit's pile."""
    if Position is Parade:
        return parade.pile(rules, pos, suit)
    else:
        return -1


cdef inline int cards_played(const Rules* rules, const Position* pos) noexcept nogil:
    """The cards on all the piles."""
    if Position is Parade:
        return popcount(pos.played)
    else:
        return -1


cdef inline int discarded(const Rules* rules, const Position* pos, int identity) noexcept nogil:
    """The copies of a card among the discards."""
    if Position is Parade:
        return popcount(pos.discards & rules.copies[rules.code[identity]])
    else:
        return -1


cdef inline int named(const Rules* rules, const Position* pos, int seat, int slot) noexcept nogil:
    """Bit 0 if a hint has named the card's suit, and bit 1 for its rank."""
    if Position is Parade:
        return parade.named(&pos.hands[seat], slot)
    else:
        return -1


cdef inline int useless(const Rules* rules, const Position* pos) noexcept nogil:
    """The identities that are played already or cut off by discards."""
    if Position is Parade:
        return identities_of(rules, rules.all_cards & ~parade_view.needed_cards(rules, pos))
    else:
        return -1


cdef inline int last_copies(const Rules* rules, const Position* pos) noexcept nogil:
    """The identities that are still needed and have one copy left."""
    if Position is Parade:
        return identities_of(
            rules, parade_view.last_copy_cards(rules, pos, parade_view.needed_cards(rules, pos)))
    else:
        return -1


cdef inline int best_score(const Rules* rules, const Position* pos) noexcept nogil:
    """The best score that the discards and the draws left still allow."""
    if Position is Parade:
        return parade_view.best_score(rules, pos)
    else:
        return -1


cdef inline int is_up(const Rules* rules, const Position* pos, int seat) noexcept nogil:
    """Whether a seat is still up."""
    if Position is Tower:
        return has(pos.up, 3 * seat)
    else:
        return -1


cdef inline int passes(const Rules* rules, const Position* pos) noexcept nogil:
    """The current run of passes."""
    if Position is Tower:
        return pos.passes
    else:
        return -1


cdef inline int offered(const Rules* rules, const Position* pos) noexcept nogil:
    """3 * seat + slot of the offer that the mover must answer, or -1."""
    if Position is Tower:
        return -1 if pos.offered == NO_CARD else pos.offered
    else:
        return -1


cdef inline int barred(const Rules* rules, const Position* pos, int seat, int side) noexcept nogil:
    """The slots that a seat may not offer to that side, as bits."""
    if Position is Tower:
        return slots_of(pos.barred[side], seat)
    else:
        return -1


cdef inline int card_number(const Rules* rules, const Position* pos, int seat,
                            int slot) noexcept nogil:
    """The physical card in a slot: its position in the deck as dealt."""
    if Position is Tower:
        return pos.card_at[3 * seat + slot]
    else:
        return -1


cdef inline int holders(const Rules* rules, const Position* pos, int seat, int slot) noexcept nogil:
    """The seats that have held a card, as bits."""
    if Position is Tower:
        return tower.holders(rules, pos, pos.card_at[3 * seat + slot])
    else:
        return -1


cdef inline int suits(const Rules* rules) noexcept nogil:
    """The number of suits; 0 in Tower."""
    return rules.suits


cdef inline int ranks(const Rules* rules) noexcept nogil:
    """The number of ranks; 0 in Tower."""
    return rules.ranks


cdef inline int copies(const Rules* rules, int identity) noexcept nogil:
    """The copies of a card in the game."""
    return rules.copies_of[identity]


cdef inline int max_hints(const Rules* rules) noexcept nogil:
    """The hint tokens; in Tower, each seat's hints."""
    return rules.max_hints >> rules.half_hints


cdef inline int max_booms(const Rules* rules) noexcept nogil:
    """The boom tokens."""
    return rules.max_booms


cdef inline int max_score(const Rules* rules) noexcept nogil:
    """The score of a perfect game."""
    return rules.max_score


cdef inline int switches(const Rules* rules) noexcept nogil:
    """The options that are on, as bits such as EMPTY_HINTS."""
    return (rules.empty_hints * EMPTY_HINTS | rules.discard_at_max_hints * DISCARD_AT_MAX_HINTS
            | rules.suit_returns_hint * SUIT_RETURNS_HINT | rules.end_when_stuck * END_WHEN_STUCK
            | rules.keep_score_on_boom * KEEP_SCORE_ON_BOOM | rules.ring * RING
            | rules.nonstandard * UNUSUAL | rules.half_hints * HALF_HINTS
            | rules.alternating * ALTERNATING | rules.card_cycle * CARD_CYCLE
            | rules.deck_plays * DECK_PLAYS | rules.all_or_nothing * ALL_OR_NOTHING)


cdef inline int action_kind(const Rules* rules, int action) noexcept nogil:
    """What an action does, such as PLAY or HINT_SUIT."""
    return rules.actions[action].kind


cdef inline int action_slot(const Rules* rules, int action) noexcept nogil:
    """The slot that an action plays, discards, offers or hands back."""
    return rules.actions[action].slot


cdef inline int action_value(const Rules* rules, int action) noexcept nogil:
    """The suit, rank or type that a hint names, from 0. In a variant, its place among its kind."""
    return rules.actions[action].value


cdef inline int action_towards(const Rules* rules, int action) noexcept nogil:
    """The seats from the mover to a hint's target; in Tower, the side."""
    return rules.actions[action].ahead + rules.actions[action].side


cdef inline int play(const Rules* rules, int slot) noexcept nogil:
    """The action that plays a slot."""
    return play_action(rules, slot) if rules.kind == PARADE else -1


cdef inline int discard(const Rules* rules, int slot) noexcept nogil:
    """The action that discards a slot."""
    return discard_action(rules, slot) if rules.kind == PARADE else -1


cdef inline int hint_suit(const Rules* rules, int ahead, int suit) noexcept nogil:
    """The action that hints a suit to the player so many seats after the mover."""
    return hint_action(rules, ahead, SUITS, suit) if rules.kind == PARADE else -1


cdef inline int hint_rank(const Rules* rules, int ahead, int rank) noexcept nogil:
    """The same for a rank, counted from 0."""
    return hint_action(rules, ahead, RANKS, rank) if rules.kind == PARADE else -1


cdef inline int suit_hints(const Rules* rules) noexcept nogil:
    """The number of values that `hint_suit` takes. Only in a variant can it differ from `suits`."""
    return rules.suit_hints


cdef inline int rank_hints(const Rules* rules) noexcept nogil:
    """The same for `hint_rank`."""
    return rules.rank_hints


cdef inline int touched_by(const Rules* rules, int action) noexcept nogil:
    """The identities that a hint touches; 0 for any other action."""
    return identities_of(rules, rules.reach[action].cards) if rules.kind == PARADE else -1


cdef inline int half_hint(const Rules* rules, const Position* pos) noexcept nogil:
    """1 if there is half a token beyond `hints_left`."""
    if Position is Parade:
        return pos.hints & rules.half_hints
    else:
        return -1


cdef inline int barred_kind(const Rules* rules, const Position* pos) noexcept nogil:
    """With ALTERNATING, the kind that the next hint may not have; else 0."""
    if Position is Parade:
        return pos.barred_kind
    else:
        return -1
