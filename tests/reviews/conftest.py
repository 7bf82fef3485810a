import pytest


@pytest.fixture(autouse=True)
def store_folder(tmp_path, monkeypatch):
    """Findings go here. The Wumpus table stays in the user's cache, so it is solved only once."""
    folder = tmp_path / "findings"
    monkeypatch.setattr("fogbench.reviews.store.cache_folder", lambda name: folder)
    return folder
