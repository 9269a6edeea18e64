"""Driving the table in a browser. SCREENSHOTS=folder keeps pictures of it."""

import os
from pathlib import Path

import pytest

expect = pytest.importorskip("playwright.sync_api").expect
DESKTOP, PHONE = {"width": 1280, "height": 800}, {"width": 390, "height": 844}


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def card(page, seat, slot):
    return page.locator(f"[data-key=card-{seat}-{slot}]")


def picture(page, name):
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    if "SCREENSHOTS" in os.environ:
        page.screenshot(path=Path(os.environ["SCREENSHOTS"]) / f"{name}.png")


def deal(page, preset, seed, players=4, ring=False, variant=None):
    button(page, "New game").click()
    page.locator("[name=preset]").select_option(preset)
    page.locator("[name=players]").select_option(str(players))
    if variant:
        page.locator("#setup [name=variant]").fill(variant)
    if ring:
        page.locator("[name=ring]").check()
    page.locator("[name=seed]").fill(str(seed))
    page.locator("[name=pace]").select_option("0")
    picture(page, "setup")
    button(page, "Deal").click()
    expect(page.locator("#setup")).to_be_hidden()


def wait_for_turn(page, turn):
    expect(page.locator("main")).to_have_attribute("data-turn", str(turn), timeout=30_000)


def click_move(page, move, names):
    labels = {"play": "Play card", "discard": "Discard card", "hint": "Give hint"}
    labels |= {"offer": "Offer card", "down": "Put down"}
    button(page, labels.get(move.kind, move.kind.capitalize())).click()
    if move.slot is not None:
        card(page, move.player, move.slot).click()
    if move.kind in ("hint", "offer"):
        button(page, names[move.target]).click()
    if move.about:
        button(page, move.about.capitalize()).click()
    if move.kind not in ("pass", "reject"):
        button(page, "Confirm").click()


def in_sight(locator):
    return locator.evaluate("""found => {
        const box = found.getBoundingClientRect();
        const top = document.elementFromPoint(box.x + box.width / 2, box.y + box.height / 2);
        return box.top >= 0 && box.bottom <= innerHeight && found.contains(top);
    }""")


def paste(page, text):
    button(page, "Paste").click()
    page.locator("textarea").press_sequentially(
        text[0]
    )  # as a paste does, it adds to what is there
    page.keyboard.insert_text(text[1:])
    button(page, "Review").click()
