// Flat Monte Carlo in C++ with pybind11, for both games. Build it with `python setup.py build_ext -i`.
#include <pybind11/pybind11.h>
#include <pybind11/stl.h>

#include <vector>

#include "airparade.h"

namespace py = pybind11;

static const ap_rules *rules_of(py::handle game) {
    const ap_rules *rules = ap_rules_of(game.ptr());
    if (!rules) throw py::error_already_set();
    return rules;
}

// For each action, the total score of random play after it, over samples of the view.
static std::vector<long long> action_totals(py::object seen, int samples, uint64_t seed) {
    ap_view view;
    if (ap_load_view(seen.ptr(), &view) < 0) throw py::error_already_set();
    const ap_rules *rules = rules_of(seen.attr("game"));

    py::gil_scoped_release without_gil;
    std::vector<long long> totals(rules->num_actions);
    ap_rng rng = ap_rng_new(rules, seed);
    const uint64_t legal = ap_view_legal_mask(rules, &view);
    ap_position world, after;
    for (int i = 0; i < samples; i++) {
        if (ap_sample(rules, &view, &rng, nullptr, &world) != AP_SAMPLED)
            throw py::value_error("this view cannot be sampled");
        for (int action = 0; action < rules->num_actions; action++) {
            if (!(legal >> action & 1)) continue;
            ap_copy(rules, &after, &world);
            ap_apply(rules, &after, action);
            ap_rollout(rules, &after, &rng, 0);
            totals[action] += ap_score(rules, &after);
        }
    }
    return totals;
}

// Deal and play games at random, and count the moves.
static long long random_games(py::object game, int games, uint64_t seed) {
    const ap_rules *rules = rules_of(game);
    ap_rng rng = ap_rng_new(rules, seed);
    ap_position position;
    long long moves = 0;
    for (int i = 0; i < games; i++) {
        ap_new_game(rules, &position, seed + i);
        moves += ap_rollout(rules, &position, &rng, 0);
    }
    return moves;
}

static int any_move(const ap_rules *rules, const ap_view *view, ap_rng *rng, void *) {
    return ap_rng_pick(rules, rng, ap_view_legal_mask(rules, view));
}

PYBIND11_MODULE(flat_cpp, module) {
    module.def("action_totals", &action_totals);
    module.def("random_games", &random_games);
    module.attr("policy") = py::reinterpret_steal<py::object>(ap_policy_capsule(any_move, nullptr));
}
