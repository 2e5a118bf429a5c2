"""A Tiled map is bound as a sheet is: in bundles, extended packs, hot reload and the editor."""

import queue
import shutil
from pathlib import Path

import pytest

from content.bundles.bundle import bundle_of, load_bundle
from content.editing.pack_files import PackFiles
from content.loading.loader import check_pack, load
from content.tools.fix import plan_fixes
from ops.serving.pack_watcher import PackWatcher
from support.editing import Tab, pack_of
from support.tiled import (
    box,
    level_of,
    object_layer,
    outlines,
    properties,
    tile_layer,
    tiled_pack,
    tmx,
)

SAMPLE = Path(__file__).parents[1] / "samples/server_format_2.bundle"
TILESET = '<tileset name="stone" tilewidth="10" tileheight="10"/>'
SEAT = (
    f'<template><object type="seat">{properties({"team": 1, "hero": "knight"})}</object></template>'
)
WALLS = [box(0, 300, 100, 400)]


def keep_in(folder):
    objects = object_layer(
        '<object id="1" template="seat.tx" x="20" y="20"/>',
        '<object id="2" type="region" name="secret_vault" x="30" y="30" width="9" height="9"/>',
        '<object id="3" type="brush" x="0" y="30" width="10" height="10"/>',
    )
    map = tmx(tile_layer([[1]]), objects, tileset='<tileset firstgid="1" source="stone.tsx"/>')
    files = {"maps/stone.tsx": TILESET, "maps/seat.tx": SEAT, "maps/old.json": '{"tilewidth": 8}'}
    tree = "tree: {type: wait_for_region, region: secret_vault}"
    return tiled_pack(folder, map, level=tree, files=files)


@pytest.fixture
def pack(tmp_path):
    return keep_in(tmp_path)


def assert_is_keep(level):
    assert (outlines(level.ground.walls), level.ground.high.x) == (WALLS, 400)
    assert outlines(level.ground.brush) == [box(0, 0, 100, 100)]
    assert (len(level.seats), list(level.regions)) == (1, ["secret_vault"])


def test_a_server_bundle_carries_the_map_and_hashes_as_its_folder_anywhere(pack, tmp_path):
    bundle = bundle_of(load(pack))
    assert bundle_of(load(shutil.move(pack, tmp_path / "moved"))).hash == bundle.hash
    loaded = load_bundle(bundle.data)
    assert_is_keep(loaded.pack.levels["keep"])
    assert bundle_of(loaded).hash == bundle.hash


def test_the_samples_of_bundle_format_2_open():
    assert_is_keep(level_of(SAMPLE))
    ground = level_of(SAMPLE.with_name("client_format_2.bundle")).ground
    assert (outlines(ground.walls), outlines(ground.brush)) == (WALLS, [box(0, 0, 100, 100)])


def test_only_a_bundle_with_a_map_needs_format_2(pack):
    assert bundle_of(load(pack)).data[8:10] == b"\0\2"
    (pack / "keep.yaml").unlink()
    assert bundle_of(load(pack)).data[8:10] == b"\0\1"


def test_a_client_bundle_has_the_ground_and_none_of_the_rest(pack):
    bundle = bundle_of(load(pack), for_client=True)
    level = load_bundle(bundle.data).pack.levels["keep"]
    assert (outlines(level.ground.walls), level.seats) == (WALLS, [])
    assert b"secret_vault" not in bundle.contents


@pytest.mark.parametrize("base", ["pack", "base.bundle"])
def test_a_pack_gets_the_map_of_the_pack_that_it_extends(pack, tmp_path, base):
    (tmp_path / "base.bundle").write_bytes(bundle_of(load(pack)).data)
    manifest = f"{{kind: pack, id: top, format: 1, extends: ../../{base}}}"
    top = pack_of(tmp_path / "top", {"pack.yaml": manifest})
    assert_is_keep(level_of(top))
    assert Tab(top).problems() == []
    (top / "keep.yaml").write_text("{kind: level, id: keep}")
    assert level_of(top).ground.walls == []


def test_fix_writes_nothing_of_the_map_into_the_level(pack):
    assert (check_pack(pack), plan_fixes(PackFiles(pack))) == ([], [])


def test_a_change_of_the_map_its_tileset_or_its_template_is_reloaded(pack):
    reloads = queue.Queue()
    watcher = PackWatcher(str(pack), reloads.put, lambda: False)

    def level_after(name, old, new):
        changed = pack.parent / "changed"
        changed.write_text((pack / "maps" / name).read_text().replace(old, new))
        changed.replace(pack / "maps" / name)
        return reloads.get(timeout=30).pack.levels["keep"]

    watcher.start()
    try:
        assert_is_keep(reloads.get(timeout=30).pack.levels["keep"])
        assert level_after("keep.tmx", 'width="4"', 'width="5"').ground.high.x == 500
        assert level_after("stone.tsx", 'width="10"', 'width="12"').ground.walls[0].max_x == 120
        assert level_after("seat.tx", '"1"', '"2"').seats[0].team == 2
    finally:
        watcher.stop()
