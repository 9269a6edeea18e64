"""What convention_table.pxd describes. It is built for each instruction set."""

from cpython.pycapsule cimport PyCapsule_New
from libc.string cimport memcpy

cimport airparade.bots.expert.conventions as conventions
from airparade.bots.common cimport Board, read_board
from airparade.bots.convention_table cimport Conventions
from airparade.bots.expert.conventions cimport HandBelief, read_hand
from airparade.bots.expert.strategy cimport decide, value_moves
from airparade.bots.expert.weights cimport Weights
from airparade.bots.learned.candidates cimport find_candidates
from airparade.bots.learned.features cimport Memory, Reading, add_view, observe, read_view
from airparade.bots.learned.question cimport (
    TO_JUDGE, TO_LEARN, TO_MOVE, TO_MOVE_IN_INTEGERS, Encoding, Purpose, Question, copy_rows,
)
from airparade.bots.learned.sums cimport Parts, Sums, define_sums, take_apart
from airparade.bots.learned.truth cimport add_deck_order, add_truth
from airparade.engine.parade.view cimport view as make_view
from airparade.native cimport CardSet, Parade, Rules, best_score

from airparade.bots.tuned import tuned_weights

cdef Weights EXPERT = tuned_weights("airparade.bots.expert", "weights.json")
cdef bytearray room_for_parts = bytearray(sizeof(Sums) * sizeof(Parts))
cdef Parts* PARTS = <Parts*><char*>room_for_parts
define_sums(PARTS)


cdef void read(const Rules* rules, const void* table, const void* memory, Purpose purpose,
               Question* question) noexcept nogil:
    cdef const Parade* pos = <const Parade*>table
    cdef const Parade* view = pos
    cdef bint is_to_move = purpose in (TO_MOVE, TO_MOVE_IN_INTEGERS)
    cdef Parade seen
    cdef Reading reading
    if not is_to_move:
        make_view(rules, pos, pos.turn.player, &seen)
        view = &seen
    read_view(rules, view, <const Memory*>memory, &EXPERT, &reading)
    add_view(&reading, &question.for_policy)
    if purpose != TO_JUDGE:
        find_candidates(&reading, &question.choices, &question.in_lanes)
    if purpose in (TO_MOVE, TO_LEARN):
        take_apart(PARTS, &question.in_lanes, question.choices.count, &question.for_policy)
    if is_to_move:
        return
    copy_rows(&question.for_policy, question.for_policy.shared, &question.for_value)
    question.for_value.shared = question.for_policy.shared
    add_truth(&reading, pos, &question.for_value)
    question.anchor = best_score(rules, pos)
    if purpose == TO_LEARN:
        add_deck_order(&reading, pos, &question.for_value)


cdef void suspect(const Rules* rules, const void* seen, const void* memory,
                  CardSet* out) noexcept nogil:
    cdef const Parade* view = <const Parade*>seen
    cdef Board board
    cdef HandBelief hand
    read_board(rules, view, &board)
    read_hand(&board, view, &(<const Memory*>memory).agreed, view.turn.viewer, NULL, &hand)
    memcpy(out, hand.could, hand.slots * sizeof(CardSet))


cdef Conventions functions = Conventions(
    decide, value_moves, conventions.observe, Encoding(read, observe, sizeof(Memory)), suspect,
    PARTS)
table = PyCapsule_New(&functions, "airparade.conventions", NULL)
