# cython: language_level=3, cdivision=True, boundscheck=False, wraparound=False
# What the engine shares with the C header.

from libc.stdint cimport int64_t, uint8_t, uint32_t, uint64_t


cdef extern from "airparade.h":
    enum:
        AP_ABI_VERSION
        AP_POSITION_WORDS
        AP_SAMPLED
        AP_NO_HAND_FITS
        AP_TOO_COMPLEX
        AP_MAX_MEMORY
        AP_MAX_VIEWS

    ctypedef struct ap_rng:
        uint64_t state

    ctypedef struct ap_position:
        uint64_t words[AP_POSITION_WORDS]

    ctypedef struct ap_functions:
        ap_rng (*rng_new)(uint64_t) noexcept nogil
        uint64_t (*rng_next)(ap_rng*) noexcept nogil
        uint64_t (*rng_below)(ap_rng*, uint64_t) noexcept nogil
        int (*rng_pick)(ap_rng*, uint64_t) noexcept nogil
        void (*new_game)(const void*, void*, uint64_t) noexcept nogil
        uint64_t (*legal_mask)(const void*, const void*) noexcept nogil
        int (*apply)(const void*, void*, int) noexcept nogil
        int (*player)(const void*, const void*) noexcept nogil
        int (*done)(const void*, const void*) noexcept nogil
        int (*score)(const void*, const void*) noexcept nogil
        uint64_t (*key)(const void*, const void*) noexcept nogil
        void (*view)(const void*, const void*, int, void*) noexcept nogil
        int (*sample)(const void*, const void*, ap_rng*, const uint32_t*, void*) noexcept nogil
        int (*rollout)(const void*, void*, ap_rng*, int) noexcept nogil
        void (*observation)(const void*, const void*, int, uint8_t*) noexcept nogil
        int (*card)(const void*, const void*, int, int) noexcept nogil
        uint32_t (*slot_mask)(const void*, const void*, int, int) noexcept nogil
        uint32_t (*playable)(const void*, const void*) noexcept nogil
        int (*hints_left)(const void*, const void*, int) noexcept nogil
        int (*fact)(const void*, const void*, int, int, int) noexcept nogil
        uint64_t (*loose_key)(const void*, const void*, int, int) noexcept nogil
        int (*view_before)(const void*, const void*, const void*, void*) noexcept nogil
        void (*overlay)(const void*, const void*, int, int, uint8_t*) noexcept nogil
        void (*deck_overlay)(const void*, const void*, uint8_t*) noexcept nogil
        double (*count_hands)(const void*, const void*, const uint32_t*, double*) noexcept nogil
        int (*recall)(const void*, void*, const void*, const void*, int) noexcept nogil
        int (*choose)(const void*, void*, const void*, ap_rng*) noexcept nogil
        int (*advance)(const void*, void*, void*, int, void*) noexcept nogil
        int (*play_out)(const void*, void*, void*, ap_rng*) noexcept nogil
        int (*probabilities)(const void*, void*, const void*, double*) noexcept nogil
        double (*estimate)(const void*, const void*, const void*) noexcept nogil
        size_t (*belief_size)(const void*, int) noexcept nogil
        int (*believe)(const void*, void*, int, const void*, const void*, int, double,
                       uint64_t) noexcept nogil
        int (*sample_belief)(const void*, const void*, ap_rng*, void*) noexcept nogil
        int (*evaluate)(const void*, void*, const void*, size_t, size_t, float*,
                        float*) noexcept nogil
        int (*deal_deck)(const void*, void*, uint64_t, const uint8_t*, int, int) noexcept nogil
        int (*choose_draw)(const void*, void*, int) noexcept nogil
        int (*odds)(const void*, const void*, int, void*, size_t, int64_t, double*,
                    int (*)(void*) noexcept nogil, void*) noexcept nogil

    ctypedef struct ap_bot:
        pass

    ctypedef void* ap_weigh

    ctypedef struct ap_team:
        pass

    ctypedef struct ap_move:
        pass

    ctypedef struct ap_rules:
        pass

    const char* AP_POLICY_CAPSULE
    const char* AP_BOT_CAPSULE
    object ap_bot_capsule(const ap_bot* bot)
    object ap_weighing_bot_capsule(const ap_bot* bot, ap_weigh weigh)
    const ap_team* ap_team_of(object lineup) except NULL
    int ap_load_history(object table, ap_move* out, int most) except -1
    const ap_rules* ap_rules_of(object game) except NULL
    int ap_private_load(object table, const char* name, void* out) except -1
    object ap_private_state(object game, const void* position, const ap_move* moves, int turns)
