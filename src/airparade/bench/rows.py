"""The rows of the benchmark."""

from collections.abc import Iterator
from functools import partial

from airparade.bench import builds, network_work, own_work, peers, search_work, trainer_work, work
from airparade.bench.timing import Row
from airparade.engine.kernels.cpu import KERNELS


def _hanabi_rows(players: int) -> Iterator[Row]:
    core = partial(work.core_games, "hanabi", players)
    scalar = partial(builds.games_on, KERNELS, False, players)
    loop = "OpenSpiel loop", partial(peers.open_spiel_loop, players)
    native = partial(peers.hle_native_games, players)
    clone = "OpenSpiel clone()", partial(peers.open_spiel_clones, players)
    rows = [
        Row("random games, no lanes", "moves", scalar, "HLE in C++", native),
        Row("random games in the core", "moves", core, "HLE in C++", native),
        Row("the same beside a loop", "moves", core, *loop, True),
        Row("Python loop", "moves", partial(work.python_loop, players), *loop),
        Row(
            "Python loop, random_action", "moves", partial(work.random_action_loop, players), *loop
        ),
        Row("clone()", "calls", partial(work.clones, players), *clone),
        Row("sample(out=state)", "calls", partial(work.sampled_states, "hanabi", players), *clone),
        Row("marginals()", "calls", partial(work.marginals, players), *clone),
        Row(
            "sample_hands", "hands", partial(work.sampled_hands, players), "moves, no lanes", scalar
        ),
    ]
    for row in rows:
        yield row._replace(name=f"{row.name}, {players} players")


def _other_rows() -> Iterator[Row]:
    long_run = partial(work.core_games, "hanabi", 2, games=500_000)
    yield Row("two threads", "moves", partial(long_run, threads=2), "one thread", long_run)
    python_loop = partial(work.python_loop, 2)
    hle_loop = partial(peers.hle_loop, 2)
    yield Row("Python loop beside HLE, 2 players", "moves", python_loop, "HLE loop", hle_loop)

    rainbow = partial(builds.games_on, KERNELS, False, 2, variant="Rainbow (5 Suits)")
    plain = partial(builds.games_on, KERNELS, False, 2)
    yield Row("random games of Rainbow (5 Suits)", "moves", rainbow, "plain, no lanes", plain)

    parade = partial(work.core_games, "air-parade", 4)
    tower = partial(work.core_games, "tower")
    four = partial(tower, 4)
    twenty = partial(tower, 20, games=20_000)
    yield Row("Tower games, 4 players", "moves", four, "Air Parade, lanes", parade)
    yield Row("Tower games, 20 players", "moves", twenty, "4 players", four)
    four, twenty = (partial(work.sampled_states, "tower", players, "trader") for players in (4, 20))
    yield Row("Tower sample, 20 players", "calls", twenty, "4 players", four)

    observed = "OpenSpiel with tensor", peers.open_spiel_observed_steps
    yield Row("Batch of 1,024", "steps", work.batch_random_steps, *observed, True)
    yield Row(
        "Batch, the steps alone",
        "steps",
        work.batch_steps,
        "filling its arrays",
        own_work.filled_rows,
    )
    yield Row("Batch, packed", "steps", partial(work.batch_steps, packed=True))
    yield Row(
        "a copy beside an empty call",
        "calls",
        partial(work.clones, 2),
        "an empty method",
        own_work.empty_calls,
    )
    yield Row(
        "Batch beside JaxMARL",
        "steps",
        work.batch_random_steps,
        "JaxMARL, CPU",
        peers.jaxmarl_steps,
    )
    yield Row("rl_env stand-in", "steps", work.rl_env_steps, "HLE rl_env", peers.hle_steps)
    stand_in = partial(peers.hle_loop, 2, "airparade.adapters")
    yield Row("pyhanabi stand-in", "moves", stand_in, "HLE loop", hle_loop)
    original = "PettingZoo hanabi", peers.pettingzoo_steps
    yield Row("PettingZoo environment", "steps", work.pettingzoo_steps, *original)

    for format in ("hanab-live", "airparade"):
        read = partial(work.read_games, format)
        parsed = partial(work.parsed_games, format)
        yield Row(f"read and replay, {format} format", "games", read, "json.loads", parsed)
    yield Row("tips, air-parade", "moves", partial(parade, bot="tips", games=500))
    expert = partial(work.core_games, "hanabi", 2, bot="expert", games=500)
    yield Row("expert, hanabi", "moves", expert, "the rules alone", plain)
    solving = partial(work.hat_games, True)
    quick = partial(work.hat_games, False)
    yield Row("hat, hanabi, 5 players", "games", solving, "without its endgame", quick)


def _own_rows() -> Iterator[Row]:
    yield Row("an idle Agent, random games", "moves", partial(own_work.agent_games, False))
    yield Row("an idle Agent, long games", "moves", partial(own_work.agent_games, True))
    batch = partial(work.batch_steps, safe=True)
    yield Row("States of 1,024", "steps", own_work.states_steps, "Batch", batch)
    mirror = "a State for each", own_work.mirrored_training_steps
    yield Row("Batch with all a trainer asks", "steps", own_work.training_steps, *mirror)


# What a solver's author asks first, and the rows that answer it.
HEADLINE = {
    "random games, no lanes, 2 players": "The rules",
    "random games in the core, 2 players": "The rules",
    "Python loop, 2 players": "The rules",
    "expert, hanabi": "A competent bot",
    "Network 658-128-20": "A network",
    "search, 600 rollouts a move": "A searched move",
    "Batch with sample_actions": "A trainer's step",
}
_BY_NAME = {
    row.name: row
    for row in (
        *_hanabi_rows(2),
        *_hanabi_rows(4),
        *builds.LANE_ROWS,
        *_other_rows(),
        *_own_rows(),
        *network_work.rows(),
        *search_work.rows(),
        *trainer_work.rows(),
    )
}
ROWS = [_BY_NAME[name] for name in dict.fromkeys([*HEADLINE, *_BY_NAME])]
