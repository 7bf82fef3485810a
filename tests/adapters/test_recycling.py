import pickle

import numpy as np
import pytest

from fogbench.adapters.recycling import Recycler

SHAPE = (40_000, 5)


def tensor_of(array):
    return pytest.importorskip("torch").from_numpy(array)


@pytest.mark.parametrize(
    "hold",
    [
        lambda array: array,
        lambda array: array[7:9].T,
        lambda array: array.view(np.uint8),
        lambda array: np.frombuffer(array, np.int8),
        np.from_dlpack,
        memoryview,
        tensor_of,
    ],
)
@pytest.mark.slow
def test_memory_that_is_held_in_any_form_is_left_alone(hold):
    recycler, held = Recycler(SHAPE, np.int8), []
    for number in range(8):
        array = recycler.empty()
        array[...] = number
        held.append(hold(array))
        del array
    assert [np.unique(np.asarray(each)).tolist() for each in held] == [[n] for n in range(8)]


def test_memory_that_was_let_go_is_used_again():
    recycler, addresses, decoys = Recycler(SHAPE, np.int8), set(), []
    for _ in range(10):
        last = recycler.empty()
        addresses.add(last.ctypes.data)
        decoys.append(np.empty(SHAPE, np.int8))  # Would take a block that had been freed.
    assert len(addresses) == 2
    assert pickle.loads(pickle.dumps(recycler)).empty().shape == SHAPE
