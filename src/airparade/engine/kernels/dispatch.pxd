# cython: language_level=3, cdivision=True, boundscheck=False, wraparound=False
# Fills a game's function tables. Each build compiles this for its own instruction set.

cimport airparade.engine.games as games
cimport airparade.engine.kernels.loops as loops
cimport airparade.engine.kernels.fact_numbers as fact_numbers
cimport airparade.engine.kernels.rows as rows
cimport airparade.engine.policy as policy
cimport airparade.engine.rng as rng
from airparade.engine.abi cimport ap_functions
from airparade.engine.games cimport Position
from airparade.engine.kernels.table cimport Kernels
from airparade.engine.layout cimport assert_layout
from airparade.engine.parade.position cimport Parade
from airparade.engine.rules cimport PARADE, TOWER
from airparade.engine.tower.position cimport Tower


cdef inline void store(void* entry, void* function) noexcept nogil:
    # The tables take void* where the functions take a Position*; the machine sees no difference.
    (<void**>entry)[0] = function


cdef inline void fill_kernels(Kernels* kernels, const Position* of_game) noexcept nogil:
    cdef ap_functions* public_functions = &kernels.public_functions
    public_functions.rng_new = rng.rng_new
    public_functions.rng_next = rng.rng_next
    public_functions.rng_below = rng.rng_below
    public_functions.rng_pick = rng.rng_pick
    store(&public_functions.new_game, <void*>games.new_game[Position])
    store(&public_functions.legal_mask, <void*>games.legal_mask[Position])
    store(&public_functions.apply, <void*>games.apply_if_legal[Position])
    store(&public_functions.player, <void*>games.player[Position])
    store(&public_functions.done, <void*>games.done[Position])
    store(&public_functions.score, <void*>games.score[Position])
    store(&public_functions.key, <void*>games.key[Position])
    store(&public_functions.view, <void*>games.view[Position])
    store(&public_functions.sample, <void*>games.sample[Position])
    store(&public_functions.rollout, <void*>games.rollout[Position])
    store(&public_functions.observation, <void*>games.observation[Position])
    store(&public_functions.card, <void*>games.card[Position])
    store(&public_functions.slot_mask, <void*>games.slot_mask[Position])
    store(&public_functions.playable, <void*>games.playable[Position])
    store(&public_functions.hints_left, <void*>games.hints_left[Position])
    store(&public_functions.fact, <void*>fact_numbers.fact[Position])
    store(&public_functions.loose_key, <void*>games.loose_key[Position])
    store(&public_functions.view_before, <void*>games.view_before[Position])
    store(&public_functions.overlay, <void*>games.overlay[Position])
    store(&public_functions.deck_overlay, <void*>games.deck_overlay[Position])
    store(&public_functions.count_hands, <void*>games.count_hands[Position])
    store(&public_functions.recall, <void*>policy.recall[Position])
    store(&public_functions.choose, <void*>policy.choose[Position])
    store(&public_functions.advance, <void*>policy.advance[Position])
    store(&public_functions.play_out, <void*>policy.play_out[Position])
    store(&kernels.deal, <void*>games.deal[Position])
    store(&kernels.settle, <void*>games.settle[Position])
    store(&kernels.apply_and_record, <void*>games.apply_and_record[Position])
    store(&kernels.undo, <void*>games.undo[Position])
    store(&kernels.tally, <void*>games.tally[Position])
    store(&kernels.sample_hands, <void*>games.sample_hands[Position])
    store(&kernels.is_ok, <void*>games.is_ok[Position])
    store(&kernels.hand_length, <void*>games.hand_length[Position])
    store(&kernels.end_may_be_hidden, <void*>games.end_may_be_hidden[Position])
    store(&kernels.suppose, <void*>games.suppose[Position])
    store(&kernels.narrow, <void*>games.narrow[Position])
    store(&kernels.widen, <void*>games.widen[Position])
    store(&kernels.earned, <void*>games.earned[Position])
    store(&kernels.show_move, <void*>policy.show_move[Position])
    store(&kernels.start_game, <void*>loops.start_game[Position])
    store(&kernels.observe_rows, <void*>rows.observe_rows[Position])
    store(&kernels.mask_rows, <void*>rows.mask_rows[Position])
    store(&kernels.check_rows, <void*>rows.check_rows[Position])
    store(&kernels.apply_rows, <void*>rows.apply_rows[Position])
    store(&kernels.hand_rows, <void*>rows.hand_rows[Position])
    store(&kernels.resample_rows, <void*>rows.resample_rows[Position])
    store(&kernels.v0_rows, <void*>rows.v0_rows[Position])
    store(&kernels.perft, <void*>loops.perft[Position])
    store(&kernels.play_random_games, <void*>loops.play_random_games[Position])
    store(&kernels.step_games, <void*>loops.step_games[Position])
    store(&kernels.observe_games, <void*>loops.observe_games[Position])


cdef inline void fill_both(Kernels* by_kind) noexcept nogil:
    assert_layout()
    fill_kernels(&by_kind[PARADE], <Parade*>NULL)
    fill_kernels(&by_kind[TOWER], <Tower*>NULL)
