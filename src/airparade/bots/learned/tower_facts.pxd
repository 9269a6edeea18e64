# cython: language_level=3, cdivision=True, boundscheck=False, wraparound=False
# The inputs for learning Tower from nothing. They hold no strategy, but take out the symmetries:
# seats count from the mover, a line is mirrored so that its nearer end is on the left, types are
# numbered by where their known copies lie, and each hand is sorted. One layout serves every table.
# Stored weights rest on the order of these rows: see VERSION in weights.py.

from libc.string cimport memset

from airparade.bots.learned.question cimport (
    ORIGIN, TO_JUDGE, TO_MOVE, Choices, Cursor, Purpose, Question, Row, add, add_choice, add_if,
    end_only_input,
)
from airparade.engine.bits cimport bit, has, low_bits, lowest_index, pop_lowest, popcount, u8, u64
from airparade.engine.rules cimport (
    ACCEPT, HINT_TYPE, MAX_CARDS, MAX_SEATS, MAX_TYPES, NO_CARD, OFFER, REJECT, Action, Rules,
)
from airparade.engine.sets cimport ActionMask, IdentitySet, PlaceSet, SlotSet
from airparade.engine.tower.moves cimport moves_while_playing, slots_of
from airparade.engine.tower.position cimport Tower, score, type_at, types_allowed
from airparade.engine.tower.view cimport view as make_view

ctypedef int Count
cdef enum:
    SLOTS = 3
    SIDES = 2
    REACH = 3          # the seats each way that the mover looks at
    WINDOW = 7         # seats
    DISTANCES = 9      # from REACH + 1 or more to the left, to as many to the right
    NUMBERS = 8        # of types; the later ones share the last
    ENDS = 8           # seats between the mover and an end of the line
    PASSES = 9
    REJECTIONS = 5     # that are left
    HINTS = 3
    SLOT_SETS = 8
    LAST_NEARNESS = 24


cdef struct CardRows:
    Row number[NUMBERS]
    Row unknown, offered, named, narrowed, one_type_left, twin_in_pocket
    Row barred[SIDES]
    Row held_by_neighbour[SIDES]
    Row held_by_next_but_one[SIDES]
    Row ruled_out[NUMBERS]
    Row twin[DISTANCES]
    Row second_twin[DISTANCES]     # at the same seat as the first


cdef struct SeatRows:
    Row down
    Row hints[HINTS]
    CardRows cards[SLOTS]


cdef struct TableRows:
    Row always, ring, mirrored, answering
    Row from_end[SIDES][ENDS]
    Row passes[PASSES]
    Row rejections_left[REJECTIONS]


cdef struct PolicyRows:
    TableRows table
    SeatRows seats[WINDOW]


# The value network sees every card, and every seat where it is.
cdef struct ValueRows:
    TableRows table
    Row mover[MAX_SEATS]
    SeatRows seats[MAX_SEATS]


cdef struct TowerOutputs:
    Row pass_or_down[2]
    Row reject
    Row offer[SIDES][SLOTS]
    Row accept[SLOTS]
    Row hint_by_number[SIDES][NUMBERS]
    Row hint_by_slots[SIDES][SLOT_SETS]
    Row any_offer, any_accept, no_trade


# The table with its symmetries taken out.
cdef struct Sight:
    const Rules* rules
    const Tower* pos
    bint sees_all
    int mirror                     # 1 if the sides are swapped
    int origin                     # the seat that distances count from
    u8 type_in[MAX_CARDS]          # by place; NO_CARD if it is not known
    PlaceSet places_of[MAX_TYPES]  # that are known to hold a type
    IdentitySet unplaced           # the types of which a copy is not known
    u8 number_of[MAX_TYPES]
    u8 sorted_slot[MAX_CARDS]      # by place


