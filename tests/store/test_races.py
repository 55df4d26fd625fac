"""Writers that start together, each on its own connection."""

import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from frontdesk.store.base import Add, Check, Conflict, Delete, Expect, Key, Put
from frontdesk.store.connect import open_store

RACERS, ROUNDS = 4, 8


@pytest.fixture
def stores(any_store_url):
    return [open_store(any_store_url) for _ in range(RACERS)]


def race(stores, work):
    """The numbers of the racers for whom `work` met no conflict and did not return False."""
    start = threading.Barrier(len(stores), timeout=30)

    def run(number):
        start.wait()
        try:
            return work(stores[number], number) is not False
        except Conflict:
            return False

    with ThreadPoolExecutor(len(stores)) as pool:
        return [number for number, won in enumerate(pool.map(run, range(len(stores)))) if won]


def test_creating_leasing_and_deleting_each_have_one_winner(stores):
    def play(key, missing):
        [creator] = race(stores, lambda store, n: store.commit(Put(key, {"by": n}, Expect.ABSENT)))
        assert stores[0].get(key)[key].data == {"by": creator}
        assert len(race(stores, lambda store, n: bool(store.lease(missing, f"owner{n}", 0, 30)))) == 1
        [holder] = race(stores, lambda store, n: bool(store.lease(key, f"owner{n}", 0, 30)))
        assert len(race(stores, lambda store, n: store.commit(Delete(key, f"owner{holder}")))) == 1

    for number in range(ROUNDS):
        play(Key("made", str(number)), Key("missing", str(number)))


def test_writers_who_each_check_that_the_others_are_absent_have_one_winner(stores):
    def play(keys):
        def claim(store, n):
            store.commit(Put(keys[n], {}), *(Check(key, Expect.ABSENT) for key in keys if key != keys[n]))

        [winner] = race(stores, claim)
        assert list(stores[0].get(*keys)) == [keys[winner]]

    for number in range(ROUNDS):
        play([Key(str(number), str(n)) for n in range(RACERS)])


def test_no_update_is_lost_when_commits_name_their_keys_in_opposite_orders(stores):
    keys = [Key("p", "a"), Key("p", "b")]

    def increment(store, n):
        found = store.get(*keys)
        count = found[keys[0]].data["n"] if found else 0
        puts = [Put(key, {"n": count + 1}, found[key].revision if found else Expect.ABSENT) for key in keys]
        store.commit(*(puts if n % 2 else reversed(puts)))

    wins = sum(len(race(stores, increment)) for _ in range(ROUNDS))
    assert wins >= ROUNDS
    assert [item.data["n"] for item in stores[0].get(*keys).values()] == [wins, wins]


def test_a_ceiling_admits_exactly_its_number(stores):
    key = Key("p", "quota")
    wins = sum(len(race(stores, lambda store, n: store.commit(Add(key, {"n": 1}, {"n": 21})))) for _ in range(ROUNDS))
    assert wins == stores[0].get(key)[key].counters["n"] == 21


def test_a_store_in_memory_is_shared_safely_by_threads():
    store, key = open_store("sqlite:///:memory:"), Key("p", "count")

    def count(store, n):
        for _ in range(50):
            store.commit(Add(key, {"n": 1}))
            store.get(key)

    race([store] * RACERS, count)
    assert store.get(key)[key].counters == {"n": 50 * RACERS}
    assert open_store("sqlite://").get(key) == {}
