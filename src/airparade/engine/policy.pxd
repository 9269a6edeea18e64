# cython: language_level=3, cdivision=True, boundscheck=False, wraparound=False
# Compiled policies, and playing a game with one at each seat. airparade.h has the contract.
#
# A policy is handed views and its own memory, never the position, so it cannot cheat by accident.
# Views lie in ap_positions, since C may copy one by its full size.

from libc.string cimport memset

from airparade.engine.abi cimport ap_position
from airparade.engine.bits cimport u8
from airparade.engine.games cimport (
    Position, apply_and_record, apply_if_legal, is_legal, is_ok, rollout, take_back, view,
)
from airparade.engine.rng cimport Random
from airparade.engine.rules cimport EVERYONE, MAX_SEATS, PLAYING, Move, Rules


cdef enum Uniformity:     # policies that the engine has loops of its own for
    NOT_UNIFORM
    UNIFORM
    UNIFORM_SAFE

cdef enum Failure:
    OBSERVE_FAILED = -1 - 0x7FFFFFFF   # in place of an action that was refused
    MEMORY_ALIGNMENT = 16


ctypedef int (*Decide)(const Rules*, const void*, void*, Random*, const void*) noexcept nogil
ctypedef int (*Observe)(const Rules*, const Move*, const void*, void*, const void*) noexcept nogil
ctypedef double (*Chance)(const Rules*, const void*, const void*, int, const void*) noexcept nogil

# ap_bot in the C header.
cdef struct CompiledPolicy:
    Decide decide
    Observe observe
    Chance chance
    const void* parameters
    size_t memory_size
    bint public_memory


cdef struct Observer:
    const CompiledPolicy* policy
    size_t memory_at
    int viewer


cdef struct Team:
    const Rules* rules     # these two are ap_team in the C header
    size_t memory_size
    const CompiledPolicy* policy[MAX_SEATS]    # NULL at a seat that is played some other way
    size_t memory_at[MAX_SEATS]
    Observer observer[MAX_SEATS]
    int observers
    int uniform            # if every seat has the same uniform policy


cdef inline void seat_policy(Team* team, int seat, const CompiledPolicy* policy) noexcept nogil:
    """Add a seat to a team that began as zeros."""
    cdef int other
    for other in range(seat if policy.public_memory else 0):
        if team.policy[other] == policy:
            team.policy[seat] = policy
            team.memory_at[seat] = team.memory_at[other]
            return
    team.policy[seat] = policy
    team.memory_at[seat] = team.memory_size
    if policy.observe:
        team.observer[team.observers] = Observer(
            policy, team.memory_size, EVERYONE if policy.public_memory else seat)
        team.observers += 1
    team.memory_size += (policy.memory_size + MEMORY_ALIGNMENT - 1) & ~(MEMORY_ALIGNMENT - 1)


cdef inline int choose(const Team* team, char* memory, const Position* pos,
                       Random* rng) noexcept nogil:
    cdef ap_position seen
    cdef int seat = pos.turn.player
    cdef const CompiledPolicy* policy = team.policy[seat]
    if pos.turn.end:
        return -1
    view(team.rules, pos, seat, <Position*>&seen)
    return policy.decide(team.rules, &seen, memory + team.memory_at[seat], rng, policy.parameters)


cdef inline int show_move(const Team* team, char* memory, const Position* pos,
                          const Move* move) noexcept nogil:
    """Let every memory see the move that led to a position; -1 if one fails."""
    cdef ap_position seen
    cdef const Observer* one
    cdef int index
    for index in range(team.observers):
        one = &team.observer[index]
        view(team.rules, pos, one.viewer, <Position*>&seen)
        if one.policy.observe(
                team.rules, move, &seen, memory + one.memory_at, one.policy.parameters) < 0:
            return -1
    return 0


cdef inline int advance(const Team* team, char* memory, Position* pos, int action,
                        Move* move) noexcept nogil:
    if not is_legal(team.rules, pos, action):
        return -1
    apply_and_record(team.rules, pos, action, move)
    return show_move(team, memory, pos, move)


cdef inline int play_out(const Team* team, char* memory, Position* pos, Random* rng,
                         int* refused) noexcept nogil:
    """Play to the end and count the moves; or stop with -1, and the action in `refused`."""
    cdef Move move
    cdef int action
    cdef int moves = 0
    if team.uniform:
        return rollout(team.rules, pos, rng, team.uniform == UNIFORM_SAFE)
    while not pos.turn.end:
        action = choose(team, memory, pos, rng)
        if not is_legal(team.rules, pos, action):
            refused[0] = action
            return -1
        apply_and_record(team.rules, pos, action, &move)
        if show_move(team, memory, pos, &move) < 0:
            refused[0] = OBSERVE_FAILED
            return -1
        moves += 1
    return moves


cdef inline int recall(const Team* team, char* memory, const Position* now, const Move* moves,
                       int turns) noexcept nogil:
    """Rebuild the memories from the views that each seat would have had; -1 on failure."""
    cdef Position pos = now[0]
    cdef int turn
    memset(memory, 0, team.memory_size)
    if not team.observers:
        return 0
    for turn in range(turns - 1, -1, -1):
        if not take_back(team.rules, &pos, &moves[turn]):
            return -1
    if turns and not is_ok(team.rules, &pos):
        return -1
    for turn in range(turns):
        if not apply_if_legal(team.rules, &pos, moves[turn].action):
            return -1
        # The real game went on, even if these cards would have left it stuck.
        pos.turn.end = now.turn.end if turn == turns - 1 else <u8>PLAYING
        if show_move(team, memory, &pos, &moves[turn]) < 0:
            return -1
    return 0
