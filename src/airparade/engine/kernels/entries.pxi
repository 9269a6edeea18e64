# The entries of one game's function tables. The file that includes this says what `Game` is.
#
# A table takes a position as void*, to serve both games. Each entry only gives that its type back,
# so the compiler checks both the entry against the table and the call against the rule.

from libc.stdint cimport int32_t, int64_t

cimport airparade.engine.games as games
cimport airparade.engine.team_belief as team_belief
cimport airparade.engine.kernels.fact_numbers as fact_numbers
cimport airparade.engine.kernels.loops as loops
cimport airparade.engine.kernels.rows as rows
cimport airparade.engine.odds.any_rules as any_rules
cimport airparade.engine.policy as policy
from airparade.engine.bits cimport u8, u64
from airparade.engine.kernels.table cimport Kernels, Run, Steps
from airparade.engine.odds.search cimport Interrupt
from airparade.engine.team cimport Team
from airparade.engine.rng cimport Random, rng_below, rng_new, rng_next, rng_pick
from airparade.engine.rules cimport Move, Rules
from airparade.engine.sets cimport ActionMask, IdentitySet


cdef inline void new_game(const void* rules, void* pos, u64 seed) noexcept nogil:
    games.new_game(<const Rules*>rules, <Game*>pos, seed)


cdef inline ActionMask legal_mask(const void* rules, const void* pos) noexcept nogil:
    return games.legal_mask(<const Rules*>rules, <const Game*>pos)


cdef inline int apply(const void* rules, void* pos, int action) noexcept nogil:
    return games.apply_if_legal(<const Rules*>rules, <Game*>pos, action)


cdef inline int player(const void* rules, const void* pos) noexcept nogil:
    return games.player(<const Rules*>rules, <const Game*>pos)


cdef inline int done(const void* rules, const void* pos) noexcept nogil:
    return games.done(<const Rules*>rules, <const Game*>pos)


cdef inline int score(const void* rules, const void* pos) noexcept nogil:
    return games.score(<const Rules*>rules, <const Game*>pos)


cdef inline u64 key(const void* rules, const void* pos) noexcept nogil:
    return games.key(<const Rules*>rules, <const Game*>pos)


cdef inline void view(const void* rules, const void* pos, int seat, void* out) noexcept nogil:
    games.view(<const Rules*>rules, <const Game*>pos, seat, <Game*>out)


cdef inline int sample(const void* rules, const void* seen, Random* rng, const IdentitySet* masks,
                       void* out) noexcept nogil:
    return games.sample(<const Rules*>rules, <const Game*>seen, rng, masks, <Game*>out)


cdef inline int rollout(const void* rules, void* pos, Random* rng, int safe) noexcept nogil:
    return games.rollout(<const Rules*>rules, <Game*>pos, rng, safe)


cdef inline void observation(const void* rules, const void* pos, int seat, u8* out) noexcept nogil:
    games.observation(<const Rules*>rules, <const Game*>pos, seat, out)


cdef inline int card(const void* rules, const void* pos, int seat, int slot) noexcept nogil:
    return games.card(<const Rules*>rules, <const Game*>pos, seat, slot)


cdef inline IdentitySet slot_mask(const void* rules, const void* pos, int seat,
                                  int slot) noexcept nogil:
    return games.slot_mask(<const Rules*>rules, <const Game*>pos, seat, slot)


cdef inline IdentitySet playable(const void* rules, const void* pos) noexcept nogil:
    return games.playable(<const Rules*>rules, <const Game*>pos)


cdef inline int hints_left(const void* rules, const void* pos, int seat) noexcept nogil:
    return games.hints_left(<const Rules*>rules, <const Game*>pos, seat)


cdef inline int fact(const void* rules, const void* pos, int number, int first,
                     int second) noexcept nogil:
    return fact_numbers.fact(<const Rules*>rules, <const Game*>pos, number, first, second)


cdef inline u64 loose_key(const void* rules, const void* pos, int deck_order,
                          int knowledge) noexcept nogil:
    return games.loose_key(<const Rules*>rules, <const Game*>pos, deck_order, knowledge)


