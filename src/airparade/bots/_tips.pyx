"""`tips`: a partner with the habits that the game itself advises. docs/bots.md lists them."""

from airparade._view cimport View
from airparade.bots._bot cimport Bot
from airparade.bots.slots cimport Notes, boom_is_free, drop_note, may_discard, pace
from airparade.bots.tips_reading cimport (
    NO_FOCUS, believed, focus_of, hinted_cards, slots_named, surely_in,
)
from airparade.engine.bits cimport all_if, gather_bytes, lowest_index, popcount, u64
from airparade.engine.parade.cards cimport RANKS, SUITS, hint_action, rank_of
from airparade.engine.parade.moves cimport matching_slots
from airparade.engine.parade.position cimport (
    Hand, Parade, code_at, deck_size, hand_length, slot_cards,
)
from airparade.engine.parade.view cimport last_copies, needed, unseen_by_both
from airparade.engine.policy cimport NOT_UNIFORM, Memory
from airparade.engine.rng cimport Random
from airparade.engine.rules cimport MAX_SLOTS, NOBODY, PARADE, Action, Move, Rules

# Weights, in units of one card played. They were tuned in self-play on seeds below 1,000.
cdef float FURTHER_PLAY = 0.82
cdef float LOW_RANK = 0.17
cdef float OPENS_NEXT = 0.07
cdef float DUPLICATE = 0.2
cdef float MISLEADING = 3.6
cdef float KNOWS_USELESS = 0.02
cdef float NARROWED = 0.08
cdef float NARROWED_SOON = 0.33
cdef float PLAYABLE_ODDS = 0.39
cdef float LOSES_LAST_COPY = 0.99
cdef float LOSES_EACH_RANK = 0.36
cdef float LOSES_PLAYABLE = 0.27
cdef float LOSES_NEEDED = 0.06
cdef float LATER_SEAT = 0.66
cdef float LATER_GAIN = 0.94
cdef float HINT_PRICE = 0.05
cdef float SCARCE_HINT_PRICE = 0.89
cdef float PRICE_WITH_USELESS = 0.12
cdef float HASTE = 0.5
cdef float HASTE_FROM = 3.3
cdef float RISK_NEEDED = 0.37
cdef float RISK_NAMED = 0.35
cdef float RISK_NEWER = 0.01
cdef float GOOD_ODDS = 0.72
cdef float GOOD_ODDS_LATER = 0.85

cdef float ONE_IN[65]
for _count in range(1, 65):
    ONE_IN[_count] = 1.0 / _count

cdef enum:
    NEVER = 1 << 30    # a discard_order above all others

cdef enum:
    SURE_PLAY
    ASKED_TO_PLAY
    LAST_CHANCE
    GOOD_BET
    FORCED_PLAY
    SHOWS_A_PLAY
    PROTECTS
    INFORMS
    FORCED_HINT
    USELESS_CARD
    SAFEST_DISCARD

cdef tuple REASONS = (
    "I know that this card is playable.",
    "A hint singled this card out, so I take it to be playable.",
    "It is my last turn and a miss costs nothing, so I try my best card.",
    "I have no sure play, and the odds on this card are good.",
    "I may neither hint nor discard, so I try my best card.",
    "This hint shows them a card that they can play.",
    "This hint keeps them from discarding a card that we need.",
    "I have nothing to play, and this hint tells them the most.",
    "I may not discard with every hint token in hand, so I give the best hint that I see.",
    "I know that this card is no longer needed.",
    "I have nothing to play, and this card is the least likely to be a last copy.",
)


# The table as the mover sees it.
cdef struct Scene:
    const Rules* rules
    u64 playable, needed, last_copies
    u64 soon           # one step from playable
    u64 in_sight       # held by a partner
    u64 promised       # playable, and its holder knows


# One hand as its holder sees it, as far as the mover can tell.
cdef struct Outlook:
    int slots, named
    int codes[MAX_SLOTS]
    u64 fits[MAX_SLOTS]
    u64 asked[MAX_SLOTS + 1]   # the last is for hints with NO_FOCUS


# A partner's card, what its discard would cost, and the worth of their knowing more about it.
cdef struct Stake:
    u64 card
    float loss, of_odds, of_name


cdef struct Prospect:
    float plays, losses, knowledge


cdef struct Choice:
    int action, reason
    float worth


