import sys
import types

import pytest
from hypothesis import given, settings, strategies


@pytest.mark.skipif(not settings().derandomize, reason="this profile is not seeded")
def test_seeded_cases_do_not_depend_on_what_was_imported(tmp_path, monkeypatch):
    drawn = []

    @given(strategies.lists(strategies.integers(), min_size=10))
    def draw(numbers):
        drawn.append(numbers)

    draw()
    before = drawn.copy()
    drawn.clear()
    module = types.ModuleType("with_constants")
    module.__file__ = str(tmp_path / "with_constants.py")
    (tmp_path / "with_constants.py").write_text(f"NUMBERS = {list(range(777_000, 777_500))}")
    monkeypatch.setitem(sys.modules, module.__name__, module)
    draw()
    assert drawn == before