cdef inline int view_before(const void* rules, const void* seen, const void* move,
                            void* out) noexcept nogil:
    return games.view_before(<const Rules*>rules, <const Game*>seen, <const Move*>move, <Game*>out)


cdef inline void overlay(const void* rules, const void* seen, int seat, int slot,
                         u8* copies) noexcept nogil:
    games.overlay(<const Rules*>rules, <const Game*>seen, seat, slot, copies)


cdef inline void deck_overlay(const void* rules, const void* seen, u8* copies) noexcept nogil:
    games.deck_overlay(<const Rules*>rules, <const Game*>seen, copies)


cdef inline double count_hands(const void* rules, const void* seen, const IdentitySet* masks,
                               double* by_identity) noexcept nogil:
    return games.count_hands(<const Rules*>rules, <const Game*>seen, masks, by_identity)


cdef inline int recall(const void* team, void* memory, const void* pos, const void* moves,
                       int turns) noexcept nogil:
    return policy.recall(<const Team*>team, <char*>memory, <const Game*>pos, <const Move*>moves,
                         turns)


cdef inline int choose(const void* team, void* memory, const void* pos, Random* rng) noexcept nogil:
    return policy.choose(<const Team*>team, <char*>memory, <const Game*>pos, rng)


cdef inline int advance(const void* team, void* memory, void* pos, int action,
                        void* move) noexcept nogil:
    return policy.advance(<const Team*>team, <char*>memory, <Game*>pos, action, <Move*>move)


cdef inline int play_out(const void* team, void* memory, void* pos, Random* rng) noexcept nogil:
    return policy.play_out(<const Team*>team, <char*>memory, <Game*>pos, rng)


cdef inline int probabilities(const void* team, void* memory, const void* pos,
                              double* out) noexcept nogil:
    return policy.probabilities(<const Team*>team, <char*>memory, <const Game*>pos, out)


cdef inline double estimate(const void* team, const void* memory, const void* pos) noexcept nogil:
    return policy.estimate(<const Team*>team, <const char*>memory, <const Game*>pos)


cdef inline size_t belief_size(const void* team, int hands) noexcept nogil:
    return team_belief.belief_size(<const Team*>team, hands)


cdef inline int believe(const void* team, void* belief, int hands, const void* seen,
                        const void* moves, int turns, double floor, u64 seed) noexcept nogil:
    return team_belief.believe(<const Team*>team, belief, hands, seen, <const Move*>moves,
                               turns, floor, seed)


cdef inline int sample_belief(const void* team, const void* belief, Random* rng,
                              void* out) noexcept nogil:
    return team_belief.sample_belief(<const Team*>team, belief, rng, out)


cdef inline int evaluate(const void* team, void* memories, const void* positions, size_t stride,
                         size_t count, float* chances, float* values) noexcept nogil:
    return policy.evaluate(<const Team*>team, <char*>memories, <const Game*>positions, stride,
                           count, chances, values)


cdef inline int deal_deck(const void* rules, void* pos, u64 seed, const u8* deck, int cards,
                          int first) noexcept nogil:
    return games.deal_deck(<const Rules*>rules, <Game*>pos, seed, deck, cards, first)


cdef inline int choose_draw(const void* rules, void* pos, int identity) noexcept nogil:
    return games.choose_draw(<const Rules*>rules, <Game*>pos, identity)


cdef inline int odds(const void* rules, const void* pos, int target, void* room, size_t size,
                     int64_t budget, double* chances, Interrupt interrupt,
                     void* context) noexcept nogil:
    return any_rules.find_odds(<const Rules*>rules, <const Game*>pos, target, room, size, budget,
                               chances, interrupt, context)


cdef inline void deal(const Rules* rules, void* pos, u64 seed, const u8* front, int given,
                      int first) noexcept nogil:
    games.deal(rules, <Game*>pos, seed, front, given, first)


