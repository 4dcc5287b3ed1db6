import threading

import pyarrow as pa
import pytest

from plfcore.threads import in_threads


@pytest.fixture(params=[1, 2, 64])
def cores(request, monkeypatch):
    monkeypatch.setattr(pa, "cpu_count", lambda: request.param)
    return request.param


def test_results_keep_their_order_when_the_first_ends_last(monkeypatch):
    monkeypatch.setattr(pa, "cpu_count", lambda: 2)
    second_ended = threading.Event()

    def square(number):
        assert number or second_ended.wait(30)
        second_ended.set()
        return number**2

    assert list(in_threads(square, range(9))) == [number**2 for number in range(9)]


def test_only_a_few_items_are_taken_ahead_of_the_reader(cores):
    items = iter(range(100))
    assert next(in_threads(str, items)) == "0"
    assert next(items) == {1: 1, 2: 3, 64: 5}[cores]


def test_an_error_comes_at_its_items_place(cores):
    results = in_threads(lambda number: 6 // number, [3, 2, 0, 1])
    assert [next(results), next(results)] == [2, 3]
    with pytest.raises(ZeroDivisionError):
        next(results)
