import pytest

from tests.savedmodel.building import copy_of


@pytest.fixture
def copy(tmp_path):
    return lambda name: copy_of(name, tmp_path)
