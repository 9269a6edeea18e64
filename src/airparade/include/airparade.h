/* airparade's C interface, for C and C++ extension modules.
 *
 * Add airparade.get_include() to the include path; there is nothing to link. The functions that
 * take a PyObject need the GIL. The others do not, allocate nothing, and serve both games.
 * They trust their pointers, seats and slots.
 */
#ifndef AIRPARADE_H
#define AIRPARADE_H

#include <Python.h>
#include <stdint.h>
#include <string.h>

/* Rises whenever a struct's layout changes. A module built for another number must be rebuilt. */
#ifndef AP_ABI_VERSION
#define AP_ABI_VERSION 4
#endif

#define AP_POSITION_WORDS 84
#define AP_POLICY_CAPSULE "airparade.policy"
#define AP_BOT_CAPSULE "airparade.bot"
#define AP_MAX_MEMORY 65536
#define AP_MAX_VIEWS 64 /* in one call of an ap_weigh */

/* What ap_sample returns. */
enum { AP_SAMPLED = 0, AP_NO_HAND_FITS = 1, AP_TOO_COMPLEX = 2 };

/* In place of a seat or a card. The viewer of a public view is AP_EVERYONE. */
enum { AP_EVERYONE = 254, AP_NOBODY = 255, AP_NO_CARD = 255 };
/* What ap_ending returns. */
enum {
    AP_PLAYING, AP_OUT_OF_BOOMS, AP_PERFECT, AP_OUT_OF_TURNS, AP_STUCK, AP_ALL_PASSED,
    AP_FELL_SHORT
};
/* What ap_action_kind returns. */
enum {
    AP_DISCARD, AP_PLAY, AP_HINT_SUIT, AP_HINT_RANK,
    AP_PASS, AP_PUT_DOWN, AP_OFFER, AP_REJECT, AP_ACCEPT, AP_HINT_TYPE
};
/* The bits of a move's outcome, and those of ap_switches. With AP_CARD_CYCLE, a hint's outcome
   is AP_CYCLED times 1 + the giver's slot that became the newest, or 0. */
enum { AP_SCORED = 1, AP_REGAINED_HINT = 2, AP_CYCLED = 4 };
enum {
    AP_EMPTY_HINTS = 1, AP_DISCARD_AT_MAX_HINTS = 2, AP_SUIT_RETURNS_HINT = 4,
    AP_KEEP_SCORE_ON_BOOM = 8, AP_END_WHEN_STUCK = 16, AP_RING = 32,
    AP_UNUSUAL = 64, /* a variant, or one of the following */
    AP_HALF_HINTS = 128, AP_ALTERNATING = 256, AP_CARD_CYCLE = 512, AP_DECK_PLAYS = 1024,
    AP_ALL_OR_NOTHING = 2048
};

/* A move and its public result. `card` is the identity that left a hand, `target` the other seat,
 * and `touched` the slots that a hint matched. `before` is private. */
typedef struct { uint8_t action, player, target, card, touched, outcome; uint64_t before[5]; } ap_move;

/* The fields of these structs are private. All but ap_rules may be copied by assignment. */
typedef struct { uint64_t state; } ap_rng;
typedef struct { uint64_t words[AP_POSITION_WORDS]; } ap_position;
typedef struct { uint64_t words[AP_POSITION_WORDS]; } ap_view;

