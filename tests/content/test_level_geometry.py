"""`check` warns of unsound walls, and of places off the map."""

import random
from itertools import combinations, pairwise

import pytest

from content.polygons import polygon_fault
from support.packs import loaded_from
from support.plane import side

RING = [(0, 0), (9, 0), (9, 9), (0, 9), (0, 0), (3, 3), (3, 6), (6, 6), (6, 3), (3, 3)]


@pytest.mark.parametrize(
    ("corners", "fault"),
    [
        (RING, None),
        ([(0, 0), (4, 0), (4, 4), (0, 4), (0, 0)], None),
        ([(0, 0), (2, 2), (4, 0), (4, 4), (2, 2), (0, 4)], None),  # touches itself
        ([(0, 0), (4, 4), (4, 0), (0, 4)], "crosses itself near [2, 2]"),
        ([(0, 0), (2, 2), (4, 4), (4, 0), (2, 2), (0, 4)], "crosses itself near [2, 2]"),
        ([*RING[:6], *RING[8:4:-1]], "crosses itself near [3, 3]"),  # a hole wound the wrong way
        ([(0.1, 0.1), (0.2, 0.2), (0.7, 0.7)], "has no area"),
        ([(0, 0), (5, 0), (5, 5), (5, 0)], "has no area"),
        ([(1, 1)] * 3, "has no area"),
    ],
)
def test_a_polygons_fault(corners, fault):
    assert polygon_fault(corners) == fault
    assert polygon_fault(corners[::-1]) == fault


def test_the_sweep_agrees_with_trying_every_pair_of_edges():
    rng = random.Random(1)
    for _ in range(1000):
        corners = [(rng.randrange(10**6), rng.randrange(10**6)) for _ in range(rng.randint(3, 7))]
        crosses = any(
            side(a, b, c) * side(a, b, d) < 0 and side(c, d, a) * side(c, d, b) < 0
            for (a, b), (c, d) in combinations(pairwise([*corners, corners[0]]), 2)
        )
        assert (polygon_fault(corners) is not None) == crosses


def test_the_sweep_agrees_with_counting_windings_where_edges_overlap_and_touch():
    rng = random.Random(2)
    spots = [(x / 12 + 0.0031, y / 12 + 0.0017) for x in range(24) for y in range(24)]
    for _ in range(150):
        corners = [(rng.randrange(3), rng.randrange(3)) for _ in range(rng.randint(3, 7))]
        edges = list(pairwise([*corners, corners[0]]))
        windings = {
            sum(
                (b[1] > p[1]) - (a[1] > p[1]) for a, b in edges if side(a, b, p) * (b[1] - a[1]) > 0
            )
            for p in spots
        } - {0}
        expected = "has" if not windings else "" if windings in ({1}, {-1}) else "cro"
        assert (polygon_fault(corners) or "")[:3] == expected, corners


def test_each_fault_is_a_warning_at_its_line_and_the_level_still_loads():
    loaded = loaded_from(
        f"""kind: level
id: yard
map:
  bounds: [[0, 0], [1000, 1000]]
  walls:
    - {[list(corner) for corner in RING]}
    - [[0, 0], [40, 40], [40, 0], [0, 40]]
    - [[0, 0], [10, 0], [20, 0]]
regions:
  partly: {{at: [-50, 500], radius: 60}}
  around: {{points: [[-9000, -100], [9000, -100], [0, 9000]]}}
  beside: {{at: [-50, -50], radius: 60}}
  past_a_corner: {{points: [[-300, 100], [100, -300], [-300, -300]]}}
routes:
  lane: [[0, 0], [1000, 1001]]
seats: [{{team: 1, at: [2000, 0]}}]
"""
    )
    causes = ["crosses itself", "has no area", *["off the map"] * 4]
    assert [each.line for each in loaded.warnings] == [7, 8, 12, 13, 15, 16]
    assert all(cause in each.message for cause, each in zip(causes, loaded.warnings, strict=True))
