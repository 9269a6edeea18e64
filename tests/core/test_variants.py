import json
import pickle

import pytest

import airparade as ap
from airparade import reference
from airparade.games.parade.looks import looks_of
from airparade.reference import deduction
from support import DATA, finished
from support.samples import variant_samples
from support.twins import new_twins


def load(variant, **options):
    return ap.load("hanab-live", variant=variant, **options)


def touched(game, about):
    return " ".join(game.cards_in(game.touched_by(game.action(f"hint +1 {about}"))))


@pytest.mark.slow
def test_every_variant_has_the_reference_s_cards_and_hints_and_tips_plays_it():
    assert len(set(ap.variants())) == 2308
    for name in ap.variants()[4:]:
        state, model = new_twins(("hanab-live", {"variant": name, "players": 3}), 1)
        game = state.game
        assert [*sum(state.hands, ()), *state.deck] == [
            *(held.card for hand in model.hands for held in hand),
            *model.deck,
        ], name
        assert [
            (game.describe(action).split()[2], set(game.cards_in(game.touched_by(action))))
            for action in range(10, game.num_actions)
        ] == [(about, model.touched[about]) for _, _, about in model.all_moves()[10:]], name
        assert ap.simulate(game, "tips", 20).mean > game.max_score / 4, name


@pytest.mark.parametrize(
    ("variant", "about", "cards"),
    [
        ("Rainbow (3 Suits)", "blue", "B1 B2 B3 B4 B5 M1 M2 M3 M4 M5"),
        ("Brown (3 Suits)", "2", "R2 B2"),
        ("Prism (3 Suits)", "red", "R1 R2 R3 R4 R5 S1 S3 S5"),
        ("Null-Ones & Rainbow (3 Suits)", "red", "R2 R3 R4 R5 M1 M2 M3 M4 M5"),
        ("Deceptive-Fives (5 Suits)", "1", "R1 R5 Y1 G1 B1 P1 P5"),
        ("Funnels (3 Suits)", "2", "R1 R2 G1 G2 B1 B2"),
        ("Synesthesia & Brown (3 Suits)", "blue", "R2 R5 B1 B2 B3 B4 B5"),
        ("Color Blind (3 Suits)", "red", ""),
    ],
)
def test_hints_as_the_site_s_manual_has_them(variant, about, cards):
    assert touched(load(variant), about) == cards


def test_names_are_read_kindly_and_refused_with_the_cause():
    assert load(" dual colour and RAINBOW 6 suits") == load("Dual-Color & Rainbow (6 Suits)")
    assert load("6 Suits") == ap.load("hanab-live", suits=6)
    for name, cause in [
        ("Rainbow", r"did you mean 'Rainbow \(6 Suits\)' or 'Rainbow \(5"),
        ("Ranbow (6 Suits)", r"did you mean 'Rainbow \(6 Suits\)'"),
        ("Up or Down (5 Suits)", "run either way"),
        ("Cow & Pig (5 Suits)", "do not say"),
        ("Радуга (6 Suits)", "unknown variant"),
        ("x" * 100_000, "lists them"),
    ]:
        with pytest.raises(ap.InvalidOption, match=cause):
            load(name)
    with pytest.raises(ap.InvalidOption, match="has suits=6, not 5"):
        load("Rainbow (6 Suits)", suits=5)
    game = load("Ambiguous Mix")
    assert ap.load(game.name, **game.options) == game


def test_a_variant_of_one_s_own():
    piles = {"red": "1 1 2 3", "Dusk": "3321"}
    sunset = ap.Variant("Sunset", piles, {"red": "red, dusk 3"}, {"low": "1,2", "3": "3"})
    game = ap.load("hanabi", variant=sunset, hand_size=2)
    assert (game.cards, game.copies) == (("R1", "R2", "R3", "D3", "D2", "D1"), (2, 1, 1, 2, 1, 1))
    assert (touched(game, "red"), touched(game, "low")) == ("R1 R2 R3 D3", "R1 R2 D2 D1")
    assert pickle.loads(pickle.dumps(sunset)) == sunset
    with pytest.raises(ap.AirParadeError, match="variant of your own"):
        ap.Record(finished(game)).to_dict("hanab-live")


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"suits": {"red": "1122", "blue": "123"}}, "blue suit needs the ranks 1 to 2"),
        ({"suits": {"red": "11112"}}, "1 to 3 times"),
        ({"suits": dict.fromkeys("abcde", "111222333444555")}, "75 cards"),
        ({"suits": ["red", "Red"]}, "given twice"),
        ({"suits": ["<b>"]}, "cannot name a suit"),
        ({"suits": ["red"], "suit_hints": {"red": "rde"}}, "did you mean 'red'"),
        ({"suits": ["red"], "suit_hints": {}, "alternating": True}, "a hint of each kind"),
        ({"suits": ["red"], "rank_hints": {"red": "1"}}, "both"),
        ({"name": "x"}, "suits must be a dict"),
        ({"siuts": ["red"]}, "did you mean 'suits'"),
    ],
)
def test_a_wrong_variant_names_its_fault(fields, cause):
    with pytest.raises(ap.InvalidOption, match=cause):
        load(json.dumps(fields))


