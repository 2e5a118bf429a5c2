"""Two matches that differ only in the fog send a player the same bytes."""

import random
from collections import Counter

import pytest

from net.protocol import records
from sim import Command, Match
from sim.core.geometry import Point
from support.fog_pairs import (
    ALLY,
    ANN,
    FOE,
    HIDDEN_FOE,
    LURKER,
    SPY,
    ObservedMatch,
    assert_sent_alike,
)
from support.seeds import seeds
from support.serving import arena

MARK = 7
STOPS_ON, EMERGES_ON, LAST_TICK = 200, 280, 400


def spot(draw, x):
    """On a coarse grid, so that units often stop on one another and on a skill's aim."""
    return [x + 200.0 * draw.randint(-3, 3), 200.0 * draw.randint(-2, 4)]


def players_orders(game, draw):
    """With ids from each player's own view, and now and then a guess at one in the fog."""
    for seat in (ANN, ALLY):
        if draw.random() < 0.2:
            units = [unit.id for unit in game.view(seat).units()]
            target = draw.choice(units) if draw.random() < 0.7 else draw.randint(1, 150)
            to = spot(draw, -2300)
            yield draw.choice(
                [
                    game.order(seat, "move", to=to),
                    game.order(seat, "attack", target=target),
                    game.order(seat, "attack_move", to=to),
                    game.order(seat, "cast", slot=draw.choice("qwe"), toward=to),
                    game.order(seat, "cast", slot="q", target=target),
                ]
            )


def foes_orders(draw, seat, x, target, slots, chance):
    if draw.random() < chance:
        to = tuple(spot(draw, x))
        # Off the grid: where an enemy aims is withheld if a hidden unit stands exactly there.
        aim = (to[0] + 7.0, to[1])
        yield draw.choice(
            [
                Command("move", seat, point=to),
                Command("attack", seat, target=target),
                Command("cast", seat, slot=draw.choice(slots), point=aim),
                Command("cast", seat, slot=draw.choice(slots), point=aim),
                Command("press", seat, key="f" if x > 0 else "g"),
            ]
        )


def lurking(draw):
    for seat in (LURKER, SPY):
        if draw.random() < 0.08:
            yield Command("move", seat, point=tuple(spot(draw, -2300)))


def play(seed, fog_seed):
    """All that team 1 can see follows from `seed`, and all that it cannot from `fog_seed`."""
    game = ObservedMatch.on_the_moor(seed)
    seen, unseen = random.Random(seed), random.Random(fog_seed)
    hidden = Counter()
    for tick in range(LAST_TICK):
        shown = [*players_orders(game, seen), *foes_orders(seen, FOE, -2300, ANN, "qwe", 0.2)]
        secret = list(lurking(unseen))
        if tick < STOPS_ON:
            secret += foes_orders(unseen, HIDDEN_FOE, 4000, MARK, "qwer", 0.3)
        elif tick == EMERGES_ON:
            foe = game.match.roster.by_id[HIDDEN_FOE]
            foe.orders.halt()
            foe.jump_to(Point(-700.0, 0.0))
            foe.orders.attacks.ready = 0.0
            shown.append(Command("attack_move", HIDDEN_FOE, point=(-2300.0, 0.0)))
        elif tick > EMERGES_ON + 60:
            shown += foes_orders(seen, HIDDEN_FOE, -2300, ALLY, "qwe", 0.2)
        for command in secret:
            shown.insert(unseen.randint(0, len(shown)), command)
        for event in game.step(*shown):
            if tick < STOPS_ON and event.subject is not None and event.subject.x > 2000:
                hidden["crit" if event.as_dict().get("crit") else event.name] += 1
        if tick == 130:
            game.reconnect()
        elif tick == 250:
            game.restore()
    return game, hidden


def records_in(game):
    frames = [entry[3] for entry in game.sent if entry[1] == ANN and entry[3]]
    return Counter(records.BY_CODE[row[0]].name for frame in frames for row in frame.get("r", ()))