cdef inline int distance(const Sight* sight, int start, int seat) noexcept nogil:
    """Below 0 to the left. In a ring it goes the shorter way."""
    cdef int players = sight.rules.players
    cdef int steps = seat - start
    if sight.rules.ring and 2 * steps > players:
        steps -= players
    elif sight.rules.ring and 2 * steps <= -players:
        steps += players
    return -steps if sight.mirror else steps


cdef inline void find_types(Sight* sight) noexcept nogil:
    cdef const Rules* rules = sight.rules
    cdef IdentitySet allowed
    cdef int place, kind
    memset(sight.places_of, 0, sizeof(sight.places_of))
    for place in range(SLOTS * rules.players):
        kind = type_at(sight.pos, place)
        if kind == NO_CARD:
            allowed = types_allowed(rules, sight.pos, sight.pos.card_at[place])
            if popcount(allowed) == 1:
                kind = lowest_index(allowed)
        sight.type_in[place] = kind
        if kind != NO_CARD:
            sight.places_of[kind] |= bit(place)


cdef inline u64 nearness(const Sight* sight, int seat) noexcept nogil:
    """Three copies at one seat count for less than one at a nearer seat."""
    cdef int steps = seat
    if not sight.sees_all:
        steps = distance(sight, sight.origin, seat)
        steps = 2 * steps - 1 if steps > 0 else -2 * steps
    return bit(2 * (LAST_NEARNESS - min(steps, LAST_NEARNESS)))


