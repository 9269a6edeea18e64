# cython: language_level=3, cdivision=True, boundscheck=False, wraparound=False
# A belief that reads the partners, in memory that the caller owns. airparade.h has the contract.
#
# In Air Parade a partner's move saw only the cards that had been drawn by then. So hands grow from
# the oldest card on, and each move is weighed as soon as the slots that it saw are filled.

from libc.string cimport memcpy, memset

from airparade.engine.abi cimport AP_SAMPLED, ap_position
from airparade.engine.bits cimport (
    bit, byte_at, hash_word, low_bits, pop_lowest, u32, u64, u8, with_byte,
)
from airparade.engine.games cimport take_back
from airparade.engine.kernels.table cimport kernels_of
from airparade.engine.parade.position cimport Parade, find_hintable, hand_length, slot_cards
from airparade.engine.parade.variants cimport cycled_slot, with_moved_byte
from airparade.engine.parade.view cimport unseen
from airparade.engine.particles cimport (
    EarlierHand, Growth, Particle, codes_then, disfavour_of, grow,
)
from airparade.engine.rng cimport Random, rng_fraction, rng_new, rng_next
from airparade.engine.rules cimport (
    CYCLED, MAX_ACTIONS, MAX_SLOTS, NOBODY, PARADE, PLAYING, Move, Rules, Turn, copy_position,
)
from airparade.engine.sets cimport CardSet, SlotBytes, SlotSet
from airparade.engine.team cimport MEMORY_ALIGNMENT, Insight, Team
from airparade.engine.threads cimport run_shares
from airparade.engine.tower.position cimport Tower

ctypedef int InferenceSize
cdef enum:
    MOST_HANDS = 1_000_000
    MOST_READ = 96         # of the partners' moves; older ones are not weighed
    CACHED_PER_HAND = 32
    LEAST_SHARE = 64       # of chances, for a thread to be worth starting


cdef extern from *:
    """typedef volatile uint64_t ap_cached;"""
    # Half of a hash and a float. Threads may race for one, since a whole word is written at once.
    ctypedef u64 Cached "ap_cached"
    const SlotBytes UNMOVED "0x060504030201ULL"    # the marks of a hand as it is now


# A move of a partner.
cdef struct Moment:
    int turn
    u64 key                # of all that the partner knew, but for the viewer's hand
    EarlierHand hand
    Parade pos


# The start of a belief. After it come its particles twice over, its cache, and the memories.
cdef struct Belief:
    int hands, count, moment_count
    ap_position view
    Moment moments[MOST_READ]      # the newest first


cdef struct Inference:
    const Team* team
    Belief* belief
    const Move* moves
    int turns
    double floor
    u64 seed
    size_t threads
    # Set as it goes:
    bint shared            # one memory for each moment serves every hand
    SlotSet filled
    int newest, oldest     # the moments that are being weighed
    size_t shares
    bint failed


cdef inline size_t aligned(size_t size) noexcept nogil:
    return (size + MEMORY_ALIGNMENT - 1) & -<size_t>MEMORY_ALIGNMENT


cdef inline size_t cache_start(size_t hands) noexcept nogil:
    return aligned(sizeof(Belief)) + aligned(2 * (hands + 1) * sizeof(Particle))


cdef inline size_t memories_start(size_t hands) noexcept nogil:
    return cache_start(hands) + CACHED_PER_HAND * hands * sizeof(Cached)


cdef inline bint has_shared_memory(const Team* team) noexcept nogil:
    """Whether its memory is the same in all worlds that fit a view."""
    cdef int seat
    for seat in range(team.rules.players):
        if team.player[seat].policy.memory_size and not team.player[seat].policy.public_memory:
            return False
    return True


cdef inline size_t belief_size(const Team* team, int hands) noexcept nogil:
    if not 0 < hands <= MOST_HANDS:
        return 0
    cdef size_t memories = 1 + MOST_READ * has_shared_memory(team)
    return memories_start(hands) + memories * team.memory_size


cdef inline Particle* particles_of(const Belief* belief) noexcept nogil:
    return <Particle*>(<char*>belief + aligned(sizeof(Belief)))


cdef inline char* memory_at(const Inference* work, int moment) noexcept nogil:
    """That of moment -1 is room to work in."""
    return (<char*>work.belief + memories_start(work.belief.hands)
            + (moment + 1) * work.team.memory_size)


cdef inline int viewer_of(const Belief* belief) noexcept nogil:
    return (<const Turn*>&belief.view).viewer


