"""Declares the API's responses, for the OpenAPI document. A test checks real ones against them.

A model's name and docstring are published in that document.
"""

from __future__ import annotations

from typing import Any, Literal

from pydantic import BaseModel, Field

from net.http.bodies import State

Point = tuple[float, float]


class Problem(BaseModel):
    code: str = Field(description="Stable, for programs.")
    message: str = Field(description="For people.")
    match: str = Field(default="", description="With `match_moved`: its id.")
    to: str = Field(default="", description="With `match_moved`: the server that it went to.")
    url: str = Field(default="", description="With `match_moved`: its websocket there.")
    cause: str = Field(default="", description="With `target_refused`: the target's own code.")


class Error(BaseModel):
    error: Problem


class Status(BaseModel):
    status: str


class SeatStats(BaseModel):
    unit: int
    team: int
    controller: Literal["player", "bot", "empty"]
    name: str = Field(description="Of its last player, even one who has left.")
    player_id: str | None = Field(description="Of its last player, even one who has left.")
    left: bool = Field(
        default=False, description="Its last player has left. Results of 0.1.0 lack this field."
    )
    hero: str | None
    connected: bool
    ready: bool
    kills: int
    deaths: int
    level: int
    gold: float
    damage_dealt: float
    items: list[str]
    keys: dict[str, Any] = Field(
        default={}, description="Its hero's `result` keys. Results of 0.1.0 lack this field."
    )


class BookedSeat(SeatStats):
    url: str = Field(default="", description="Only for a seat that was made with the match.")
    token: str = Field(default="", description="Only with `url`.")
    fallback_urls: list[str] = Field(default=[], description="Only with `url`, and a store.")


class Outcome(BaseModel):
    reason: str = Field(
        description="Why it ended. With `lost`, `digest` is null and `seats` may be empty."
    )
    winner: int | None = Field(description="A team.")
    error: str | None
    keys: dict[str, Any] = Field(default={}, description="The level's `result` keys, if any.")


class _MatchFacts(BaseModel):
    id: str
    external_id: str | None
    reserved: bool = Field(description="/v1/join passes it over.")
    level: str
    pack: str
    pack_hash: str
    tick_rate: int
    seed: int = Field(description="As it was asked for, or else the one that was drawn.")
    bots: bool


class MatchSummary(_MatchFacts):
    state: State
    tick: int = Field(description="How many ticks have run.")
    seats: list[SeatStats]
    keys: dict[str, Any] = Field(default={}, description="The level's `result` keys.")
    result: Outcome | None


class Match(MatchSummary):
    digest: str | None = Field(
        description="Of its whole state. Null if the match failed, or that state was lost."
    )


class BookedMatch(Match):
    seats: list[BookedSeat]  # type: ignore[assignment]


class Matches(BaseModel):
    matches: list[MatchSummary]


class WrittenKeys(BaseModel):
    match: str
    tick: int = Field(description="The tick at whose start the keys are written.")
    keys: dict[str, Any]


class Holder(BaseModel):
    id: str
    player_id: str | None
    name: str
    unit: int | None = Field(description="Its hero's id. Null for a spectator.")
    team: int | None
    connected: bool


class Holders(BaseModel):
    seats: list[Holder]


class Seat(Holder):
    match: str
    url: str = Field(description="The websocket to open.")
    fallback_urls: list[str] = Field(
        default=[], description="Websockets to try when that one is gone. Only with a store."
    )
    token: str


class Result(Outcome, _MatchFacts):
    seq: int = Field(description="Rises with each result of this data folder, or store.")
    ended_at: str = Field(json_schema_extra={"format": "date-time"})
    ticks: int
    digest: str | None = Field(
        description="Of its last state. Null if the match failed, or that state was lost."
    )
    seats: list[SeatStats]


class Results(BaseModel):
    results: list[Result]
    next: int = Field(description="The `after` of the next request.")


class Description(BaseModel):
    name: str
    text: str
    icon: str


class SkillDescription(Description):
    aim: str
    ranks: int
    charge_ms: float | None = Field(None, description="How long it takes to charge, if it says.")
    rewind_ms: float | None = Field(None, description="Its lag compensation, if it has any.")


class ItemRules(BaseModel):
    components: list[str] = Field(description="Item ids, with repeats.")
    max_held: int
    stack: int = Field(description="How many share a slot.")
    active: str | None = Field(description="The id of the skill in the slot `item:ID`.")


class BuffDescription(Description):
    harmful: bool
    hidden: bool
    item: ItemRules | None = Field(None, description="Left out if all are the defaults.")


class LevelSeat(BaseModel):
    unit: int
    team: int


class _LevelFacts(BaseModel):
    id: str
    describe: Description
    tick_rate: int
    fog: bool
    seats: list[LevelSeat]
    heroes: list[str]


class Item(BaseModel):
    cost: float
    describe: BuffDescription


class Paint(BaseModel):
    look: str
    points: list[Point]
    width: float = Field(description="Of the line through the points; 0 for a polygon.")
    text: str = Field("", description="Words to write on it. Left out if there are none.")


class OfferedKey(BaseModel):
    key: str
    name: str
    hotkey: str


class UnitCount(BaseModel):
    tag: str
    name: str


class LevelOption(BaseModel):
    key: str = Field(description="One of `params`.")
    name: str
    value: bool | float | str = Field(description="What a lobby offers at first.")


class Shop(BaseModel):
    team: int
    at: Point
    radius: float
    points: list[Point] | None = Field(description="A polygon, in place of the circle.")


class LevelMap(_LevelFacts):
    bounds: tuple[Point, Point]
    walls: list[list[Point]]
    brush: list[list[Point]]
    paint: list[Paint]
    keys: list[OfferedKey]
    controls: str = Field(description="The control scheme that suits it: `click` or `wasd`.")
    counts: list[UnitCount] = Field([], description="For each team on a HUD. Left out if empty.")
    experience: list[float] = Field(description="What it takes to leave each level.")
    item_slots: int
    sell_share: float = Field(description="The share of its cost that selling an item gives.")
    shops: list[Shop] = Field(description="A team without one buys anywhere.")
    items: dict[str, Item]


class LevelSummary(_LevelFacts):
    params: dict[str, str] = Field(description="The type of each blackboard key.")
    options: list[LevelOption] = Field([], description="For a lobby's form. Left out if empty.")


class Level(LevelMap, LevelSummary):
    pass


class Levels(BaseModel):
    levels: list[LevelSummary]


class HeroSkill(BaseModel):
    id: str
    describe: SkillDescription
    aim: str
    ranks: int


class Hero(BaseModel):
    id: str
    describe: Description
    skills: dict[str, HeroSkill] = Field(description="By slot.")


class Heroes(BaseModel):
    heroes: list[Hero]


class Unit(Description):
    tags: list[str]
    radius: float
    sight: float
    skills: dict[str, str] = Field(description="Skills' ids, by slot.")


class Skill(SkillDescription):
    """Each list has an entry for each rank: null where it depends on more than the rank."""

    rank_levels: list[int]
    range: list[float | None] | None = Field(description="Null if there is no limit.")
    cooldown_ms: list[float | None]
    cost: dict[str, list[float | None]]
    held: bool = Field(description="Whether it is cast as its key goes down, and awaits `release`.")
    max_length: float | None = Field(description="Of a vector, if that is a constant.")


class Content(BaseModel):
    pack: str
    pack_hash: str
    level: LevelMap
    units: dict[str, Unit]
    skills: dict[str, Skill]
    buffs: dict[str, BuffDescription]
    sight_blockers: list[str]
