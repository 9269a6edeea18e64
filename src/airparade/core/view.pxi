# View: what one seat knows, and all that follows from it.

MAX_SAMPLES = 100_000_000
ANY_CARD = (1 << MAX_IDENTITIES) - 1
# Hands between which Ctrl-C is heard.
cdef size_t HANDS_AT_ONCE = 4096
cdef size_t TOWER_HANDS_AT_ONCE = 8


cdef View view_at(Game game, const void* pos, Node last, int seat):
    cdef View view = View.__new__(View)
    allocate(view, game)
    game.rules.call.view(&game.rules, pos, seat, view.pos)
    view.last = last
    return view


cdef dict copies_by_card(View view, const u8* copies):
    return {view.own_game.cards[identity]: copies[identity]
            for identity in range(view.rules.identities) if copies[identity]}


cdef double count_in_engine(View view, object masks, double* by_identity) except -2:
    """The hands that fit; -1 leaves the count to `exact_counts`."""
    cdef Narrowed narrowed
    view.narrow(masks, &narrowed)
    cdef double hands = view.rules.call.count_hands(
        view.rules, narrowed.seen, narrowed.masks, by_identity)
    if hands == 0 and by_identity:
        check_sampled(AP_NO_HAND_FITS)
    return hands if hands < EXACT_IN_A_DOUBLE else -1


cdef object exact_counts(View view, object masks):
    return view.own_game.spec.exact_counts(view, masks_by_seat(view, masks))


cdef dict masks_by_seat(View view, object masks):
    """{seat: a mask for each slot}, checked. It always has the viewer's."""
    cdef int seat
    cdef int slots = view.own_slots()
    found = {view.seat: [-1] * slots}
    for key, row in (masks if isinstance(masks, dict) else {view.seat: masks}).items():
        if row is None:
            continue
        seat = checked_int("a seat in masks", key, 0, view.rules.players - 1)
        slots = kernels_of(view.rules).hand_length(view.rules, view.pos, seat)
        if isinstance(row, (str, dict)) or not hasattr(row, "__len__"):
            raise TypeError(f"masks must be a sequence, not {type(row).__name__}")
        if len(row) != slots:
            raise AirParadeError(f"masks needs one entry for each of {slots} slots, not {len(row)}")
        found[seat] = [
            row[slot] & ANY_CARD if type(row[slot]) is int
            else view.own_game.notation.read_mask(row[slot]) for slot in range(slots)]
    return found


cdef inline int sample_into(View view, const Narrowed* narrowed, Random* rng,
                            void* out) noexcept nogil:
    cdef int result = view.rules.call.sample(view.rules, narrowed.seen, rng, narrowed.masks, out)
    if result == AP_SAMPLED and narrowed.seen != view.pos:
        kernels_of(view.rules).widen(view.rules, out, view.pos)
    return result