cdef inline bint make_world(const Rules* rules, const Belief* belief, u64 hand, u64 seed,
                            void* out) noexcept nogil:
    """A position with a particle's cards, and a deck shuffled by `seed`."""
    cdef Random rng = rng_new(hand)
    cdef u8 places[MAX_SLOTS]
    cdef u8 identities[MAX_SLOTS]
    cdef int slot
    cdef int given = 0
    if rules.kind != PARADE:
        return rules.call.sample(rules, &belief.view, &rng, NULL, out) == AP_SAMPLED
    for slot in range(rules.hand_size):
        places[given] = viewer_of(belief) * rules.hand_size + slot
        identities[given] = rules.identity[byte_at(hand, slot)]
        given += byte_at(hand, slot) != 0
    return kernels_of(rules).suppose(rules, &belief.view, places, identities, given, seed, out)


# Finding the moments.

cdef inline bint is_history(const Rules* rules, const void* world, const Move* moves,
                            int turns) noexcept nogil:
    """Whether these moves, which may come from outside, can have led to the world."""
    cdef ap_position pos
    cdef bint fits
    cdef int turn
    copy_position(rules, &pos, world)
    for turn in range(turns - 1, -1, -1):
        if rules.kind == PARADE:
            fits = take_back(rules, <Parade*>&pos, &moves[turn])
        else:
            fits = take_back(rules, <Tower*>&pos, &moves[turn])
        if not fits:
            return False
    if turns and not kernels_of(rules).is_ok(rules, &pos):
        return False
    for turn in range(turns):
        if not rules.call.apply(rules, &pos, moves[turn].action):
            return False
        (<Turn*>&pos).end = PLAYING
    return True


cdef inline SlotBytes marks_before(const Rules* rules, const Parade* pos, const Move* move,
                                   SlotBytes marks) noexcept nogil:
    """Of the mover's hand, in the position before its move."""
    cdef int slot = rules.actions[move.action].slot
    cdef int newest = hand_length(pos, move.player) - 1
    if move.target != NOBODY:
        if move.outcome < CYCLED:
            return marks
        return with_moved_byte(marks, newest, cycled_slot(move.outcome))
    if slot == rules.hand_size:    # it was played from the deck
        return marks
    return with_byte(marks & low_bits(8 * newest), slot, 0)


cdef inline SlotSet slots_marked(SlotBytes marks) noexcept nogil:
    cdef SlotSet slots = 0
    cdef int slot
    for slot in range(MAX_SLOTS):
        slots |= bit(byte_at(marks, slot)) >> 1
    return slots


cdef inline void note_hand(Moment* moment, const Parade* pos, int viewer,
                           SlotBytes marks) noexcept nogil:
    cdef int slot
    moment.pos = pos[0]
    moment.hand = EarlierHand(pos.hands[viewer].codes, marks)
    for slot in range(MAX_SLOTS):
        if byte_at(marks, slot):
            moment.hand.gone &= ~(<SlotBytes>0xFF << 8 * slot)


cdef inline void rewind(Inference* work, ap_position* world) noexcept nogil:
    """Take a world back to its start, and list the moves that saw a card which is hidden now."""
    cdef const Rules* rules = work.team.rules
    cdef Belief* belief = work.belief
    cdef Parade* pos = <Parade*>world
    cdef bint is_parade = rules.kind == PARADE
    cdef int viewer = viewer_of(belief)
    cdef const Move* move
    cdef int turn
    cdef SlotBytes marks = UNMOVED
    if is_parade:
        marks &= low_bits(8 * hand_length(pos, viewer))
    belief.moment_count = 0
    for turn in range(work.turns - 1, -1, -1):
        move = &work.moves[turn]
        kernels_of(rules).undo(rules, world, move)
        if move.player == viewer:
            if is_parade:
                marks = marks_before(rules, pos, move, marks)
        elif marks and belief.moment_count < MOST_READ:
            belief.moments[belief.moment_count].turn = turn
            if is_parade:
                note_hand(&belief.moments[belief.moment_count], pos, viewer, marks)
            belief.moment_count += 1


cdef inline void replay(Inference* work, ap_position* world) noexcept nogil:
    """From the start, give each moment of Air Parade its key, and the memory if it is shared."""
    cdef const Team* team = work.team
    cdef const Rules* rules = team.rules
    cdef Belief* belief = work.belief
    cdef char* memory = memory_at(work, -1)
    cdef Parade seen
    cdef Move made
    cdef u64 history = 0
    cdef int turn
    cdef int moment = belief.moment_count - 1
    memset(memory, 0, team.memory_size)
    for turn in range(work.turns):
        if moment >= 0 and belief.moments[moment].turn == turn:
            rules.call.view(rules, world, work.moves[turn].player, &seen)
            seen.hands[viewer_of(belief)].codes = 0
            belief.moments[moment].key = hash_word(history, rules.call.key(rules, &seen))
            if work.shared:
                memcpy(memory_at(work, moment), memory, team.memory_size)
            moment -= 1
        kernels_of(rules).apply_and_record(rules, world, work.moves[turn].action, &made)
        (<Turn*>world).end = PLAYING       # the real game went on, even if this one is stuck
        work.failed |= kernels_of(rules).show_move(team, memory, world, &made) < 0
        history = hash_word(history, made.action | made.card << 8 | made.touched << 16)


