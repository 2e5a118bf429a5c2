"""Computes plane geometry with `+ - * /` and `sqrt`, which give the same bits on every CPU."""

from __future__ import annotations

import math
from typing import Final, final

from mypy_extensions import mypyc_attr

_RADIANS_PER_DEGREE: Final = 0.017453292519943295


@final
@mypyc_attr(acyclic=True)
class Point:
    """Holds an immutable position or direction, in centimetres."""

    def __init__(self, x: float, y: float) -> None:
        self.x = float(x)
        self.y = float(y)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Point) and self.x == other.x and self.y == other.y

    def __hash__(self) -> int:
        return hash((self.x, self.y))

    def __repr__(self) -> str:
        return f"[{self.x:g}, {self.y:g}]"


EAST: Final = Point(1.0, 0.0)


def length(dx: float, dy: float) -> float:
    return math.sqrt(dx * dx + dy * dy)


def distance(a: Point, b: Point) -> float:
    return length(b.x - a.x, b.y - a.y)


def direction(start: Point, end: Point, fallback: Point) -> Point:
    """Return the unit vector from `start` to `end`, or `fallback` where they coincide."""
    gap = distance(start, end)
    if gap < 1e-9:
        return fallback
    return Point((end.x - start.x) / gap, (end.y - start.y) / gap)


def shifted(start: Point, heading: Point, by: float) -> Point:
    """Return the point that lies `by` from `start` along the unit vector `heading`."""
    return Point(start.x + heading.x * by, start.y + heading.y * by)


def lerp(start: Point, end: Point, fraction: float) -> Point:
    """Return the point at `fraction` of the way from `start` to `end`."""
    return Point(start.x + (end.x - start.x) * fraction, start.y + (end.y - start.y) * fraction)


def unit_vector(degrees: float) -> Point:
    """Return the unit vector at an angle, anticlockwise from east. Right angles are exact."""
    quarters = math.floor(degrees / 90.0 + 0.5)
    angle = (degrees - 90.0 * quarters) * _RADIANS_PER_DEGREE
    square = angle * angle
    sine = 1.0
    cosine = 1.0
    for term in range(16, 0, -2):
        sine = 1.0 - sine * square / (term * (term + 1))
        cosine = 1.0 - cosine * square / (term * (term - 1))
    sine *= angle
    for _ in range(quarters % 4):
        cosine, sine = 0.0 - sine, cosine
    return Point(cosine, sine)


def rotated(vector: Point, heading: Point) -> Point:
    """Return `vector`, rotated by the angle of the unit vector `heading`."""
    return Point(
        vector.x * heading.x - vector.y * heading.y, vector.x * heading.y + vector.y * heading.x
    )


def nearest_fraction(x: float, y: float, ax: float, ay: float, bx: float, by: float) -> float:
    """Return how far along the segment a-b its nearest point to (x, y) lies, from 0 to 1."""
    dx = bx - ax
    dy = by - ay
    along = (x - ax) * dx + (y - ay) * dy
    if along <= 0.0:
        return 0.0
    square = dx * dx + dy * dy
    return 1.0 if along >= square else along / square


def distance_to_segment(x: float, y: float, ax: float, ay: float, bx: float, by: float) -> float:
    """Return the distance from (x, y) to the segment a-b."""
    fraction = nearest_fraction(x, y, ax, ay, bx, by)
    return length(ax + (bx - ax) * fraction - x, ay + (by - ay) * fraction - y)


def circle_entry_fraction(
    ax: float, ay: float, bx: float, by: float, x: float, y: float, r: float
) -> float:
    """Return how far along a-b a point first comes within `r` of (x, y): 0 to 1, or -1."""
    ox = ax - x
    oy = ay - y
    outside = ox * ox + oy * oy - r * r
    if outside <= 0.0:
        return 0.0
    dx = bx - ax
    dy = by - ay
    approach = ox * dx + oy * dy
    if approach >= 0.0:
        return -1.0
    square = dx * dx + dy * dy
    discriminant = approach * approach - square * outside
    if discriminant < 0.0:
        return -1.0
    fraction = (-approach - math.sqrt(discriminant)) / square
    return fraction if fraction <= 1.0 else -1.0
