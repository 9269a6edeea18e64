/* A policy with memory in plain C, and a search step that rolls out with any compiled policy. */
#include "airparade.h"

typedef struct { ap_view last; int moves; } Memory;

static int observe(const ap_rules *r, const ap_move *move, const ap_view *view, void *memory, const void *parameters) {
    Memory *own = memory;
    ap_view before;
    if (!ap_view_before(r, view, move, &before)) return -1;
    if (own->moves && ap_view_key(r, &before) != ap_view_key(r, &own->last)) return -1;
    own->last = *view; /* by its full size */
    own->moves += *(const int *)parameters;
    return 0;
}

/* The legal action whose number is the count of moves, or the next one. */
static int decide(const ap_rules *r, const ap_view *view, void *memory, ap_rng *rng, const void *parameters) {
    ap_view copy = *view;
    int action = ((Memory *)memory)->moves % r->num_actions;
    while (!(ap_view_legal_mask(r, &copy) >> action & 1)) action = (action + 1) % r->num_actions;
    return ap_viewer(r, view) == ap_view_player(r, view) ? action : -1;
}

/* For many views in one call: each action weighs its number and the count of moves, plus one. */
static int weigh(const ap_rules *r, const ap_view **views, const void **memories, int count, double *weights, const void *parameters) {
    for (int row = 0; row < count; row++)
        for (int action = 0; action < r->num_actions; action++)
            *weights++ = 1 + action + ((const Memory *)memories[row])->moves;
    return 0;
}

static PyObject *roll_out(PyObject *self, PyObject *args) {
    PyObject *state, *lineup;
    const ap_team *team;
    ap_position position;
    ap_move history[500];
    int turns;
    if (!PyArg_ParseTuple(args, "OO", &state, &lineup) || !(team = ap_team_of(lineup))) return NULL;
    if (ap_load_state(state, &position) < 0 || (turns = ap_load_history(state, history, 500)) < 0) return NULL;
    void *memory = malloc(team->memory_size + 1);
    ap_rng rng = ap_rng_new(team->rules, 0);
    int failed = ap_recall(team, memory, &position, history, turns) < 0 || ap_play_out(team, memory, &position, &rng) < 0;
    free(memory);
    return Py_BuildValue("(iii)", failed, ap_score(team->rules, &position), ap_deck_size(team->rules, &position));
}

static PyMethodDef methods[] = {{"roll_out", roll_out, METH_VARARGS, NULL}, {NULL}};
static PyModuleDef definition = {PyModuleDef_HEAD_INIT, "echo", NULL, -1, methods};

PyMODINIT_FUNC PyInit_echo(void) {
    static const int step = 1;
    const ap_bot bot = {decide, observe, NULL, &step, sizeof(Memory), 0};
    const ap_bot drawing = {NULL, observe, NULL, &step, sizeof(Memory), 0};
    PyObject *module = PyModule_Create(&definition);
    if (module) PyModule_AddObject(module, "policy", ap_bot_capsule(&bot));
    if (module) PyModule_AddObject(module, "weighing", ap_weighing_bot_capsule(&drawing, weigh));
    return module;
}
