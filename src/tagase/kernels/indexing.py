"""Growing, taking and grouping rows, for drivers. NumPy's own ways take Numba seconds to compile."""

from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from tagase.kernels.arrays import Ints
from tagase.kernels.jit import driver, kernel

Array = TypeVar("Array", bound=NDArray[Any])


@kernel
def _copy(source: NDArray[Any], target: NDArray[Any]) -> None:
    """`target[:len(source)] = source`, both flat."""
    for i in range(len(source)):
        target[i] = source[i]


@driver
def grown(array: Array, n_rows: int) -> Array:
    """`array` if it has `n_rows` rows, else a copy with unset rows to spare, so that growth stays linear."""
    if len(array) >= n_rows:
        return array
    larger = np.empty((max(n_rows, 2 * len(array)),) + array.shape[1:], array.dtype)  # noqa: RUF005
    _copy(array.ravel(), larger.ravel())
    return larger  # type: ignore[return-value]


@kernel
def _take(values: NDArray[Any], places: Ints, taken: NDArray[Any]) -> None:
    """`taken[i] = values[places[i]]`, all flat."""
    for i in range(len(places)):
        taken[i] = values[places[i]]


@driver
def take(values: Array, places: Ints) -> Array:
    taken = np.empty(len(places), values.dtype)
    _take(values, places, taken)
    return taken  # type: ignore[return-value]


@kernel
def _count(numbers: Ints) -> None:
    """`numbers[i] = i`"""
    for i in range(len(numbers)):
        numbers[i] = i


@driver
def numbers_below(n: int) -> Ints:
    numbers = np.empty(n, np.int32)
    _count(numbers)
    return numbers


@kernel
def _number_groups(bounds: Ints, numbers: Ints) -> None:
    """`numbers[bounds[g]:bounds[g + 1]] = g`"""
    for group in range(len(bounds) - 1):
        for i in range(bounds[group], bounds[group + 1]):
            numbers[i] = group


@driver
def group_numbers(bounds: Ints) -> Ints:
    """For items grouped as `bounds[g]:bounds[g + 1]`, from item 0 on, the group of each item."""
    numbers = np.empty(np.intp(bounds[-1]), np.int32)
    _number_groups(bounds, numbers)
    return numbers


@kernel
def count_below(ordered: Ints, value: int) -> int:
    """How many of `ordered` are less than `value`."""
    low, high = 0, len(ordered)
    while low < high:
        middle = (low + high) // 2
        low, high = (middle + 1, high) if ordered[middle] < value else (low, middle)
    return low


@kernel
def longest_group(bounds: Ints) -> int:
    """The largest `bounds[g + 1] - bounds[g]`."""
    longest = 0
    for group in range(len(bounds) - 1):
        longest = max(longest, bounds[group + 1] - bounds[group])
    return longest


@driver
def counts_below(ordered: Ints, values: Ints) -> Ints:
    """`ordered.searchsorted(values)`"""
    counts = np.empty(len(values), np.int32)
    for i in range(len(values)):
        counts[i] = count_below(ordered, values[i])
    return counts
