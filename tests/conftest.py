import os
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
SHARED = ROOT.parent / "shared" / "data"


def need(available, reason):
    """Skip where something is not at hand, except in CI, which must run every test."""
    if not available:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)


@pytest.fixture(scope="session")
def shared():
    need(SHARED.is_dir(), "the reference data in ../shared/data is absent")
    return SHARED