cdef inline void settle(const Rules* rules, void* pos) noexcept nogil:
    games.settle(rules, <Game*>pos)


cdef inline void apply_and_record(const Rules* rules, void* pos, int action,
                                  Move* move) noexcept nogil:
    games.apply_and_record(rules, <Game*>pos, action, move)


cdef inline void undo(const Rules* rules, void* pos, const Move* move) noexcept nogil:
    games.undo(rules, <Game*>pos, move)


cdef inline int tally(const Rules* rules, const void* pos, long long* seat_totals) noexcept nogil:
    return games.tally(rules, <const Game*>pos, seat_totals)


cdef inline int sample_hands(const Rules* rules, const void* seen, Random* rng,
                             const IdentitySet* masks, size_t count, u8* out) noexcept nogil:
    return games.sample_hands(rules, <const Game*>seen, rng, masks, count, out)


cdef inline bint is_ok(const Rules* rules, const void* pos) noexcept nogil:
    return games.is_ok(rules, <const Game*>pos)


cdef inline int hand_length(const Rules* rules, const void* pos, int seat) noexcept nogil:
    return games.hand_length(rules, <const Game*>pos, seat)


cdef inline bint end_may_be_hidden(const Rules* rules, const void* pos) noexcept nogil:
    return games.end_may_be_hidden(rules, <const Game*>pos)


cdef inline bint suppose(const Rules* rules, const void* seen, const u8* places,
                         const u8* identities, int given, u64 seed, void* out) noexcept nogil:
    return games.suppose(rules, <const Game*>seen, places, identities, given, seed, <Game*>out)


cdef inline bint narrow(const Rules* rules, void* seen, int seat, int slot,
                        IdentitySet mask) noexcept nogil:
    return games.narrow(rules, <Game*>seen, seat, slot, mask)


cdef inline void widen(const Rules* rules, void* pos, const void* seen) noexcept nogil:
    games.widen(rules, <Game*>pos, <const Game*>seen)


cdef inline void pack_observation(const Rules* rules, const void* pos, int seat,
                                  u8* packed) noexcept nogil:
    games.pack_observation(rules, <const Game*>pos, seat, packed)


cdef inline int earned(const Rules* rules, const void* pos) noexcept nogil:
    return games.earned(rules, <const Game*>pos)


cdef inline int show_move(const Team* team, char* memory, const void* pos,
                          const Move* move) noexcept nogil:
    return policy.show_move(team, memory, <const Game*>pos, move)


cdef inline int play_moves(const Team* team, char* memory, void* pos, Random* rng, int most,
                           Move* moves, int* refused) noexcept nogil:
    return policy.play_moves(team, memory, <Game*>pos, rng, most, moves, refused)


cdef inline void start_game(const Rules* rules, void* positions, const Steps* steps,
                            size_t index) noexcept nogil:
    loops.start_game(rules, <Game*>positions, steps, index)


cdef inline void observe_rows(const Rules* rules, const void* positions, const int32_t* which,
                              const u8* seats, size_t count, u8* out) noexcept nogil:
    rows.observe_rows(rules, <const Game*>positions, which, seats, count, out)


cdef inline void mask_rows(const Rules* rules, const void* positions, size_t count,
                           u8* out) noexcept nogil:
    rows.mask_rows(rules, <const Game*>positions, count, out)


cdef inline int64_t check_rows(const Rules* rules, const void* positions, const int64_t* given,
                               const u8* where, size_t count, u8* actions) noexcept nogil:
    return rows.check_rows(rules, <const Game*>positions, given, where, count, actions)


cdef inline void apply_rows(const Rules* rules, void* positions, const u8* actions,
                            size_t count) noexcept nogil:
    rows.apply_rows(rules, <Game*>positions, actions, count)


cdef inline void hand_rows(const Rules* rules, const void* positions, size_t count,
                           u8* out) noexcept nogil:
    rows.hand_rows(rules, <const Game*>positions, count, out)


