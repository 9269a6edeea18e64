"""The lanes against the scalar core, which a single State always uses."""

import subprocess
import sys
import sysconfig

import numpy as np
import pytest
from hypothesis import given, strategies as st

import airparade as ap
from airparade.engine.kernels.cpu import AVAILABLE
from support import python
from support.twins import parade_settings

bots, seeds = st.sampled_from(["random", "random-safe"]), st.integers(0, 2**64 - 1)


def one_by_one(game, bot, seed, games):
    seeds = (ap.game_seed(seed, index) for index in range(games))
    return [game.new(it).play_out(bot, ap.Rng(it)) for it in seeds]


@given(parade_settings(), bots, seeds, st.integers(1, 150))
def test_a_run_is_its_games_played_one_by_one(settings, bot, seed, games):
    game = ap.load(settings[0], **settings[1])
    scores, turns, endings, _ = ap.Lineup(game, bot).play_deals(seed, 0, 1, games)
    ends = one_by_one(game, bot, seed, games)
    assert scores.tolist() == [end.score for end in ends]
    assert turns.tolist() == [end.turn for end in ends]
    assert len({*zip(endings.tolist(), (end.end for end in ends), strict=True)}) == len({*endings})


@given(parade_settings(hints=100), seeds, st.integers(1, 150), st.booleans())
def test_observations_in_lanes_equal_single_ones(setting, seed, size, packed):
    game, rng = ap.load(setting[0], **setting[1]), ap.Rng(seed)
    ends = [game.new(rng.next()).play_out(rng.choice(["tips", "random"]), rng) for _ in range(size)]
    states = [end.at_turn(end.turn - rng.below(end.turn + 1) // (1 + rng.below(9))) for end in ends]
    seat = rng.below(game.players)
    rows = ap.States.of(states).observations(seat)
    assert rows.tolist() == [state.observation(seat).tolist() for state in states]
    batch = ap.Batch(game, size, seed, packed=packed)
    obs, mask = batch.reset()
    for _ in range(4):
        obs, mask, *_ = batch.step([rng.choice(row.nonzero()[0].tolist()) for row in mask])
    singles = np.array([state.observation() for state in batch.states()])
    assert (obs == (np.packbits(singles, axis=1, bitorder="little") if packed else singles)).all()


@given(parade_settings(), bots, seeds, st.integers(1, 100))
def test_rollouts_start_from_any_position(settings, bot, seed, count):
    game, rng = ap.load(settings[0], **settings[1]), ap.Rng(seed)
    starts = [end.at_turn(rng.below(end.turn + 1)) for end in one_by_one(game, bot, seed, count)]
    starts[::3] = [game.from_bytes(it.to_bytes()) for it in starts[::3]]  # their decks are stacked
    states = ap.States.of(starts)
    scores = states.rollout(bot, ap.Rng(seed))
    states.play(bot, ap.Rng(seed))
    assert scores.tolist() == states.score.tolist()


def test_every_build_plays_the_same_games():
    """So many draws that thousands are in doubt, and are made again exactly."""
    script = """
import zlib, airparade as ap
for name in "hanabi", "air-parade", "hanab-live":
    for bot in "random", "random-safe":
        result = ap.simulate(ap.load(name, players=3), bot, 30_001, threads=2)
        print(zlib.crc32(result.scores), zlib.crc32(result.turns), result.boomed)
"""
    scalar = python("-c", script, env={"AIRPARADE_LANES": "0"})
    for name in AVAILABLE:
        assert python("-c", script, env={"AIRPARADE_KERNELS": name}) == scalar


@pytest.mark.skipif(sys.platform != "linux", reason="it calls the system's compiler")
@pytest.mark.parametrize("width", [16, 32, 64])
def test_the_generator_in_lanes_of_any_width_is_wyrand(width, tmp_path):
    (tmp_path / "draw.c").write_text("""
#include <stdio.h>
#include "airparade_lanes.h"
int main(void) {
    ap_words streams[8];
    ap_lanes bounds, doubt;
    for (int lane = 0; lane < AP_LANES; lane++)
        streams[lane % 8][lane / 8] = bounds[lane] = lane + 1;
    for (int step = 0; step < 500; step++) {
        ap_lanes digits = ap_draw_below(streams, bounds, &doubt);
        for (int lane = 0; lane < AP_LANES; lane++)
            printf("%d ", ap_lanes_in(doubt) >> lane & 1 ? -1 : digits[lane]);
    }
}""")
    compiler = [*sysconfig.get_config_var("CC").split()[:1], "-w", f"-DAP_LANES={width}"]
    subprocess.run([*compiler, "-I", ap.get_include(), "draw.c"], cwd=tmp_path, check=True)
    drawn = np.array(subprocess.check_output([tmp_path / "a.out"]).split(), int).reshape(500, width)
    for (step, lane), digit in np.ndenumerate(drawn):
        state = (lane + 1 + (step + 1) * 0xA0761D6478BD642F) % 2**64
        high, low = divmod(state * (state ^ 0xE7037ED1A0B428DB), 2**64)
        assert digit in (-1, (high ^ low) * (lane + 1) >> 64)
    assert (drawn < 0).mean() < 0.01
