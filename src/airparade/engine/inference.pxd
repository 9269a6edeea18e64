# cython: language_level=3, cdivision=True, boundscheck=False, wraparound=False
# The one belief: a particle filter that weighs the hidden cards by the partners' moves.
#
# It replays the game with hindsight. A partner's move saw only the cards that had been drawn by
# then, so hands grow from the oldest card on, and each move is weighed as soon as the cards that it
# saw are filled in. How the partners are asked is left to the caller.

from libc.string cimport memcpy, memset

from airparade.engine.abi cimport AP_SAMPLED, ap_position
from airparade.engine.bits cimport bit, has, hash_word, low_bits, pop_lowest, scramble, u32, u64, u8
from airparade.engine.games cimport take_back
from airparade.engine.hidden cimport (
    Hidden, Marks, Mover, find_hidden, find_mover, mark_back, mark_forward, present_marks,
    unpack_cards,
)
from airparade.engine.kernels.table cimport kernels_of
from airparade.engine.parade.position cimport Parade
from airparade.engine.particles cimport (
    MOST_PACKED, Growth, Keying, Particle, Sample, close_sample, disfavour_of, empty_sample, key_of,
    offer_children,
)
from airparade.engine.rng cimport Random, rng_new, rng_next
from airparade.engine.rules cimport (
    MAX_CARDS, MAX_SLOTS, PARADE, PLAYING, Move, Rules, Turn, copy_position,
)
from airparade.engine.sets cimport CardSet, IdentitySet
from airparade.engine.team cimport POLICY_FAILED, Insight, Player, Team
from airparade.engine.tower.position cimport Tower

ctypedef int InferenceSize
cdef enum:
    MOST_QUESTIONS = 2048      # in one call; their positions stay in the processor's cache
    CACHE_WAYS = 4
    PARENTS_BETWEEN_POLLS = 4096


cdef extern from *:
    """typedef volatile uint64_t ap_cached;"""
    # Half of a key and a float. Threads may race for one, since a whole word is written at once.
    ctypedef u64 Cached "ap_cached"
    # How likely a search is to choose a given move, beside its blueprint's. It picks its hints for
    # how the blueprint reads them, so more doubt would only blur them.
    const double SEARCHED_MOVE "0.001"


# How likely was the partner's move, if a particle is the truth?
cdef struct Question:
    u64 key
    int particle
    float chance


# These return -1 to stop the work.
ctypedef int (*Ask)(Inference* work, int questions) noexcept nogil
ctypedef int (*Poll)() noexcept nogil


cdef struct Inference:
    const Rules* rules
    const Move* moves
    int turns, hands
    double floor               # no move counts for less
    u64 seed
    const int* searching_from  # NULL, or the turn from which each seat may leave its policy
    Ask ask                    # answers `questions`
    Poll poll                  # or NULL
    void* context
    const Team* team           # NULL, or the policies whose `memory` is to follow the game
    size_t threads
    int trials
    # Room that the caller owns:
    Hidden* hidden
    Particle* particles        # three times `hands`
    Question* questions
    Cached* cache              # it starts as zeros, and serves any view of one game and line-up
    size_t cache_sets
    char* memory
    # Set as it goes:
    int count, turn, refused
    bint is_exact
    u64 filled                 # a bit for each hidden card
    IdentitySet favoured[MOST_PACKED]
    Mover mover


cdef inline int questions_at_once(int hands) noexcept nogil:
    return min(hands, <int>MOST_QUESTIONS)


cdef inline bint has_shared_memory(const Team* team) noexcept nogil:
    """Whether its memory is the same in all worlds that fit a view."""
    cdef const Player* player
    cdef int seat
    for seat in range(team.rules.players):
        player = team.player[seat]
        if player != NULL and player.policy.memory_size and not player.policy.public_memory:
            return False
    return True


# Weighing one move.

cdef inline Cached* cache_set(const Inference* work, u64 key) noexcept nogil:
    return work.cache + CACHE_WAYS * ((key & low_bits(32)) * work.cache_sets >> 32)


cdef inline bint look_up(const Inference* work, Question* question) noexcept nogil:
    cdef Cached* entries = cache_set(work, question.key)
    cdef u64 entry
    cdef u32 bits
    cdef int way
    for way in range(CACHE_WAYS):
        entry = entries[way]
        if entry and entry >> 32 == question.key >> 32:
            bits = <u32>entry
            memcpy(&question.chance, &bits, sizeof(bits))
            return True
    return False


cdef inline void remember(const Inference* work, const Question* question) noexcept nogil:
    """The oldest entry of its set makes way."""
    cdef Cached* entries = cache_set(work, question.key)
    cdef u32 bits = 0
    cdef int way
    memcpy(&bits, &question.chance, sizeof(bits))
    for way in range(CACHE_WAYS - 1, 0, -1):
        entries[way] = entries[way - 1]
    entries[0] = question.key >> 32 << 32 | bits


