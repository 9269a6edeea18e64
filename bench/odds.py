"""The time that `odds` takes, against the cards left in the deck: `python bench/odds.py`."""

import itertools
import statistics
from collections.abc import Iterator
from time import perf_counter

import airparade as ap

POSITIONS = 21
SECONDS = 5
CARDS = (5, 10, 15, 20)
MOST_CARDS = {2: 20, 3: 15, 5: 10}  # by the number of players


def positions(game: ap.Game, cards: int) -> Iterator[ap.State]:
    """The first turn with so many cards, in games of `learned` in which 25 is still possible."""
    for index in itertools.count():
        end = game.new(ap.game_seed(2026, index)).play_out("learned", ap.Rng(0))
        states = map(end.at_turn, range(end.turn))
        state = next((state for state in states if state.deck_size == cards), None)
        if state is not None and state.best_score == game.max_score:
            yield state


def median_time(game: ap.Game, cards: int) -> str:
    times = []
    for state in itertools.islice(positions(game, cards), POSITIONS):
        started = perf_counter()
        ap.odds(state, seconds=SECONDS)
        times.append(perf_counter() - started)
    median = statistics.median(times)
    return f"over {SECONDS} s" if median >= SECONDS else f"{1000 * median:,.2f} ms"


print("| Players |", " | ".join(f"{cards} cards" for cards in CARDS), "|")
print("|--:" * (1 + len(CARDS)) + "|")
for players, most in MOST_CARDS.items():
    game = ap.load("hanabi", players=players)
    cells = [median_time(game, cards) if cards <= most else "" for cards in CARDS]
    print(f"| {players} |", " | ".join(cells), "|", flush=True)