cdef inline void number_types(Sight* sight) noexcept nogil:
    """The nearest come first, and then those that more of the mover's cards could be."""
    cdef const Rules* rules = sight.rules
    cdef const u8* own_cards = &sight.pos.card_at[SLOTS * sight.origin]
    cdef u64 keys[MAX_TYPES]
    cdef PlaceSet places
    cdef u64 key
    cdef int kind, other, slot, number
    sight.unplaced = 0
    for kind in range(rules.identities):
        places = sight.places_of[kind]
        sight.unplaced |= (popcount(places) < SLOTS) << kind
        key = 0
        while places:
            key += nearness(sight, <unsigned int>pop_lowest(&places) // SLOTS)
        key *= SLOTS + 1
        for slot in range(SLOTS):
            key += not has(sight.pos.ruled_out[own_cards[slot]], kind)
        keys[kind] = (key + 1) * MAX_TYPES - kind
    for kind in range(rules.identities):
        number = 0
        for other in range(rules.identities):
            number += keys[other] > keys[kind]
        sight.number_of[kind] = min(number, NUMBERS - 1)


cdef inline int neighbour(const Sight* sight, int seat, int side) noexcept nogil:
    return sight.rules.neighbour[seat][side ^ sight.mirror]


cdef inline int sorting_key(const Sight* sight, int seat, int slot) noexcept nogil:
    """By number, then by who has held the card, and then by its offers."""
    cdef const Tower* pos = sight.pos
    cdef int place = SLOTS * seat + slot
    cdef int card = pos.card_at[place]
    cdef int key = NUMBERS + (pos.ruled_out[card] == 0)
    cdef int side
    if sight.type_in[place] != NO_CARD:
        key = sight.number_of[sight.type_in[place]]
    for side in range(SIDES):
        key = 2 * key + has(pos.ever_held[neighbour(sight, seat, side)], card)
    for side in range(SIDES):
        key = 2 * key + has(pos.barred[side ^ sight.mirror], place)
    key = 2 * key + (pos.offered == place)
    return SLOTS * key + slot


cdef inline void sort_hand(Sight* sight, int seat) noexcept nogil:
    cdef int keys[SLOTS]
    cdef int slot
    for slot in range(SLOTS):
        keys[slot] = sorting_key(sight, seat, slot)
    for slot in range(SLOTS):
        sight.sorted_slot[SLOTS * seat + slot] = (
            (keys[0] < keys[slot]) + (keys[1] < keys[slot]) + (keys[2] < keys[slot]))


cdef inline void look(const Rules* rules, const Tower* pos, bint sees_all,
                      Sight* sight) noexcept nogil:
    sight.rules = rules
    sight.pos = pos
    sight.sees_all = sees_all
    sight.origin = pos.turn.player
    sight.mirror = not (sees_all or rules.ring) and 2 * sight.origin >= rules.players
    find_types(sight)
    number_types(sight)


cdef inline void add_table(const Sight* sight, TableRows* rows, Cursor* features) noexcept nogil:
    cdef const Rules* rules = sight.rules
    cdef const Tower* pos = sight.pos
    cdef int to_the_right = rules.players - 1 - sight.origin
    cdef int rejections_left = rules.max_rejections - pos.rejections
    add(features, &rows.always)
    add_if(features, rules.ring, &rows.ring)
    add_if(features, sight.mirror, &rows.mirrored)
    add_if(features, pos.offered != NO_CARD, &rows.answering)
    add(features, &rows.from_end[sight.mirror][min(sight.origin, ENDS - 1)])
    add(features, &rows.from_end[1 - sight.mirror][min(to_the_right, ENDS - 1)])
    add_if(features, pos.passes != 0, &rows.passes[min(pos.passes, PASSES - 1)])
    if rules.limits_rejections:
        add(features, &rows.rejections_left[min(rejections_left, REJECTIONS - 1)])


cdef inline void add_twins(const Sight* sight, int seat, int place, CardRows* rows,
                           Cursor* features) noexcept nogil:
    cdef int kind = sight.type_in[place]
    cdef PlaceSet twins = sight.places_of[kind] & ~bit(place)
    cdef int steps, at
    cdef int before = -1
    add(features, &rows.number[sight.number_of[kind]])
    add_if(features, sight.sees_all & has(sight.unplaced, kind), &rows.twin_in_pocket)
    while twins:
        steps = distance(sight, seat, <unsigned int>pop_lowest(&twins) // SLOTS)
        at = min(max(steps + REACH + 1, 0), DISTANCES - 1)
        add(features, &rows.second_twin[at] if at == before else &rows.twin[at])
        before = at


cdef inline void add_hinted(const Sight* sight, int place, CardRows* rows,
                            Cursor* features) noexcept nogil:
    """What everybody knows of a card."""
    cdef const Rules* rules = sight.rules
    cdef u64 ruled_out = sight.pos.ruled_out[sight.pos.card_at[place]] & low_bits(rules.identities)
    cdef u64 numbers = 0
    if sight.type_in[place] == NO_CARD:
        add(features, &rows.unknown)
        add_if(features, popcount(sight.unplaced & ~ruled_out) == 1, &rows.one_type_left)
    if not ruled_out:
        return
    if popcount(ruled_out) == rules.identities - 1:
        add(features, &rows.named)
        return
    add(features, &rows.narrowed)
    while ruled_out and not sight.sees_all:
        numbers |= bit(sight.number_of[pop_lowest(&ruled_out)])
    while numbers:
        add(features, &rows.ruled_out[pop_lowest(&numbers)])


cdef inline void add_seat(Sight* sight, int seat, SeatRows* seat_rows,
                          Cursor* features) noexcept nogil:
    cdef const Tower* pos = sight.pos
    cdef CardRows* rows
    cdef int place, card, side, beside, beyond
    add_if(features, not has(pos.up, SLOTS * seat), &seat_rows.down)
    add_if(features, pos.hints[seat] != 0, &seat_rows.hints[min(pos.hints[seat], HINTS - 1)])
    sort_hand(sight, seat)
    for place in range(SLOTS * seat, SLOTS * seat + SLOTS):
        rows = &seat_rows.cards[sight.sorted_slot[place]]
        card = pos.card_at[place]
        add_if(features, pos.offered == place, &rows.offered)
        for side in range(SIDES):
            beside = neighbour(sight, seat, side)
            beyond = neighbour(sight, beside, side)
            add_if(features, has(pos.barred[side ^ sight.mirror], place), &rows.barred[side])
            add_if(features, has(pos.ever_held[beside], card), &rows.held_by_neighbour[side])
            add_if(features, has(pos.ever_held[beyond], card), &rows.held_by_next_but_one[side])
        add_hinted(sight, place, rows, features)
        if sight.type_in[place] != NO_CARD:
            add_twins(sight, seat, place, rows, features)


cdef inline SlotSet sorted_slots_of(const Sight* sight, int seat, int kind) noexcept nogil:
    cdef u64 slots = slots_of(sight.places_of[kind], seat)
    cdef SlotSet found = 0
    while slots:
        found |= 1 << sight.sorted_slot[SLOTS * seat + pop_lowest(&slots)]
    return found


cdef inline void list_choices(const Sight* sight, Choices* choices) noexcept nogil:
    cdef TowerOutputs* outputs = <TowerOutputs*>&ORIGIN[0]
    cdef const u8* own_slots = &sight.sorted_slot[SLOTS * sight.origin]
    cdef ActionMask legal = moves_while_playing(sight.rules, sight.pos)
    cdef const Action* action
    cdef SlotSet touched
    cdef int number, side
    choices.count = 0
    while legal:
        number = pop_lowest(&legal)
        action = &sight.rules.actions[number]
        side = action.side ^ sight.mirror
        if action.kind == HINT_TYPE:
            touched = sorted_slots_of(sight, neighbour(sight, sight.origin, side), action.value)
            add_choice(choices, number,
                       &outputs.hint_by_number[side][sight.number_of[action.value]],
                       &outputs.hint_by_slots[side][touched])
        elif action.kind == OFFER:
            add_choice(choices, number, &outputs.offer[side][own_slots[action.slot]],
                       &outputs.any_offer)
        elif action.kind == ACCEPT:
            add_choice(choices, number, &outputs.accept[own_slots[action.slot]],
                       &outputs.any_accept)
        elif action.kind == REJECT:
            add_choice(choices, number, &outputs.reject, &outputs.no_trade)
        else:
            add_choice(choices, number, &outputs.pass_or_down[number], &outputs.no_trade)


cdef inline void read_view(const Rules* rules, const Tower* view,
                           Question* question) noexcept nogil:
    cdef PolicyRows* rows = <PolicyRows*>&ORIGIN[0]
    cdef Cursor features = Cursor(&question.for_policy.rows[0])
    cdef Sight sight
    cdef int seat, steps
    look(rules, view, False, &sight)
    add_table(&sight, &rows.table, &features)
    for seat in range(rules.players):
        steps = distance(&sight, sight.origin, seat)
        if -REACH <= steps <= REACH:
            add_seat(&sight, seat, &rows.seats[REACH + steps], &features)
    end_only_input(&question.for_policy, &features)
    list_choices(&sight, &question.choices)


cdef inline void read_truth(const Rules* rules, const Tower* pos,
                            Question* question) noexcept nogil:
    cdef ValueRows* rows = <ValueRows*>&ORIGIN[0]
    cdef Cursor features = Cursor(&question.for_value.rows[0])
    cdef Sight sight
    cdef int seat
    look(rules, pos, True, &sight)
    add_table(&sight, &rows.table, &features)
    add(&features, &rows.mover[sight.origin])
    for seat in range(rules.players):
        add_seat(&sight, seat, &rows.seats[seat], &features)
    end_only_input(&question.for_value, &features)
    question.anchor = score(rules, pos)


cdef inline void read(const Rules* rules, const void* table, const void* memory, Purpose purpose,
                      Question* question) noexcept nogil:
    cdef const Tower* pos = <const Tower*>table
    cdef Tower seen
    if purpose == TO_MOVE:
        read_view(rules, pos, question)
        return
    read_truth(rules, pos, question)
    if purpose != TO_JUDGE:
        make_view(rules, pos, pos.turn.player, &seen)
        read_view(rules, &seen, question)
