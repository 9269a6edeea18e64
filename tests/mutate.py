"""Break a rule, the lanes, a belief or a search in a copy, and see that the tests notice.

Run `python tests/mutate.py [WORD ...]` with the package installed. The words choose mutants by
name. Most mutants are compiled, so it is slow.
"""

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
MOVES, TOWER = "parade/moves.pxd", "tower/moves.pxd"
TABLES, VARIANTS = "parade/tables.pxd", "parade/variants.pxd"
LANES, VIEW = "parade/lanes.pxd", "parade/view.pxd"
BELIEF, RACE = "particles.pxd", "../search/race.pxi"
INFERENCE, ROLLOUTS, BLOCK = "inference.pxd", "../search/scoring.py", "parade/block.pxd"
MUTANTS = [
    ("no change, which must pass", MOVES, "return PLAYING", "return PLAYING"),
    ("the last boom ends nothing", MOVES, "unlikely(pos.booms == 0)", "False"),
    ("a perfect score ends nothing", MOVES, "unlikely(pos.playable == 0)", "False"),
    ("the last round is a turn short", MOVES, "pos.turns_left == 0", "pos.turns_left == 1"),
    ("a stuck game goes on", MOVES, "return STUCK", "return PLAYING"),
    ("every game ends when stuck", MOVES, "unlikely(rules.ends_early)", "True"),
    ("finished seats count as in reach", MOVES, "range(pos.turns_left, rules", "range(6, rules"),
    ("the last boom always scores 0", TABLES, "= rules.keep_score_on_boom and", "= False and"),
    ("the last boom never scores 0", TABLES, "= rules.keep_score_on_boom and", "= True and"),
    ("a misplay is free", MOVES, "pos.booms -= played - scored", "pass"),
    ("a hint is free", MOVES, "pos.hints -= 1\n", "pass\n"),
    ("hints need no token", MOVES, "pos.hints > 0", "1"),
    ("a discard brings no token", MOVES, "(played ^ 1) | ", ""),
    ("tokens pass the maximum", MOVES, "earns_hint & (pos.hints < rules.max_hints)", "earns_hint"),
    ("a finished suit brings no token", MOVES, "scored & rules.returns_hint[code]", "0"),
    ("a misplayed 5 brings a token", MOVES, "scored & rules.returns", "played & rules.returns"),
    ("discards at the maximum", MOVES, "all_if(pos.hints < rules.max_hints)", "all_if(1)"),
    ("half a token buys a hint", VARIANTS, "pos.hints >> rules.half_hints", "pos.hints"),
    ("hints need not alternate", MOVES, "kind * rules.alternating", "kind * 0"),
    ("a lost card ends nothing", VARIANTS, "(pos.discards & rules.top_copies) != 0", "False"),
    ("the deck can be played early", VARIANTS, "pos) == 1", "pos) in (1, 2)"),
    ("no card cycles", VARIANTS, "oldest >= newest", "True"),
    ("Tower ends a pass early", TOWER, "pos.passes >= pop", "pos.passes + 1 >= pop"),
    ("Tower's passes never start anew", TOWER, "(pos.passes + 1) * (", "pos.passes + ("),
    ("Tower's seats never go down", TOWER, "up = seats_that_stay_up(rules, pos)", "up = pos.up"),
    ("Tower's hints are free", TOWER, "pos.hints[seat] -= 1", "pass"),
    ("a misplay is free in lanes", LANES, "games.booms += played & ~scored", "pass"),
    ("no card scores in lanes", LANES, "games.score -= scored", "pass"),
    ("a Batch's hints are free in lanes", BLOCK, "games.hints += playing & ~moved", "pass"),
    (
        "a Batch's lanes keep a card's hints",
        BLOCK,
        "    take_card(shape, known, moved, slot)\n",
        "",
    ),
    ("a Batch's lanes allow every discard", BLOCK, "if not rules.discard_at_max_hints", "if False"),
    ("a belief keeps its bias", INFERENCE, "/= disfavour_of(", "/= 1 + 0 * disfavour_of("),
    ("a belief's cache mixes hands up", INFERENCE, "key = key_of(&keying, hand)", "pass"),
    (
        "rollouts meet other worlds",
        ROLLOUTS,
        "actions * len(worlds)",
        "sorted(actions * len(worlds))",
    ),
    ("rollouts stop at once", ROLLOUTS, "len(worlds)), self.depth)", "len(worlds)), 0)"),
    ("a view shows its own cards", VIEW, "out.hands[seat].codes = 0", "pass"),
    ("a belief ignores moves", INFERENCE, "*= max(chance, work.floor)", "*= 1"),
    ("a belief ignores its floor", INFERENCE, "max(chance, work.floor)", "chance"),
    ("a belief reuses a copy", BELIEF, "growth.unseen[card_of(hand, 0)] += change", "pass"),
    ("a search drops no move", RACE, "self.running ^= bit(move)", "pass"),
    ("a search ignores its margin", RACE, "self.handicaps[move] = handicap", "pass"),
    ("a search follows the worst move", RACE, "self.gap(move, best) >", "self.gap(move, best) <"),
]
RULE_TESTS = ("parade_rules", "tower_rules", "variants", "against_reference")
TESTS = {
    LANES: ["tests/core/test_lanes.py"],
    VIEW: ["tests/deduction"],
    BELIEF: ["tests/deduction", "tests/policies/test_kinds.py"],
    RACE: ["tests/search"],
    ROLLOUTS: ["tests/search"],
    INFERENCE: ["tests/deduction", "tests/native/test_belief.py"],
    BLOCK: ["tests/core/test_training_step.py", "tests/core/test_batch.py"],
}


def first_failure(tree, file, right, wrong):
    """The test that notices the mutant, or None. The build redoes only what the change reaches."""
    source = tree / "src/airparade/engine" / file
    text = source.read_text()
    assert text.count(right) == 1, right
    source.write_text(text.replace(right, wrong))
    env = {**os.environ, "PYTHONPATH": str(tree / "src"), "HYPOTHESIS_PROFILE": "verdict"}
    build = [sys.executable, "setup.py", "build_ext", "--inplace"]
    subprocess.run(build, cwd=tree, check=True, capture_output=True)
    tests = TESTS.get(file, [f"tests/core/test_{name}.py" for name in RULE_TESTS])
    command = [sys.executable, "-m", "pytest", "-xq", "-n0", "-m", "", *tests]
    run = subprocess.run(command, cwd=ROOT, env=env, capture_output=True, text=True, timeout=600)
    source.write_text(text)
    failed = [line.split()[1] for line in run.stdout.splitlines() if line.startswith("FAILED")]
    if run.returncode and not failed:
        sys.exit(f"The tests did not run to a verdict:\n{run.stdout}{run.stderr}")
    return failed[0] if failed else None


if __name__ == "__main__":
    unexpected = 0
    with tempfile.TemporaryDirectory() as folder:
        tree = shutil.copytree(ROOT, Path(folder, "tree"), ignore=shutil.ignore_patterns(".*"))
        for name, file, right, wrong in MUTANTS:
            if sys.argv[1:] and not any(word in name for word in sys.argv[1:]):
                continue
            failure = first_failure(tree, file, right, wrong)
            print(f"{name}: {failure or 'the tests pass'}", flush=True)
            unexpected += bool(failure) != (right != wrong)
    sys.exit(unexpected)