@pytest.mark.parametrize("seed", seeds(4))
def test_what_enemies_do_out_of_sight_changes_no_byte(seed):
    (first, hidden), (second, other_hidden) = play(seed, seed + 100), play(seed, seed + 200)
    assert_sent_alike(first, second)
    assert first.match.next_id != second.match.next_id or hidden != other_hidden
    assert {"skill_cast", "buff_added", "attack"} <= set(hidden + other_hidden)
    assert {"projectile", "collider", "buff_added", "damage", "level_event"} <= set(
        records_in(first)
    )
    assert any(entry[1] == "rejected" for entry in first.sent)


@pytest.mark.parametrize("level", arena().levels)
@pytest.mark.slow
def test_the_matchs_own_ids_and_rolls_show_in_no_byte_of_a_shipped_level(level):
    games = []
    for is_disturbed in (False, True):
        draw = random.Random(0)
        match = Match(arena(), level, seed=3, bots=True)
        match.step()
        game = ObservedMatch(match, seats=(1, len(match.seats)))
        for _ in range(900):
            if is_disturbed:
                match.next_id += draw.randrange(3)
                match.rng.random()
            game.step()
        game.check_views()
        games.append(game)
    assert_sent_alike(*games)


def pair(*fogs, then, ticks=90, fog=True):
    """Each of `fogs` is a list of (tick, command). `then` gives the orders that both games get."""
    games = []
    for hidden in fogs:
        game = ObservedMatch.on_the_moor(fog=fog)
        for tick in range(ticks):
            game.step(*[command for due, command in hidden if due == tick], *then(game, tick))
        games.append(game)
    assert_sent_alike(*games)
    return games


def at_tick(due, make):
    return lambda game, tick: [make(game)] if tick == due else []


def place_of(game, id):
    unit = game.match.roster.by_id[id]
    return (unit.x, unit.y)


@pytest.mark.parametrize("walker", [ANN, FOE])
def test_nobody_steps_aside_from_a_stealthed_unit(walker):
    lurk = [(0, Command("move", LURKER, point=(-2300.0, -300.0)))]
    walk = at_tick(30, lambda _: Command("move", walker, point=(-2300.0, -260.0)))
    for game in pair([], lurk, then=walk):
        assert place_of(game, walker) == (-2300, -260)


def test_a_hero_still_steps_aside_from_an_enemy_in_sight():
    game = ObservedMatch.on_the_moor()
    game.step(game.order(ANN, "move", to=[-2100, 0]))
    game.run(60)
    assert place_of(game, ANN) != place_of(game, FOE) == (-2100, 0)


def test_a_hero_at_the_edge_of_brush_does_not_step_aside_from_an_enemy_in_it():
    near, far = ([(0, Command("move", FOE, point=(-1990.0, y)))] for y in (700.0, 950.0))
    hide = (0, Command("move", FOE, point=(-1900.0, 800.0)))
    fogs = [[hide, (70, fog[0][1])] for fog in (near, far)]
    walk = at_tick(70, lambda game: game.order(ANN, "move", to=[-2020, 700]))
    for game in pair(*fogs, then=walk, ticks=150):
        assert place_of(game, ANN) == (-2020, 700)


def test_a_blow_and_a_cue_on_the_very_spot_of_a_stealthed_unit_are_shown_to_their_caster():
    away = [(0, Command("move", LURKER, point=(-2300.0, -900.0)))]
    cast = at_tick(30, lambda game: game.order(ANN, "cast", slot="e", toward=[-2300, -600]))
    game, _ = pair([], away, then=cast)
    assert game.watchers[ANN].heard("cue")[0]["at"] == [-2300, -600]
    assert "echo" in [each["kind"] for each in game.watchers[ANN].heard("appeared")]


