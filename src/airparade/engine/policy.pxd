# cython: language_level=3, cdivision=True, boundscheck=False, wraparound=False
# Playing one game with a team of compiled policies.

from libc.math cimport NAN
from libc.string cimport memset

from airparade.engine.abi cimport ap_position
from airparade.engine.bits cimport u8
from airparade.engine.games cimport (
    Position, apply_and_record, apply_if_legal, is_legal, is_ok, rollout, score, take_back, view,
)
from airparade.engine.rng cimport Random, rng_new
from airparade.engine.rules cimport MAX_ACTIONS, PLAYING, Move, Turn
from airparade.engine.sets cimport EVERY_ACTION
from airparade.engine.team cimport (
    MOST_TRIALS, MOVES_AT_ONCE, POLICY_FAILED, UNIFORM_SAFE, Insight, Observer, Player, Team,
    decide, find_chances, has_value, known_score,
)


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
    if not has_value(team.rules, team.player[seat]):
        return NAN
    return insight.estimate(team.rules, pos, memory + team.memory_at[seat], insight.parameters)


cdef inline int evaluate_one(const Team* team, char* memory, const Position* pos, float* chances,
                             float* value) noexcept nogil:
    cdef double found[MAX_ACTIONS]
    cdef int action
    memset(found, 0, sizeof(found))
    value[0] = 0
    if not pos.turn.end:
        if team.rules.call.probabilities(team, memory, pos, found) < 0:
            return -1
        value[0] = team.rules.call.estimate(team, memory, pos) - known_score(team.rules, pos)
    for action in range(team.rules.num_actions):
        chances[action] = found[action]
    return 0


cdef inline int evaluate(const Team* team, char* memories, const Position* positions,
                         size_t stride, size_t count, float* chances,
                         float* values) noexcept nogil:
    """Each mover's chances and value. A network takes all the positions in a run that are its."""
    cdef const char* start = <const char*>positions
    cdef const Player* player
    cdef size_t stop
    cdef size_t at = 0
    while at < count:
        player = team.player[(<const Turn*>(start + at * stride)).player]
        stop = at + 1
        if player.insight != NULL and player.insight.evaluate != NULL:
            while stop < count and team.player[
                    (<const Turn*>(start + stop * stride)).player] == player:
                stop += 1
            player.insight.evaluate(
                team.rules, start + at * stride, stride, stop - at,
                chances + at * team.rules.num_actions, values + at, player.insight.parameters)
        elif evaluate_one(team, memories + at * team.memory_size,
                          <const Position*>(start + at * stride),
                          chances + at * team.rules.num_actions, values + at) < 0:
            return -1
        at = stop
    return 0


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
