# cython: language_level=3, cdivision=True, boundscheck=False, wraparound=False
# The odds of a position's moves, under any rules. It makes every move by the engine's own `apply`,
# and under regular rules it hands what follows to a faster search.

from libc.string cimport memset

from airparade.engine.bits cimport (
    bit, has, hash_word, lowest_index, pop_lowest, popcount, scramble, u64, u8,
)
from airparade.engine.games cimport Position
from airparade.engine.odds.ceiling cimport add_copy, pool_chance
from airparade.engine.odds.regular cimport Ending, regular_chance
from airparade.engine.odds.search cimport (
    ROUNDING, Draw, Interrupt, Search, Tally, correct, is_beaten, must_stop, new_tally, result_of,
)
from airparade.engine.odds.table cimport Chance, look_up, open_table, store, with_deck
from airparade.engine.parade.cards cimport (
    action_to_discards, action_to_pile, deck_play, is_inverted,
)
from airparade.engine.parade.moves cimport apply, end_of_game, moves_while_playing
from airparade.engine.parade.pool cimport Pool
from airparade.engine.parade.position cimport (
    Parade, code_at, deck_size, find_hintable, hand_length, score, settle_deck,
)
from airparade.engine.parade.view cimport needed_cards
from airparade.engine.rules cimport HINT_RANK, HINT_SUIT, MAX_CODES, MAX_IDENTITIES, Rules
from airparade.engine.sets cimport ActionMask, CardSet

cdef enum Promise:     # the order in which moves are tried
    SCORING
    HARMLESS
    DOUBTFUL
    BOOMING
    PROMISES


cdef inline int kind_of(const Rules* rules, int code) noexcept nogil:
    """All that matters about junk: how it leaves a hand, and which kinds of hint it allows."""
    cdef ActionMask hints = rules.hints_touching[code]
    cdef int lacks_suit = hints & rules.hints_of_kind[HINT_SUIT] == 0
    cdef int lacks_rank = hints & rules.hints_of_kind[HINT_RANK] == 0
    if not rules.alternating:
        lacks_suit = lacks_rank = hints == 0
    return is_inverted(rules, code) | lacks_suit << 1 | lacks_rank << 2


cdef inline bint find_kinds(Search* search) noexcept nogil:
    """Returns whether the rules are regular."""
    cdef const Rules* rules = search.rules
    cdef int identity, code
    cdef int any_kind = 0
    for identity in range(rules.identities):
        code = rules.code[identity]
        search.kinds[code] = kind_of(rules, code)
        any_kind |= search.kinds[code]
    if rules.hand_size == 1:   # in the last round there may be no card left to hint
        return False
    return rules.max_hints > 0 and not (any_kind or rules.all_or_nothing or rules.deck_plays)


cdef inline u64 wanted_codes(const Rules* rules, const Parade* pos) noexcept nogil:
    cdef CardSet cards = needed_cards(rules, pos) & rules.top_copies
    cdef u64 codes = 0
    while cards:
        codes |= bit(rules.sorted_deck[pop_lowest(&cards)])
    return codes


cdef inline int name_of(const Search* search, u64 wanted, int code) noexcept nogil:
    return code if has(wanted, code) else search.kinds[code]


cdef inline Ending ending_of(const Search* search, const Parade* pos, u64 wanted) noexcept nogil:
    cdef const Rules* rules = search.rules
    cdef Ending end
    cdef int ahead, at
    memset(&end, 0, sizeof(end))
    end.wanted = wanted
    for ahead in range(rules.players):
        for at in range(rules.hand_size):
            end.held[ahead] |= bit(code_at(pos, rules.seat_at[pos.turn.player + ahead], at))
        end.held[ahead] &= wanted
    for at in range(pos.drawn, rules.card_count):
        add_copy(&end.copies, bit(pos.deck[at]) & wanted)
    end.deck = deck_size(rules, pos)
    end.points = max(search.target - popcount(pos.played), 0)
    end.hints = pos.hints
    end.booms = pos.booms
    return end


