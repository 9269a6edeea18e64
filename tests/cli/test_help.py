import json
import shlex

import pytest

import airparade as ap
from airparade.cli import commands


@pytest.mark.parametrize("name", commands.commands)
def test_each_command_shows_examples_that_parse(name, cli):
    command = commands.commands[name]
    assert f"Examples:\n  airparade {name}" in cli(f"{name} --help").out
    for example in command.examples:
        command.make_context(name, shlex.split(example)[1:])


def test_a_command_s_own_options_come_before_the_game_s(cli):
    own, game = cli("simulate --help").out.split("The game, by default Air Parade")
    assert "--games" in own and "--booms" not in own
    assert game.index("--players") < game.index("--booms") < game.index("--ring")


def test_every_listed_option_of_a_bot_is_taken(cli):
    listed = json.loads(cli("bots --json").out)
    assert [it["name"] for it in listed] == list(ap.BOTS)
    for it in listed:
        ap.bot(it["name"], **it["options"])
    assert "Plays: tower\n" in cli("bots trader").out
    assert "did you mean 'tips'" in cli("bots tip", status=2).err
