import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from tagase.kernels.jit import kernel
from tagase.kernels.masks import SPAN, equal, negative, run_length, within


@kernel
def answers(small, keys, ints, start):
    asked = within(small, start, 2, 5), equal(keys, start, 3), negative(ints, start)
    return asked, run_length(small, start, 1, 9)


@given(st.lists(st.integers(0, 9), max_size=200), st.data())
def test_a_mask_has_a_bit_for_each_value_and_reads_nothing_past_the_end(values, data):
    start = data.draw(st.integers(0, len(values)))
    beyond = np.array(values + [3] * SPAN)  # which would set a bit of each mask
    rows = beyond.astype(np.uint8), beyond.astype(np.uint32), np.int32(beyond - 4)
    masks, length = answers(*(row[: len(values)] for row in rows), start)
    seen = values[start : start + SPAN]
    questions = (lambda v: 2 <= v <= 5, lambda v: v == 3, lambda v: v < 4)
    assert list(masks) == [sum(holds(value) << k for k, value in enumerate(seen)) for holds in questions]
    assert length == min([*seen, 0].index(0), SPAN - 1)
