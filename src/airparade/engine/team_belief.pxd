# cython: language_level=3, cdivision=True, boundscheck=False, wraparound=False
# A belief about a team of compiled policies, and airparade.h's functions for it.

from libc.string cimport memset

from airparade.engine.abi cimport AP_MAX_VIEWS, ap_position
from airparade.engine.bits cimport bit, has, u64, u8
from airparade.engine.hidden cimport Hidden, make_world, unpack_cards, view_with
from airparade.engine.inference cimport (
    CACHE_WAYS, Cached, Inference, Question, has_shared_memory, infer, questions_at_once,
)
from airparade.engine.kernels.table cimport kernels_of
from airparade.engine.particles cimport Particle
from airparade.engine.rng cimport Random, rng_fraction, rng_new, rng_next
from airparade.engine.rules cimport MAX_ACTIONS, MAX_CARDS, Rules, Move
from airparade.engine.team cimport (
    MEMORY_ALIGNMENT, MOST_TRIALS, POLICY_FAILED, Player, Team, find_chances, weigh_views,
)
from airparade.engine.threads cimport run_shares

ctypedef int BeliefSize
cdef enum:
    MOST_HANDS = 1_000_000
    CACHE_SETS_FOR_A_HAND = 8
    FEWEST_TRIALS = 24
    TRIALS_IN_ALL = 50_000
    LEAST_SHARE = 64       # of questions, for a thread to be worth starting


cdef struct Asking:
    Inference* work
    size_t questions, shares
    bint failed


# The start of a belief. Its particles follow, with running totals for weights, and then its room.
cdef struct Belief:
    size_t count
    Hidden hidden