def test_a_wall_in_the_fog_bends_no_path_until_it_is_seen():
    wall = [(5, Command("cast", HIDDEN_FOE, slot="r", point=(0.0, 0.0)))]
    walk = at_tick(0, lambda game: game.order(ANN, "move", to=[600, 0]))
    games = pair([], wall, then=walk, ticks=100)
    detours = []
    for game in games:
        detours.append(0.0)
        for _ in range(140):
            game.step()
            assert game.match.terrain.is_walkable(*place_of(game, ANN))
            detours[-1] = max(detours[-1], abs(place_of(game, ANN)[1]))
        assert place_of(game, ANN) == (600, 0)
    assert detours[0] == 0 < 300 < detours[1]


def test_a_unit_that_cannot_see_a_wall_finds_it_by_walking_up_to_it():
    game = ObservedMatch.on_the_moor()
    game.step(Command("cast", ANN, slot="r", point=(-900.0, -600.0)))
    game.step(Command("move", LURKER, point=(0.0, -600.0)))
    assert len(game.match.roster.by_id[LURKER].motion.points) == 2
    for _ in range(120):
        game.step()
        assert game.match.terrain.is_walkable(*place_of(game, LURKER))
    assert place_of(game, LURKER) == (0, -600)


def test_hidden_crits_do_not_shift_a_players_own():
    attack = at_tick(20, lambda game: game.order(ANN, "attack", target=FOE))
    _, game = pair([], [(0, Command("attack", HIDDEN_FOE, target=MARK))], then=attack, ticks=200)
    assert {hit["crit"] for hit in game.watchers[ANN].heard("damage")} == {False, True}
    assert game.match.roster.by_id[HIDDEN_FOE].damage_dealt > 0


@pytest.mark.parametrize("fog", [True, False])
def test_the_order_of_two_swings_does_not_tell_who_set_off_first(fog):
    def pace(tick):
        """The foe, stealthed, walks there and back so as to be under way from that tick on."""
        turn = (tick + 29) // 2
        there = (tick, Command("move", FOE, point=(-2100.0, -900.0)))
        return [there, (turn, Command("move", FOE, point=(-2100.0, 0.0)))]

    def then(_, tick):
        return {
            0: [Command("run", FOE, name="tree:vanish/tree#tree")],
            10: [Command("move", ANN, point=(-1500.0, 0.0))],
            29: [Command("move", FOE, point=(-2100.0, 900.0))],
            40: [Command("attack", ANN, target=FOE), Command("attack", FOE, target=ALLY)],
        }.get(tick, [])

    game, _ = pair(pace(3), pace(17), then=then, ticks=60, fog=fog)
    first, second = game.watchers[ANN].heard("attack")[:2]
    assert first["tick"] == second["tick"]


def test_a_buff_that_was_renewed_in_the_fog_looks_like_one_that_was_put_on_anew():
    def cry(tick):
        return (tick, Command("cast", FOE, slot="e", point=(3000.0, 0.0)))

    def there_and_back(_, tick):
        x = {0: -1500.0, 70: -2100.0}.get(tick)
        return [] if x is None else [Command("move", FOE, point=(x, 0.0))]

    renewed, anew = [cry(1), cry(35), cry(60)], [cry(1), cry(60)]
    game, _ = pair(renewed, anew, then=there_and_back, ticks=100)
    assert [buff.buff for buff in game.view().entities[FOE].buffs.values()] == ["roused"]


@pytest.mark.parametrize("kind", ["attack", "cast"])
def test_a_hidden_target_and_one_that_never_was_are_refused_alike(kind):
    game = ObservedMatch.on_the_moor()
    game.step(Command("cast", HIDDEN_FOE, slot="w"))
    fields = {"slot": "q"} if kind == "cast" else {}
    for target in [HIDDEN_FOE, LURKER, MARK, *range(8, 20), 2**53 - 1]:
        (refusal,) = [
            event.as_dict()
            for event in game.step(game.order(ANN, kind, target=target, **fields))
            if event.name == "rejected"
        ]
        assert refusal["reason"] == "bad_target"