cdef inline u64 key_of(const Search* search, const Parade* pos, const Ending* end) noexcept nogil:
    cdef const Rules* rules = search.rules
    cdef u64 facts = pos.barred_kind | pos.turns_left << 8 | pos.hints << 16 | <u64>pos.booms << 24
    cdef u64 key = hash_word(scramble(end.wanted), facts | <u64>end.points << 32)
    cdef int ahead, seat, at, name
    for ahead in range(rules.players):
        seat = rules.seat_at[pos.turn.player + ahead]
        for at in range(hand_length(pos, seat)):
            name = name_of(search, end.wanted, code_at(pos, seat, at))
            key += scramble((ahead + 1) * MAX_CODES + name)
    for at in range(pos.drawn, rules.card_count):
        key += scramble(name_of(search, end.wanted, pos.deck[at]))
    return with_deck(key, end.deck)


cdef inline Chance glance(Search* search, const Parade* pos, u64 wanted, u64* key) noexcept nogil:
    """The chance, or a ceiling and then also the position's key."""
    cdef const Rules* rules = search.rules
    cdef Pool pool = Pool(wanted, 0, pos.drawn)
    cdef Chance known
    cdef int ahead
    if pos.turn.end or search.target <= 0:
        return Chance(score(rules, pos) >= search.target, True, 0)
    cdef Ending end = ending_of(search, pos, wanted)
    if search.is_regular:
        return Chance(regular_chance(search, &end, pos.turns_left), True, 0)
    key[0] = key_of(search, pos, &end)
    if look_up(search.table, key[0], &known):
        return known
    for ahead in range(rules.players):
        pool.held |= end.held[ahead]
    known.value = end.points <= popcount(wanted)
    if not rules.all_or_nothing:
        known.value = pool_chance(search, pool, end.copies, end.points)
    return Chance(known.value, known.value == 0, 0)


cdef inline void list_moves(const Search* search, const Parade* pos, u64 wanted,
                            ActionMask* by_promise) noexcept nogil:
    """One of each that are alike."""
    cdef const Rules* rules = search.rules
    cdef ActionMask legal = moves_while_playing(rules, pos)
    cdef u64 tried = 0
    cdef int slot, code, kind
    memset(by_promise, 0, PROMISES * sizeof(ActionMask))
    for slot in range(hand_length(pos, pos.turn.player)):
        code = code_at(pos, pos.turn.player, slot)
        if has(tried, name_of(search, wanted, code)):
            continue
        tried |= bit(name_of(search, wanted, code))
        kind = SCORING if rules.copies[code] & pos.playable else BOOMING
        by_promise[kind] |= legal & bit(action_to_pile(rules, slot, code))
        kind = DOUBTFUL if has(wanted, code) else HARMLESS
        by_promise[kind] |= legal & bit(action_to_discards(rules, slot, code))
    for kind in range(<int>HINT_SUIT, HINT_RANK + 1):
        if legal & rules.hints_of_kind[kind]:
            by_promise[<int>HARMLESS] |= bit(lowest_index(legal & rules.hints_of_kind[kind]))
            if not rules.alternating:
                break
    if rules.deck_plays:
        by_promise[<int>DOUBTFUL] |= legal >> deck_play(rules) << deck_play(rules)


cdef inline double best_chance(Search* search, const Parade* pos, u64 wanted, u64 key,
                               double ceiling) noexcept nogil:
    cdef ActionMask by_promise[<int>PROMISES]
    cdef double best = 0
    cdef int promise, action
    if must_stop(search):
        return ceiling
    list_moves(search, pos, wanted, by_promise)
    for promise in range(<int>PROMISES):
        while by_promise[promise] and best < ceiling - ROUNDING:
            action = pop_lowest(&by_promise[promise])
            best = max(best, chance_after(search, pos, action, best))
            if search.budget < 0:
                return ceiling
    store(search.table, key, Chance(best, True, 0))
    return best


