# The kinds of set that the engine keeps in a word. Each has a bit for each member.

from airparade.engine.bits cimport has, u32, u64

ctypedef u64 ActionMask    # action ids
ctypedef u64 CardSet       # physical cards: parade/cards.pxd and tower/position.pxd number them
ctypedef u32 IdentitySet   # kinds of card, such as R1; in Tower, types
ctypedef int SlotSet       # the slots of one hand
ctypedef u64 SlotBytes     # the same, with a whole byte for each slot
ctypedef u64 PlaceSet      # Tower: the slots of all hands, as 3 * seat + slot
ctypedef u64 SeatSet       # Tower: seats, each as its first place


cdef extern from * nogil:
    const ActionMask EVERY_ACTION "(~(uint64_t)0)"


cdef inline bint is_among(ActionMask actions, long long action) noexcept nogil:
    """Whether the mask has an action, which may be any number at all."""
    return <u64>action < 8 * sizeof(ActionMask) and has(actions, action)