typedef struct {
    ap_rng (*rng_new)(uint64_t seed);
    uint64_t (*rng_next)(ap_rng *);
    uint64_t (*rng_below)(ap_rng *, uint64_t bound);
    int (*rng_pick)(ap_rng *, uint64_t mask);
    void (*new_game)(const void *rules, void *position, uint64_t seed);
    uint64_t (*legal_mask)(const void *rules, const void *position);
    int (*apply)(const void *rules, void *position, int action);
    int (*player)(const void *rules, const void *position);
    int (*done)(const void *rules, const void *position);
    int (*score)(const void *rules, const void *position);
    uint64_t (*key)(const void *rules, const void *position);
    void (*view)(const void *rules, const void *position, int seat, void *out);
    int (*sample)(const void *rules, const void *view, ap_rng *, const uint32_t *masks, void *out);
    int (*rollout)(const void *rules, void *position, ap_rng *, int safe);
    void (*observation)(const void *rules, const void *position, int seat, uint8_t *out);
    int (*card)(const void *rules, const void *position, int seat, int slot);
    uint32_t (*slot_mask)(const void *rules, const void *position, int seat, int slot);
    uint32_t (*playable)(const void *rules, const void *position);
    int (*hints_left)(const void *rules, const void *position, int seat);
    int (*fact)(const void *rules, const void *position, int which, int a, int b);
    uint64_t (*loose_key)(const void *rules, const void *position, int deck_order, int knowledge);
    int (*view_before)(const void *rules, const void *view, const void *move, void *out);
    void (*overlay)(const void *rules, const void *view, int seat, int slot, uint8_t *copies);
    void (*deck_overlay)(const void *rules, const void *view, uint8_t *copies);
    double (*count_hands)(const void *rules, const void *view, const uint32_t *masks, double *by_identity);
    int (*recall)(const void *team, void *memory, const void *position, const void *moves, int turns);
    int (*choose)(const void *team, void *memory, const void *position, ap_rng *);
    int (*advance)(const void *team, void *memory, void *position, int action, void *move);
    int (*play_out)(const void *team, void *memory, void *position, ap_rng *);
    int (*probabilities)(const void *team, void *memory, const void *position, double *out);
    double (*estimate)(const void *team, const void *memory, const void *position);
    size_t (*belief_size)(const void *team, int hands);
    int (*believe)(const void *team, void *belief, int hands, const void *view, const void *moves, int turns, double floor, uint64_t seed);
    int (*sample_belief)(const void *team, const void *belief, ap_rng *, void *out);
    int (*evaluate)(const void *team, void *memories, const void *positions, size_t stride, size_t count, float *chances, float *values);
    int (*deal_deck)(const void *rules, void *position, uint64_t seed, const uint8_t *deck, int cards, int first);
    int (*choose_draw)(const void *rules, void *position, int identity);
    int (*odds)(const void *rules, const void *position, int target, void *room, size_t size, int64_t budget, double *chances, int (*interrupt)(void *), void *context);
} ap_functions;

/* `players`, `hand_size`, `num_actions`, `identities` and `observation_size` may be read. */
typedef struct {
    const ap_functions *call;
    int players, hand_size, num_actions, identities, observation_size, position_size;
} ap_rules;

/* A compiled policy. Each seat of each game has `memory_size` bytes of its own, which start as zeros
 * and are aligned for any number. `parameters` are shared by all seats and threads, and only read.
 *
 * decide   returns a legal action for the seat whose view it is given.
 * observe  may be NULL. It is called after every move, with the seat's view after it. It returns 0,
 *          or -1 to stop the run; a Python exception that it or `decide` has set is then raised.
 * chance   may be NULL. It gives the chance that `decide` returns an action, for Belief.
 *
 * With `public_memory`, all of the policy's seats share one memory, `observe` is given the public
 * view, and `decide` must not write to the memory. */
typedef struct {
    int (*decide)(const ap_rules *, const ap_view *, void *memory, ap_rng *, const void *parameters);
    int (*observe)(const ap_rules *, const ap_move *, const ap_view *, void *memory, const void *parameters);
    double (*chance)(const ap_rules *, const ap_view *, const void *memory, int action, const void *parameters);
    const void *parameters;
    size_t memory_size;
    int public_memory;
} ap_bot;

/* An optional part of a policy, which answers many views in one call: 1 to AP_MAX_VIEWS, each of a
 * seat that is to move, and each with that seat's memory. It writes a weight for every action into
 * weights[count][num_actions], which start as zeros. The legal actions' weights are normalised, and
 * the others ignored. It returns 0, or -1 to stop the run.
 *
 * The weights are the policy's chances, in place of `chance`. If `decide` is NULL, its moves are
 * drawn by them too, and the engine then plays its games side by side. */
typedef int (*ap_weigh)(const ap_rules *, const ap_view **views, const void **memories, int count, double *weights, const void *parameters);

