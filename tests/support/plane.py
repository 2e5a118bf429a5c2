"""Provides plane geometry that shares no code with the simulation's, to check it against."""

import math
from itertools import pairwise


def corners_of(polygon):
    return [(corner.x, corner.y) for corner in polygon.corners]


def edges(corners):
    return pairwise([*corners, corners[0]])


def side(a, b, p):
    return (b[0] - a[0]) * (p[1] - a[1]) - (b[1] - a[1]) * (p[0] - a[0])


def inside(p, corners):
    """Tell whether a point is inside a polygon, by its winding angle."""
    swept = 0.0
    for a, b in edges(corners):
        dot = (a[0] - p[0]) * (b[0] - p[0]) + (a[1] - p[1]) * (b[1] - p[1])
        swept += math.atan2(side(p, a, b), dot)
    return abs(swept) > math.pi


def crosses(p, q, corners):
    return any(
        side(a, b, p) * side(a, b, q) < 0 and side(p, q, a) * side(p, q, b) < 0
        for a, b in edges(corners)
    )


def _to_segment(p, a, b):
    span = math.dist(a, b)
    along = (p[0] - a[0]) * (b[0] - a[0]) + (p[1] - a[1]) * (b[1] - a[1])
    if span == 0 or not 0 < along < span * span:
        return min(math.dist(p, a), math.dist(p, b))
    return abs(side(a, b, p)) / span


def gap(p, q, corners):
    """Return the distance from the segment p-q to a polygon."""
    if inside(p, corners) or crosses(p, q, corners):
        return 0.0
    return min(
        min(_to_segment(p, a, b), _to_segment(q, a, b), _to_segment(a, p, q))
        for a, b in edges(corners)
    )