# Weighing.

cdef inline float chance_of(Inference* work, int number, u64 hand) noexcept nogil:
    """That the partner makes a moment's move, if the viewer holds this."""
    cdef const Team* team = work.team
    cdef const Rules* rules = team.rules
    cdef const Moment* moment = &work.belief.moments[number]
    cdef ap_position world
    cdef Parade* pos = <Parade*>&world
    cdef double chances[MAX_ACTIONS]
    cdef char* memory = memory_at(work, number if work.shared else -1)
    cdef int turn
    if work.shared:
        pos[0] = moment.pos
        pos.hands[viewer_of(work.belief)].codes = codes_then(&moment.hand, hand)
        find_hintable(rules, pos)
    else:
        if not make_world(rules, work.belief, hand, 0, &world):
            return 0
        for turn in range(work.turns - 1, moment.turn - 1, -1):
            kernels_of(rules).undo(rules, &world, &work.moves[turn])
        if team.memory_size and rules.call.recall(
                team, memory, &world, work.moves, moment.turn) < 0:
            work.failed = True
            return 0
    if rules.call.probabilities(team, memory, &world, chances) < 0:
        work.failed = True
        return 0
    return chances[work.moves[moment.turn].action]


cdef inline float cached_chance(Inference* work, int number, u64 hand) noexcept nogil:
    cdef const Moment* moment = &work.belief.moments[number]
    cdef size_t hands = work.belief.hands
    cdef u64 key = hash_word(hash_word(moment.key, work.moves[moment.turn].action),
                             codes_then(&moment.hand, hand))
    cdef Cached* cache = <Cached*>(<char*>work.belief + cache_start(hands))
    cdef Cached* entry = cache + ((key & low_bits(32)) * (CACHED_PER_HAND * hands) >> 32)
    cdef u64 found = entry[0]
    cdef u32 bits = <u32>found
    cdef float chance = 0
    if found and found >> 32 == key >> 32:
        memcpy(&chance, &bits, sizeof(bits))
        return chance
    chance = chance_of(work, number, hand)
    memcpy(&bits, &chance, sizeof(bits))
    if not work.failed:
        entry[0] = key >> 32 << 32 | bits
    return chance