cdef inline Keying mover_keying(const Inference* work) noexcept nogil:
    return Keying(work.mover.key, &work.mover.factors[0])


cdef inline u64 question_key(const Inference* work, u64 hand) noexcept nogil:
    cdef Keying keying = mover_keying(work)
    cdef u8 identities[MAX_CARDS]
    cdef u64 key = keying.base
    cdef int card
    if work.hidden.is_packed:
        key = key_of(&keying, hand)
    elif unpack_cards(work.rules, work.hidden, hand, identities):
        for card in range(work.hidden.count):
            key += (identities[card] + 1) * keying.factors[card]
    return hash_word(scramble(key), work.moves[work.turn].action)


cdef inline void count_answer(Inference* work, const Question* question) noexcept nogil:
    cdef Particle* particle = &work.particles[question.particle]
    cdef double chance = question.chance
    if work.searching_from and work.turn >= work.searching_from[work.moves[work.turn].player]:
        chance = max(chance, SEARCHED_MOVE)
    particle.weight *= max(chance, work.floor)
    particle.surprises += chance == 0


cdef inline int ask_partner(Inference* work, int questions) noexcept nogil:
    cdef int at
    if questions and work.ask(work, questions) < 0:
        return -1
    for at in range(questions):
        remember(work, &work.questions[at])
        count_answer(work, &work.questions[at])
    return work.poll() if work.poll else 0


cdef inline void drop_the_weightless(Inference* work) noexcept nogil:
    """It also scales the heaviest to 1, so that a long game cannot underflow."""
    cdef double heaviest = 0
    cdef int at
    cdef int kept = 0
    for at in range(work.count):
        heaviest = max(heaviest, work.particles[at].weight)
    for at in range(work.count):
        if work.particles[at].weight > 0:
            work.particles[kept] = work.particles[at]
            work.particles[kept].weight /= heaviest
            kept += 1
    work.count = kept


cdef inline int weigh_move(Inference* work) noexcept nogil:
    cdef Question* question
    cdef int at
    cdef int waiting = 0
    for at in range(work.count):
        question = &work.questions[waiting]
        question.key = question_key(work, work.particles[at].hand)
        question.particle = at
        if look_up(work, question):
            count_answer(work, question)
        else:
            waiting += 1
        if waiting == questions_at_once(work.hands):
            if ask_partner(work, waiting) < 0:
                return -1
            waiting = 0
    if ask_partner(work, waiting) < 0:
        return -1
    drop_the_weightless(work)
    return 0


# Growing the hands.

