"""Whole games in Chromium, by clicks."""

import json

import pytest

import airparade as ap
from support import DATA, finished
from support.pages import (
    DESKTOP,
    PHONE,
    button,
    card,
    click_move,
    deal,
    expect,
    in_sight,
    picture,
    wait_for_turn,
)

pytestmark = pytest.mark.slow


def play_as_the_bots_do(page, game, seed, seat, name):
    """The bots are deterministic, so the whole game is known beforehand."""
    end, names = (
        finished(game, seed, game.spec.defaults.partner_bot),
        ["Terry", "Jen", "Sue", "Ada", "Bo"],
    )
    names.insert(seat, "You")
    deal(page, game.name, seed, game.players, *map(game.options.get, ("ring", "variant")))
    own = [(turn, move) for turn, move in enumerate(end.history) if move.player == seat]
    for turn, move in own:
        wait_for_turn(page, turn)
        if turn == own[len(own) // 2][0]:
            page.reload()
            wait_for_turn(page, turn)
            picture(page, name)
        click_move(page, move, names)
    wait_for_turn(page, end.turn)
    expect(page.locator(".final")).to_contain_text(str(end.score))
    picture(page, f"{name}-end")
    with page.expect_download() as download:
        page.get_by_role("link", name="Download record").click()
    assert ap.read_record(download.value.path()).replay() == end
    return end


@pytest.mark.parametrize("screen", [DESKTOP, PHONE], ids=["desktop", "phone"])
def test_a_whole_game_of_air_parade(page, screen):
    page.set_viewport_size(screen)
    play_as_the_bots_do(page, ap.load("air-parade"), 11, 0, f"parade-{screen['width']}")
    button(page, "Step through").click()
    expect(page.locator(".prompt")).to_contain_text("Move 0 of")


@pytest.mark.parametrize(
    ("variant", "screen"),
    [("Rainbow Reversed (6 Suits)", DESKTOP), ("Dual-Color & Prism (6 Suits)", PHONE)],
)
def test_a_whole_game_of_a_variant(page, variant, screen):
    page.set_viewport_size(screen)
    game = ap.load("hanab-live", variant=variant, players=3)
    play_as_the_bots_do(page, game, 4, 0, f"variant-{screen['width']}")
    page.keyboard.press("Escape")
    button(page, "Rules").click()
    expect(page.locator("#rules h3").first).to_have_text(f"The variant: {variant}")
    picture(page, f"variant-rules-{screen['width']}")


@pytest.mark.parametrize(("ring", "screen"), [(False, DESKTOP), (True, DESKTOP), (False, PHONE)])
def test_a_whole_game_of_tower(page, ring, screen):
    page.set_viewport_size(screen)
    game = ap.load("tower", players=5, ring=ring)
    end = play_as_the_bots_do(page, game, 3, 2, f"tower-{ring}-{screen['width']}")
    totals = page.locator("#panel td:last-child").all_inner_texts()
    assert tuple(map(int, totals)) == end.scores


def test_in_tower_only_the_neighbours_are_face_up_and_one_can_put_down(page):
    deal(page, "tower", 1, players=6)
    face_up = [seat.locator(".ap-type").count() for seat in page.locator(".ap-seat").all()]
    assert face_up == [0, 0, 3, 0, 3, 0]
    while not page.locator(".final").is_visible():
        expect(page.locator(".final, .controls button:enabled").first).to_be_visible()
        if button(page, "Reject").is_visible():
            button(page, "Reject").click()
        elif page.get_by_text("Your turn", exact=True).is_visible():
            button(page, "Put down").click()
            button(page, "Confirm").click()
            expect(page.locator(".final")).to_be_visible(timeout=30_000)
    expect(page.locator(".mine")).to_contain_text("down")


def test_selecting_hinting_history_and_overlays(page):
    state = ap.load("hanabi", players=3).new(5)
    deal(page, "hanabi", 5, players=3)
    expect(button(page, "Discard card")).to_be_disabled()
    button(page, "Play card").click()
    for slot, selected in (1, 1), (1, 0), (1, 1), (2, 1):
        card(page, 0, slot).click()
        expect(page.locator(".pick[aria-pressed=true]")).to_have_count(selected)
        expect(button(page, "Confirm")).to_be_enabled(enabled=bool(selected))
    button(page, "Cancel").click()

    view = state.view(0)
    card(page, 0, 0).click()
    expect(page.locator("#panel")).to_contain_text(f"{view.chances(view.playable)[0]:.1%}")
    picture(page, "overlay")
    page.keyboard.press("Escape")
    for opener, copies in (
        (card(page, 1, 0), view.overlay(1, 0)),
        (page.locator(".deck"), view.deck_overlay()),
    ):
        opener.click()
        shown = page.locator(".copies:not(.none)").evaluate_all("all => all.map(c => c.ariaLabel)")
        assert [int(label.split(": ")[1]) for label in shown] == list(copies.values())
        button(page, "Close").click()
    wait_for_turn(page, 0)

    rank = state.hands[1][0].rank
    matching = sum(held.rank == rank for held in state.hands[1])
    for name in "Give hint", "Terry", str(rank):
        button(page, name).click()
    expect(page.locator(".lit")).to_have_count(matching)
    expect(page.locator(".dark")).to_have_count(5 - matching)
    picture(page, "hint")
    button(page, "Confirm").dblclick()
    wait_for_turn(page, 3)
    page.locator(".last").click()
    expect(page.locator(".history li")).to_have_count(3)
    expect(page.locator(".history q")).to_have_count(0)
    picture(page, "history")
    page.locator(".last").click()
    expect(page.locator(".history")).to_have_count(0)


def test_the_keyboard_a_suggestion_and_the_rules(page):
    deal(page, "hanabi", 2, players=2)
    for key in "p", "2", "Enter":
        page.keyboard.press(key)
    wait_for_turn(page, 2)
    button(page, "Suggest a move").press("Enter")
    expect(page.locator("#panel")).to_contain_text("Expected score", timeout=60_000)
    picture(page, "suggestion")
    page.keyboard.press("Enter")
    wait_for_turn(page, 4)
    button(page, "Rules").press("Enter")
    expect(page.locator("#rules")).to_be_visible()
    picture(page, "rules")


def test_a_record_from_any_seat_with_names_as_text(page, tmp_path):
    data = json.loads((DATA / "hanab-live.json").read_text())
    data["players"][1] = name = "<img src=x onerror=alert(1)>"
    (tmp_path / "game.json").write_text(json.dumps(data), "utf-16")
    page.locator("#record-file").set_input_files(tmp_path / "game.json")
    expect(page.locator(".prompt")).to_contain_text("Move 0 of")
    button(page, "Next").click()
    wait_for_turn(page, 1)
    page.keyboard.press("ArrowRight")
    wait_for_turn(page, 2)
    page.get_by_label("Seat").select_option("1")
    expect(page.locator(".mine .ap-name")).to_have_text(name)
    expect(page.locator(".mine .ap-back")).to_have_count(5)
    button(page, "End").click()
    wait_for_turn(page, len(data["actions"]))
    picture(page, "record")
    assert page.locator("main img").count() == 0


@pytest.mark.parametrize("name", ["air-parade", "tower"])
def test_notebook_drawings(browser, name):
    state = finished(ap.load(name), 4).at_turn(18)
    page = browser.new_page(viewport=DESKTOP)
    page.set_content(state._repr_html_() + " " + state.view(1)._repr_html_())
    picture(page, f"notebook-{name}")
    whole, seen = page.locator(".ap-notebook").all()
    assert whole.locator(".ap-back").count() == 0
    assert seen.locator(".ap-back").count() == (6 if name == "tower" else 4)


@pytest.mark.parametrize("size", [(1366, 657), (360, 640)], ids=str)
@pytest.mark.parametrize(("preset", "players"), [("air-parade", 6), ("tower", 12)])
def test_what_the_player_acts_on_is_in_sight(page, size, preset, players):
    page.set_viewport_size({"width": size[0], "height": size[1]})
    deal(page, preset, 1, players)
    for _ in range(12 if preset == "tower" else 1):
        expect(page.locator("[data-key='Suggest a move']:enabled, .final")).to_be_visible(
            timeout=30_000
        )
        if page.locator(".final").is_visible():
            break
        assert all(
            map(in_sight, page.locator(".controls button, .mine .pick, .prompt .ap-card").all())
        )
        picture(page, f"sight-{preset}-{size[0]}")
        if button(page, "Reject").is_visible():
            button(page, "Reject").click()
            continue
        button(page, "Give hint").click()
        page.keyboard.press("ArrowRight")
        page.keyboard.press("b")
        assert all(map(in_sight, page.locator(".controls button").all()))
        assert in_sight(page.locator(".lit, .dark").first)
        picture(page, f"sight-hint-{preset}-{size[0]}")
        page.keyboard.press("Escape")
        if preset == "tower":
            button(page, "Put down").click()
            button(page, "Confirm").click()
            expect(page.locator(".final")).to_be_visible(timeout=30_000)
    if preset == "tower":
        assert in_sight(page.locator(".final")) and in_sight(button(page, "Play again"))
        expect(page.locator("#panel")).to_contain_text("this deal allowed")


def test_a_hint_by_keys_is_forecast_and_the_focus_comes_back(page):
    deal(page, "hanabi", 5, players=2)
    view = ap.load("hanabi").new(5).view()
    rank = view.visible_hands[1][0].rank
    plays, drop = ap.bot("companion").reading(view, 1, view.game.action(f"hint +1 {rank}"))
    for key in "h", str(rank):
        page.keyboard.press(key)
    expected = f"play card {plays[0] + 1}" if plays else f"discard card {drop + 1}"
    expect(page.locator(".prompt")).to_contain_text(expected)
    page.keyboard.press("Enter")
    wait_for_turn(page, 2)
    expect(button(page, "Give hint")).to_be_focused()


def test_a_hint_that_invites_a_wrong_bet_says_so(page):
    game, bot = ap.load("hanabi"), ap.bot("companion")
    ones = game.action("hint +1 1")

    def wrong_bet(view):
        slot = bot.bet(view, 1, ones) if ones in view.legal_actions() else None
        return slot is not None and view.visible_hands[1][slot] not in game.cards_in(view.playable)

    ends = ((seed, finished(game, seed, bot)) for seed in range(500))
    seed, end = next((seed, end) for seed, end in ends if wrong_bet(end.at_turn(2).view()))
    deal(page, "hanabi", seed, players=2)
    click_move(page, end.history[0], ["You", "Terry"])
    wait_for_turn(page, 2)
    for key in "h1":
        page.keyboard.press(key)
    slot = bot.bet(end.at_turn(2).view(), 1, ones)
    expect(page.locator(".prompt")).to_contain_text(f"bet on card {slot + 1}, and that would boom")


def test_failed_requests_and_lost_games(shaky_page, address):
    page = shaky_page
    deal(page, "tower", 1, players=5)
    expect(button(page, "Suggest a move")).to_be_enabled()
    game, turn = page.url, page.locator("main").get_attribute("data-turn")
    page.goto(f"{address}/#record=expired")
    expect(page.locator("#notice")).to_contain_text("record is no longer kept")
    expect(page).to_have_url(game)
    wait_for_turn(page, turn)

    page.route("**/bot", lambda route: route.abort(), times=1)
    page.goto(f"{address}/#game=lost")
    expect(page.locator("#notice")).to_contain_text("trying again")
    expect(button(page, "Suggest a move")).to_be_enabled()
    expect(page.locator(".ap-seat")).to_have_count(5)
    expect(page).to_have_title("Tower of Hanabi")


def test_an_open_overlay_follows_the_game_and_the_form_keeps_its_bots(page):
    deal(page, "hanabi", 1, players=2)
    page.evaluate("localStorage.setItem('pace', 700)")
    for key in "p", "1", "Enter":
        page.keyboard.press(key)
    wait_for_turn(page, 1)
    card(page, 0, 0).click()
    before = page.locator(".copies:not(.none)").count()
    wait_for_turn(page, 2)
    assert "tells" in page.locator(".last").text_content()
    assert page.locator(".copies:not(.none)").count() < before
    page.keyboard.press("Escape")
    button(page, "New game").click()
    page.locator("[name=bot]").select_option("expert")
    page.locator("[name=players]").select_option("3")
    assert [menu.input_value() for menu in page.locator("[name=bot]").all()] == ["expert"] * 2
    expect(page.locator("[name=seed]")).to_have_value("")


def test_watching_bots_and_finding_the_lost_point(page):
    button(page, "New game").click()
    page.locator("[name=role]").select_option("watch")
    page.locator("[name=seed]").fill("3")
    button(page, "Deal").click()
    button(page, "Pause").click()
    page.locator(".bar.slip").first.click(timeout=30_000)
    expect(page.locator(".review")).to_contain_text("(made)", timeout=30_000)
    picture(page, "review")
    button(page, "End").click()
    expect(page.locator(".prompt")).to_contain_text("The deck has run out")


def test_a_pasted_game_is_reviewed_as_on_an_analysis_board(page):
    state = ap.load("hanabi").new(deck="R1 G1 B1 Y2 Y3  R5 G2 B2 W2 W3")
    state.apply_all(["hint +1 5", "hint +1 1", "play 0", "discard 0", "play 0"])
    game = ap.Record(state, ["Ann", "<b>Bo</b>"], abandoned=True).to_json()
    button(page, "Paste").click()
    page.locator("textarea").fill(f'{{"format": "airparade"}}\n{game}\n{game}')
    button(page, "Review").click()
    expect(page.locator("[data-key=game] option")).to_have_text(["Game 2", "Game 3"])
    expect(page.locator(".moves a:has(.mistake)")).to_contain_text(
        "<b>Bo</b> discards", timeout=30_000
    )
    page.locator(".bar.slip").first.click()
    expect(page.locator(".last")).to_contain_text("discards red 5")
    expect(page.locator(".review")).to_contain_text("By hints and counting alone", timeout=30_000)
    expect(page.locator(".meter.pace")).to_contain_text("Pace17")
    picture(page, "analysis")
    page.get_by_label("Read the players by").select_option("companion")
    expect(page.locator(".mover")).to_contain_text("the bots' conventions", timeout=30_000)
    expect(page.locator(".review")).to_contain_text("Mistakes", timeout=30_000)
    page.locator("[data-key=move-1]").click()
    wait_for_turn(page, 2)
    assert "turn=2" in page.url
    page.emulate_media(reduced_motion="no-preference")
    page.keyboard.press("ArrowRight")
    page.wait_for_selector(".travelling", state="attached")


def test_play_again_keeps_its_own_tab_s_settings(page):
    deal(page, "hanabi", 1, players=2)
    for store in "localStorage", "sessionStorage":
        page.evaluate(f"""{store}.setItem("choices", '{{"preset": "tower"}}')""")
    for _ in range(30):
        expect(button(page, "Play again").or_(button(page, "Suggest a move"))).to_be_visible()
        if button(page, "Play again").is_visible():
            break
        turn = int(page.locator("main").get_attribute("data-turn"))
        for key in "p", "1", "Enter":
            page.keyboard.press(key)
        expect(page.locator("main")).not_to_have_attribute("data-turn", str(turn))
    button(page, "Play again").click()
    wait_for_turn(page, 0)
    expect(page.locator(".ap-seat")).to_have_count(2)


def test_on_a_phone_the_neighbours_and_the_last_move_are_in_sight(page):
    page.set_viewport_size(PHONE)
    deal(page, "tower", 1, players=12, ring=True)
    for seat in ".left .ap-seat", ".right .ap-seat":
        expect(page.locator(seat)).to_be_in_viewport(ratio=1)
    picture(page, "ring-of-12")
    deal(page, "hanab-live", 1, variant="Reversed (5 Suits)")
    expect(page.locator(".last")).to_be_in_viewport(ratio=1)
    expect(page.locator(".piles .reversed")).to_have_count(1)
    picture(page, "reversed")
    page.locator(".last").click()
    expect(page.locator(".history")).to_be_in_viewport(ratio=1)
