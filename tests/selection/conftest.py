import pytest

from alcs_cdtm.selection import pairwise, tiles


@pytest.fixture
def small_blocks(monkeypatch):
    """Make a small pool span many tiles."""
    monkeypatch.setattr(tiles, "BLOCK_ROWS", 16)
    monkeypatch.setattr(pairwise, "BLOCK_ROWS", 16)
