import json

import pytest
from hypothesis import given, settings, strategies as st

from support import GAMES
from support.readers import READERS, feed, samples

SAMPLES = list(samples())
many = settings(max_examples=3 * settings().max_examples)
pieces = st.binary(max_size=3) | st.text('0159RKWABT-+~()/|:;,"[]{} \n²٣', max_size=3).map(
    str.encode
)
values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=8),
    lambda inner: (
        st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=8), inner, max_size=3)
    ),
    max_leaves=4,
)


@pytest.mark.parametrize("reader", READERS)
@many
@given(data=st.data())
def test_damaged_input_is_refused_or_plays(reader, data):
    _, game, good = data.draw(st.sampled_from([one for one in SAMPLES if one[0] == reader]))
    for _ in range(data.draw(st.integers(0, 3))):
        at = data.draw(st.integers(0, len(good)))
        good = good[:at] + data.draw(pieces) + good[at + data.draw(st.integers(0, 3)) :]
    feed(reader, game, good)


@pytest.mark.slow
@many
@given(
    st.sampled_from([one[2] for one in SAMPLES if one[0] == "records" and b"{" in one[2]]),
    values,
    st.data(),
)
def test_any_value_anywhere_in_a_record(good, value, data):
    record = holder = json.loads(good)
    while True:
        key = data.draw(
            st.sampled_from(list(holder) if isinstance(holder, dict) else range(len(holder)))
        )
        if not (isinstance(holder[key], dict | list) and holder[key] and data.draw(st.booleans())):
            break
        holder = holder[key]
    holder[key] = value
    feed("records", GAMES[0], json.dumps(record).encode())
