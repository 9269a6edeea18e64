"""This release against another, in one run: `python bench/releases.py OTHER_PYTHON [TEXT]`.

OTHER_PYTHON has the other release installed. Both time the same work in turns, each in a process
of its own. TEXT keeps the rows whose name has it.
"""

import statistics
import subprocess
import sys
from pathlib import Path

ROUNDS, SECONDS = 21, 0.03
WORKER = """
import sys
from airparade.bench import timing, work
def sized_batch(size, long, packed):
    ap, np = work.ap, work.np
    batch = ap.Batch(ap.load("hanabi"), size, packed=packed)
    noise = np.random.default_rng(0)
    mask = batch.reset(0)[1]
    script = []
    for _ in range(80):
        actions = (mask * (1 + noise.random(mask.shape))).argmax(axis=1)
        if long:  # the games of `tips`, which every release plays alike
            actions = np.array([ap.bot("tips")(it.view(), ap.Rng(0)) for it in batch.states()])
        script.append(actions)
        mask = batch.step(actions)[1]
    def step():
        batch.reset(0)
        for actions in script:
            batch.step(actions)
        return size * len(script)
    return step
work.sized_batch = sized_batch
steps = {}
for line in sys.stdin:
    if line not in steps:
        steps[line] = eval("work." + line)
        steps[line]()
    print(timing._rate(steps[line], float(sys.argv[1])), flush=True)
"""
CHECKSUMS = """
import zlib
import airparade as ap
for bot in ("random", "random-safe", "tips", "hat"):
    total = 0
    for name in ("hanabi", "air-parade"):
        for players in (2, 3, 4, 5):
            for seed in range(100):
                end = ap.load(name, players=players).new(seed).play_out(bot, ap.Rng(seed))
                total = zlib.crc32(bytes(end.actions), total)
    print(bot, f"{total:08x}", end="  ")
"""
FOR_EACH_TABLE = {
    "random": "core_games('hanabi', {})",
    "random-safe": "core_games('hanabi', {}, bot='random-safe', games=50_000)",
    "tips": "core_games('hanabi', {}, bot='tips', games=1000)",
    "expert": "core_games('hanabi', {}, bot='expert', games=500)",
    "piers": "core_games('hanabi', {}, bot='piers', games=2000)",
    "hat": "core_games('hanabi', {}, bot='hat', games=300)",
    "Python loop": "python_loop({})",
    "random_action loop": "random_action_loop({})",
    "clone()": "clones({})",
    "sample(out=)": "sampled_states('hanabi', {})",
    "marginals()": "marginals({})",
    "sample_hands": "sampled_hands({})",
}
ROWS = {
    **{f"{name}, {n} players": it.format(n) for name, it in FOR_EACH_TABLE.items() for n in (2, 4)},
    "Tower games, 4 players": "core_games('tower', 4)",
    "Batch of 1,024": "batch_steps()",
    # Release 1 has no packed form, so its plain one is timed.
    "Batch of 1,024, packed": "batch_steps(*[False, True] * hasattr(work.ap, 'States'))",
    "Batch of 1,024, long games": "sized_batch(1024, True, False)",
    "Batch of 1,024, long games, packed": "sized_batch(1024, True, True)",
    "Batch of 16,384": "sized_batch(16384, False, False)",
    "Batch of 16,384, packed": "sized_batch(16384, False, True)",
    "rl_env stand-in": "rl_env_steps()",
    "PettingZoo environment": "pettingzoo_steps()",
    "reading, hanab-live format": "read_games('hanab-live')",
    "reading, airparade format": "read_games('airparade')",
}


def start(python: str) -> "subprocess.Popen[str]":
    command, pipe = [python, "-c", WORKER, str(SECONDS)], subprocess.PIPE
    return subprocess.Popen(command, stdin=pipe, stdout=pipe, text=True, cwd=Path(__file__).parent)


def rate(worker: "subprocess.Popen[str]", work: str) -> float:
    assert worker.stdin and worker.stdout
    print(work, file=worker.stdin, flush=True)
    return float(worker.stdout.readline())


with start(sys.executable) as ours, start(sys.argv[1]) as theirs:
    print("| Work | This, a second | The other | Ratio |\n|---|--:|--:|--:|")
    for name, work in ROWS.items():
        if "".join(sys.argv[2:]) in name:
            rates = [(rate(ours, work), rate(theirs, work)) for _ in range(ROUNDS)]
            one, other = map(statistics.median, zip(*rates, strict=True))
            ratio = statistics.median(one / other for one, other in rates)
            print(f"| {name} | {one:,.0f} | {other:,.0f} | {ratio:.2f} |", flush=True)
print("\nChecksums of the moves of 800 games:")
for python in (sys.executable, sys.argv[1]):
    print(subprocess.check_output([python, "-c", CHECKSUMS], text=True, cwd=Path(__file__).parent))
