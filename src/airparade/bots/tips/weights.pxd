# What `tips` weighs, in points. tips.json has its values, tuned in self-play on seeds below 1,000.
# companion.json has those of `companion`, from `airparade.tune`.

cdef struct Weights:
    float further_play          # a second sure play in one hand
    float low_rank              # for each rank below 3
    float opens_next            # a partner holds the card after it
    float duplicate             # another seat is about to play the same card
    float misleading            # taken for playable, and not
    float knows_useless         # has a sure discard
    float narrowed              # times the odds of naming a needed card
    float narrowed_soon         # the same, if it is nearly playable
    float playable_odds         # times a playable card's apparent odds
    float loses_last_copy       # the next discard is a last copy
    float loses_each_rank       # for each rank that goes with it
    float loses_playable        # the next discard is playable
    float loses_needed          # the next discard is needed later
    float later_seat            # what is left of a loss, for each seat in between
    float later_gain            # the same for a gain
    float hint_price            # what a hint must be worth
    float scarce_hint_price     # more, divided by the tokens left
    float price_with_useless    # more, if there is a sure discard
    float haste                 # less, for each discard short of haste_from
    float haste_from
    float stall                 # less, when the deck has fewer cards than there are players
    float least_price
    float good_odds             # to bet with three boom tokens or more
    float good_odds_later       # to bet with two
    float bold_odds             # the same two, to bet before any hint; above 1, never
    float bold_odds_later


# A discard's risk, beside 1 for a last copy. These are fixed, since partners predict the discard.
cdef extern from *:
    const float RISK_NEEDED "0.37f"
    const float RISK_NAMED "0.35f"     # a hint has touched it
    const float RISK_NEWER "0.01f"     # for each older card
