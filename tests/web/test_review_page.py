"""The review in Chromium."""

import pytest

import airparade as ap
from support import finished
from support.pages import button, expect, in_sight, paste, picture, wait_for_turn

pytestmark = pytest.mark.slow
HANABI = ap.load("hanab-live")
SLOWLY = {"timeout": 30_000}
FAILING_BOT = """
def policy(view, rng):
    if view.turn >= 3:
        return 1 // 0
    return view.legal_actions()[-1]
"""


def record_of(seed, bot="companion", **known):
    return ap.Record(finished(HANABI, seed, bot), ["Ann", "Bo"], **known)


def test_a_click_shows_what_the_mover_knew_with_the_bots_reason(page):
    record = record_of(1, "learned", bots=["learned"] * 2)
    paste(page, record.to_json())
    turn = next(at for at, move in enumerate(record.replay().history) if move.card)
    page.locator(f"[data-key=move-{turn}]").click()
    before = record.replay(turn)
    mover = page.locator(".mover")
    expect(mover).to_contain_text(f"What {record.names[before.player]} knew at move {turn + 1}")
    expect(mover).to_contain_text("the bots' conventions", **SLOWLY)
    expect(mover.locator("q")).to_contain_text("network gives this move")
    ranks = [str(card.rank) for card in before.hands[before.player]]
    expect(mover.locator(".guesses > .ap-card")).to_have_text(ranks)
    assert in_sight(mover.locator(".hand-before"))
    picture(page, "mover")


def test_conventions_that_do_not_fit_give_no_belief(page):
    paste(page, record_of(1, "random-safe").to_link() + "#20")
    expect(page.locator(".mover")).to_contain_text("By hints and counting alone", **SLOWLY)
    counted = page.locator(".guess").all_inner_texts()
    page.get_by_label("Read the players by").select_option("expert")
    expect(page.locator(".mover")).to_contain_text("These conventions do not fit", **SLOWLY)
    assert page.locator(".guess").all_inner_texts() == counted


def test_the_form_offers_the_servers_bots(page):
    button(page, "New game").click()
    for preset, absent in ("hanabi", "trader"), ("tower", "expert"):
        page.locator("[name=preset]").select_option(preset)
        menu = page.locator("[name=bot]").first
        expect(menu).to_contain_text("learned")
        expect(menu).not_to_contain_text(absent)


def test_a_second_paste_opens_its_own_game_at_the_links_turn(page):
    first, second = record_of(1), record_of(2)
    paste(page, first.to_link())
    expect(page.locator(".prompt")).to_have_text(f"Move 0 of {len(first)}")
    paste(page, second.to_link() + "#30")
    expect(page.locator(".prompt")).to_have_text(f"Move 29 of {len(second)}")
    expect(page.locator("[data-key=game]")).to_have_count(0)


def test_a_link_whose_variant_is_unknown_asks_for_it(shaky_page):
    page = shaky_page
    paste(page, record_of(1).to_link().removesuffix(",0") + ",9999")
    expect(page.locator("#paste-error")).to_contain_text("Which variant")
    picture(page, "ask-variant")
    page.keyboard.insert_text("No Variant")
    button(page, "Review").click()
    expect(page.locator(".prompt")).to_contain_text("Move 0 of")


def test_menus_and_drags_outlast_redraws_and_arrows_only_step(page):
    paste(page, '{"format": "airparade"}\n' + record_of(1).to_json())
    seat = page.get_by_label("Seat")
    seat.focus()
    seat.select_option("0")
    expect(page.locator(".mine .ap-back")).to_have_count(5)
    seat.evaluate("menu => menu.wasHere = true")
    for key in "ArrowDown", "ArrowRight":
        page.keyboard.press(key)
    wait_for_turn(page, 1)
    expect(seat).to_have_value("0")
    assert seat.evaluate("menu => menu.wasHere")

    box = page.get_by_role("slider").bounding_box()
    middle = box["y"] + box["height"] / 2
    page.mouse.move(box["x"] + 12, middle)
    page.mouse.down()
    page.mouse.move(box["x"] + box["width"] / 2, middle)
    page.locator(".last").dispatch_event("click")  # a redraw
    page.mouse.move(box["x"] + box["width"] + 20, middle)
    page.mouse.up()
    wait_for_turn(page, len(record_of(1)))
    expect(page.locator(".unread")).to_contain_text("1 of the games could not be read")


def test_failed_parts_are_asked_for_again(shaky_page):
    page = shaky_page
    for part in "best", "verdicts", "thoughts":
        page.route(f"**/{part}?*", lambda route: route.abort(), times=1)
    paste(page, record_of(1).to_link() + "#5")
    expect(page.locator(".mover")).to_contain_text("By hints and counting alone", **SLOWLY)
    expect(page.locator(".summary")).to_contain_text("Mistakes", **SLOWLY)


def test_the_page_goes_on_solving(page):
    def open_at_first(route):
        found = route.fetch().json()
        if "go_on" not in route.request.url:
            found |= {"solving": True, "proven": False}
            found["proven_by_turn"][0] = False
        route.fulfill(json=found)

    page.route("**/best?*", open_at_first)
    with page.expect_request("**/best?*go_on=1*", **SLOWLY):
        paste(page, record_of(1).to_link())
    expect(page.locator(".bar.open")).to_have_count(0)


@pytest.mark.parametrize("role", ["watch", "play"])
def test_a_failing_bot_leaves_its_traceback_seed_and_record(blank_page, serve, tmp_path, role):
    page = blank_page
    (tmp_path / "mine.py").write_text(FAILING_BOT)
    name = f"{tmp_path / 'mine.py'}:policy"
    with serve("--bot", name) as address:
        page.goto(address)
        button(page, "New game").click()
        for field, value in {"preset": "hanabi", "role": role, "pace": "0"}.items():
            page.locator(f"[name={field}]").select_option(value)
        expect(page.locator("[name=bot]").first).to_contain_text("mine.py")
        for menu in page.locator("[name=bot]").all():
            menu.select_option(name)
        page.locator("[name=seed]").fill("77")
        button(page, "Deal").click()
        for turn in (0, 2) if role == "play" else ():
            expect(page.locator(".ap-seat")).to_have_count(2)
            wait_for_turn(page, turn)
            for key in "p", "1", "Enter":
                page.keyboard.press(key)
        expect(page.locator(".traceback")).to_contain_text("return 1 // 0")
        expect(page.locator("#panel")).to_contain_text("Its seed is 77")
        picture(page, f"failure-{role}")
        with page.expect_download() as download:
            page.get_by_role("link", name="Download record").click()
        record = ap.read_record(download.value.path())
        assert (len(record), record.seed) == (3, 77)
        if role == "watch":
            button(page, "Close").click()
            expect(page.locator(".mover")).to_contain_text("ZeroDivisionError", **SLOWLY)
