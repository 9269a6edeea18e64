"""The standard partners. The first of a partner's rules that applies gives its move."""

from airparade._core cimport Bot
from airparade.bots.partners.rules cimport (
    Options, Rule, Scene, discard_oldest, discard_probably_useless, discard_randomly,
    discard_surely_useless, look_around, osawa_discard, play_a_last_chance, play_if_certain,
    play_probably_safe_card, play_recklessly, play_safe_card, tell_dispensable,
    tell_most_information, tell_playable_card, tell_randomly, tell_unknown, tell_useless_card,
)
from airparade.engine.rules cimport PARADE
from airparade.native cimport (
    ActionMask, CompiledPolicy, Parade, Random, Rules, legal_mask, pop_lowest, rng_below, rng_pick,
)


cdef Options options_at(const Rules* rules, const void* view, const Rule* in_order) noexcept nogil:
    cdef Scene scene
    cdef Options options
    look_around(rules, <const Parade*>view, &scene)
    options.count = 0
    while in_order[0] and not options.count:
        in_order[0](&scene, &options)
        in_order += 1
    return options


cdef int decide(const Rules* rules, const void* view, void* memory, Random* rng,
                const void* parameters) noexcept nogil:
    cdef Options options = options_at(rules, view, <const Rule*>parameters)
    if options.count == 0:
        return rng_pick(rng, legal_mask(rules, <const Parade*>view))
    return options.actions[rng_below(rng, options.count) if options.count > 1 else 0]


cdef int weigh(const Rules* rules, const void** views, const void** memories, int count,
               double* weights, const void* parameters) noexcept nogil:
    cdef Options options
    cdef ActionMask legal
    cdef int row, at
    for row in range(count):
        options = options_at(rules, views[row], <const Rule*>parameters)
        for at in range(options.count):
            weights[options.actions[at]] += 1
        if options.count == 0:
            legal = legal_mask(rules, <const Parade*>views[row])
            while legal:
                weights[pop_lowest(&legal)] = 1
        weights += rules.num_actions
    return 0


cdef class Partner(Bot):
    """A list of rules. Where none applies, it moves at random."""

    cdef Rule rules[12]
    cdef int count

    def __cinit__(self):
        self.define("", PARADE, CompiledPolicy(decide, NULL, NULL, <void*>self.rules, 0, False))
        self.player.weigh = weigh
        self.plain_only = True

    cdef void add_rule(self, Rule rule) noexcept:
        self.rules[self.count] = rule
        self.count += 1


cdef class Iggi(Partner):
    """`iggi`: plays only sure cards, tells of playable ones, and discards its oldest."""

    def __cinit__(self):
        self.name = "iggi"
        self.add_rule(play_if_certain)
        self.add_rule(play_safe_card)
        self.add_rule(tell_playable_card)
        self.add_rule(osawa_discard)
        self.add_rule(discard_oldest)


cdef class Piers(Partner):
    """`piers`: `iggi` with bets while a boom can be spared, and hints that free a discard."""

    def __cinit__(self):
        self.name = "piers"
        self.add_rule(play_a_last_chance)
        self.add_rule(play_safe_card)
        self.add_rule(play_probably_safe_card)
        self.add_rule(tell_playable_card)
        self.add_rule(tell_dispensable)
        self.add_rule(osawa_discard)
        self.add_rule(discard_oldest)
        self.add_rule(tell_randomly)


cdef class Outer(Partner):
    """`outer`: Osawa's bot, which never tells what its partner has been told."""

    def __cinit__(self):
        self.name = "outer"
        self.add_rule(play_safe_card)
        self.add_rule(osawa_discard)
        self.add_rule(tell_playable_card)
        self.add_rule(tell_unknown)
        self.add_rule(discard_randomly)


cdef class VanDenBergh(Partner):
    """`van-den-bergh`: the best rules that Van den Bergh and others found by search."""

    def __cinit__(self):
        self.name = "van-den-bergh"
        self.add_rule(play_probably_safe_card)
        self.add_rule(play_safe_card)
        self.add_rule(discard_surely_useless)
        self.add_rule(tell_playable_card)
        self.add_rule(tell_useless_card)
        self.add_rule(tell_most_information)
        self.add_rule(discard_probably_useless)


cdef class Flawed(Partner):
    """`flawed`: hints at random and bets at one in four, so a partner must make up for it."""

    def __cinit__(self):
        self.name = "flawed"
        self.add_rule(play_safe_card)
        self.add_rule(play_recklessly)
        self.add_rule(tell_randomly)
        self.add_rule(osawa_discard)
        self.add_rule(discard_oldest)
