"""The base of the compiled bots, the two random ones, and policies compiled elsewhere."""

from cpython.exc cimport PyErr_Occurred
from cpython.pycapsule cimport (
    PyCapsule_CheckExact, PyCapsule_GetContext, PyCapsule_GetPointer, PyCapsule_IsValid,
)

from airparade._objects.args cimport checked_int
from airparade._objects.arrays cimport byte_rows, data_of
from airparade._objects.chain cimport moves_up_to
from airparade._objects.rng cimport Rng
from airparade._objects.ruleset cimport Ruleset, check_abi
from airparade._objects.view cimport View
from airparade.engine.abi cimport (
    AP_BOT_CAPSULE, AP_MAX_MEMORY, AP_POLICY_CAPSULE, ap_bot, ap_bot_capsule, ap_position,
)
from airparade.engine.bits cimport has, popcount
from airparade.engine.games cimport without_plays
from airparade.engine.policy cimport (
    NOT_UNIFORM, OBSERVE_FAILED, UNIFORM, UNIFORM_SAFE, CompiledPolicy, Decide, Observe,
)
from airparade.engine.rng cimport Random
from airparade.engine.rules cimport EVERYONE, Move, Rules, Turn, copy_position
from airparade.engine.sets cimport ActionMask

import copyreg
import importlib
import sys

from airparade.errors import AirParadeError, IllegalAction, InvalidOption
from airparade.policy.names import bot


cdef int refuse_choice(const void* pos, int action) except -1:
    """Raise what stopped a compiled policy: its own exception, if it has set one."""
    if PyErr_Occurred():
        return -1
    if action == OBSERVE_FAILED:
        raise AirParadeError("a compiled policy's observe has failed")
    raise IllegalAction(
        f"the policy of seat {(<const Turn*>pos).player} chose the illegal action {action}")


cpdef int check_turn(View view) except -1:
    if view is None:
        raise TypeError("a bot needs a View, not None")
    if not view.legal_mask():
        raise IllegalAction("the game is over" if view.done else
                            f"this is seat {view.seat}'s view, and seat {view.player} is to move")
    return 0


cdef class Bot:
    """A compiled policy. Call it as `bot(view, rng)`, or hand it to `simulate` or `rollout`.

    `name` is what `airparade.bot` knows it by.
    """

    def __cinit__(self):
        self.name = "random"
        self.game_kind = EITHER_GAME
        self.policy.decide = any_move
        self.policy.chance = chance_of_any_move
        self.uniform = UNIFORM

    def __init__(self):
        pass

    cdef bytearray memory_for(self, View view):
        """The mover's memory, rebuilt from the view that it had after each move."""
        self.check_game(view.game)
        check_turn(view)
        cdef const Rules* rules = view.rules
        cdef const CompiledPolicy* policy = &self.policy
        cdef bytearray memory = bytearray(policy.memory_size)
        if policy.observe == NULL or view.last is None:
            return memory
        cdef bytes history = moves_up_to(view.last)
        cdef const Move* moves = <const Move*><char*>history
        cdef Py_ssize_t turn
        cdef Py_ssize_t turns = view.last.turn
        stored = byte_rows(turns, sizeof(ap_position))
        cdef ap_position* views = <ap_position*>data_of(stored)
        rules.call.view(rules, view.pos, EVERYONE if policy.public_memory else view.seat,
                        &views[turns - 1])
        for turn in range(turns - 1, 0, -1):
            rules.call.view_before(rules, &views[turn], &moves[turn], &views[turn - 1])
        for turn in range(turns):
            if policy.observe(
                    rules, &moves[turn], &views[turn], <char*>memory, policy.parameters) < 0:
                refuse_choice(view.pos, OBSERVE_FAILED)
        return memory

    cdef int check_game(self, Ruleset game) except -1:
        if self.game_kind != EITHER_GAME and self.game_kind != game.rules.kind:
            raise InvalidOption(f"the bot {self.name!r} does not play {game.name}")
        if self.plain_only and game.rules.nonstandard:
            raise InvalidOption(
                f"the bot {self.name!r} plays only plain games, and this one has the option "
                f"{game._spec.newer_options_of(game)[0]!r}; try {game._spec.usual_bot!r}")

    def __call__(self, View view not None, Rng rng not None):
        if (stand_in := self._stand_in(view.game)) is not self:
            return stand_in(view, rng)
        cdef bytearray memory = self.memory_for(view)
        cdef char* known = memory
        cdef Random stream = rng.stream
        cdef int action
        cdef ap_position seen      # C may copy a view by its full size
        copy_position(view.rules, &seen, view.pos)
        with nogil:
            action = self.policy.decide(view.rules, &seen, known, &stream, self.policy.parameters)
        if not (0 <= action < 64 and has(view.rules.call.legal_mask(view.rules, view.pos), action)):
            refuse_choice(view.pos, action)
        rng.stream = stream
        return action

    def _stand_in(self, Ruleset game not None):
        """The policy that plays that game under this bot's name."""
        return self

    def plays(self, Ruleset game not None):
        """Whether this bot plays that game."""
        return (self.game_kind in (EITHER_GAME, game.rules.kind)
                and not (self.plain_only and game.rules.nonstandard))

    def __reduce__(self):
        if type(self).__module__.startswith("airparade."):
            return bot, (self.name,)
        return copyreg.__newobj__, (type(self),), self.__getstate__()

    def __getstate__(self):
        """The attributes of a subclass in Python, in the form that pickle restores."""
        slots = [name for name in copyreg._slotnames(type(self)) if hasattr(self, name)]
        own = getattr(self, "__dict__", None)
        return (own, {name: getattr(self, name) for name in slots}) if slots else own

    def __repr__(self):
        if not type(self).__module__.startswith("airparade."):
            return object.__repr__(self)
        return f"airparade.bot({self.name!r})"


