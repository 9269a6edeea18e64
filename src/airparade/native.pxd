# cython: language_level=3, cdivision=True, boundscheck=False, wraparound=False
# The engine for outside Cython code: `from airparade.native cimport ...`. docs/embedding.md
# describes each name. The functions are inline, so they cost what they cost in the core.

from cpython.pycapsule cimport PyCapsule_New, PyCapsule_SetContext

from airparade.engine.abi cimport (
    AP_NO_HAND_FITS, AP_POLICY_CAPSULE, AP_SAMPLED, AP_TOO_COMPLEX, ap_private_load, ap_rules_of,
)
from airparade.engine.games cimport (
    Position, apply, apply_if_legal, card, copy, done, hints_left, key, legal_mask, new_game,
    observation, playable, player, rollout, sample, score, slot_mask, view,
)
from airparade.engine.parade.position cimport Parade
from airparade.engine.rng cimport Random, rng_below, rng_new, rng_next, rng_pick, seed_of_game
from airparade.engine.rules cimport TOWER, Rules
from airparade.engine.tower.position cimport Tower

ctypedef int (*Policy)(const Rules*, const void* view, Random*, void* context) noexcept nogil


cdef inline const Rules* rules_of(object game) except NULL:
    """Valid while the Game lives. ImportError if this module was built for another version."""
    return <const Rules*>ap_rules_of(game)


cdef inline bint is_tower(const Rules* rules) noexcept nogil:
    return rules.kind == TOWER


cdef inline int load_table(object table, const char* name, Position* out) except -1:
    cdef bint wants_tower = Position is Tower
    if is_tower(rules_of(getattr(table, "game", table))) != wants_tower:
        raise TypeError("a Tower position needs a Tower struct, and any other a Parade struct")
    return ap_private_load(table, name, out)


cdef inline int load_state(object state, Position* out) except -1:
    return load_table(state, "airparade.State", out)


cdef inline int load_view(object seen, Position* out) except -1:
    return load_table(seen, "airparade.View", out)


cdef inline object policy_capsule(Policy decide, void* context):
    """What `simulate` and `rollout` take as a policy. `context` must outlive it."""
    capsule = PyCapsule_New(<void*>decide, AP_POLICY_CAPSULE, NULL)
    PyCapsule_SetContext(capsule, context)
    return capsule
