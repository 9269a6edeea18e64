"""A player who does what the page's tips say, with nothing but what the page shows."""

import airparade as ap

BOT = ap.bot("companion")


def newcomer(view, rng):
    game, me, chances = view.game, view.seat, view.chances(view.playable)
    marked, drop = BOT.reading(view, me)
    likeliest = max(marked or range(len(chances)), key=chances.__getitem__)
    play, discard = game.action(f"play {likeliest}"), game.action(f"discard {drop or 0}")
    good_odds = 0.7 if view.deck_size > 5 else 0.5
    if marked or (view.booms > 1 and chances[likeliest] >= good_odds):
        return play
    saves, shows, harmless = sorted_hints(view)
    if useful := (view.deck_size and saves) or shows:
        return max(useful)[-1]
    if view.deck_size == 0 and view.booms > 1:
        return play
    if harmless and (view.hints == game.options["hints"] or view.deck_size <= 3):
        return max(harmless)[-1]
    return discard if discard in view.legal_actions() else view.legal_actions()[-1]


def sorted_hints(view):
    """The hints that save a card, that show a play, and that do no harm, each after its worth."""
    game, hands = view.game, view.visible_hands
    playable, last_copies, useless = (
        set(game.cards_in(it)) for it in (view.playable, view.last_copies, view.useless)
    )
    marked = [BOT.reading(view, seat) for seat in range(game.players)]
    coming = {hands[seat][slot] for seat, (plays, _) in enumerate(marked) for slot in plays}
    saves, shows, harmless = [], [], []
    for action in view.legal_actions():
        kind, *words = game.describe(action).split()
        if kind != "hint":
            continue
        ahead, about = int(words[0]), "K" if words[1] == "black" else words[1][0].upper()
        seat = (view.seat + ahead) % game.players
        hand, (had_plays, had_drop) = hands[seat], marked[seat]
        plays, drop = BOT.reading(view, seat, action)
        new = [hand[slot] for slot in plays if slot not in had_plays]
        if not playable.issuperset(new) or (new and coming.issuperset(new)):
            continue
        if not plays and hand[drop] in last_copies:
            continue
        told = sum(
            about in card and not named[about.isdigit()] and card not in useless
            for card, named in zip(hand, view.named[seat], strict=True)
        )
        worth = told + len(new) - min((card.rank for card in new), default=0)
        harmless.append((worth, action))
        if new and not had_plays and ahead < (view.turns_left or game.players):
            shows.append((worth, action))
        if ahead <= 2 and not had_plays and hand[had_drop] in last_copies:
            saves.append((-ahead, bool(new), worth, action))
    return saves, shows, harmless
