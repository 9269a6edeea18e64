"""The table in Chromium: it misleads nobody, and loses no game."""

import pytest

import airparade as ap
from support import finished
from support.pages import button, card, click_move, deal, expect, in_sight, picture, wait_for_turn

pytestmark = pytest.mark.slow
ORANGE = ap.load("hanab-live", variant="Orange (3 Suits)")
BOT = ap.bot("companion")
NAMES = ["You", "Terry"]


def is_orange(found):
    return found[0] in ORANGE.notation.deck.inverted


def reach(page, is_wanted):
    """Play as `companion` would, up to the first of the player's turns that is wanted."""
    ends = (finished(ORANGE, seed, BOT) for seed in range(300))
    seed, end, turn = next(
        (seed, end, turn)
        for seed, end in enumerate(ends)
        for turn in range(0, min(end.turn, 8), 2)
        if is_wanted(end.at_turn(turn).view())
    )
    deal(page, "hanab-live", seed, 2, variant="Orange (3 Suits)")
    for earlier in range(0, turn, 2):
        wait_for_turn(page, earlier)
        kind = ORANGE.notation.actions[end.actions[earlier]].kind
        click_move(page, end.history[earlier]._replace(kind=kind), NAMES)
    wait_for_turn(page, turn)
    return end.at_turn(turn).view()


def test_an_orange_card_says_which_button_plays_it(page):
    def orange_plays(view):
        return sorted(set(BOT.reading(view, 0)[0]) & set(BOT.inverted_slots(view, 0)))

    slot = orange_plays(reach(page, orange_plays))[0]
    expect(page.locator(".mine .ap-slot").nth(slot)).to_contain_text("Discard to play")
    expect(page.locator(".piles .inverted")).to_have_count(1)
    for name, fate in ("Play card", "is thrown away"), ("Discard card", "goes on its pile"):
        button(page, name).click()
        card(page, 0, slot).click()
        expect(page.locator(".prompt")).to_contain_text(fate)
        picture(page, f"orange-{name[:4]}")
        button(page, "Cancel").click()
    button(page, "Rules").click()
    expect(page.locator("#rules")).to_contain_text("are marked ⇅")


def test_a_forecast_promises_no_play_that_throws_the_card_away(page):
    def misleading_ranks(view):
        for rank in "12345":
            hint = ORANGE.action(f"hint +1 {rank}")
            if hint not in view.legal_actions():
                continue
            plays = set(BOT.reading(view, 1, hint)[0]) - set(BOT.inverted_slots(view, 1, hint))
            if any(is_orange(view.visible_hands[1][slot]) for slot in plays):
                return rank
        return None

    for key in "h", misleading_ranks(reach(page, misleading_ranks)):
        page.keyboard.press(key)
    expect(page.locator(".prompt")).to_contain_text("and so throw it away")
    expect(page.locator(".intention.astray").first).to_have_text("loses it")
    picture(page, "orange-forecast")


def play_first_card(page):
    for key in "p", "1", "Enter":
        page.keyboard.press(key)


def test_cancel_stops_a_move_that_is_being_tried_again(shaky_page):
    page = shaky_page
    deal(page, "hanabi", 1, 2)
    page.route("**/move", lambda route: route.abort())
    play_first_card(page)
    expect(page.locator("#notice")).to_contain_text("trying again")
    button(page, "Cancel").click()
    page.unroute("**/move")
    page.wait_for_timeout(2500)  # two more tries would have come by now
    wait_for_turn(page, 0)
    expect(button(page, "Play card")).to_be_enabled()


def test_neither_enter_nor_a_new_game_loses_a_finished_one(page):
    deal(page, "hanabi", 1, 2)
    while not page.locator(".final").is_visible():
        turn = page.locator("main").get_attribute("data-turn")
        play_first_card(page)
        expect(page.locator("main")).not_to_have_attribute("data-turn", turn)
        expect(page.locator(".final, [data-key=start-play]:enabled")).to_be_visible()
    ended = page.url
    page.keyboard.press("Enter")
    expect(page.locator(".prompt")).to_have_text("The game is over.")
    deal(page, "tower", 1)
    button(page, "New game").click()
    picture(page, "earlier-games")
    page.get_by_role("link", name="ended with").click()
    expect(page).to_have_url(ended)
    expect(page.get_by_role("link", name="Download record")).to_be_visible()


def test_a_game_outlasts_the_server(blank_page, serve, tmp_path):
    page = blank_page
    with serve("--keep", tmp_path) as address:
        page.goto(address)
        deal(page, "hanabi", 1, 2)
        play_first_card(page)
        wait_for_turn(page, 2)
    with serve("--keep", tmp_path, port=address.rpartition(":")[2]):
        play_first_card(page)
        wait_for_turn(page, 4)


def test_a_stale_tab_says_that_its_move_was_not_made(shaky_page):
    page = shaky_page
    deal(page, "hanabi", 1, 2)
    other = page.context.new_page()
    other.goto(page.url)
    expect(button(other, "Play card")).to_be_enabled()
    play_first_card(other)
    wait_for_turn(other, 2)
    page.bring_to_front()
    play_first_card(page)
    expect(page.locator("#notice")).to_contain_text("had gone on")
    wait_for_turn(page, 2)
    notice, table = (page.locator(it).bounding_box() for it in ("#notice", "main"))
    assert notice["y"] + notice["height"] <= table["y"]
    picture(page, "banner")
    button(page, "Dismiss").click()
    expect(page.locator("#notice")).to_be_hidden()


@pytest.mark.parametrize("size", [(375, 667), (667, 375)], ids=str)
@pytest.mark.parametrize(("preset", "players"), [("hanabi", 2), ("air-parade", 5)])
def test_on_a_phone_the_piles_and_the_last_move_are_in_sight(page, size, preset, players):
    page.set_viewport_size({"width": size[0], "height": size[1]})
    deal(page, preset, 1, players)
    page.locator(".stage").evaluate("stage => stage.scrollTo(0, 9999)")
    play_first_card(page)
    wait_for_turn(page, players)
    needed = page.locator(".piles > *, .last, .mine .pick, .controls button").all()
    picture(page, f"phone-{preset}-{size[0]}")
    assert all(map(in_sight, needed))


def test_in_a_ring_of_12_the_neighbours_come_back_into_sight(page):
    page.set_viewport_size({"width": 375, "height": 667})
    deal(page, "tower", 1, 12, ring=True)
    offers = 0
    for _ in range(4):
        expect(button(page, "Suggest a move")).to_be_enabled(timeout=30_000)
        assert all(map(in_sight, page.locator(".left .pick, .right .pick").all()))
        offers += page.locator(".offered").count()
        picture(page, "ring-on-turn")
        page.locator(".stage").evaluate("stage => stage.scrollTo(0, 9999)")
        turn = page.locator("main").get_attribute("data-turn")
        button(page, "Reject").or_(button(page, "Pass")).click()
        expect(page.locator("main")).not_to_have_attribute("data-turn", turn)
    assert offers