cdef int any_move(const Rules* rules, const void* view, void* memory, Random* rng,
                  const void* safe) noexcept nogil:
    return rules.call.rng_pick(rng, random_choices(rules, view, safe))


cdef double chance_of_any_move(const Rules* rules, const void* view, const void* memory, int action,
                               const void* safe) noexcept nogil:
    cdef ActionMask choices = random_choices(rules, view, safe)
    return has(choices, action) / <double>popcount(choices)


cdef inline ActionMask random_choices(const Rules* rules, const void* view,
                                      const void* safe) noexcept nogil:
    """`random-safe` has parameters, and `random` has none."""
    cdef ActionMask legal = rules.call.legal_mask(rules, view)
    return without_plays(rules, legal) if safe else legal


cdef class RandomBot(Bot):
    """`random`: uniform among the legal moves."""

    def probabilities(self, View view not None):
        """{action: chance} for the moves that it may make."""
        actions = view.legal_actions()
        if self.uniform == UNIFORM_SAFE:
            safe = without_plays(view.rules, view.legal_mask())
            actions = [action for action in actions if has(safe, action)]
        return {action: 1 / <double>len(actions) for action in actions}


cdef class RandomSafeBot(RandomBot):
    """`random-safe`: random, but plays no card while another move is legal."""

    def __cinit__(self):
        self.name = "random-safe"
        self.policy.parameters = &self.uniform
        self.uniform = UNIFORM_SAFE


def is_compiled_function(value):
    return PyCapsule_CheckExact(value)


def _exported(module, name):
    return NativePolicy(getattr(importlib.import_module(module), name))


ctypedef int (*ShortDecide)(const Rules*, const void*, Random*, void*) noexcept nogil

cdef struct ShortPolicy:
    ShortDecide decide
    void* context


cdef int decide_without_memory(const Rules* rules, const void* view, void* memory, Random* rng,
                               const void* parameters) noexcept nogil:
    cdef const ShortPolicy* policy = <const ShortPolicy*>parameters
    return policy.decide(rules, view, rng, policy.context)


cdef class NativePolicy(Bot):
    """A policy compiled elsewhere, from its capsule. `owner` is kept alive beside it.

    Its `name` is "native". It pickles if the capsule is an attribute of a module.
    """

    cdef object capsule, owner
    cdef ShortPolicy short_form

    def __cinit__(self, capsule, owner=None):
        self.capsule = capsule
        self.owner = owner
        self.name = "native"
        self.uniform = NOT_UNIFORM
        if PyCapsule_IsValid(capsule, AP_POLICY_CAPSULE):
            self.short_form.decide = <ShortDecide>PyCapsule_GetPointer(capsule, AP_POLICY_CAPSULE)
            self.short_form.context = PyCapsule_GetContext(capsule)
            self.policy = CompiledPolicy(decide_without_memory, NULL, NULL, &self.short_form, 0, 0)
            return
        if not PyCapsule_IsValid(capsule, AP_BOT_CAPSULE):
            raise TypeError("a compiled policy must be a capsule from bot_capsule or "
                            "policy_capsule in Cython, or their ap_ forms in C")
        check_abi(<size_t>PyCapsule_GetContext(capsule))
        self.policy = (<CompiledPolicy*>PyCapsule_GetPointer(capsule, AP_BOT_CAPSULE))[0]
        checked_int("a policy's memory", self.policy.memory_size, 0, AP_MAX_MEMORY)
        if self.policy.decide == NULL:
            raise InvalidOption("a compiled policy needs a decide function")

    def __init__(self, capsule, owner=None):
        pass

    def __copy__(self):
        return self

    def __deepcopy__(self, memo):
        return self

    def __reduce__(self):
        if hasattr(self.owner, "recipe"):
            return self.owner.recipe()
        for module_name, module in list(sys.modules.items()):
            for name, value in list(getattr(module, "__dict__", {}).items()):
                if value is self.capsule and module_name != "__main__":
                    return _exported, (module_name, name)
        raise TypeError("a compiled policy can be pickled only as an attribute of its module")

    def __repr__(self):
        return f"<NativePolicy of {self.capsule!r}>"


def _policy_at(size_t decide, size_t observe, size_t parameters, size_t memory_size,
               bint public_memory, owner):
    """A NativePolicy for the machine code and data at these addresses, which `owner` holds."""
    cdef CompiledPolicy policy = CompiledPolicy(
        <Decide><void*>decide, <Observe><void*>observe, NULL, <void*>parameters, memory_size,
        public_memory)
    return NativePolicy(ap_bot_capsule(<ap_bot*>&policy), owner)