cdef inline void find_outlook(const Scene* scene, const Parade* view, const Notes* notes, int seat,
                              Outlook* outlook) noexcept nogil:
    cdef u64 pool = unseen_by_both(scene.rules, view, view.turn.player, seat)
    cdef int slot
    outlook.slots = hand_length(view, seat)
    outlook.named = slots_named(&view.hands[seat], SUITS) | slots_named(&view.hands[seat], RANKS)
    for slot in range(outlook.slots):
        outlook.codes[slot] = code_at(view, seat, slot)
        outlook.fits[slot] = pool & slot_cards(scene.rules, &view.hands[seat], slot)
        outlook.asked[slot] = notes.of[seat][slot]


cdef inline u64 belief(const Scene* scene, const Outlook* outlook, int slot) noexcept nogil:
    return believed(outlook.fits[slot], outlook.asked[slot], scene.playable)


cdef inline float odds(u64 cards, u64 wanted) noexcept nogil:
    return popcount(cards & wanted) * ONE_IN[popcount(cards)]


cdef inline int discard_order(const Scene* scene, u64 cards, int slot, int named) noexcept nogil:
    """8 * risk + slot, so that the least is the card to discard. A useless card's risk is 0."""
    cdef float risk = (odds(cards, scene.last_copies) + RISK_NEEDED * odds(cards, scene.needed)
                       + RISK_NAMED * named + RISK_NEWER * slot)
    return (8 + 8 * <int>(1024 * risk)) * ((cards & scene.needed) != 0) + slot


cdef inline float play_worth(const Scene* scene, int code, bint first) noexcept nogil:
    cdef u64 next_card = scene.rules.copies_and_next[code] ^ scene.rules.copies[code]
    return ((1 if first else FURTHER_PLAY) + LOW_RANK * (3 - rank_of(code))
            + OPENS_NEXT * ((next_card & scene.in_sight) != 0))


cdef inline float loss_of(const Scene* scene, int code) noexcept nogil:
    cdef u64 card = scene.rules.copies[code]
    if card & scene.last_copies:
        return LOSES_LAST_COPY + LOSES_EACH_RANK * (scene.rules.ranks - rank_of(code))
    if card & scene.playable & ~scene.promised:
        return LOSES_PLAYABLE
    return LOSES_NEEDED if card & scene.needed else 0


cdef inline void find_stakes(const Scene* scene, const Outlook* outlook,
                             Stake* stakes) noexcept nogil:
    cdef int slot
    cdef u64 card
    stakes[0].loss = 0     # read even for an empty hand
    for slot in range(outlook.slots):
        card = stakes[slot].card = scene.rules.copies[outlook.codes[slot]]
        stakes[slot].loss = loss_of(scene, outlook.codes[slot])
        stakes[slot].of_odds = PLAYABLE_ODDS * ((card & scene.playable & ~scene.promised) != 0)
        stakes[slot].of_name = (NARROWED * ((card & scene.needed) != 0)
                                + NARROWED_SOON * ((card & scene.soon) != 0))


cdef inline Prospect prospect_of(const Scene* scene, const Outlook* outlook,
                                 const Stake* stakes) noexcept nogil:
    """What the holder would play or throw away next, and how much they know besides."""
    cdef Prospect prospect = Prospect(0, 0, 0)
    cdef u64 taken = scene.promised
    cdef u64 cards, card
    cdef int slot, discard = NEVER
    for slot in range(outlook.slots):
        cards, card = belief(scene, outlook, slot), stakes[slot].card
        if not surely_in(cards, scene.playable):
            prospect.knowledge += (stakes[slot].of_odds * odds(cards, scene.playable)
                                   + stakes[slot].of_name * odds(cards, card))
            discard = min(discard, discard_order(scene, cards, slot, outlook.named >> slot & 1))
        elif not card & scene.playable:
            prospect.plays -= MISLEADING
        elif card & taken:
            prospect.plays -= DUPLICATE
        else:
            prospect.plays += play_worth(scene, outlook.codes[slot], taken == scene.promised)
            taken |= card
    prospect.knowledge += KNOWS_USELESS * (discard < 8)
    prospect.losses = stakes[discard & 7].loss * (taken == scene.promised)
    return prospect


cdef inline float best_case(const Scene* scene, const Outlook* outlook,
                            const Stake* stakes) noexcept nogil:
    """What the hand would be worth if its holder knew it all. No hint can do better."""
    cdef float worth = KNOWS_USELESS
    cdef int slot
    for slot in range(outlook.slots):
        if stakes[slot].card & scene.playable & ~scene.promised:
            worth += play_worth(scene, outlook.codes[slot], True)
        else:
            worth += stakes[slot].of_name
    return worth


