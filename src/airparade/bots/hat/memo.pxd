# cython: language_level=3, cdivision=True, boundscheck=False, wraparound=False

from libc.string cimport memcmp, memcpy

from airparade.bots.common cimport Notes, may_discard
from airparade.bots.hat.hint_table cimport HintTable, build_hint_table
from airparade.bots.hat.knowledge cimport Common, find_common
from airparade.bots.hat.questions cimport Numbers, interview
from airparade.bots.hat.signals cimport Alphabet, find_alphabet
from airparade.engine.bits cimport u64
from airparade.engine.parade.position cimport Parade
from airparade.engine.rules cimport MAX_SLOTS, Rules
from airparade.engine.sets cimport CardSet, IdentitySet, SlotBytes
from airparade.native cimport MAX_PARADE_SEATS

# What this thread last worked out from common knowledge.
#
# The mover and then every seat reason alike about one turn, so most of that work repeats. An
# entry is used only for exactly the inputs that made it: it saves time, and tells a seat nothing.


cdef struct Interview:
    int modulus        # 0 if there has been none
    Numbers numbers
    IdentitySet before[MAX_SLOTS]
    IdentitySet after[MAX_SLOTS]
    IdentitySet cards[MAX_SLOTS]


cdef struct Memo:
    u64 fingerprint
    CardSet discards, played
    SlotBytes known[MAX_PARADE_SEATS][2]
    Notes ruled_out
    int mover
    bint has_alphabet
    bint is_forced     # this and the next are those of the alphabet
    int barred_kind
    HintTable hint_table
    Common common
    Alphabet alphabet
    Interview interviews[MAX_PARADE_SEATS]


cdef extern from * nogil:
    """
    enum { AP_HAT_MEMO_BYTES = 8192 };
    /* Out of line, or the compiler would look the thread up again at every use. */
    static __attribute__((noinline)) void *ap_hat_memo(void) {
        static __thread uint64_t words[AP_HAT_MEMO_BYTES / 8];
        return words;
    }
    """
    const size_t AP_HAT_MEMO_BYTES
    void* ap_hat_memo()


cdef inline bint memo_has_room() noexcept nogil:
    return sizeof(Memo) <= AP_HAT_MEMO_BYTES


cdef inline Memo* memo_for(const Rules* rules, const Parade* view, const Notes* ruled_out,
                           Common* common) noexcept nogil:
    """Find the common knowledge, and the memo of this turn."""
    cdef Memo* memo = <Memo*>ap_hat_memo()
    cdef u64 changed = ((memo.fingerprint ^ rules.fingerprint) | (memo.discards ^ view.discards)
                        | (memo.played ^ view.played) | (memo.mover ^ view.turn.player))
    cdef int seat, kind
    for seat in range(rules.players):
        for kind in range(2):
            changed |= memo.known[seat][kind] ^ view.hands[seat].known[kind]
            memo.known[seat][kind] = view.hands[seat].known[kind]
    if changed or memcmp(&memo.ruled_out, ruled_out, rules.players * sizeof(ruled_out.of[0])):
        if memo.fingerprint != rules.fingerprint:
            build_hint_table(rules, &memo.hint_table)
            memo.common.hint_table = &memo.hint_table
        memo.fingerprint = rules.fingerprint
        memo.discards = view.discards
        memo.played = view.played
        memo.ruled_out = ruled_out[0]
        memo.mover = view.turn.player
        memo.has_alphabet = False
        for seat in range(rules.players):
            memo.interviews[seat].modulus = 0
        find_common(rules, view, ruled_out, &memo.common)
    memo.common.rules = rules
    common[0] = memo.common
    return memo


cdef inline const Alphabet* alphabet_of(Memo* memo, const Parade* view) noexcept nogil:
    cdef bint is_forced = not may_discard(memo.common.rules, view)
    if not memo.has_alphabet or memo.is_forced != is_forced or memo.barred_kind != view.barred_kind:
        find_alphabet(&memo.common, view, is_forced, &memo.alphabet)
        memo.has_alphabet = True
        memo.is_forced = is_forced
        memo.barred_kind = view.barred_kind
    return &memo.alphabet


cdef inline int interview_once(Memo* memo, Common* common, int seat, int modulus,
                               const IdentitySet* cards, int number) noexcept nogil:
    """`interview` for a seat. `cards` has an entry for every slot, or is NULL."""
    cdef Interview* last = &memo.interviews[seat]
    cdef IdentitySet* could = common.could[seat]
    cdef bint same = last.modulus == modulus and not memcmp(last.before, could, sizeof(last.before))
    if cards:
        same = same and not memcmp(last.cards, cards, sizeof(last.cards))
    else:
        same = same and last.numbers.low <= number < last.numbers.low + last.numbers.count
    if same:
        memcpy(could, last.after, sizeof(last.after))
        return last.numbers.low
    memcpy(last.before, could, sizeof(last.before))
    last.modulus = modulus
    last.numbers = interview(common, could, common.slots[seat], modulus, cards, number)
    memcpy(last.after, could, sizeof(last.after))
    if cards:
        memcpy(last.cards, cards, sizeof(last.cards))
    else:
        last.cards[0] = ~<IdentitySet>0    # no card is that
    return last.numbers.low
