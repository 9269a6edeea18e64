/* The sizes and offsets that airparade.h, native.pxd and the Numba layer rely on. Private. */
#ifndef AIRPARADE_LAYOUT_H
#define AIRPARADE_LAYOUT_H

#include <assert.h>
#include <stddef.h>

#include "airparade.h"

/* The sanitizer build checks a position's invariants after every move. */
#ifndef AP_CHECK_POSITIONS
#define AP_CHECK_POSITIONS 0
#endif

#define AP_MUST(condition) static_assert(condition, #condition)
#define AP_AT(pointer, member) offsetof(__typeof__(*(pointer)), member)
#define AP_SHARED(ours, type, member)                                                           \
    AP_MUST(AP_AT(ours, member) == offsetof(type, member) &&                                    \
            sizeof((ours)->member) == sizeof(((type *)0)->member))

/* Cython mangles the names of its structs, so they come here as the types of pointers. */
#define AP_ASSERT_LAYOUT(rules, parade, tower)                                                  \
    do {                                                                                        \
        AP_SHARED(rules, ap_rules, call);                                                       \
        AP_SHARED(rules, ap_rules, players);                                                    \
        AP_SHARED(rules, ap_rules, hand_size);                                                  \
        AP_SHARED(rules, ap_rules, num_actions);                                                \
        AP_SHARED(rules, ap_rules, identities);                                                 \
        AP_SHARED(rules, ap_rules, observation_size);                                           \
        AP_SHARED(rules, ap_rules, position_size);                                              \
        AP_MUST(sizeof(*(parade)) == 256);                                                      \
        AP_MUST(sizeof(*(tower)) <= sizeof(ap_position));                                       \
        AP_MUST(sizeof(ap_view) == sizeof(ap_position));                                        \
        AP_MUST(AP_AT(parade, turn) == 0 && AP_AT(tower, turn) == 0);                           \
        /* encode_lanes.pxd reads these in blocks of 16 bytes. */                               \
        AP_MUST(AP_AT(parade, hints) == 3 && AP_AT(parade, booms) == 4);                        \
        AP_MUST(AP_AT(parade, drawn) == 6 && AP_AT(parade, last_action) == 8);                  \
        AP_MUST(AP_AT(parade, last_shown) == 9 && AP_AT(parade, last_outcome) == 10);           \
        AP_MUST(AP_AT(parade, played) == AP_AT(parade, discards) + 8);                          \
        AP_MUST(AP_AT(parade, shuffler) == AP_AT(parade, deck) + sizeof((parade)->deck));       \
        /* Numba holds all of these as arrays of 64-bit words. */                               \
        AP_MUST(sizeof(void *) == 8 && sizeof(int) == 4 && sizeof(ap_rng) == 8);                \
        AP_MUST(sizeof(*(rules)) % 8 == 0 && sizeof(*(tower)) % 8 == 0);                        \
        AP_MUST(AP_POSITION_WORDS == 84);                                                       \
        AP_MUST(offsetof(ap_rules, players) == 8 && offsetof(ap_rules, position_size) == 28);   \
        AP_MUST(AP_AT(rules, fingerprint) == 32 && AP_AT(rules, kernels) == 40);                \
        AP_MUST(AP_AT(rules, layout) == 48 && AP_AT(rules, kind) == 52);                        \
    } while (0)

#define AP_ASSERT_POLICY_LAYOUT(move, policy, seated, team)                                     \
    do {                                                                                        \
        AP_SHARED(move, ap_move, action);                                                       \
        AP_SHARED(move, ap_move, player);                                                       \
        AP_SHARED(move, ap_move, target);                                                       \
        AP_SHARED(move, ap_move, card);                                                         \
        AP_SHARED(move, ap_move, touched);                                                      \
        AP_SHARED(move, ap_move, outcome);                                                      \
        AP_SHARED(move, ap_move, before);                                                       \
        AP_SHARED(policy, ap_bot, decide);                                                      \
        AP_SHARED(policy, ap_bot, observe);                                                     \
        AP_SHARED(policy, ap_bot, chance);                                                      \
        AP_SHARED(policy, ap_bot, parameters);                                                  \
        AP_SHARED(policy, ap_bot, memory_size);                                                 \
        AP_SHARED(policy, ap_bot, public_memory);                                               \
        AP_SHARED(seated, ap_private_player, weigh);                                            \
        AP_SHARED(team, ap_team, rules);                                                        \
        AP_SHARED(team, ap_team, memory_size);                                                  \
        AP_MUST(sizeof(*(move)) == sizeof(ap_move) && sizeof(ap_move) == 48);                   \
        AP_MUST(sizeof(*(policy)) == sizeof(ap_bot));                                           \
    } while (0)

#endif