cdef inline void swap_draw(const Rules* rules, Parade* pos, int seat, int place) noexcept nogil:
    """Exchange the card that a seat has just drawn with one in the deck, or take that back."""
    cdef u8* newest = <u8*>&pos.hands[seat].codes + rules.hand_size - 1
    if place >= pos.drawn:
        newest[0], pos.deck[place] = pos.deck[place], newest[0]
        find_hintable(rules, pos)
        pos.turn.end = end_of_game(rules, pos)


cdef inline int list_draws(const Search* search, const Parade* before, u64 wanted,
                           Draw* draws) noexcept nogil:
    """The `card` of each is a place in the deck."""
    cdef u8 numbers[MAX_CODES]
    cdef u64 listed = 0
    cdef int place, name
    cdef int count = 0
    for place in range(before.drawn, search.rules.card_count):
        name = name_of(search, wanted, before.deck[place])
        if not has(listed, name):
            listed |= bit(name)
            numbers[name] = count
            draws[count].card = place
            draws[count].copies = 0
            count += 1
        draws[numbers[name]].copies += 1
    return count


cdef inline double chance_after(Search* search, const Parade* pos, int action,
                                double to_beat) noexcept nogil:
    cdef const Rules* rules = search.rules
    cdef Parade after = pos[0]
    cdef Draw draws[MAX_IDENTITIES]
    cdef Draw* draw
    cdef int at
    cdef int count = 1
    apply(rules, &after, action)
    cdef u64 wanted = wanted_codes(rules, &after)
    draws[0].card = -1
    draws[0].copies = 1
    if after.drawn > pos.drawn:
        count = list_draws(search, pos, wanted, draws)
    for at in range(count):
        draw = &draws[at]
        swap_draw(rules, &after, pos.turn.player, draw.card)
        draw.chance = glance(search, &after, wanted, &draw.key)
        swap_draw(rules, &after, pos.turn.player, draw.card)
    cdef Tally tally = new_tally(draws, count, to_beat)
    for at in range(count):
        draw = &draws[at]
        if not (draw.chance.is_exact or is_beaten(&tally)):
            swap_draw(rules, &after, pos.turn.player, draw.card)
            correct(&tally, draw, best_chance(search, &after, wanted, draw.key, draw.chance.value))
            swap_draw(rules, &after, pos.turn.player, draw.card)
    return result_of(&tally)


cdef inline int every_move(const Rules* rules, const Parade* start, int target, void* room,
                           size_t size, long long budget, double* chances, Interrupt interrupt,
                           void* context) noexcept nogil:
    cdef Search search
    cdef Parade pos = start[0]
    cdef ActionMask legal = 0 if pos.turn.end else moves_while_playing(rules, &pos)
    cdef int action
    memset(&search, 0, sizeof(search))
    search.rules = rules
    search.table = open_table(room, size, rules.fingerprint)
    if search.table == NULL:
        return -1
    search.target = min(target, rules.max_score + 1)
    search.budget = max(budget, 0)
    search.interrupt = interrupt
    search.context = context
    search.is_regular = find_kinds(&search)
    settle_deck(rules, &pos)
    memset(chances, 0, rules.num_actions * sizeof(double))
    while legal:
        action = pop_lowest(&legal)
        chances[action] = min(max(chance_after(&search, &pos, action, -1), 0), 1)
    return search.budget >= 0


cdef inline int find_odds(const Rules* rules, const Position* pos, int target, void* room,
                          size_t size, long long budget, double* chances, Interrupt interrupt,
                          void* context) noexcept nogil:
    """airparade.h has the contract, as ap_odds."""
    if Position is Parade:
        return every_move(rules, pos, target, room, size, budget, chances, interrupt, context)
    else:
        return -1