typedef struct { ap_bot policy; ap_weigh weigh; } ap_private_player;

/* The policies of an airparade.Lineup. `memory_size` may be read: the bytes that all its seats
 * need in one game. */
typedef struct { const ap_rules *rules; size_t memory_size; } ap_team;

/* The short form, without memory. */
typedef int (*ap_policy)(const ap_rules *, const ap_view *, ap_rng *, void *context);

/* ---- With the GIL. On failure these set a Python exception. ---- */

static inline void *ap_private_pointer(PyObject *owner, const char *name) {
    void *pointer;
    PyObject *capsule = PyObject_CallMethod(owner, "_native", "i", AP_ABI_VERSION);
    if (!capsule) {
        if (PyErr_ExceptionMatches(PyExc_AttributeError))
            PyErr_Format(PyExc_TypeError, "expected an %s, not %R", name, (PyObject *)Py_TYPE(owner));
        return NULL;
    }
    pointer = PyCapsule_IsValid(capsule, name) ? PyCapsule_GetPointer(capsule, name) : NULL;
    if (!pointer) PyErr_Format(PyExc_TypeError, "expected an %s, not %R", name, (PyObject *)Py_TYPE(owner));
    Py_DECREF(capsule);
    return pointer;
}

/* The rules of an airparade.Game, valid while that object lives; NULL on failure. */
static inline const ap_rules *ap_rules_of(PyObject *game) {
    return (const ap_rules *)ap_private_pointer(game, "airparade.Game");
}

static inline int ap_private_load(PyObject *table, const char *name, void *out) {
    const void *source = ap_private_pointer(table, name);
    PyObject *game = source ? PyObject_GetAttrString(table, "game") : NULL;
    const ap_rules *rules = game ? ap_rules_of(game) : NULL;
    if (rules) memcpy(out, source, (size_t)rules->position_size);
    Py_XDECREF(game);
    return rules ? 0 : -1;
}

/* Copy an airparade.State or an airparade.View; 0 on success, -1 on failure. */
static inline int ap_load_state(PyObject *state, ap_position *out) {
    return ap_private_load(state, "airparade.State", out);
}
static inline int ap_load_view(PyObject *view, ap_view *out) {
    return ap_private_load(view, "airparade.View", out);
}

static inline PyObject *ap_private_state(PyObject *game, const void *position, const ap_move *moves, int turns) {
    PyObject *words, *history, *state = NULL;
    const ap_rules *rules = ap_rules_of(game);
    if (!rules) return NULL;
    words = PyBytes_FromStringAndSize((const char *)position, rules->position_size);
    if (!words) return NULL;
    history = PyBytes_FromStringAndSize((const char *)moves, turns * (Py_ssize_t)sizeof(ap_move));
    if (history) state = PyObject_CallMethod(game, "_state_of", "OO", words, history);
    Py_DECREF(words);
    Py_XDECREF(history);
    return state;
}

/* A new airparade.State; NULL on failure. `moves` become its history: all that led to the position,
 * the last few, or none. */
static inline PyObject *ap_to_state(PyObject *game, const ap_position *p, const ap_move *moves, int turns) {
    return ap_private_state(game, p, moves, turns);
}

/* A new capsule that simulate and rollout take as a policy; NULL on failure. */
static inline PyObject *ap_policy_capsule(ap_policy decide, void *context) {
    PyObject *capsule = PyCapsule_New((void *)(uintptr_t)decide, AP_POLICY_CAPSULE, NULL);
    if (capsule) PyCapsule_SetContext(capsule, context);
    return capsule;
}

static inline void ap_private_free_bot(PyObject *capsule) {
    PyMem_Free(PyCapsule_GetPointer(capsule, AP_BOT_CAPSULE));
}

/* The same for an ap_bot, which is copied, and its ap_weigh. Its `parameters` must outlive the capsule. */
static inline PyObject *ap_weighing_bot_capsule(const ap_bot *bot, ap_weigh weigh) {
    PyObject *capsule;
    ap_private_player *copy = (ap_private_player *)PyMem_Malloc(sizeof(ap_private_player));
    if (!copy) return PyErr_NoMemory();
    copy->policy = *bot;
    copy->weigh = weigh;
    capsule = PyCapsule_New(copy, AP_BOT_CAPSULE, ap_private_free_bot);
    if (capsule) PyCapsule_SetContext(capsule, (void *)(uintptr_t)AP_ABI_VERSION);
    else PyMem_Free(copy);
    return capsule;
}

