"""`review`: mistakes and bad luck."""

import json

import pytest

import airparade as ap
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
    assert found[3].hindsight_loss == 1 and found[3].loss > 3 * found[3].stderr > 0
    assert found[3].better in record.replay(3).legal_actions()
    assert found.players[1].name == "Bo" and found.players[1].lost >= found[3].loss
    ap.write_records(tmp_path / "game.json", [record])
    assert (
        "Bo discards R5 (slot 0); a mistake of"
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
    shown = Analysis(record).thoughts(12, "", {})
    assert [slot[0][1] for slot in shown["cards"]] == view.marginals().max(axis=1).tolist()
    assert (shown["reads_partners"], shown["stand_in"]) == (False, "companion")


def test_a_game_too_long_to_judge_still_gets_its_hindsight(tmp_path, cli, monkeypatch):
    monkeypatch.setattr("airparade.reviewing.verdicts.MAX_MOVES", 1)
    ap.write_records(tmp_path / "game.json", [record_of("R5", ["play 0", "play 0"])])
    printed = cli("replay --review", tmp_path / "game.json").out
    assert "the best falls from 25 to 24" in printed and "are not judged" in printed
