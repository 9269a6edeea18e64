# cython: language_level=3, cdivision=True, boundscheck=False, wraparound=False
# Turning a hand into a number below some modulus, and the number back into knowledge.
#
# It is a game of twenty questions whose questions follow from common knowledge alone. Each
# splits the numbers that are left between "yes" and "no", as arithmetic coding does. Any choice
# of questions is read correctly; the weights were tuned in self-play on seeds below 1,000.

from airparade.bots.common cimport clamp
from airparade.bots.hat.knowledge cimport Common, chance, is_mixed, is_single, knows_one_of
from airparade.engine.bits cimport lowest_bit, popcount
from airparade.engine.rules cimport MAX_SLOTS
from airparade.engine.sets cimport IdentitySet


# "Is the card in `slot` one of `cards`?" Yes takes the first `share` numbers; 0 means no question.
cdef struct Question:
    int slot, share
    IdentitySet cards


cdef struct Numbers:
    int low, count


cdef inline Question find_one_of(const Common* common, const IdentitySet* could, int slots,
                                 IdentitySet wanted, int numbers, int reserved,
                                 float generosity) noexcept nogil:
    """Search the hand for a wanted card, among as many of the likeliest slots as there is room
    for. The unlikeliest goes first, since every "no" on the way is worth knowing too."""
    cdef float chances[MAX_SLOTS]
    cdef int order[MAX_SLOTS]
    cdef int slot, at
    cdef int count = 0
    for slot in range(slots):
        chances[slot] = chance(&common.free, could[slot], wanted)
        if could[slot] & wanted:
            at = count
            while at and chances[order[at - 1]] <= chances[slot]:
                order[at] = order[at - 1]
                at -= 1
            order[at] = slot
            count += 1
    count = min(count, numbers - 1)
    if count == 0:
        return Question(0, 0, 0)
    slot = order[count - 1]
    cdef int spare = max(numbers - 1 - count - reserved, 0)
    return Question(slot, 1 + min(<int>(spare * chances[slot] * generosity + 0.5), spare), wanted)


cdef inline Question identify(const Common* common, const IdentitySet* could, int slots,
                              int numbers) noexcept nogil:
    """Halve the options of the card that is most worth knowing. Useless cards count as one."""
    cdef float worth
    cdef float best = -1000
    cdef int slot
    cdef int chosen = -1
    cdef IdentitySet soon = common.needed & common.playable << 1
    for slot in range(slots):
        if could[slot] & common.needed and not is_single(could[slot]):
            worth = (chance(&common.free, could[slot], common.needed)
                     + 0.25 * chance(&common.free, could[slot], common.playable)
                     + 0.5 * chance(&common.free, could[slot], soon)
                     - 0.015 * popcount(could[slot] & common.needed)
                     - 1.0 * (not could[slot] & ~common.playable))
            if worth > best:
                best = worth
                chosen = slot
    if chosen < 0:
        return Question(0, 0, 0)
    cdef IdentitySet options = could[chosen]
    cdef IdentitySet useful = could[chosen] & common.needed
    cdef IdentitySet half = 0
    cdef IdentitySet rest = useful
    cdef int kinds = popcount(useful) + (useful != options)
    cdef int in_half = 1
    cdef float odds = chance(&common.free, options, common.playable)
    if 0.42 < odds < 1:
        half = options & common.playable
        in_half = popcount(half)
    elif useful != options:
        half = options ^ useful
    else:
        while rest:
            half |= lowest_bit(rest)
            rest &= rest - 1
            rest &= rest - 1
        in_half = popcount(half)
    cdef int share
    if numbers >= kinds:
        share = in_half + <int>((numbers - kinds) * chance(&common.free, options, half) + 0.5)
    else:
        share = (2 * numbers * in_half + kinds) // (2 * kinds)
    return Question(chosen, clamp(share, 1, numbers - 1), half)


cdef inline Question ask_if_inverted(const Common* common, const IdentitySet* could, int slots,
                                     int numbers, bint knows_useless) noexcept nogil:
    """Of a card whose holder knows where it should go, but not which action sends it there."""
    cdef int slot, share
    cdef bint is_wanted
    for slot in range(slots):
        if not is_mixed(common, could[slot]):
            continue
        is_wanted = not could[slot] & ~common.playable
        is_wanted |= not knows_useless and not could[slot] & common.needed
        if is_wanted:
            share = <int>(numbers * chance(&common.free, could[slot], common.inverted))
            return Question(slot, clamp(share, 1, numbers - 1), common.inverted)
    return Question(0, 0, 0)


cdef inline Question next_question(const Common* common, const IdentitySet* could, int slots,
                                   int numbers) noexcept nogil:
    cdef Question question = Question(0, 0, 0)
    cdef bint knows_useless = knows_one_of(common, could, slots, ~common.needed)
    if common.inverted:
        question = ask_if_inverted(common, could, slots, numbers, knows_useless)
    if question.share == 0 and not knows_one_of(common, could, slots, common.playable):
        question = find_one_of(common, could, slots, common.playable, numbers,
                               0 if knows_useless else 3, 1.5)
        if question.share == 0 and not knows_useless and numbers < 10:
            question = find_one_of(common, could, slots, ~common.needed, numbers, 0, 1.2)
    if question.share == 0:
        question = identify(common, could, slots, numbers)
    return question


cdef inline Numbers interview(const Common* common, IdentitySet* could, int slots, int modulus,
                              const IdentitySet* cards, int number) noexcept nogil:
    """Narrow `could` by the answers. They come from the cards, or if those are NULL from the
    number. Returns the numbers that give these answers; a hand stands for the lowest."""
    cdef Question question
    cdef int low = 0
    cdef int numbers = modulus
    cdef bint yes
    while numbers > 1:
        question = next_question(common, could, slots, numbers)
        if question.share == 0:
            break
        if cards:
            yes = (cards[question.slot] & question.cards) != 0
        else:
            yes = number < low + question.share
        if yes:
            could[question.slot] &= question.cards
            numbers = question.share
        else:
            could[question.slot] &= ~question.cards
            low += question.share
            numbers -= question.share
    return Numbers(low, numbers)
