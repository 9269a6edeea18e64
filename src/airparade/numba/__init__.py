"""The engine inside `numba.njit` functions. docs/embedding.md describes it."""

from types import ModuleType as _ModuleType

from airparade.numba.beliefs import believe, new_belief, sample_belief
from airparade.numba.calls import Words
from airparade.numba.constants import *
from airparade.numba.deduction import deck_overlay, marginals, overlay
from airparade.numba.fact_functions import *
from airparade.numba.policies import MOVE, policy
from airparade.numba.positions import (
    EVERYONE,
    apply,
    card,
    copy,
    done,
    hand_size,
    hints_left,
    identities,
    key,
    legal_mask,
    load_state,
    load_view,
    make_view,
    new_game,
    new_position,
    num_actions,
    observation,
    playable,
    player,
    players,
    rng_below,
    rng_new,
    rng_next,
    rng_pick,
    rollout,
    rules_of,
    sample,
    score,
    slot_mask,
)
from airparade.numba.teams import (
    advance,
    choose,
    estimate,
    load_history,
    new_memory,
    play_out,
    probabilities,
    recall,
    team_of,
    view_before,
)

__all__ = [it for it in dir() if it[0] != "_" and not isinstance(globals()[it], _ModuleType)]
