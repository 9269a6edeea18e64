# The weights of `tips`, in points. They were tuned in self-play on seeds below 1,000.

cdef extern from *:
    const float FURTHER_PLAY "0.82f"         # a second sure play in one hand
    const float LOW_RANK "0.17f"             # for each rank below 3
    const float OPENS_NEXT "0.07f"           # a partner holds the card after it
    const float DUPLICATE "0.2f"             # another seat is about to play the same card
    const float MISLEADING "3.6f"            # taken for playable, and not
    const float KNOWS_USELESS "0.02f"        # has a sure discard
    const float NARROWED "0.08f"             # times the odds of naming a needed card
    const float NARROWED_SOON "0.33f"        # the same, if it is nearly playable
    const float PLAYABLE_ODDS "0.39f"        # times a playable card's apparent odds
    const float LOSES_LAST_COPY "0.99f"      # the next discard is a last copy
    const float LOSES_EACH_RANK "0.36f"      # for each rank that goes with it
    const float LOSES_PLAYABLE "0.27f"       # the next discard is playable
    const float LOSES_NEEDED "0.06f"         # the next discard is needed later
    const float LATER_SEAT "0.66f"           # what is left of a loss, for each seat in between
    const float LATER_GAIN "0.94f"           # the same for a gain
    const float HINT_PRICE "0.05f"           # what a hint must be worth
    const float SCARCE_HINT_PRICE "0.89f"    # more, divided by the tokens left
    const float PRICE_WITH_USELESS "0.12f"   # more, if there is a sure discard
    const float HASTE "0.5f"                 # less, for each discard short of HASTE_FROM
    const float HASTE_FROM "3.3f"
    const float RISK_NEEDED "0.37f"          # a discard's risk, beside 1 for a last copy
    const float RISK_NAMED "0.35f"           # a hint has touched it
    const float RISK_NEWER "0.01f"           # for each older card
    const float GOOD_ODDS "0.72f"            # to bet with three boom tokens or more
    const float GOOD_ODDS_LATER "0.85f"      # to bet with two