cdef inline int trials_in(const Inference* work) noexcept nogil:
    """How often to ask a random policy about each hand. The errors of many hands cancel."""
    if work.trials:
        return work.trials
    return min(max(TRIALS_IN_ALL // work.count, <int>FEWEST_TRIALS), <int>MOST_TRIALS)


cdef inline bint recall_for(const Inference* work, const u8* identities) noexcept nogil:
    """Rebuild a memory that depends on the hidden cards."""
    cdef const Rules* rules = work.rules
    cdef ap_position world
    cdef int turn
    if not make_world(rules, work.hidden, identities, 0, &world):
        return False
    for turn in range(work.turns - 1, work.turn - 1, -1):
        kernels_of(rules).undo(rules, &world, &work.moves[turn])
    return rules.call.recall(work.team, work.memory, &world, work.moves, work.turn) >= 0


cdef inline bint ask_at_once(Inference* work, Question* questions, int count,
                             int* refused) noexcept nogil:
    cdef const Rules* rules = work.rules
    cdef const Move* move = &work.moves[work.turn]
    cdef const Player* player = work.team.player[move.player]
    cdef char* memory = work.memory + work.team.memory_at[move.player]
    cdef ap_position room[AP_MAX_VIEWS]
    cdef const void* views[AP_MAX_VIEWS]
    cdef const void* memories[AP_MAX_VIEWS]
    cdef double weights[AP_MAX_VIEWS * MAX_ACTIONS]
    cdef double totals[AP_MAX_VIEWS]
    cdef u8 identities[MAX_CARDS]
    cdef Random rng
    cdef int row
    refused[0] = POLICY_FAILED
    for row in range(count):
        if not unpack_cards(
                rules, work.hidden, work.particles[questions[row].particle].hand, identities):
            return False
        view_with(rules, work.hidden, &work.mover, identities, &room[row])
        views[row] = &room[row]
        memories[row] = memory
    if not has_shared_memory(work.team) and not recall_for(work, identities):
        return False
    if player.weigh:
        refused[0] = weigh_views(rules, player, views, memories, count, weights, totals)
        if refused[0]:
            return False
        for row in range(count):
            questions[row].chance = 0
            if has(rules.call.legal_mask(rules, views[row]), move.action):
                questions[row].chance = weights[row * rules.num_actions + move.action] / totals[row]
        return True
    for row in range(count):
        rng = rng_new(questions[row].key)
        if find_chances(rules, player, views[row], memory, &rng, bit(move.action), trials_in(work),
                        weights, refused) < 0:
            return False
        questions[row].chance = weights[move.action]
    return True


cdef inline void ask_share(void* context, size_t share) noexcept nogil:
    cdef Asking* asking = <Asking*>context
    cdef Inference* work = asking.work
    cdef size_t at = asking.questions * share // asking.shares
    cdef size_t stop = asking.questions * (share + 1) // asking.shares
    cdef size_t at_once = AP_MAX_VIEWS if has_shared_memory(work.team) else 1
    cdef int refused = 0
    while at < stop and not asking.failed:
        if not ask_at_once(work, work.questions + at, min(at_once, stop - at), &refused):
            work.refused = refused
            asking.failed = True
        if share == 0 and work.poll and not asking.failed and work.poll() < 0:
            asking.failed = True
        at += at_once


cdef inline int ask_team(Inference* work, int questions) noexcept nogil:
    cdef Asking asking = Asking(work, questions, 1, False)
    if has_shared_memory(work.team):       # else all would need the one memory
        asking.shares = min(work.threads, 1 + asking.questions // LEAST_SHARE)
    run_shares(ask_share, &asking, asking.shares)
    return -1 if asking.failed else 0


# A belief in one block of bytes.

cdef inline size_t aligned(size_t size) noexcept nogil:
    return (size + MEMORY_ALIGNMENT - 1) & -<size_t>MEMORY_ALIGNMENT


cdef inline Particle* particles_of(const Belief* belief) noexcept nogil:
    return <Particle*>(<char*>belief + aligned(sizeof(Belief)))


cdef inline size_t questions_start(size_t hands) noexcept nogil:
    return aligned(sizeof(Belief)) + aligned(3 * hands * sizeof(Particle))


cdef inline size_t memory_start(size_t hands) noexcept nogil:
    return questions_start(hands) + aligned(questions_at_once(hands) * sizeof(Question))


cdef inline void lay_out(Inference* work, void* block) noexcept nogil:
    """Give `work` all its room but the cache: `memory_start` bytes, and the team's memory."""
    work.hidden = &(<Belief*>block).hidden
    work.particles = particles_of(<Belief*>block)
    work.questions = <Question*>(<char*>block + questions_start(work.hands))
    work.memory = <char*>block + memory_start(work.hands)


cdef inline size_t belief_size(const Team* team, int hands) noexcept nogil:
    if not 0 < hands <= MOST_HANDS:
        return 0
    cdef size_t entries = <size_t>hands * CACHE_SETS_FOR_A_HAND * CACHE_WAYS
    return memory_start(hands) + team.memory_size + entries * sizeof(Cached)


cdef inline int believe(const Team* team, void* block, int hands, const void* view,
                        const Move* moves, int turns, double floor, u64 seed) noexcept nogil:
    cdef Inference work
    cdef int count, at
    if not 0 < hands <= MOST_HANDS:
        return -1
    memset(&work, 0, sizeof(work))
    work.rules = team.rules
    work.moves = moves
    work.turns = turns
    work.hands = hands
    work.floor = floor
    work.seed = seed
    work.ask = ask_team
    work.team = team
    work.threads = 1
    lay_out(&work, block)
    work.cache = <Cached*>(work.memory + team.memory_size)
    work.cache_sets = <size_t>hands * CACHE_SETS_FOR_A_HAND
    count = infer(&work, view)
    for at in range(1, count):
        work.particles[at].weight += work.particles[at - 1].weight
    (<Belief*>block).count = max(count, 0)
    return count


cdef inline bint sample_belief(const Team* team, const void* block, Random* rng,
                               void* out) noexcept nogil:
    cdef const Belief* belief = <const Belief*>block
    cdef const Particle* particles = particles_of(belief)
    cdef u8 identities[MAX_CARDS]
    cdef int middle
    cdef int low = 0
    cdef int high = <int>belief.count - 1
    if high < 0:
        return False
    cdef double point = rng_fraction(rng) * particles[high].weight
    while low < high:
        middle = (low + high) // 2
        if particles[middle].weight > point:
            high = middle
        else:
            low = middle + 1
    if not unpack_cards(team.rules, &belief.hidden, particles[low].hand, identities):
        return False
    return make_world(team.rules, &belief.hidden, identities, rng_next(rng), out)
