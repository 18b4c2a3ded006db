"""Checks on the real data in ../shared. The suite does not collect them: `pytest tests/shared_data/check_*.py`."""

from pathlib import Path

import pytest

from tests.journeys.conftest import browser, open_page, problems, sign_in, site  # noqa: F401


@pytest.fixture
def shared():
    return Path(__file__).parents[3] / "shared"
