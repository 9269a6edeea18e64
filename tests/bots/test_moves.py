"""The bots' very moves, so that a change made for speed or for style is seen to change none.

A bot may get stronger. Then, and only then, its checksum is renewed.
"""

import zlib

import pytest

import airparade as ap

CHECKSUMS = {
    "random": 0x02A83E47,
    "random-safe": 0x66EC5A52,
    "tips": 0x04DD12A3,
    "companion": 0x19336D83,
    "hat": 0xD2C484D7,
    "expert": 0xB73737B8,
    "learned": 0x2B675A95,
    "trader": 0xC109687A,
    "iggi": 0xDA5A5D06,
    "piers": 0x033C4D9B,
    "outer": 0xC81313AA,
    "van-den-bergh": 0x7C760161,
    "flawed": 0x4D887D93,
}
TABLES = [ap.load(name, players=n) for name in ("hanabi", "air-parade") for n in (2, 3, 5)]


@pytest.mark.parametrize("bot", CHECKSUMS)
def test_a_bot_makes_the_same_moves(bot):
    total = 0
    for game in [ap.load("tower")] if bot == "trader" else TABLES:
        for seed in range(30):
            total = zlib.crc32(bytes(game.new(seed).play_out(bot, ap.Rng(seed)).actions), total)
    assert total == CHECKSUMS[bot]