/* The same without an ap_weigh. */
static inline PyObject *ap_bot_capsule(const ap_bot *bot) { return ap_weighing_bot_capsule(bot, NULL); }

/* The team of an airparade.Lineup of compiled policies, valid while that lives; NULL on failure. */
static inline const ap_team *ap_team_of(PyObject *lineup) {
    return (const ap_team *)ap_private_pointer(lineup, "airparade.Lineup");
}

/* Copy the first `most` moves of a State or a View. Returns how many it has in all; -1 on failure. */
static inline int ap_load_history(PyObject *table, ap_move *out, int most) {
    int turns;
    PyObject *moves = PyObject_CallMethod(table, "_native_history", "i", AP_ABI_VERSION);
    if (!moves) return -1;
    turns = (int)((size_t)PyBytes_Size(moves) / sizeof(ap_move));
    if (most > 0) memcpy(out, PyBytes_AsString(moves), (size_t)(turns < most ? turns : most) * sizeof(ap_move));
    Py_DECREF(moves);
    return turns;
}

/* ---- Random numbers: the same streams as airparade.Rng. ---- */

static inline ap_rng ap_rng_new(const ap_rules *r, uint64_t seed) { return r->call->rng_new(seed); }
static inline uint64_t ap_rng_next(const ap_rules *r, ap_rng *rng) { return r->call->rng_next(rng); }
/* Uniform in 0 .. bound - 1; bound must not be 0. */
static inline uint64_t ap_rng_below(const ap_rules *r, ap_rng *rng, uint64_t bound) {
    return r->call->rng_below(rng, bound);
}
/* The index of a uniformly chosen set bit; mask must not be 0. */
static inline int ap_rng_pick(const ap_rules *r, ap_rng *rng, uint64_t mask) {
    return r->call->rng_pick(rng, mask);
}

/* ---- Positions ---- */

static inline void ap_new_game(const ap_rules *r, ap_position *p, uint64_t seed) { r->call->new_game(r, p, seed); }
/* As game.new(seed, deck, first): `deck` has the identities of the first `cards` that are dealt, and
 * `first` is a seat, or -1. Returns 1, or 0 and changes nothing if the game has no such deal. */
static inline int ap_deal_deck(const ap_rules *r, ap_position *p, uint64_t seed, const uint8_t *deck, int cards, int first) {
    return r->call->deal_deck(r, p, seed, deck, cards, first);
}
/* Make a card the next that is drawn. Returns 1, or 0 if the deck has none. */
static inline int ap_choose_draw(const ap_rules *r, ap_position *p, int identity) {
    return r->call->choose_draw(r, p, identity);
}
static inline uint64_t ap_legal_mask(const ap_rules *r, const ap_position *p) { return r->call->legal_mask(r, p); }
/* Returns 1, or 0 and changes nothing if the action is illegal. */
static inline int ap_apply(const ap_rules *r, ap_position *p, int action) { return r->call->apply(r, p, action); }
static inline void ap_copy(const ap_rules *r, ap_position *to, const ap_position *from) {
    memcpy(to, from, (size_t)r->position_size);
}
static inline int ap_player(const ap_rules *r, const ap_position *p) { return r->call->player(r, p); }
static inline int ap_done(const ap_rules *r, const ap_position *p) { return r->call->done(r, p); }
static inline int ap_score(const ap_rules *r, const ap_position *p) { return r->call->score(r, p); }
static inline uint64_t ap_key(const ap_rules *r, const ap_position *p) { return r->call->key(r, p); }
/* The identity in a slot, or -1 if it is empty. */
static inline int ap_card(const ap_rules *r, const ap_position *p, int seat, int slot) {
    return r->call->card(r, p, seat, slot);
}
/* The identities that hints still allow in a slot. */
static inline uint32_t ap_slot_mask(const ap_rules *r, const ap_position *p, int seat, int slot) {
    return r->call->slot_mask(r, p, seat, slot);
}
/* The identities that the piles take next; 0 in Tower. */
static inline uint32_t ap_playable(const ap_rules *r, const ap_position *p) { return r->call->playable(r, p); }
/* The hints that a seat may still give. */
static inline int ap_hints_left(const ap_rules *r, const ap_position *p, int seat) {
    return r->call->hints_left(r, p, seat);
}
/* Play p itself to the end, as `random` or as `random-safe`; returns the number of moves. */
static inline int ap_rollout(const ap_rules *r, ap_position *p, ap_rng *rng, int safe) {
    return r->call->rollout(r, p, rng, safe);
}
/* As airparade.odds: write each action's chance of `target` points into chances[num_actions].
 * `room` has `size` bytes, 16,384 or more, aligned as by malloc, which start as zeros. It keeps what
 * was found, so use it again, on one thread. Returns 1 if the chances are exact; 0 if they are only
 * ceilings, since `budget` positions were too few; -1 in Tower, or if the room is too small. */
