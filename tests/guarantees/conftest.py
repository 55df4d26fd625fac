from contextlib import ExitStack

import pytest

from tests.guarantees.shop import saved, source, stop_clock
from tests.guarantees.workers import Workers


@pytest.fixture
def open_shop(open_site, backend, tmp_path):
    """Makes a Site from the data that `source` returns."""
    with ExitStack() as stack:

        def make(shop=None, **settings):
            site = stop_clock(open_site(saved(shop or source(), tmp_path), **settings))
            # Entered, the client keeps one event loop for all its requests.
            stack.enter_context(site.http)
            return site

        yield make


@pytest.fixture
def site(open_shop):
    return open_shop()


@pytest.fixture(scope="session")
def workers():
    pool = Workers(4)
    yield pool
    pool.close()