cdef inline bint settles_a_card(const Scene* scene, const Outlook* outlook,
                                u64 hinted) noexcept nogil:
    """Whether an empty hint shows some card to be playable or useless."""
    cdef int slot, settles = 0
    cdef u64 fits
    for slot in range(outlook.slots):
        fits = outlook.fits[slot] & ~hinted
        settles |= (fits != outlook.fits[slot]) & (
            surely_in(fits, scene.playable) | surely_in(fits, ~scene.needed))
    return settles


cdef inline bint hear(const Scene* scene, const Hand* hand, const Action* action, int touched,
                      Outlook* outlook) noexcept nogil:
    """Apply a hint. False if it touches only cards already known to be useless."""
    cdef int slot, focus = focus_of(hand, action, touched)
    cdef u64 hinted = hinted_cards(scene.rules, action)
    cdef u64 is_touched, touched_cards = 0
    for slot in range(outlook.slots):
        is_touched = all_if(touched >> slot & 1)
        touched_cards |= belief(scene, outlook, slot) & is_touched
        outlook.fits[slot] &= hinted ^ ~is_touched
    outlook.named |= touched
    outlook.asked[focus] = scene.playable
    return (touched == 0) | ((touched_cards & scene.needed) != 0)


cdef inline void weigh_hints(const Scene* scene, const Parade* view, int seats,
                             const Outlook* outlook, float handicap, Choice* best) noexcept nogil:
    cdef const Rules* rules = scene.rules
    cdef const Hand* hand = &view.hands[rules.seat_at[view.turn.player + seats]]
    cdef const Action* action
    cdef Stake stakes[MAX_SLOTS]
    find_stakes(scene, outlook, stakes)
    cdef Prospect after, before = prospect_of(scene, outlook, stakes)
    cdef Outlook heard
    cdef float worth, urgency = 1, gain = 1
    cdef int index, number, touched
    for _between in range(1, seats):
        urgency *= LATER_SEAT
        gain *= LATER_GAIN
    if (best_case(scene, outlook, stakes) + urgency * before.losses - before.knowledge
            - before.plays <= best.worth):
        return
    for index in range(rules.suits + rules.ranks):
        number = (hint_action(rules, seats, SUITS, index) if index < rules.suits
                  else hint_action(rules, seats, RANKS, index - rules.suits))
        action = &rules.actions[number]
        touched = gather_bytes(matching_slots(hand.cards, action))
        if not touched and not (rules.empty_hints
                                and settles_a_card(scene, outlook, hinted_cards(rules, action))):
            continue
        heard = outlook[0]
        worth = 0 if hear(scene, hand, action, touched, &heard) else -MISLEADING / 2
        after = prospect_of(scene, &heard, stakes)
        worth += (gain * (after.plays - before.plays) + urgency * (before.losses - after.losses)
                  + after.knowledge - before.knowledge - handicap)
        if worth > best.worth:
            best.action, best.worth = number, worth
            best.reason = (SHOWS_A_PLAY if after.plays > before.plays
                           else PROTECTS if after.losses < before.losses else INFORMS)


cdef inline Choice best_hint(Scene* scene, const Parade* view, const Notes* notes,
                             bint forced, float price) noexcept nogil:
    cdef const Rules* rules = scene.rules
    cdef Outlook outlooks[6]
    cdef bint has_play[6]
    cdef Choice best = Choice(-1, INFORMS, -1000 if forced else price)
    cdef u64 promised[6]
    cdef u64 card, all_promised = 0
    cdef int seats, slot
    for seats in range(1, rules.players):
        find_outlook(scene, view, notes, rules.seat_at[view.turn.player + seats], &outlooks[seats])
        has_play[seats], promised[seats] = False, 0
        for slot in range(outlooks[seats].slots):
            card = rules.copies[outlooks[seats].codes[slot]]
            scene.in_sight |= card
            if surely_in(belief(scene, &outlooks[seats], slot), scene.playable):
                has_play[seats] = True
                promised[seats] |= card
        all_promised |= promised[seats]
    for seats in range(1, rules.players):
        scene.promised = all_promised & ~promised[seats]
        if not has_play[seats] and seats < view.turns_left:
            weigh_hints(scene, view, seats, &outlooks[seats], 0, &best)
        elif forced:
            weigh_hints(scene, view, seats, &outlooks[seats], MISLEADING / 2, &best)
    return best


cdef inline Choice sure_play(const Scene* scene, const Outlook* own) noexcept nogil:
    """The lowest of the cards that are taken to be playable."""
    cdef Choice best = Choice(-1, SURE_PLAY, 0)
    cdef u64 cards
    cdef int slot, rank
    for slot in range(own.slots):
        cards = belief(scene, own, slot)
        if cards and surely_in(cards, scene.playable):
            rank = rank_of(scene.rules.sorted_deck[lowest_index(cards)])
            if 10 - rank > best.worth:
                best.action, best.worth = scene.rules.hand_size + slot, 10 - rank
                best.reason = SURE_PLAY if cards == own.fits[slot] else ASKED_TO_PLAY
    return best