static inline int ap_odds(const ap_rules *r, const ap_position *p, int target, void *room, size_t size, int64_t budget, double *chances) {
    return r->call->odds(r, p, target, room, size, budget, chances, NULL, NULL);
}
/* Write r->observation_size bytes. */
static inline void ap_observation(const ap_rules *r, const ap_position *p, int seat, uint8_t *out) {
    r->call->observation(r, p, seat, out);
}

/* ---- Views ---- */

/* `seat` may be AP_EVERYONE. */
static inline void ap_make_view(const ap_rules *r, const ap_position *p, int seat, ap_view *out) {
    r->call->view(r, p, seat, out);
}
/* masks is NULL, or a set of identities for each of the viewer's slots. Returns AP_SAMPLED, or a
 * reason, and then leaves `out` alone. */
static inline int ap_sample(const ap_rules *r, const ap_view *v, ap_rng *rng, const uint32_t *masks, ap_position *out) {
    return r->call->sample(r, v, rng, masks, out);
}
/* 0 unless the viewer is to move. */
static inline uint64_t ap_view_legal_mask(const ap_rules *r, const ap_view *v) { return r->call->legal_mask(r, v); }
static inline int ap_view_player(const ap_rules *r, const ap_view *v) { return r->call->player(r, v); }
static inline uint64_t ap_view_key(const ap_rules *r, const ap_view *v) { return r->call->key(r, v); }
/* The identity in a slot, or -1 if it is hidden or empty. */
static inline int ap_view_card(const ap_rules *r, const ap_view *v, int seat, int slot) {
    return r->call->card(r, v, seat, slot);
}
/* These four are as for a position. */
static inline uint32_t ap_view_slot_mask(const ap_rules *r, const ap_view *v, int seat, int slot) {
    return r->call->slot_mask(r, v, seat, slot);
}
static inline uint32_t ap_view_playable(const ap_rules *r, const ap_view *v) { return r->call->playable(r, v); }
static inline int ap_view_hints_left(const ap_rules *r, const ap_view *v, int seat) {
    return r->call->hints_left(r, v, seat);
}
static inline void ap_view_observation(const ap_rules *r, const ap_view *v, int seat, uint8_t *out) {
    r->call->observation(r, v, seat, out);
}
/* The same seat's view before the move that led to this one; 0 if that move cannot have. */
static inline int ap_view_before(const ap_rules *r, const ap_view *v, const ap_move *move, ap_view *out) {
    return r->call->view_before(r, v, move, out);
}
/* As View.overlay and View.deck_overlay: write the copies of each of r->identities. */
static inline void ap_overlay(const ap_rules *r, const ap_view *v, int seat, int slot, uint8_t *copies) {
    r->call->overlay(r, v, seat, slot, copies);
}
static inline void ap_deck_overlay(const ap_rules *r, const ap_view *v, uint8_t *copies) {
    r->call->deck_overlay(r, v, copies);
}
/* As View.count_hands; -1 if a Tower view is too tangled. by_identity is NULL, or gets the count
 * for each [own slot][identity]: the marginals, times the result. */
