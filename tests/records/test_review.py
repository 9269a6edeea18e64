"""`review`: mistakes and bad luck."""

import json

import pytest

import airparade as ap
from airparade.reviewing.fates import fates_of
from airparade.reviewing.hindsight import Hindsight
from airparade.reviewing.verdicts import judge_move
from airparade.web.analysis import Analysis
from support import REAL_GAMES

HANABI = ap.load("hanabi")


def record_of(deck, moves, game=HANABI):
    state = game.new(deck=deck)
    state.apply_all(moves)
    return ap.Record(state, ["Ann", "Bo"], abandoned=True)


def test_throwing_away_a_known_five_is_a_mistake(tmp_path, cli):
    record = record_of(
        "R1 G1 B1 Y2 Y3  R5 G2 B2 W2 W3", ["hint +1 5", "hint +1 1", "play 0", "discard 0"]
    )
    found = ap.review(record)
    assert [move.verdict for move in found][2:] == ["fine", "mistake"]
    assert (found[3].hindsight_loss, found[3].loss, found[3].proven) == (1, 1, True)
    assert found[3].reason.startswith("The last red 5 was thrown away")
    assert found[3].better in record.replay(3).legal_actions()
    assert found.players[1].name == "Bo" and found.players[1].lost >= found[3].loss
    ap.write_records(tmp_path / "game.json", [record])
    assert (
        "move 4, mistake: Bo discards red 5 (card 1). The last red 5"
        in cli("replay --review", tmp_path / "game.json").out
    )
    printed = json.loads(cli("replay --review --json", tmp_path / "game.json").out)
    assert printed["moves"][3]["verdict"] == "mistake"


def test_a_blind_discard_of_a_five_is_bad_luck():
    """Nothing else was known, and the bot that is taken for the players does the same."""
    for seed in range(100):
        end = HANABI.new(seed).play_out("piers", ap.Rng(0))
        lost = [move.kind == "discard" and move.card.rank == 5 for move in end.history[:12]]
        if any(lost):
            break
    turn = lost.index(True)
    record = ap.Record(end.at_turn(turn + 1), abandoned=True, bots=["piers"] * 2)
    assert ap.review(record, worlds=200)[turn].verdict == "unlucky"


def test_a_person_s_play_by_an_unknown_convention_is_no_mistake():
    record = record_of("R1 G3 B3 Y2 Y3  R5 G2 B2 W2 W3", ["play 0"], ap.load("hanabi", booms=1))
    assert ap.review(record)[0].verdict == "fine"
    assert ap.review(record, conventions="companion")[0].verdict == "mistake"


def test_tower_is_reviewed_too():
    end = ap.load("tower", players=3).new(1).play_out("random", ap.Rng(0))
    found = ap.review(ap.Record(end), worlds=8)
    assert sum(move.hindsight_loss for move in found) == ap.solve(end.at_turn(0)).score - end.score


@pytest.mark.skipif(not REAL_GAMES.is_dir(), reason="it needs the real games")
def test_the_page_takes_no_person_for_a_bot():
    record = ap.read_record(REAL_GAMES / "3p-32.json")
    view = record.replay(12).view()
    shown = Analysis(record, {}).thoughts(12, "")
    assert [slot[0][1] for slot in shown["cards"]] == view.marginals().max(axis=1).tolist()
    assert (shown["reads_partners"], shown["moves"]) == (False, [])
    misfit = Analysis(record, {}).thoughts(12, "companion")
    assert misfit["surprises"] > 0 and misfit["cards"] == shown["cards"]


def test_a_game_too_long_to_judge_still_gets_its_hindsight(tmp_path, cli, monkeypatch):
    monkeypatch.setattr("airparade.reviewing.verdicts.MAX_MOVES", 1)
    ap.write_records(tmp_path / "game.json", [record_of("R5", ["play 0", "play 0"])])
    printed = cli("replay --review", tmp_path / "game.json").out
    assert "the best falls from 25 to 24" in printed and "are not judged" in printed


def real(name):
    if not REAL_GAMES.is_dir():
        pytest.skip("it needs the real games")
    return ap.read_record(REAL_GAMES / f"{name}.json")


@pytest.mark.parametrize(
    ("name", "move", "verdict", "words"),
    [
        ("5p-70", 35, "unlucky", "Nobody is to blame"),
        ("4p-41", 12, "unlucky", "the risk was 14%"),
        ("6p-87", 33, "mistake", "the risk was 88%"),
    ],
)
def test_real_people_are_judged_by_no_bot(name, move, verdict, words):
    found = ap.review(real(name))
    assert (found[move - 1].verdict, words in found[move - 1].reason) == (verdict, True)
    assert sum(player.lost for player in found.players) <= 25
    assert all((it.verdict == "fine") == (it.reason is None) for it in found)


@pytest.mark.parametrize("seconds", [0, 0.02])
def test_only_a_proven_loss_is_claimed(seconds):
    record = real("5p-72")
    found = ap.review(record, seconds=seconds)
    assert (found[20].verdict, found[20].hindsight_loss) == ("fine", 0)
    assert sum(move.hindsight_loss for move in found) <= 25
    assert seconds or not all(move.proven for move in found)


def test_solving_on_settles_what_was_open():
    record = ap.Record(HANABI.new(3).play_out("companion", ap.Rng(0)))
    hindsight = Hindsight(record, 0)
    claimed = [hindsight.loss(turn) for turn in range(len(record))]
    assert hindsight.open_turns()
    hindsight.solve(10)
    assert not hindsight.open_turns()
    assert all(hindsight.loss(turn) >= loss for turn, loss in enumerate(claimed))


def test_a_known_five_is_a_mistake_even_if_the_best_score_stays():
    record = record_of("R1 G1 B1 Y2 Y3  R5 G2 B2 W2 W3", ["hint +1 5", "discard 0"])
    hindsight = Hindsight(record, 1)
    hindsight.best = hindsight.bounds = [24, 24, 24]  # as if the deck had ruled 25 out
    move = judge_move(hindsight, None, 1)
    assert (move.verdict, move.hindsight_loss) == ("mistake", 0)


def test_near_the_end_the_exact_odds_decide():
    """A blind play is right on the last turn, unless a boom would end the show."""
    ends = (HANABI.new(seed).play_out("companion", ap.Rng(0)) for seed in range(200))
    verdicts = {}
    for end in ends:
        view = end.at_turn(end.turn - 1).view()
        chances = view.chances(view.playable)
        slot = chances.argmax()
        state = end.at_turn(end.turn - 1)
        state.apply(HANABI.action(f"play {slot}"))
        if view.deck_size == 0 and 0 < chances[slot] < 0.5 and not state.last_move.scored:
            move = judge_move(Hindsight(ap.Record(state), 0), None, view.turn)
            assert "exact odds" in move.reason
            verdicts.setdefault(view.booms > 1, set()).add(move.verdict)
    assert verdicts == {True: {"unlucky"}, False: {"mistake"}}


def test_an_orange_card_is_judged_by_what_becomes_of_it():
    game = ap.load("hanab-live", variant="Orange (3 Suits)")
    letter = game.notation.deck.inverted[0]
    state = game.new(deck=f"R1 R1 R1 R2 R2  {letter}5 B2 B2 B3 B3")
    state.apply_all(["hint +1 orange", "hint +1 1", "hint +1 5"])
    fates = fates_of(state.view())
    assert fates[game.action("play 0")] == (0, 0, 1, 1)
    assert fates[game.action("discard 0")] == (0, 1, 0, 0)