cdef inline int fill_card(Inference* work, int card, Keying keying) noexcept nogil:
    cdef const Rules* rules = work.rules
    cdef Sample children = empty_sample(work.particles + work.hands, work.hands)
    cdef int place = work.hidden.places[card]
    cdef Growth growth
    cdef int parent, identity
    memset(&growth, 0, sizeof(growth))
    rules.call.deck_overlay(rules, &work.hidden.view, &growth.unseen[1])
    growth.card = card
    growth.allowed = rules.call.slot_mask(
        rules, &work.hidden.view, place // rules.hand_size, place % rules.hand_size)
    for identity in range(rules.identities):
        if growth.unseen[1 + identity] == 0:
            growth.allowed &= ~bit(identity)
    growth.favoured = work.favoured[card]
    growth.keying = Keying(keying.base + scramble(work.seed), keying.factors)
    for parent in range(work.count):
        offer_children(&growth, work.particles[parent], &children)
        if (parent + 1) % PARENTS_BETWEEN_POLLS == 0 and work.poll and work.poll() < 0:
            return -1
    work.is_exact &= close_sample(&children)
    work.count = children.count
    work.filled |= bit(card)
    memcpy(work.particles, children.particles, work.count * sizeof(Particle))
    return 0


cdef inline int fill_what_the_mover_saw(Inference* work) noexcept nogil:
    cdef int card
    for card in range(work.hidden.count):
        if work.mover.factors[card] and not has(work.filled, card):
            if fill_card(work, card, mover_keying(work)) < 0:
                return -1
    return 0


cdef inline int fill_the_rest(Inference* work, bint only_exactly) noexcept nogil:
    cdef u64 factors[MOST_PACKED]
    cdef u64 missing = low_bits(work.hidden.count) & ~work.filled
    cdef int card
    for card in range(MOST_PACKED):
        factors[card] = scramble(card)
    while missing and (work.is_exact or not only_exactly):
        if fill_card(work, pop_lowest(&missing), Keying(work.turns, &factors[0])) < 0:
            return -1
    return 0


cdef inline int deal_all(Inference* work) noexcept nogil:
    """Tower deals all its cards at once. It takes every deal if they fit, or else samples."""
    cdef Random rng = rng_new(work.seed)
    cdef int at
    if work.hidden.is_packed and fill_the_rest(work, True) < 0:
        return -1
    if work.hidden.is_packed and work.is_exact:
        return 0
    work.hidden.is_packed = False
    work.is_exact = False
    work.filled = low_bits(work.hidden.count)
    work.count = work.hands
    for at in range(work.count):
        work.particles[at] = Particle(rng_next(&rng), 1, 0, 0)
    return 0


cdef inline int find_favoured(Inference* work, const void* world) noexcept nogil:
    """Where the viewer's own bot has conventions, thinning spares the cards that they allow."""
    cdef const Rules* rules = work.rules
    cdef const Team* team = work.team
    cdef int viewer = work.hidden.viewer
    cdef CardSet cards[MAX_SLOTS]
    cdef int slot, identity
    memset(work.favoured, 0xFF, sizeof(work.favoured))
    if team == NULL or team.player[viewer] == NULL:
        return 0
    cdef const Insight* insight = team.player[viewer].insight
    if insight == NULL or insight.suspect == NULL:
        return 0
    if rules.call.recall(team, work.memory, world, work.moves, work.turns) < 0:
        return -1
    insight.suspect(rules, &work.hidden.view, work.memory + team.memory_at[viewer], cards)
    for slot in range(work.hidden.count):
        for identity in range(rules.identities):
            if not rules.copies[rules.code[identity]] & cards[slot]:
                work.favoured[slot] ^= bit(identity)
    return 0


# Replaying the game.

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
        if (<Turn*>&pos).player != moves[turn].player:
            return False
        if not rules.call.apply(rules, &pos, moves[turn].action):
            return False
        (<Turn*>&pos).end = PLAYING
    return True


cdef inline int replay(Inference* work, void* world) noexcept nogil:
    """Take a sample back to the start, and weigh each move that saw a card which is hidden now."""
    cdef const Rules* rules = work.rules
    cdef bint is_parade = rules.kind == PARADE
    cdef bint shows_moves = work.team != NULL and has_shared_memory(work.team)
    cdef int viewer = work.hidden.viewer
    cdef Marks marks = present_marks(work.hidden)
    cdef u64 history = viewer
    cdef const Move* move
    cdef Move made
    cdef int turn
    for turn in range(work.turns - 1, -1, -1):
        move = &work.moves[turn]
        kernels_of(rules).undo(rules, world, move)
        if is_parade and move.player == viewer:
            mark_back(rules, <Parade*>world, move, turn, &marks)
    if shows_moves:
        memset(work.memory, 0, work.team.memory_size)
    for turn in range(work.turns):
        move = &work.moves[turn]
        work.turn = turn
        if move.player == viewer:
            if is_parade:
                mark_forward(rules, <Parade*>world, move, turn, &marks)
        elif marks.then or not is_parade:
            find_mover(rules, work.hidden, world, marks.then, history, &work.mover)
            if fill_what_the_mover_saw(work) < 0 or weigh_move(work) < 0:
                return -1
        kernels_of(rules).apply_and_record(rules, world, move.action, &made)
        (<Turn*>world).end = PLAYING       # the real game went on, even if this one is stuck
        if shows_moves and kernels_of(rules).show_move(work.team, work.memory, world, &made) < 0:
            return -1
        history = hash_word(history, made.action | made.card << 8 | made.touched << 16)
    return 0


cdef inline int infer(Inference* work, const void* view) noexcept nogil:
    """Returns the particles that have any weight, or -1. Set the members up to `memory` first."""
    cdef const Rules* rules = work.rules
    cdef Random rng = rng_new(0)
    cdef ap_position world
    cdef Particle* particle
    cdef int at
    work.refused = POLICY_FAILED
    if not 0 <= work.floor <= 1 or work.turns < 0 or (<const Turn*>view).viewer >= rules.players:
        return -1
    find_hidden(rules, view, work.hidden)
    work.count = 0
    if rules.call.sample(rules, view, &rng, NULL, &world) != AP_SAMPLED:
        return 0
    if not is_history(rules, &world, work.moves, work.turns):
        return -1
    work.particles[0] = Particle(0, 1, 0, 0)
    work.count = 1
    work.filled = 0
    work.is_exact = True
    if find_favoured(work, &world) < 0:
        return -1
    if rules.kind != PARADE and deal_all(work) < 0:
        return -1
    if replay(work, &world) < 0 or fill_the_rest(work, False) < 0:
        return -1
    if rules.kind == PARADE:
        for at in range(work.count):
            particle = &work.particles[at]
            particle.weight /= disfavour_of(work.favoured, work.hidden.count, particle.hand)
    return work.count