cdef inline Choice best_bet(const Scene* scene, const Outlook* own) noexcept nogil:
    cdef Choice best = Choice(-1, GOOD_BET, -1)
    cdef float chance
    cdef int slot
    for slot in range(own.slots):
        chance = odds(belief(scene, own, slot), scene.playable)
        if chance >= best.worth:
            best.action, best.worth = scene.rules.hand_size + slot, chance
    return best


cdef inline Choice safest_discard(const Scene* scene, const Outlook* own) noexcept nogil:
    cdef int slot, order = NEVER
    for slot in range(own.slots):
        order = min(order, discard_order(scene, belief(scene, own, slot), slot,
                                         own.named >> slot & 1))
    return Choice(order & 7, USELESS_CARD if order < 8 else SAFEST_DISCARD, 0)


cdef inline float hint_price(const Scene* scene, const Parade* view, bint useless) noexcept nogil:
    """What a hint must be worth to beat a discard. Discards get dear as the deck runs out."""
    cdef float haste = max(HASTE_FROM - pace(scene.rules, view, scene.needed), 0)
    return max(HINT_PRICE + SCARCE_HINT_PRICE / view.hints + PRICE_WITH_USELESS * useless
               - HASTE * haste, -0.2)


cdef Choice choose(const Rules* rules, const Parade* view, const Notes* notes) noexcept nogil:
    cdef Scene scene
    cdef Outlook own
    scene.rules, scene.playable = rules, view.playable
    find_outlook(&scene, view, notes, view.turn.player, &own)
    cdef Choice play = sure_play(&scene, &own)
    if play.action >= 0:
        return play

    scene.needed = needed(rules, view)
    scene.last_copies = last_copies(rules, view, scene.needed)
    scene.soon = scene.needed & (view.playable | view.playable << 2)
    scene.in_sight = 0
    cdef bint stuck = not may_discard(rules, view)
    cdef bint last_turn = deck_size(rules, view) == 0
    cdef Choice discard = safest_discard(&scene, &own)
    cdef Choice hint = Choice(-1, INFORMS, -1000)
    cdef float price = 0
    if view.hints:
        price = hint_price(&scene, view, discard.reason == USELESS_CARD)
        hint = best_hint(&scene, view, notes, stuck, price)
    play = best_bet(&scene, &own)
    if last_turn and play.worth > 0 and boom_is_free(rules, view) and hint.reason != SHOWS_A_PLAY:
        play.reason = LAST_CHANCE
        return play
    cdef bint worth_it = hint.action >= 0 and hint.worth > price
    if worth_it and hint.reason != INFORMS:
        return hint
    if view.booms > 1 and play.worth >= (GOOD_ODDS if view.booms > 2 else GOOD_ODDS_LATER):
        return play
    if worth_it:
        return hint
    if not stuck:
        return discard
    hint.reason, play.reason = FORCED_HINT, FORCED_PLAY
    return hint if hint.action >= 0 else play


cdef int decide(const Rules* rules, const void* view, Random* rng,
                const void* memory) noexcept nogil:
    return choose(rules, <const Parade*>view, <const Notes*>memory).action


cdef void observe(const Rules* rules, const void* before, const Move* move,
                  void* memory) noexcept nogil:
    cdef const Parade* view = <const Parade*>before
    cdef const Action* action = &rules.actions[move.action]
    cdef Notes* notes = <Notes*>memory
    if move.target == NOBODY:
        drop_note(notes, move.player, action.slot)
        return
    cdef int focus = focus_of(&view.hands[move.target], action, move.touched)
    if focus != NO_FOCUS:
        notes.of[move.target][focus] = view.playable


cdef class Tips(Bot):
    """`tips`: a partner that a person can play with, in Air Parade and every Hanabi preset."""

    def __cinit__(self):
        self.name = "tips"
        self.game_kind = PARADE
        self.policy.decide = decide
        self.policy.observe = observe
        self.policy.public_memory = True
        self.policy.uniform = NOT_UNIFORM

    def explain(self, View view not None):
        """The move that it makes here, and one sentence that says why."""
        cdef Memory memory
        self.prepare(view, &memory)
        cdef Choice choice = choose(view.rules, <const Parade*>view.pos, <const Notes*>&memory)
        return choice.action, REASONS[choice.reason]
