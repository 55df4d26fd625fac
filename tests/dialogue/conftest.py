import pytest


@pytest.fixture
def shop(open_site, backend, request):
    """The two-language shop behind the HTTP API, with a backend on loopback."""
    return open_site(request.path.with_name("shop"))
