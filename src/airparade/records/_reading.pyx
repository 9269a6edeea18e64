"""The loops of reading a record."""

from airparade._core cimport State, push, small_integer
from airparade.engine.bits cimport has
from airparade.engine.parade.cards cimport (
    RANKS, SUITS, action_to_discards, action_to_pile, hint_action,
)
from airparade.engine.parade.position cimport Parade, code_at, deck_size, hand_length
from airparade.engine.parade.variants cimport cycled_slot
from airparade.engine.rules cimport MAX_PARADE_SEATS, MAX_SLOTS, Rules

from airparade.errors import DamagedData, IllegalAction, quoted

include "fields.pxi"
include "site_moves.pxi"
