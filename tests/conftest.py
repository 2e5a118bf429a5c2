"""Makes `support` importable, and holds the run to the build that it was meant for."""

import gc
import os
import sys
from importlib.machinery import ModuleSpec
from importlib.util import module_from_spec
from pathlib import Path

import pytest
from hypothesis import settings

pytest.register_assert_rewrite("support")
# With tests/ itself on sys.path, tests/sim and its neighbours could pass for the real packages.
_support = ModuleSpec("support", None, is_package=True)
_support.submodule_search_locations = [str(Path(__file__).parent / "support")]
sys.modules["support"] = module_from_spec(_support)

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


def _build():
    import sim

    return ("compiled" if sim.COMPILED else "interpreted"), Path(sim.__file__).parent


def pytest_configure():
    build, folder = _build()
    wanted = os.environ.get("TICKWOOD_TEST_BUILD", build)
    if build != wanted:
        raise pytest.UsageError(f"TICKWOOD_TEST_BUILD is {wanted}, but {folder} is {build}")


def pytest_runtest_setup(item):
    if item.get_closest_marker("interpreted") and _build()[0] == "compiled":
        pytest.skip("compiled code calls the original of what this test replaces")


@pytest.fixture(autouse=True, scope="module")
def _quick_collections():
    """Keep what earlier modules left alive out of garbage collections, which would take seconds."""
    gc.collect()
    gc.freeze()


@pytest.fixture(autouse=True)
def _shared_empties_stay_empty():
    from sim.core.state import EMPTY_DICT, EMPTY_LIST

    yield
    added = [*EMPTY_LIST, *EMPTY_DICT]
    EMPTY_LIST.clear()
    EMPTY_DICT.clear()
    assert added == []


def pytest_report_header():
    return "tickwood: {}, from {}".format(*_build())
