"""The engine inside `numba.njit` functions. docs/embedding.md describes it."""

from airparade.numba.beliefs import (
    believe as believe,
    new_belief as new_belief,
    sample_belief as sample_belief,
)
from airparade.numba.calls import (
    Words as Words,
)
from airparade.numba.constants import *
from airparade.numba.deduction import (
    deck_overlay as deck_overlay,
    marginals as marginals,
    overlay as overlay,
)
from airparade.numba.fact_functions import *
from airparade.numba.policies import (
    MOVE as MOVE,
    policy as policy,
)
from airparade.numba.positions import (
    EVERYONE as EVERYONE,
    apply as apply,
    card as card,
    choose_draw as choose_draw,
    copy as copy,
    deal_deck as deal_deck,
    done as done,
    hand_size as hand_size,
    hints_left as hints_left,
    identities as identities,
    key as key,
    legal_mask as legal_mask,
    load_state as load_state,
    load_states as load_states,
    load_view as load_view,
    make_view as make_view,
    new_game as new_game,
    new_position as new_position,
    num_actions as num_actions,
    observation as observation,
    odds as odds,
    playable as playable,
    player as player,
    players as players,
    rng_below as rng_below,
    rng_new as rng_new,
    rng_next as rng_next,
    rng_pick as rng_pick,
    rollout as rollout,
    rules_of as rules_of,
    sample as sample,
    score as score,
    slot_mask as slot_mask,
)
from airparade.numba.teams import (
    advance as advance,
    choose as choose,
    estimate as estimate,
    evaluate as evaluate,
    load_history as load_history,
    new_history as new_history,
    new_memory as new_memory,
    play_out as play_out,
    probabilities as probabilities,
    recall as recall,
    team_of as team_of,
    to_state as to_state,
    view_before as view_before,
)