@cython.final
@cython.no_gc
cdef class View(PositionBase):
    """What one seat knows at one moment, from `State.view`. It never changes.

    Where a method takes `masks`, they narrow the seat's own slots further. Give one for each
    slot: an int with a bit for each identity, some cards, a row of booleans, or None. A dict
    {seat: masks} narrows other seats' cards too, which matters in Tower.
    """

    cdef int own_slots(self) except -1:
        cdef int seat = (<Turn*>position_of(self)).viewer
        if seat == EVERYONE:
            raise AirParadeError("a public view has no hand of its own; ask a seat's view")
        return kernels_of(self.rules).hand_length(self.rules, self.pos, seat)

    cdef int narrow(self, object masks, Narrowed* out) except -1:
        cdef int viewer = (<Turn*>position_of(self)).viewer
        out.seen = self.pos
        out.masks = NULL
        if masks is None and viewer != EVERYONE:
            return 0
        by_seat = masks_by_seat(self, masks)
        own = by_seat.pop(viewer)
        for slot, mask in enumerate(own):
            out.own[slot] = mask & ANY_CARD
        out.masks = out.own
        if by_seat:
            copy_position(self.rules, &out.copy, self.pos)
            out.seen = &out.copy
        for seat, row in by_seat.items():
            for slot, mask in enumerate(row):
                if not kernels_of(self.rules).narrow(self.rules, &out.copy, seat, slot, mask):
                    out.own[0] = 0
        return 0

    def public_view(self):
        """What every seat knows."""
        return view_at(self.own_game, position_of(self), self.last, EVERYONE)

    def probabilities(self, policy):
        """The chance that a policy makes each action here, as float64 [action].

        If a policy draws at random and gives no chances, they are estimated from 1,000 tries.
        """
        position_of(self)
        return Lineup(self.own_game, policy).probabilities(self)

    def overlay(self, player, slot):
        """{card: copies} that a card could be, as this seat can tell that its holder sees it."""
        cdef void* pos = position_of(self)
        cdef const Kernels* kernels = kernels_of(self.rules)
        cdef int seat = checked_int("player", player, 0, self.rules.players - 1)
        cdef int index = checked_int("slot", slot, 0, kernels.hand_length(self.rules, pos, seat)
                                     - 1)
        cdef u8 copies[MAX_IDENTITIES]
        self.rules.call.overlay(self.rules, pos, seat, index, copies)
        return copies_by_card(self, copies)

    def deck_overlay(self):
        """{card: copies} that this seat has not seen: the deck or pocket, and its hidden cards."""
        cdef void* pos = position_of(self)
        cdef u8 copies[MAX_IDENTITIES]
        self.rules.call.deck_overlay(self.rules, pos, copies)
        return copies_by_card(self, copies)

    def count_hands(self, masks=None):
        """The ways to give unseen physical cards to the hidden slots so that all fit."""
        cdef double hands = count_in_engine(self, masks, NULL)
        return exact_counts(self, masks).count() if hands < 0 else <u64>hands

    def marginals(self, masks=None):
        """The exact chance of each identity in each own slot, as an array [slot, identity]."""
        cdef cnp.npy_intp shape[2]
        cdef int at
        shape[0] = self.own_slots()
        shape[1] = self.rules.identities
        result = cnp.PyArray_EMPTY(2, shape, cnp.NPY_DOUBLE, 0)
        cdef double* chances = <double*>cnp.PyArray_DATA(result)
        cdef double hands = count_in_engine(self, masks, chances)
        if hands < 0:
            return exact_counts(self, masks).marginals(self.seat)
        for at in range(shape[0] * shape[1]):
            chances[at] /= hands
        return result

    def marginals_of(self, player, masks=None):
        """`marginals` for any seat's cards, by what this seat knows."""
        cdef int viewer = (<Turn*>position_of(self)).viewer
        cdef int seat = checked_int("player", player, 0, self.rules.players - 1)
        hand = self.visible_hands[seat]
        if seat != viewer and None in hand:
            return exact_counts(self, masks).marginals(seat)
        own = self.marginals(masks)
        if seat == viewer:
            return own
        return np.eye(self.rules.identities)[[card.identity for card in hand]]

    def chances(self, cards, masks=None):
        """The exact chance, for each own slot, that it holds one of these cards.

        `view.playable`, `view.useless` and `view.last_copies` are the usual questions.
        """
        cdef double counts[MAX_SLOTS * MAX_IDENTITIES]
        cdef IdentitySet wanted = self.game.notation.read_mask(cards)
        cdef int identities = self.rules.identities
        cdef int slot, identity
        cdef double total
        cdef double hands = count_in_engine(self, masks, counts)
        if hands < 0:
            return exact_counts(self, masks).chances(wanted)
        result = np.empty(self.own_slots())
        for slot in range(len(result)):
            total = 0
            for identity in range(identities):
                total += counts[slot * identities + identity] * (wanted >> identity & 1)
            result[slot] = total / hands
        return result

    def sure_slots(self, cards, masks=None):
        """The own slots that are certain to hold one of these cards, as an int with a bit each."""
        return sum([1 << slot for slot, chance in enumerate(self.chances(cards, masks))
                    if chance == 1])

    def hands(self, masks=None):
        """Every distinct own hand, as (cards, weight). The weights add up to `count_hands`."""
        return self.game.spec.hands(self, masks_by_seat(self, masks))

    def sample(self, Rng rng not None, out=None, masks=None):
        """A State that fits this view, exactly uniform. With `out`, it is written there."""
        cdef Narrowed narrowed
        cdef Random stream = rng.stream
        if masks is None and (<Turn*>position_of(self)).viewer != EVERYONE:
            narrowed.seen = self.pos
            narrowed.masks = NULL
        else:
            self.narrow(masks, &narrowed)
        if out is None:
            out = blank_state(self.own_game)
        cdef PositionBase state = state_of(self.own_game, out, "out")
        cdef int result = sample_into(self, &narrowed, &stream, state.pos)
        if result != AP_SAMPLED:
            check_sampled(result)
        state.last = self.last
        rng.stream = stream
        return state

    def sample_states(self, n, Rng rng not None, masks=None):
        """`n` positions that fit this view, each exactly uniform, as States with its history."""
        cdef Narrowed narrowed
        cdef Random stream = rng.stream
        cdef Py_ssize_t index
        cdef Py_ssize_t count = states_count(n)
        cdef int result = AP_SAMPLED
        self.narrow(masks, &narrowed)
        cdef States states = new_states(past_after(self.own_game, [self.last], count))
        with nogil:
            for index in range(count):
                result = sample_into(self, &narrowed, &stream, states.at(index))
                if result != AP_SAMPLED:
                    break
                poll_stop()
        check_sampled(result)
        rng.stream = stream
        return states

    def states_with(self, hands, Rng rng not None):
        """`sample_states`, with the own hands given as an array [n, slot] of identities."""
        cdef Random stream = rng.stream
        cdef int slot
        cdef int slots = self.own_slots()
        cdef int result = AP_SAMPLED
        given = np.asarray(hands)
        if given.ndim == 2 and given.shape[1] > slots and (given[:, slots:] == NO_CARD).all():
            given = given[:, :slots]   # as States.hands pads a short hand
        if given.ndim != 2 or given.shape[1] != slots:
            raise AirParadeError(f"hands must have shape (n, {slots}), not {given.shape}")
        cdef Py_ssize_t row = 0
        cdef Py_ssize_t count = states_count(len(given))
        flat = integers(given.ravel(), "hands", -1)
        cdef const int64_t* cards = <int64_t*>data_of(flat)
        cdef IdentitySet masks[MAX_SLOTS]
        cdef u64 card
        cdef States states = new_states(past_after(self.own_game, [self.last], count))
        with nogil:
            for row in range(count):
                for slot in range(slots):
                    card = cards[row * slots + slot]
                    masks[slot] = bit(card) if card < MAX_IDENTITIES else 0
                result = self.rules.call.sample(
                    self.rules, self.pos, &stream, masks, states.at(row))
                if result != AP_SAMPLED:
                    break
                poll_stop()
        if result == AP_NO_HAND_FITS:
            raise NoHandFits(f"row {row} of hands, {given[row].tolist()}, does not fit this view")
        check_sampled(result)
        rng.stream = stream
        return states

    def states_supposing(self, bytes places not None, rows, seed, turn):
        """States with a row's identities at the places, `seat * hand_size + slot`, taken back to a
        turn. Row i has the other hidden cards shuffled by `seed + i`."""
        position_of(self)
        cdef const Rules* rules = self.rules
        cdef const Kernels* kernels = kernels_of(rules)
        cdef Node node = self.last
        cdef Py_ssize_t row, step
        cdef Py_ssize_t wanted = checked_int("turn", turn, 0, self.turn)
        cdef int given = len(places)
        rows = written_array(np.array(rows, order="C"), "rows", cnp.NPY_UINT8, (len(rows), given))
        if (rows >= rules.identities).any() or any([
                place >= rules.players * rules.hand_size for place in places]):
            raise AirParadeError("this game has no such card or place")
        undone = bytearray()
        while node is not None and node.turn > wanted:
            undone += (<char*>&node.move)[:sizeof(Move)]
            node = node.parent
        cdef const Move* moves = <const Move*><char*>undone
        cdef Py_ssize_t steps = self.turn - wanted
        cdef Py_ssize_t count = states_count(len(rows))
        cdef States states = new_states(past_after(self.own_game, [node], count))
        cdef const u8* cards = <u8*>data_of(rows)
        cdef const u8* slots = places
        cdef u64 first_seed = read_seed(seed)
        with nogil:
            for row in range(count):
                if not kernels.suppose(rules, self.pos, slots, cards + row * given, given,
                                       first_seed + row, states.at(row)):
                    raise NoHandFits("these cards are not among the unseen ones")
                for step in range(steps):
                    kernels.undo(rules, states.at(row), &moves[step])
                poll_stop()
        return states

    def sample_hands(self, n, Rng rng not None, out=None, masks=None):
        """`n` own hands, each exactly uniform, as a uint8 array [n, slot] of identities."""
        cdef Narrowed narrowed
        self.narrow(masks, &narrowed)
        cdef size_t count = checked_int("n", n, 0, MAX_SAMPLES)
        cdef size_t part
        cdef size_t slots = self.own_slots()
        cdef size_t done = 0
        out = written_array(out, "out", cnp.NPY_UINT8, (count, slots))
        cdef u8* identities = <u8*>cnp.PyArray_DATA(out)
        cdef Random stream = rng.stream
        cdef size_t at_once = TOWER_HANDS_AT_ONCE if self.rules.kind == TOWER else HANDS_AT_ONCE
        cdef int result
        while True:
            part = min(count - done, at_once)
            with nogil:
                result = kernels_of(self.rules).sample_hands(
                    self.rules, narrowed.seen, &stream, narrowed.masks, part,
                    identities + done * slots)
            check_sampled(result)
            done += part
            if done == count:
                break
            check_stop()
        rng.stream = stream
        return out

    def __eq__(self, other):
        return PositionBase.__eq__(self, other)

    def __hash__(self):
        return hash(self.key())

    def __copy__(self):
        return self

    def __deepcopy__(self, memo):
        return self

    def __repr__(self):
        whose = "every seat" if self.seat is None else f"seat {self.seat}"
        return f"<View of {whose} after {self.turn} moves of {self.game!r}>"
