"""Finished games at the table: opened records, and games that bots have played to be watched."""

from __future__ import annotations

import functools
import io
from collections.abc import Mapping
from typing import Any, NamedTuple

import airparade as ap
from airparade._threads import raise_if_stopped
from airparade.games.drawing.scene import Data, move_of, overlays_of, scene_of, told
from airparade.policy.defaults import partner_bot
from airparade.records.files import numbered_records
from airparade.records.review import best_by_turn
from airparade.web.defaults import served_rollouts
from airparade.web.failures import BotFailed, blaming_the_bot
from airparade.web.seating import BOT_NAMES, optimum_of

MAX_TURNS_SHOWN = 5_000
_MOST_COMPLAINTS = 5
_REVIEW_SECONDS = 4.0  # for a whole game
_LIKELIEST = 4


class Upload(NamedTuple):
    """`records` has each game by its number in the file. `skipped` counts those that could not be
    read, and `complaints` says why for a few. `failure` is the error of a bot that was watched."""

    records: dict[int, ap.Record]
    skipped: int = 0
    complaints: tuple[str, ...] = ()
    failure: str | None = None


def read_upload(body: bytes, variant: str = "") -> Upload:
    file = io.BytesIO(body)
    file.name = "this file"
    records = {}
    complaints = []
    for number, outcome in numbered_records(file, variant):
        raise_if_stopped()
        if not isinstance(outcome, ap.Record):
            complaints.append(str(outcome))
        elif len(outcome) > MAX_TURNS_SHOWN:
            complaints.append(f"the table shows games of {MAX_TURNS_SHOWN:,} moves at most")
        else:
            records[number] = outcome
    if not records:
        raise ap.DamagedData(complaints[0] if complaints else "this file holds no game")
    return Upload(records, len(complaints), tuple(complaints[:_MOST_COMPLAINTS]))


def watched(game: ap.Game, names: list[str], policies: list[Any], seed: int) -> Upload:
    """If a bot fails, the game up to there."""
    state = game.new(seed)
    lineup = ap.Lineup(game, policies)
    failure = None
    try:
        with blaming_the_bot():
            games = lineup._playouts(ap.States.of([state]), seed, keep_history=True)
            while not state.done:
                games.play(1)
                state = games.states()[0]
    except BotFailed as error:
        failure = str(error)
    record = ap.Record(state, [*BOT_NAMES, "Rex"][: game.players], seed=seed, bots=names)
    return Upload({1: record}, 0, (failure,) if failure else (), failure)


def record_scene(record: ap.Record, turn: int, seat: int | None) -> Data:
    """A record at a turn, as a seat saw it or with every card face up."""
    state = record.replay(turn)
    view = None if seat is None else state.view(seat)
    scene = scene_of(state if view is None or state.done else view, record.names)
    scene |= {"seat": seat, "turns": len(record), "legal": [], "players": record.bots}
    scene["moves"] = [told(record.game, move, record.names) for move in record.replay().history]
    scene |= {"abandoned": record.abandoned, "optimum": optimum_of(state)}
    return scene | {"overlays": view and overlays_of(view)}


def best_scores(record: ap.Record) -> Data:
    found = best_by_turn(record, _REVIEW_SECONDS / (len(record) + 1))
    proofs = [it.proven for it in found]
    return {"best": [it.score for it in found], "proven": all(proofs), "proven_by_turn": proofs}


def verdicts(record: ap.Record) -> Data:
    found = ap.review(record, seconds=_REVIEW_SECONDS / (len(record) + 1))
    moves = [move._asdict() for move in found]
    for turn, move in enumerate(moves):
        if move["better"] is not None:
            move["better"] = move_of(record.replay(turn).view(), move["better"])
    return {"moves": moves, "players": [player._asdict() for player in found.players]}


@blaming_the_bot()
def thoughts(record: ap.Record, turn: int, own_bots: Mapping[str, Any]) -> Data:
    """What the mover could believe of each own card, and what each move was worth."""
    view = record.replay(turn).view()
    if view.done:
        return {"turn": turn, "cards": [], "moves": []}
    known = [
        _known_bot(name, view.game, own_bots) for name in record.bots or [""] * view.game.players
    ]
    model = [partner_bot(view.game) if it is None else it for it in known]
    reads_partners = all(it is not None for seat, it in enumerate(known) if seat != view.seat)
    marginals = view.marginals()
    if reads_partners:
        belief = ap.Belief(view, model, floor=0.01, max_hands=served_rollouts(view.game))
        marginals = belief.marginals()
    rollouts = served_rollouts(view.game) // 5
    search = ap.bot("search", blueprint=model, rollouts=rollouts, hands=10 * rollouts)
    estimates = sorted(search.evaluate(view, ap.Rng(0)), key=lambda found: -found.score)
    made = record.actions[turn] if turn < len(record) else None
    ranked = [
        sorted(zip(slot, view.game.cards, strict=True), reverse=True) for slot in marginals.tolist()
    ]
    return {
        "turn": turn,
        "reads_partners": reads_partners,
        "stand_in": partner_bot(view.game) if None in known else None,
        "cards": [[[card, chance] for chance, card in it[:_LIKELIEST] if chance] for it in ranked],
        "moves": [
            {**move_of(view, it.action), "score": it.score, "made": it.action == made}
            for it in estimates
        ],
    }


_built_in = functools.cache(ap.bot)


def _known_bot(name: str, game: ap.Game, own_bots: Mapping[str, Any]) -> Any:
    """A name in a file is only looked up. None for a person, or a search."""
    if name in own_bots:
        return own_bots[name]
    known = name in ap.BOTS and isinstance(_built_in(name), ap.Bot) and _built_in(name).plays(game)
    return name if known else None