def test_half_tokens_and_alternating_hints():
    state = load("Clue Starved (5 Suits)", hints=1).new(0)
    state.apply_all([state.legal_actions()[-1], "discard 0"])
    assert (state.hints, state.hints_left) == (0.5, (0, 0))
    with pytest.raises(ap.IllegalAction, match="no whole hint token"):
        state.apply(10)
    state = load("Alternating Clues (5 Suits)", empty_hints=True).new(0)
    state.apply_all(["hint +1 red", "play 0"])
    with pytest.raises(ap.IllegalAction, match="must alternate"):
        state.apply(state.game.action("hint +1 blue"))


@pytest.mark.parametrize("bot", ["iggi", "piers"])
def test_a_bot_that_cannot_play_a_variant_says_so(bot):
    game = load("Rainbow (5 Suits)")
    assert not ap.bot(bot).plays(game)
    with pytest.raises(ap.InvalidOption, match=f"'{bot}' plays only plain games"):
        ap.simulate(game, bot, 10**8)


def test_tips_is_strong_in_rainbow():
    assert ap.simulate(load("Rainbow (6 Suits)", players=3), "tips", 2000, seed=2026).mean > 22


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(
    ("variant", "options"),
    [
        ("Prism & Dark Pink (5 Suits)", {"hand_size": 1}),
        ("Synesthesia (3 Suits)", {"hand_size": 2}),
    ],
)
def test_beliefs_match_brute_force(variant, options, seed):
    options = options | {"card_cycle": seed == 1, "deck_plays": seed == 2}
    game, tips = load(variant, **options), ap.bot("tips")
    letters, end = game.options["letters"], finished(game, seed)
    start = reference.Parade("hanab-live", seed, variant=variant, letters=letters, **options)

    def chance(deal, earlier, action):
        state = game.new(deck=[held.card for hand in deal.hands for held in hand] + deal.deck)
        state.apply_all(earlier)
        return float(tips(state.view(), ap.Rng(0)) == action)

    belief = ap.Belief(end.at_turn(0).view(0), "tips", floor=0.01)
    for turn in range(0, min(end.turn, 25), 3):
        belief.update(end.at_turn(turn).view(0))
        exact = deduction.belief(start, end.actions[:turn], 0, chance, 0.01)
        assert dict(belief.hands()) == pytest.approx(exact)


def test_only_a_game_that_needs_it_is_written_in_version_2():
    for game, version in (load("4 Suits"), 1), (load("White (4 Suits)"), 2):
        state = game.new(0)
        assert ap.Record(state).to_dict()["version"] == state.to_bytes()[4] == version
        assert game.__reduce__()[1][1] == version


def test_the_stored_samples_of_version_2_open_whole():
    fresh = variant_samples()
    assert [it.replay() for it in ap.read_records(DATA / "records-v2.jsonl")] == fresh
    stored = json.loads((DATA / "bytes-v2.json").read_text())
    assert [ap.from_bytes(bytes.fromhex(data)) for data in stored] == fresh
    assert pickle.loads((DATA / "pickle-variants-v2.pkl").read_bytes()) == [
        (state, state.game) for state in fresh
    ]


def test_a_variant_s_json_deals_the_same_cards_with_its_keys_sorted():
    own = ap.Variant("Sunset", ["red", "dusk", "blue"], rank_hints={"low": "1, 2", "high": "5"})
    resorted = json.dumps(json.loads(own.to_json()), sort_keys=True)
    assert ap.load("hanabi", variant=resorted).new(1) == ap.load("hanabi", variant=own).new(1)


def test_a_drawn_suit_is_marked_with_the_start_of_its_name():
    own = ap.Variant("Dusk", ["red", "pink", "dark pink", "dark prism", "muddy rainbow"])
    looks = looks_of(ap.load("hanabi", variant=own).notation.deck)
    assert [it["--symbol"] for it in looks.values()] == ["'Pi'", "'DPi'", "'DPr'", "'MR'"]
