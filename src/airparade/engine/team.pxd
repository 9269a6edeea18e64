# cython: language_level=3, cdivision=True, boundscheck=False, wraparound=False
# Compiled policies, a team of them, and asking one. airparade.h has the contract.
#
# A policy is handed views and its own memory, never the position, so it cannot cheat by accident.
# Views lie in ap_positions, since C may copy one by its full size.

from libc.string cimport memset

from airparade.engine.bits cimport pop_lowest
from airparade.engine.chances cimport drawn, legal_weight, write_shares
from airparade.engine.games cimport view
from airparade.engine.rng cimport Random
from airparade.engine.rules cimport EVERYONE, MAX_ACTIONS, MAX_SEATS, PARADE, Move, Rules
from airparade.engine.sets cimport ActionMask, CardSet, is_among

cdef enum Uniformity:  # policies that the engine has loops of its own for
    NOT_UNIFORM
    UNIFORM
    UNIFORM_SAFE

cdef enum Failure:     # in place of an action that was refused
    POLICY_FAILED = -1 - 0x7FFFFFFF    # its observe or its weigh has returned -1
    BAD_WEIGHTS

cdef enum TeamSizes:
    MEMORY_ALIGNMENT = 16
    MOST_TRIALS = 1000     # of a random policy that gives no chances, about one view
    MOVES_AT_ONCE = 16     # of one call of play_moves


ctypedef int (*Decide)(const Rules*, const void*, void*, Random*, const void*) noexcept nogil
ctypedef int (*Observe)(const Rules*, const Move*, const void*, void*, const void*) noexcept nogil
ctypedef double (*Chance)(const Rules*, const void*, const void*, int, const void*) noexcept nogil
ctypedef int (*Weigh)(const Rules*, const void**, const void**, int, double*,
                      const void*) noexcept nogil

# ap_bot in the C header. Outside code lists its members in order, so it can get no more.
cdef struct CompiledPolicy:
    Decide decide
    Observe observe
    Chance chance
    const void* parameters
    size_t memory_size
    bint public_memory


# What a built-in bot can tell a search beside its moves. Only `estimate` cannot be NULL.
cdef struct Insight:
    # For each of the viewer's slots, the cards that the conventions allow.
    void (*suspect)(const Rules*, const void* view, const void* memory, CardSet* out) noexcept nogil
    # The final score that it expects of a position in progress, with the hands known.
    double (*estimate)(const Rules*, const void* pos, const void* memory,
                       const void* parameters) noexcept nogil
    # airparade.h's ap_evaluate, for a bot without a memory.
    void (*evaluate)(const Rules*, const char* positions, size_t stride, size_t count,
                     float* chances, float* values, const void* parameters) noexcept nogil
    const void* parameters
    int outputs        # of a Network, which has no value in a game with so many actions


# A compiled policy with all of its optional parts. It starts as ap_private_player in the C header.
cdef struct Player:
    CompiledPolicy policy
    Weigh weigh
    const Insight* insight


cdef struct Observer:
    const CompiledPolicy* policy
    size_t memory_at
    int viewer


# The compiled seats of a Lineup, as native code sees them.
cdef struct Team:
    const Rules* rules     # these two are ap_team in the C header
    size_t memory_size
    const Player* player[MAX_SEATS]    # NULL at a seat that is played some other way
    size_t memory_at[MAX_SEATS]
    Observer observer[MAX_SEATS]
    int observers
    Uniformity uniform     # if every seat has the same uniform policy


cdef inline bint has_value(const Rules* rules, const Player* player) noexcept nogil:
    return player.insight != NULL and player.insight.outputs != rules.num_actions


cdef inline int known_score(const Rules* rules, const void* pos) noexcept nogil:
    """What a value's points to come are added to. No seat knows Tower's score."""
    return rules.call.score(rules, pos) if rules.kind == PARADE else 0


cdef inline void seat_player(Team* team, int seat, const Player* player) noexcept nogil:
    """Add a seat to a team that began as zeros."""
    cdef const CompiledPolicy* policy = &player.policy
    cdef int other
    team.player[seat] = player
    if policy.public_memory:
        for other in range(seat):
            if team.player[other] == player:
                team.memory_at[seat] = team.memory_at[other]
                return
    team.memory_at[seat] = team.memory_size
    if policy.observe:
        team.observer[team.observers] = Observer(
            policy, team.memory_size, EVERYONE if policy.public_memory else seat)
        team.observers += 1
    team.memory_size += (policy.memory_size + MEMORY_ALIGNMENT - 1) & -<int>MEMORY_ALIGNMENT


# Asking one policy about its views. A result below 0 is a Failure, or an illegal action.

cdef inline int weigh_views(const Rules* rules, const Player* player, const void** views,
                            const void** memories, int count, double* weights,
                            double* totals) noexcept nogil:
    """Write weights[view, action] by the policy's `weigh`, and each view's total of the legal."""
    cdef int row
    memset(weights, 0, count * rules.num_actions * sizeof(double))
    if player.weigh(rules, views, memories, count, weights, player.policy.parameters) < 0:
        return POLICY_FAILED
    for row in range(count):
        totals[row] = legal_weight(weights + row * rules.num_actions,
                                   rules.call.legal_mask(rules, views[row]))
        if totals[row] == 0:
            return BAD_WEIGHTS
    return 0


cdef inline int decide_by_weight(const Rules* rules, const Player* player, const void* seen,
                                 const void* memory, Random* rng) noexcept nogil:
    cdef double weights[MAX_ACTIONS]
    cdef double total = 0
    cdef int failure = weigh_views(rules, player, &seen, &memory, 1, weights, &total)
    if failure:
        return failure
    return drawn(weights, rules.call.legal_mask(rules, seen), total, rng)


cdef inline int decide(const Rules* rules, const Player* player, const void* seen, void* memory,
                       Random* rng) noexcept nogil:
    if player.policy.decide:
        return player.policy.decide(rules, seen, memory, rng, player.policy.parameters)
    return decide_by_weight(rules, player, seen, memory, rng)


cdef inline int find_chances(const Rules* rules, const Player* player, const void* seen,
                             void* memory, Random* rng, ActionMask wanted, int trials,
                             double* chances, int* refused) noexcept nogil:
    """Write chances[action], at least for the `wanted` actions; or -1, and why in `refused`.

    A policy that gives no chances is asked once, or `trials` times if it draws from `rng`.
    """
    cdef const void* read_only = memory
    cdef ActionMask legal = rules.call.legal_mask(rules, seen)
    cdef double total = 0
    cdef int action
    cdef int asked = 0
    cdef Random before = rng[0]
    if player.weigh:
        refused[0] = weigh_views(rules, player, &seen, &read_only, 1, chances, &total)
        if refused[0]:
            return -1
        write_shares(chances, legal, total, rules.num_actions, chances)
        return 0
    memset(chances, 0, rules.num_actions * sizeof(double))
    if player.policy.chance:
        wanted &= legal
        while wanted:
            action = pop_lowest(&wanted)
            chances[action] = player.policy.chance(
                rules, seen, memory, action, player.policy.parameters)
        return 0
    while asked == 0 or (asked < trials and rng.state != before.state):
        action = decide(rules, player, seen, memory, rng)
        if not is_among(legal, action):
            refused[0] = action
            return -1
        chances[action] += 1
        asked += 1
    if asked > 1:
        write_shares(chances, legal, asked, rules.num_actions, chances)
    return 0
