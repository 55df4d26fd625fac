"""A company of nested agents, with a scripted model behind the real Bedrock SDK."""

import pytest

from tests.agents.talk import COMPANY


@pytest.fixture
def open_company(open_site, model, monkeypatch):
    """Keywords in capitals are the variables in its YAML. The rest are settings."""

    def make(**options):
        for name in [name for name in options if name.isupper()]:
            monkeypatch.setenv(name, options.pop(name))
        return open_site(COMPANY, **{"model": "bedrock:main"} | options)

    return make


@pytest.fixture
def company(open_company):
    return open_company()
