"""tagase's shortcuts through Numba's compiler change no result, and free what Numba would."""

import os
import subprocess
import sys
import weakref

import numba
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tagase.kernels.arrays import CACHE_LINE, aligned
from tagase.kernels.jit import driver


def extremes(small, large, share):
    return min(small, large), max(small, large, 7), max(share, small), int(share), int(small), int(small > 3)


def tables(n_rows, width):
    return (
        np.zeros(n_rows, np.uint8),
        np.zeros((n_rows, width), np.int32),
        np.empty((n_rows, 2, width), np.float64),
    )


OUR_EXTREMES, NUMBAS_EXTREMES, OUR_TABLES = driver(extremes), numba.njit(extremes), driver(tables)


@given(st.integers(0, 255), st.integers(-(2**40), 2**40), st.floats(-1e6, 1e6, width=32))
def test_extremes_and_whole_numbers_are_numbas_own(small, large, share):
    arguments = np.uint8(small), large, np.float32(share)
    assert OUR_EXTREMES(*arguments) == NUMBAS_EXTREMES(*arguments)


@given(st.integers(1, 40), st.integers(1, 9))
def test_new_arrays_are_numpys_own(n_rows, width):
    ours = OUR_TABLES(n_rows, np.int32(width))
    layouts = [[(a.shape, a.strides, a.dtype) for a in arrays] for arrays in (ours, tables(n_rows, width))]
    assert layouts[0] == layouts[1]
    assert not ours[0].any() and not ours[1].any()


@pytest.mark.parametrize("n_rows", [-1, 2**50, 2**62])
def test_an_impossible_size_is_an_error(n_rows):
    with pytest.raises((MemoryError, ValueError)):
        OUR_TABLES(n_rows, np.int32(8))


def picks(table, row, column):
    table[row, column] += 100
    return table[-1][-2], table[row][-1], table[row, column], table[row, -2:][0], table[row][column - 9 :][0]


OUR_PICKS = driver(picks)


@given(st.integers(0, 3), st.integers(0, 8))
def test_indices_pick_what_numpys_do(row, column):
    ours, numpys = np.arange(36).reshape(4, 9), np.arange(36).reshape(4, 9)
    assert OUR_PICKS(ours, np.int32(row), np.int8(column)) == picks(numpys, row, column)
    assert ours.tolist() == numpys.tolist()


@driver
def views_of(pair):
    table = pair[1]
    return table[1], table[0][1:], pair[0][np.zeros(2, np.int32)]


def test_a_view_of_an_argument_outlives_the_call_and_then_lets_it_go():
    flat, table = np.arange(3), np.arange(6).reshape(2, 3).copy()
    references = sys.getrefcount(table)
    views = views_of((flat, table))
    assert [view.tolist() for view in views] == [[3, 4, 5], [1, 2], [0, 0]]
    assert sys.getrefcount(table) > references
    del views
    assert sys.getrefcount(table) == references


def test_tagging_frees_all_that_it_allocates():
    program = """
import tagase
from numba.core.runtime import rtsys

tagger, held = tagase.load(), []
for _ in range(3):
    tagger("THE RATS DIED. Tumour necrosis factor (TNF) and BRCA1/2 V600E in human breast cancer.")
    counts = rtsys.get_allocation_stats()
    held.append(counts.alloc - counts.free)
print(counts.alloc > 100, held[2] - held[1])
"""
    environment = os.environ | {"NUMBA_NRT_STATS": "1"}
    assert subprocess.check_output([sys.executable, "-c", program], env=environment) == b"True 0\n"


def test_an_aligned_array_begins_on_a_cache_line():
    arrays = [aligned((n_rows, 3), np.int16) for n_rows in range(1, 9)]
    assert {array.ctypes.data % CACHE_LINE for array in arrays} == {0}
    assert arrays[1].tolist() == [[0, 0, 0], [0, 0, 0]]


@driver
def parts_of(table):
    return table, table[1], table[1][1:], table.ravel(), table.reshape(3, 2), table[1].view(np.uint64)


@pytest.mark.parametrize("part", range(6))
def test_a_view_of_an_argument_keeps_it_alive_and_then_frees_it(part):
    parts_of(np.zeros((2, 3), np.int64))
    table = np.arange(6, dtype=np.int64).reshape(2, 3).copy()
    expected, alive = parts_of.py_func(table)[part].tolist(), weakref.ref(table)
    view = parts_of(table)[part]
    del table
    assert alive() is not None and view.tolist() == expected
    del view
    assert alive() is None
