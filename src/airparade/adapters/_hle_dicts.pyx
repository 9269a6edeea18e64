"""HLE's observation dicts, compiled because building them is nearly all of a step's cost."""

from airparade._core cimport Node, State
from airparade.adapters._hle_state cimport name_every_card, vector_of
from airparade.engine.bits cimport bit, byte_at, lowest_index, pop_lowest, u64
from airparade.engine.parade.cards cimport (
    NAMED, RANKS, SUITS, discard_action, play_action, rank_of, suit_of,
)
from airparade.engine.parade.moves cimport moves_while_playing
from airparade.engine.parade.position cimport Parade, code_at, deck_size, hand_length, pile
from airparade.engine.rules cimport NO_CARD, SCORED, Rules
from airparade.engine.sets cimport ActionMask

from airparade.adapters.pyhanabi import COLOR_CHAR, AgentObservationType, HanabiObservation

# Agents may change what they are given, so each gets copies of these.
cdef list COLORS = [*COLOR_CHAR, None]
cdef list CARDS = [{"color": COLORS[suit_of(code)] if code < 48 else None,
                    "rank": rank_of(code) - 1} for code in range(64)]
cdef list HINTS = [{"color": color, "rank": rank} for color in COLORS for rank in [*range(5), None]]


cdef inline int named_value(u64 known, int slot) noexcept:
    return lowest_index(byte_at(known, slot)) if byte_at(known, slot) & NAMED else 5


cdef list discards_in_order(State state):
    cdef Node node = state.last
    cards = []
    while node is not None:
        if node.move.card != NO_CARD and not node.move.outcome & SCORED:
            cards.append(CARDS[state.rules.code[node.move.card]])
        node = node.parent
    return cards[::-1]


cdef list legal_ids(const Rules* rules, const Parade* pos):
    """HLE lists the next player's moves even when the game is over."""
    cdef ActionMask legal = moves_while_playing(rules, pos)
    cdef int slot
    for slot in range(hand_length(pos, pos.turn.player), rules.hand_size):
        legal &= ~(bit(discard_action(rules, slot)) | bit(play_action(rules, slot)))
    ids = []
    while legal:
        ids.append(pop_lowest(&legal))
    return ids


def observation_dicts(game, State state not None, int size):
    cdef Parade shown = state.parade("an HLE observation")[0]
    cdef Parade* pos = &shown
    cdef const Rules* rules = state.rules
    cdef int observer, seat, slot
    kind = game.observation_type()
    cdef bint seer = kind == AgentObservationType.SEER
    cdef bint told = kind != AgentObservationType.MINIMAL
    cdef list moves = game.moves
    cdef list discards = discards_in_order(state)
    if not 0 <= size <= rules.observation_size or rules.suits > 5:
        raise ValueError("HLE has no such observation")
    if seer:
        name_every_card(rules, pos)
    fireworks = {COLORS[suit]: pile(rules, pos, suit) for suit in range(rules.suits)}
    observations = []
    for observer in range(rules.players):
        hands = []
        knowledge = []
        for seat in range(observer, observer + rules.players):
            seat = rules.seat_at[seat]
            hands.append([
                (<dict?>CARDS[code_at(pos, seat, slot) if seer or seat != observer else 0]).copy()
                for slot in range(hand_length(pos, seat))])
            knowledge.append([
                (<dict?>HINTS[6 * named_value(pos.hands[seat].known[SUITS], slot)
                              + named_value(pos.hands[seat].known[RANKS], slot)
                              if told else -1]).copy()
                for slot in range(hand_length(pos, seat))])
        ids = legal_ids(rules, pos) if observer == pos.turn.player else []
        observations.append({
            "current_player": pos.turn.player,
            "current_player_offset": rules.seat_at[pos.turn.player + rules.players - observer],
            "life_tokens": pos.booms,
            "information_tokens": pos.hints,
            "num_players": rules.players,
            "deck_size": deck_size(rules, pos),
            "fireworks": fireworks.copy(),
            "legal_moves": [(<dict?>moves[action]).copy() for action in ids],
            "legal_moves_as_int": ids,
            "observed_hands": hands,
            "discard_pile": [(<dict?>card).copy() for card in discards],
            "card_knowledge": knowledge,
            "vectorized": vector_of(rules, pos, observer, size),
            "pyhanabi": HanabiObservation(game, state, observer),
        })
    return {"player_observations": observations, "current_player": pos.turn.player}
