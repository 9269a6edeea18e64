# cython: language_level=3, cdivision=True, boundscheck=False, wraparound=False
# The last draws: `hat` samples the hidden cards, and has the solver play each world out.

from libc.string cimport memset

from airparade.engine.abi cimport AP_SAMPLED
from airparade.engine.bits cimport hash_word, pop_lowest, scramble, u64
from airparade.engine.parade.moves cimport apply
from airparade.engine.parade.position cimport Parade, score, settle_deck
from airparade.engine.parade.view cimport best_score
from airparade.engine.rng cimport Random, rng_new
from airparade.engine.rules cimport MAX_CODES, Rules
from airparade.engine.sets cimport ActionMask, IdentitySet
from airparade.solver.descent cimport REACHED, SENSIBLE, Descent, descend
from airparade.solver.goal cimport (
    ANY_SEAT, Heights, find_heights, find_schedule, first_goal, next_goal,
)

ctypedef int Effort
cdef enum:
    ENDGAME_CARDS = 7
    WORLDS = 24
    FIRST_WORLDS = 6       # if the usual move loses nothing in these, it is made
    LEAST_GAIN = 3         # points in all the worlds, since the solver plays better than `hat`
    POSITIONS_FOR_A_SCORE = 300
    FAILURES_KEPT = 1024


cdef struct Endgame:
    Descent search
    u64 failures[FAILURES_KEPT]
    u64 salt               # keeps apart the failures of different worlds
    int ceiling            # the score that no move can pass
    Parade worlds[WORLDS]


cdef inline bint reaches(Endgame* endgame, int world, const Parade* pos,
                         int points) noexcept nogil:
    cdef Descent* search = &endgame.search
    cdef Heights heights
    find_heights(search.rules, pos, &heights)
    cdef bint has_goal = first_goal(search.rules, &heights, points, &search.goal)
    search.budget = POSITIONS_FOR_A_SCORE
    while has_goal and search.budget > 0:
        search.salt = hash_word(scramble(endgame.salt + world), search.goal.cards)
        if descend(search, pos, 0) == REACHED:
            return True
        has_goal = next_goal(search.rules, &heights, &search.goal)
    return False


cdef inline int score_after(Endgame* endgame, int world, int action) noexcept nogil:
    cdef const Rules* rules = endgame.search.rules
    cdef Parade pos = endgame.worlds[world]
    find_schedule(rules, &pos, &endgame.search.schedule)
    apply(rules, &pos, action)
    cdef int points = best_score(rules, &pos)
    while points > score(rules, &pos) and not reaches(endgame, world, &pos, points):
        points -= 1
    return points


cdef inline void open_endgame(const Rules* rules, const Parade* view,
                              Endgame* endgame) noexcept nogil:
    cdef Descent* search = &endgame.search
    memset(endgame.failures, 0, sizeof(endgame.failures))
    memset(search.goal.holders, ANY_SEAT, MAX_CODES)
    endgame.salt = rules.call.key(rules, view)
    endgame.ceiling = best_score(rules, view)
    search.rules = rules
    search.moves = SENSIBLE
    search.variety = 0
    search.failures = &endgame.failures[0]
    search.last_failure = FAILURES_KEPT - 1
    search.pools = NULL


cdef inline int loss_by_usual(Endgame* endgame, const Parade* view, const IdentitySet* could,
                              int usual) noexcept nogil:
    """Draw the worlds, and add up what the usual move loses. 0 if that is not worth doing."""
    cdef const Rules* rules = endgame.search.rules
    cdef Random rng = rng_new(endgame.salt)
    cdef int loss = 0
    cdef int world
    for world in range(WORLDS):
        if world == FIRST_WORLDS and loss == 0:
            return 0
        if rules.call.sample(rules, view, &rng, could, &endgame.worlds[world]) != AP_SAMPLED:
            return 0
        settle_deck(rules, &endgame.worlds[world])
        loss += endgame.ceiling - score_after(endgame, world, usual)
    return loss


cdef inline int gain_by(Endgame* endgame, int action, int loss, int to_beat) noexcept nogil:
    """Over the usual move, in all worlds. It stops once that cannot be more than `to_beat`."""
    cdef int most = loss
    cdef int world
    for world in range(WORLDS):
        if most <= to_beat:
            break
        most -= endgame.ceiling - score_after(endgame, world, action)
    return most


cdef inline int best_in_endgame(const Rules* rules, const Parade* view, const IdentitySet* could,
                                int usual, ActionMask rivals) noexcept nogil:
    """The worlds come from the view's key, so a view always gets the same move."""
    cdef Endgame endgame
    cdef int action, gain
    cdef int best = LEAST_GAIN - 1
    cdef int chosen = usual
    open_endgame(rules, view, &endgame)
    cdef int loss = loss_by_usual(&endgame, view, could, usual)
    while rivals:
        action = pop_lowest(&rivals)
        gain = gain_by(&endgame, action, loss, best)
        if gain > best:
            best = gain
            chosen = action
    return chosen