cdef inline int resample_rows(const Rules* rules, const void* positions, const u8* seats,
                              size_t count, Random* rng, void* out) noexcept nogil:
    return rows.resample_rows(rules, <const Game*>positions, seats, count, rng, <Game*>out)


cdef inline void v0_rows(const Rules* rules, const void* positions, const u8* seats, size_t count,
                         bint public_counts, float* out) noexcept nogil:
    rows.v0_rows(rules, <const Game*>positions, seats, count, public_counts, out)


cdef inline u64 perft(const Rules* rules, const void* pos, int depth) noexcept nogil:
    return loops.perft(rules, <const Game*>pos, depth)


cdef inline void play_random_games(const Rules* rules, void* scratch, Run* run,
                                   bint safe) noexcept nogil:
    loops.play_random_games(rules, <Game*>scratch, run, safe)


cdef inline void step_games(const Rules* rules, void* positions, const Steps* steps, size_t start,
                            size_t stop) noexcept nogil:
    loops.step_games(rules, <Game*>positions, steps, start, stop)


cdef inline void observe_games(const Rules* rules, void* positions, const Steps* steps,
                               size_t start, size_t stop) noexcept nogil:
    loops.observe_games(rules, <Game*>positions, steps, start, stop)


cdef inline void fill_kernels(Kernels* kernels) noexcept nogil:
    kernels.public_functions.rng_new = rng_new
    kernels.public_functions.rng_next = rng_next
    kernels.public_functions.rng_below = rng_below
    kernels.public_functions.rng_pick = rng_pick
    kernels.public_functions.new_game = new_game
    kernels.public_functions.legal_mask = legal_mask
    kernels.public_functions.apply = apply
    kernels.public_functions.player = player
    kernels.public_functions.done = done
    kernels.public_functions.score = score
    kernels.public_functions.key = key
    kernels.public_functions.view = view
    kernels.public_functions.sample = sample
    kernels.public_functions.rollout = rollout
    kernels.public_functions.observation = observation
    kernels.public_functions.card = card
    kernels.public_functions.slot_mask = slot_mask
    kernels.public_functions.playable = playable
    kernels.public_functions.hints_left = hints_left
    kernels.public_functions.fact = fact
    kernels.public_functions.loose_key = loose_key
    kernels.public_functions.view_before = view_before
    kernels.public_functions.overlay = overlay
    kernels.public_functions.deck_overlay = deck_overlay
    kernels.public_functions.count_hands = count_hands
    kernels.public_functions.recall = recall
    kernels.public_functions.choose = choose
    kernels.public_functions.advance = advance
    kernels.public_functions.play_out = play_out
    kernels.public_functions.probabilities = probabilities
    kernels.public_functions.estimate = estimate
    kernels.public_functions.belief_size = belief_size
    kernels.public_functions.believe = believe
    kernels.public_functions.sample_belief = sample_belief
    kernels.public_functions.evaluate = evaluate
    kernels.public_functions.deal_deck = deal_deck
    kernels.public_functions.choose_draw = choose_draw
    kernels.public_functions.odds = odds
    kernels.deal = deal
    kernels.settle = settle
    kernels.apply_and_record = apply_and_record
    kernels.undo = undo
    kernels.tally = tally
    kernels.sample_hands = sample_hands
    kernels.is_ok = is_ok
    kernels.hand_length = hand_length
    kernels.end_may_be_hidden = end_may_be_hidden
    kernels.suppose = suppose
    kernels.narrow = narrow
    kernels.widen = widen
    kernels.pack_observation = pack_observation
    kernels.earned = earned
    kernels.show_move = show_move
    kernels.play_moves = play_moves
    kernels.start_game = start_game
    kernels.observe_rows = observe_rows
    kernels.mask_rows = mask_rows
    kernels.check_rows = check_rows
    kernels.apply_rows = apply_rows
    kernels.hand_rows = hand_rows
    kernels.resample_rows = resample_rows
    kernels.v0_rows = v0_rows
    kernels.perft = perft
    kernels.play_random_games = play_random_games
    kernels.step_games = step_games
    kernels.observe_games = observe_games
