/* A program of its own: `learned` plays, and at every turn the mover forms a belief about its hand.
 * Python runs only to load the game and the bot. build.sh has the flags. */
#include "airparade.h"

#include <stdio.h>
#include <stdlib.h>

enum { GAMES = 20, HANDS = 128, MOST_TURNS = 200 };
static const double FLOOR = 0.01;

/* How often a position that is drawn from the belief has the right card in the oldest slot. */
typedef struct { int guesses, right; } Tally;

/* Returns the score, or -1 if a policy has failed. */
static int play(const ap_team *team, uint64_t seed, void *memory, void *belief, Tally *tally) {
    const ap_rules *rules = team->rules;
    ap_rng rng = ap_rng_new(rules, seed);
    ap_rng guessing = ap_rng_new(rules, ~seed);
    ap_move moves[MOST_TURNS];
    ap_position position, world;
    ap_view view;
    ap_new_game(rules, &position, seed);
    memset(memory, 0, team->memory_size);
    for (int turn = 0; turn < MOST_TURNS && !ap_done(rules, &position); turn++) {
        int seat = ap_player(rules, &position);
        ap_make_view(rules, &position, seat, &view);
        if (ap_believe(team, belief, HANDS, &view, moves, turn, FLOOR, 0) < 0) return -1;
        if (ap_sample_belief(team, belief, &guessing, &world)) {
            tally->guesses++;
            tally->right += ap_card(rules, &world, seat, 0) == ap_card(rules, &position, seat, 0);
        }
        int action = ap_choose(team, memory, &position, &rng);
        if (ap_advance(team, memory, &position, action, &moves[turn]) < 0) return -1;
    }
    return ap_score(rules, &position);
}

int main(void) {
    Py_Initialize();
    PyObject *package = PyImport_ImportModule("airparade");
    PyObject *game = package ? PyObject_CallMethod(package, "load", "s", "hanabi") : NULL;
    PyObject *lineup = game ? PyObject_CallMethod(package, "Lineup", "Os", game, "learned") : NULL;
    const ap_team *team = lineup ? ap_team_of(lineup) : NULL;
    if (!team) {
        PyErr_Print();
        return EXIT_FAILURE;
    }
    void *memory = malloc(team->memory_size);
    void *belief = calloc(1, ap_belief_size(team, HANDS));
    if (!memory || !belief) return EXIT_FAILURE;
    Tally tally = {0, 0};
    int total = 0;
    for (uint64_t seed = 0; seed < GAMES; seed++) {
        int score = play(team, seed, memory, belief, &tally);
        if (score < 0) return EXIT_FAILURE;
        total += score;
    }
    printf("%d points in %d games\n", total, GAMES);
    printf("%d%% of the guesses at the oldest card were right\n", 100 * tally.right / tally.guesses);
    free(memory);
    free(belief);
    return Py_FinalizeEx() == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
