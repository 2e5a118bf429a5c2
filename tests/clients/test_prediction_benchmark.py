"""Runs the benchmark of prediction briefly."""

import runpy
import statistics

import pytest

from support.nodejs import ROOT, require_node


@pytest.mark.benchmark
@pytest.mark.browser
async def test_predicted_players_see_their_orders_sooner_and_mostly_need_no_correction():
    require_node()
    benchmark = runpy.run_path(str(ROOT / "benchmarks/prediction.py"))
    seen = await benchmark["measure"](3, 150, 30)

    def median(key, is_predicted):
        kinds = zip(seen, benchmark["PLAYERS"], strict=True)
        values = [value for each, kind in kinds if kind[1] == is_predicted for value in each[key]]
        return statistics.median_high(values)

    assert median("framesToShow", True) < median("framesToShow", False)
    assert median("corrections", True) < 15
