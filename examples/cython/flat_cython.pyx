# cython: language_level=3
"""Flat Monte Carlo in Cython, for both games. Build it with `python setup.py build_ext -i`."""

from libc.stdint cimport uint64_t

from airparade.native cimport (
    AP_SAMPLED, Parade, Position, Random, Rules, Tower, apply, copy, is_tower, legal_mask,
    load_view, new_game, policy_capsule, rng_new, rng_pick, rollout, rules_of, sample, score,
)


cdef bint search(const Rules* rules, Position* view, int samples, uint64_t seed,
                 long long* totals) noexcept nogil:
    cdef Position world, after
    cdef Random rng = rng_new(seed)
    cdef uint64_t legal = legal_mask(rules, view)
    cdef int _sample, action
    for _sample in range(samples):
        if sample(rules, view, &rng, NULL, &world) != AP_SAMPLED:
            return False
        for action in range(rules.num_actions):
            if legal >> action & 1:
                copy(rules, &after, &world)
                apply(rules, &after, action)
                rollout(rules, &after, &rng, False)
                totals[action] += score(rules, &after)
    return True


def action_totals(view, int samples, uint64_t seed):
    """For each action, the total score of random play after it, over samples of the view."""
    cdef const Rules* rules = rules_of(view.game)
    cdef long long[64] totals = [0] * 64
    cdef Parade parade
    cdef Tower tower
    if is_tower(rules):
        load_view(view, &tower)
        finished = search(rules, &tower, samples, seed, totals)
    else:
        load_view(view, &parade)
        finished = search(rules, &parade, samples, seed, totals)
    if not finished:
        raise ValueError("this view cannot be sampled")
    return [totals[action] for action in range(rules.num_actions)]


cdef long long play(const Rules* rules, Position* pos, int games, uint64_t seed) noexcept nogil:
    cdef Random rng = rng_new(seed)
    cdef Position own
    cdef long long moves = 0
    cdef int index
    for index in range(games):
        new_game(rules, &own, seed + index)
        moves += rollout(rules, &own, &rng, False)
    return moves


def random_games(game, int games, uint64_t seed):
    """Deal and play games at random, and count the moves."""
    if is_tower(rules_of(game)):
        return play(rules_of(game), <Tower*>NULL, games, seed)
    return play(rules_of(game), <Parade*>NULL, games, seed)


cdef int any_move(const Rules* rules, const void* view, Random* rng, void* context) noexcept nogil:
    if is_tower(rules):
        return rng_pick(rng, legal_mask(rules, <Tower*>view))
    return rng_pick(rng, legal_mask(rules, <Parade*>view))


policy = policy_capsule(any_move, NULL)