static inline double ap_count_hands(const ap_rules *r, const ap_view *v, const uint32_t *masks, double *by_identity) {
    return r->call->count_hands(r, v, masks, by_identity);
}

/* ---- Positions and views alike: `table` points to either. Where a question has no meaning in a
 * game, the answer is -1. ---- */

/* As key(deck_order=, knowledge=) in Python. */
static inline uint64_t ap_loose_key(const ap_rules *r, const void *table, int deck_order, int knowledge) {
    return r->call->loose_key(r, table, deck_order, knowledge);
}
/* The other facts of a position or of the game, such as ap_pile and ap_action_kind. */
#include "airparade_facts.h"

/* ---- Playing with compiled policies. `memory` has t->memory_size bytes, aligned as by malloc; copy
 * it along with its position. All zeros is a game that has just begun. ---- */

/* Rebuild the memory of a position that these moves led to, such as a sample; -1 on failure. */
static inline int ap_recall(const ap_team *t, void *memory, const ap_position *p, const ap_move *moves, int turns) {
    return t->rules->call->recall(t, memory, p, moves, turns);
}
/* The mover's choice; -1 once the game is over. */
static inline int ap_choose(const ap_team *t, void *memory, const ap_position *p, ap_rng *rng) {
    return t->rules->call->choose(t, memory, p, rng);
}
/* Make a move, show it to every memory and write it to `move`; -1 if it is illegal, or on failure. */
static inline int ap_advance(const ap_team *t, void *memory, ap_position *p, int action, ap_move *move) {
    return t->rules->call->advance(t, memory, p, action, move);
}
/* Play p itself to the end. Returns the number of moves, or -1 if a policy failed. */
static inline int ap_play_out(const ap_team *t, void *memory, ap_position *p, ap_rng *rng) {
    return t->rules->call->play_out(t, memory, p, rng);
}
/* Write the mover's chance for each of num_actions; -1 once the game is over, or on failure. */
static inline int ap_probabilities(const ap_team *t, void *memory, const ap_position *p, double *out) {
    return t->rules->call->probabilities(t, memory, p, out);
}
/* The final score; before the end, what the mover's value network expects, or NaN if it has none. */
static inline double ap_estimate(const ap_team *t, const void *memory, const ap_position *p) {
    return t->rules->call->estimate(t, memory, p);
}
/* As Network.evaluate: write chances[count][num_actions] and values[count], the points that each
 * mover expects still to come, or NaN if it has no value network. Both are 0 where a game is over.
 * `memories` has one memory after another. Returns 0, or -1 if a policy failed. */
static inline int ap_evaluate(const ap_team *t, void *memories, const ap_position *positions, size_t count, float *chances, float *values) {
    return t->rules->call->evaluate(t, memories, positions, sizeof(ap_position), count, chances, values);
}

/* ---- A belief that reads the partners: a weighted sample of the hidden cards. It lies in
 * ap_belief_size bytes, aligned as by malloc, which start as zeros. Use them again for the same team
 * and number of hands, since they cache what the partners were asked. ---- */

/* 0 unless `hands` is from 1 to 1,000,000. */
static inline size_t ap_belief_size(const ap_team *t, int hands) { return t->rules->call->belief_size(t, hands); }
/* Weigh hands that fit a seat's view by the team's chance of each of the partners' moves, or by
 * `floor` if that is more. It is exact if no more than `hands` fit. Returns how many it holds; 0 if
 * none explains the moves; -1 if the moves did not lead to the view, or a policy failed. */
static inline int ap_believe(const ap_team *t, void *belief, int hands, const ap_view *v, const ap_move *moves, int turns, double floor, uint64_t seed) {
    return t->rules->call->believe(t, belief, hands, v, moves, turns, floor, seed);
}
/* Write a position that is drawn by weight, and return 1; 0 if the belief holds no hand. */
static inline int ap_sample_belief(const ap_team *t, const void *belief, ap_rng *rng, ap_position *out) {
    return t->rules->call->sample_belief(t, belief, rng, out);
}

#endif
