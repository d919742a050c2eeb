import pytest

from tests.service.servers import running


@pytest.fixture(scope="session")
def server():
    """With the default settings."""
    with running() as started:
        yield started
        assert "Traceback" not in started.log()
