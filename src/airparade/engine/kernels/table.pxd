# cython: language_level=3, cdivision=True, boundscheck=False, wraparound=False
# The functions that the Python classes call besides those of the C header. Both tables are
# compiled once for each instruction set, and a game points at the pair for its kind.

from libc.stdint cimport int32_t, int64_t

from airparade.engine.abi cimport ap_functions
from airparade.engine.bits cimport u32, u64, u8
from airparade.engine.rng cimport Random
from airparade.engine.rules cimport MAX_SEATS, Move, Rules
from airparade.engine.sets cimport ActionMask, IdentitySet
from airparade.engine.team cimport Team


# Games `first`, `first + stride` and so on of a simulation, and where their results go.
cdef struct Run:
    u64 seed, first, stride
    const void* starts         # or, if this is not NULL, games from these positions
    const Random* streams      # with these generators
    size_t count
    int32_t* scores
    int32_t* turns
    u8* endings
    long long seat_totals[MAX_SEATS]


# A batch's arrays, an entry or a row for each game.
cdef struct Steps:
    size_t size
    int64_t step       # the number of steps so far
    bint packed
    u8* suit_names     # [game, seat, suit], or NULL
    int64_t* dealt_at  # the step at which each game began
    int64_t* last_dealt_at
    u64* seeds
    ActionMask* legal
    u8* actions
    u8* observations
    u8* masks
    float* rewards
    u8* done
    int32_t* final_scores
    int32_t* players


ctypedef void (*GameRange)(const Rules*, void*, const Steps*, size_t, size_t) noexcept nogil

cdef struct Kernels:
    ap_functions public_functions
    void (*deal)(const Rules*, void*, u64, const u8*, int, int) noexcept nogil
    void (*settle)(const Rules*, void*) noexcept nogil
    void (*apply_and_record)(const Rules*, void*, int, Move*) noexcept nogil
    void (*undo)(const Rules*, void*, const Move*) noexcept nogil
    int (*tally)(const Rules*, const void*, long long*) noexcept nogil
    int (*sample_hands)(const Rules*, const void*, Random*, const u32*, size_t, u8*) noexcept nogil
    bint (*is_ok)(const Rules*, const void*) noexcept nogil
    int (*hand_length)(const Rules*, const void*, int) noexcept nogil
    bint (*end_may_be_hidden)(const Rules*, const void*) noexcept nogil
    bint (*suppose)(const Rules*, const void*, const u8*, const u8*, int, u64, void*) noexcept nogil
    bint (*narrow)(const Rules*, void*, int, int, IdentitySet) noexcept nogil
    void (*widen)(const Rules*, void*, const void*) noexcept nogil
    void (*pack_observation)(const Rules*, const void*, int, u8*) noexcept nogil
    int (*earned)(const Rules*, const void*) noexcept nogil
    int (*show_move)(const Team*, char*, const void*, const Move*) noexcept nogil
    int (*play_moves)(const Team*, char*, void*, Random*, int, Move*, int*) noexcept nogil
    void (*start_game)(const Rules*, void*, const Steps*, size_t) noexcept nogil
    void (*observe_rows)(const Rules*, const void*, const int32_t*, const u8*, size_t,
                         u8*) noexcept nogil
    void (*mask_rows)(const Rules*, const void*, size_t, u8*) noexcept nogil
    int64_t (*check_rows)(const Rules*, const void*, const int64_t*, const u8*, size_t,
                          u8*) noexcept nogil
    void (*apply_rows)(const Rules*, void*, const u8*, size_t) noexcept nogil
    void (*hand_rows)(const Rules*, const void*, size_t, u8*) noexcept nogil
    int (*resample_rows)(const Rules*, const void*, const u8*, size_t, Random*,
                         void*) noexcept nogil
    void (*v0_rows)(const Rules*, const void*, const u8*, size_t, bint, float*) noexcept nogil
    u64 (*perft)(const Rules*, const void*, int) noexcept nogil
    void (*play_random_games)(const Rules*, void*, Run*, bint) noexcept nogil
    GameRange step_games
    GameRange observe_games


cdef inline const Kernels* kernels_of(const Rules* rules) noexcept nogil:
    return <const Kernels*>rules.kernels
