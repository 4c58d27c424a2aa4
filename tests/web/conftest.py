import pytest

from tests.web.tab import Tab


@pytest.fixture
def tab(pool):
    return Tab()