cdef inline void weigh_share(void* context, size_t share) noexcept nogil:
    cdef Inference* work = <Inference*>context
    cdef Particle* particle
    cdef size_t count = work.belief.count
    cdef size_t at
    cdef int moment
    for at in range(count * share // work.shares, count * (share + 1) // work.shares):
        particle = particles_of(work.belief) + at
        for moment in range(work.newest, work.oldest + 1):
            if particle.weight == 0 or work.failed:
                break
            if work.team.rules.kind == PARADE:
                particle.weight *= cached_chance(work, moment, particle.hand) + work.floor
            else:
                particle.weight *= chance_of(work, moment, particle.hand) + work.floor


cdef inline void weigh_moments(Inference* work, int newest, int oldest) noexcept nogil:
    cdef Particle* particles = particles_of(work.belief)
    cdef size_t chances = work.belief.count * (oldest - newest + 1)
    cdef double heaviest = 0
    cdef int at
    work.newest = newest
    work.oldest = oldest
    work.shares = 1
    if work.shared or not work.team.memory_size:       # else all would need the one room
        work.shares = min(work.threads, 1 + chances // LEAST_SHARE)
    run_shares(weigh_share, work, work.shares)
    for at in range(work.belief.count):
        heaviest = max(heaviest, particles[at].weight)
    if heaviest == 0:
        return
    for at in range(work.belief.count):
        particles[at].weight /= heaviest


cdef inline void fill_slots(Inference* work, SlotSet slots, const CardSet* favoured,
                            EarlierHand earlier, u64 key) noexcept nogil:
    cdef const Rules* rules = work.team.rules
    cdef Belief* belief = work.belief
    cdef const Parade* seen = <const Parade*>&belief.view
    cdef Particle* parents = particles_of(belief)
    cdef Particle* children = parents + belief.hands + 1
    cdef Growth growth
    cdef u64 missing = slots & ~work.filled
    growth.earlier = earlier
    growth.seed = hash_word(key, work.seed)
    while missing:
        growth.slot = pop_lowest(&missing)
        growth.fitting = unseen(rules, seen, seen.turn.viewer) & slot_cards(
            rules, &seen.hands[seen.turn.viewer], growth.slot)
        growth.favoured = favoured[growth.slot]
        belief.count = grow(rules, &growth, parents, belief.count, children, belief.hands)
        memcpy(parents, children, belief.count * sizeof(Particle))
    work.filled |= slots


cdef inline void grow_hands(Inference* work) noexcept nogil:
    """Call it after `replay`, which leaves the present memory in the room."""
    cdef const Team* team = work.team
    cdef Belief* belief = work.belief
    cdef const Moment* moments = &belief.moments[0]
    cdef Particle* particles = particles_of(belief)
    cdef int viewer = viewer_of(belief)
    cdef int slots = hand_length(<const Parade*>&belief.view, viewer)
    cdef const Insight* insight = team.player[viewer].insight
    cdef CardSet favoured[MAX_SLOTS]
    cdef SlotSet seen
    cdef int newest, at
    cdef int oldest = belief.moment_count - 1
    memset(favoured, 0xFF, sizeof(favoured))
    if insight:
        insight.suspect(team.rules, &belief.view, memory_at(work, -1) + team.memory_at[viewer],
                        favoured)
    particles[0] = Particle(0, 1, 0)
    belief.count = 1
    work.filled = 0
    while oldest >= 0:
        seen = slots_marked(moments[oldest].hand.marks)
        newest = oldest
        while newest and slots_marked(moments[newest - 1].hand.marks) == seen:
            newest -= 1
        fill_slots(work, seen, favoured, moments[oldest].hand, moments[oldest].key)
        weigh_moments(work, newest, oldest)
        oldest = newest - 1
    fill_slots(work, low_bits(slots), favoured, EarlierHand(0, UNMOVED), work.turns)
    for at in range(belief.count):
        particles[at].weight /= disfavour_of(team.rules, favoured, slots, particles[at].hand)


cdef inline void sample_deals(Inference* work) noexcept nogil:
    """Tower hides cards all round the table, so it weighs whole samples."""
    cdef Random rng = rng_new(work.seed)
    cdef int at
    work.belief.count = work.belief.hands
    for at in range(work.belief.count):
        particles_of(work.belief)[at] = Particle(rng_next(&rng), 1, 0)
    weigh_moments(work, 0, work.belief.moment_count - 1)


cdef inline int infer(Inference* work, int hands, const void* view) noexcept nogil:
    """Set the first seven members of `work`. Returns the hands that have any weight, or -1."""
    cdef const Team* team = work.team
    cdef const Rules* rules = team.rules
    cdef Belief* belief = work.belief
    cdef Particle* particles = particles_of(belief)
    cdef Random rng = rng_new(0)
    cdef ap_position world
    cdef double total = 0
    cdef int at
    cdef int count = 0
    if not (0 < hands <= MOST_HANDS and 0 <= work.floor <= 1 and work.turns >= 0):
        return -1
    belief.hands = hands
    belief.count = 0
    copy_position(rules, &belief.view, view)
    if viewer_of(belief) >= rules.players:
        return -1
    if rules.call.sample(rules, view, &rng, NULL, &world) != AP_SAMPLED:
        return 0
    if not is_history(rules, &world, work.moves, work.turns):
        return -1
    work.failed = False
    work.shared = rules.kind == PARADE and has_shared_memory(team)
    rewind(work, &world)
    if rules.kind == PARADE:
        replay(work, &world)
        grow_hands(work)
    else:
        sample_deals(work)
    for at in range(belief.count):
        if particles[at].weight > 0:
            total += particles[at].weight
            particles[count] = Particle(particles[at].hand, particles[at].weight, total)
            count += 1
    belief.count = 0 if work.failed else count
    return -1 if work.failed else count


cdef inline bint world_at(const Rules* rules, const Belief* belief, double share, u64 seed,
                          void* out) noexcept nogil:
    """The position of the hand at a `share`, from 0 to 1, of all the weight."""
    cdef const Particle* particles = particles_of(belief)
    cdef int middle
    cdef int low = 0
    cdef int high = belief.count - 1
    if high < 0:
        return False
    cdef double point = share * particles[high].priority
    while low < high:
        middle = (low + high) // 2
        if particles[middle].priority > point:
            high = middle
        else:
            low = middle + 1
    return make_world(rules, belief, particles[low].hand, seed, out)


# The public functions.

cdef inline int believe(const Team* team, void* belief, int hands, const void* view,
                        const Move* moves, int turns, double floor, u64 seed) noexcept nogil:
    cdef Inference work
    work.team = team
    work.belief = <Belief*>belief
    work.moves = moves
    work.turns = turns
    work.floor = floor
    work.seed = seed
    work.threads = 1
    return infer(&work, hands, view)


cdef inline bint sample_belief(const Team* team, const void* belief, Random* rng,
                               void* out) noexcept nogil:
    cdef double share = rng_fraction(rng)
    return world_at(team.rules, <const Belief*>belief, share, rng_next(rng), out)
