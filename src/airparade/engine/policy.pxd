# cython: language_level=3, cdivision=True, boundscheck=False, wraparound=False
# Compiled policies, and playing a game with one at each seat. airparade.h has the contract.
#
# A policy is handed views and its own memory, never the position, so it cannot cheat by accident.
# Views lie in ap_positions, since C may copy one by its full size.

from libc.math cimport NAN
from libc.string cimport memset

from airparade.engine.abi cimport ap_position
from airparade.engine.bits cimport pop_lowest, u8
from airparade.engine.chances cimport drawn, legal_weight, write_shares
from airparade.engine.games cimport (
    Position, apply_and_record, apply_if_legal, is_legal, is_ok, rollout, score, take_back, view,
)
from airparade.engine.rng cimport Random, rng_new
from airparade.engine.rules cimport EVERYONE, MAX_ACTIONS, MAX_SEATS, PLAYING, Move, Rules
from airparade.engine.sets cimport EVERY_ACTION, ActionMask, CardSet, is_among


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


# What a built-in bot can tell a search beside its moves.
cdef struct Insight:
    # For each of the viewer's slots, the cards that the conventions allow.
    void (*suspect)(const Rules*, const void* view, const void* memory, CardSet* out) noexcept nogil
    # The final score that it expects of a position in progress, with the hands known.
    double (*estimate)(const Rules*, const void* pos, const void* memory,
                       const void* parameters) noexcept nogil
    const void* parameters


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


# A team in one game.

cdef inline int choose(const Team* team, char* memory, const Position* pos,
                       Random* rng) noexcept nogil:
    cdef ap_position seen
    cdef int seat = pos.turn.player
    if pos.turn.end:
        return -1
    view(team.rules, pos, seat, <Position*>&seen)
    return decide(team.rules, team.player[seat], &seen, memory + team.memory_at[seat], rng)


cdef inline int probabilities(const Team* team, char* memory, const Position* pos,
                              double* out) noexcept nogil:
    """The mover's chance for each action; -1 once the game is over, or on failure."""
    cdef ap_position seen
    cdef Random rng = rng_new(0)
    cdef int seat = pos.turn.player
    cdef int refused = 0
    if pos.turn.end:
        return -1
    view(team.rules, pos, seat, <Position*>&seen)
    return find_chances(team.rules, team.player[seat], &seen, memory + team.memory_at[seat], &rng,
                        EVERY_ACTION, MOST_TRIALS, out, &refused)


cdef inline double estimate(const Team* team, const char* memory,
                            const Position* pos) noexcept nogil:
    """The final score, or what the mover's value network expects; NaN if it has none."""
    cdef int seat = pos.turn.player
    if pos.turn.end:
        return score(team.rules, pos)
    cdef const Insight* insight = team.player[seat].insight
    if insight == NULL:
        return NAN
    return insight.estimate(team.rules, pos, memory + team.memory_at[seat], insight.parameters)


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


cdef inline int play_moves(const Team* team, char* memory, Position* pos, Random* rng, int most,
                           Move* moves, int* refused) noexcept nogil:
    """The one loop in which compiled policies play. It makes up to `most` moves, writes them to
    `moves` and counts them. It stops sooner at the end, or at a seat that the team does not have.
    If a policy fails it gives -1, and why in `refused`."""
    cdef int action
    cdef int made = 0
    while made < most and not pos.turn.end and team.player[pos.turn.player]:
        action = choose(team, memory, pos, rng)
        if not is_legal(team.rules, pos, action):
            refused[0] = action
            return -1
        apply_and_record(team.rules, pos, action, &moves[made])
        if show_move(team, memory, pos, &moves[made]) < 0:
            refused[0] = POLICY_FAILED
            return -1
        made += 1
    return made


cdef inline int play_out(const Team* team, char* memory, Position* pos, Random* rng) noexcept nogil:
    """Play the position itself to the end. The number of moves, or -1 if a policy failed."""
    cdef Move moves[MOVES_AT_ONCE]
    cdef int made
    cdef int total = 0
    cdef int refused = 0
    if team.uniform:
        return rollout(team.rules, pos, rng, team.uniform == UNIFORM_SAFE)
    while not pos.turn.end:
        made = play_moves(team, memory, pos, rng, MOVES_AT_ONCE, moves, &refused)
        if made < 0:
            return -1
        total += made
    return total


cdef inline int recall(const Team* team, char* memory, const Position* now, const Move* moves,
                       int turns) noexcept nogil:
    """Rebuild the memories: take the moves back, and show them again. -1 on failure."""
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
