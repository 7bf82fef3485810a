from pathlib import Path

import pytest

from fogbench.core import registry

TIGER = Path(__file__).parents[2] / "examples" / "tiger"


@pytest.fixture
def tiger(monkeypatch):
    """Registers the example world, as installing it would."""
    monkeypatch.syspath_prepend(TIGER)
    monkeypatch.setattr(registry, "_plugged_in", lambda: {"tiger": "fogbench_tiger:SPEC"})
    yield
    registry.world_spec.cache_clear()


@pytest.fixture(autouse=True)
def no_real_key(monkeypatch):
    monkeypatch.delenv("OPENAI_API_KEY", raising=False)
