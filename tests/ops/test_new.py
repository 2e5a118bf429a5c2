"""`tickwood new`"""

import pytest

from content.loading.loader import load
from content.templates import write_starter
from sim import Match
from support.offline import tickwood


@pytest.mark.slow
def test_the_new_pack_has_no_warning_passes_its_scenario_and_plays_to_an_end(tmp_path):
    folder = tmp_path / "made/我的: #pack"
    made = tickwood("new", folder)
    assert made.returncode == 0
    assert f"tickwood edit '{folder}'" in made.stdout
    assert tickwood("test", folder).stdout == "1 passed, 0 failed\n"
    loaded = load(folder)
    assert (loaded.pack.id, loaded.warnings) == ("我的_pack", [])
    match = Match(loaded.pack, "courtyard", bots=True)
    while not match.ended and match.ticks < 3000:
        match.step()
    assert match.winner in (1, 2)


@pytest.mark.parametrize(("target", "cause"), [(".", "is not empty"), ("pack.yaml", "is a file")])
def test_nothing_is_overwritten(tmp_path, target, cause):
    (tmp_path / "pack.yaml").write_text("mine")
    done = tickwood("new", tmp_path / target)
    assert (done.returncode, cause in done.stderr) == (1, True)
    assert [each.read_text() for each in tmp_path.iterdir()] == ["mine"]


def test_a_failure_halfway_leaves_the_folder_as_it_was(tmp_path):
    (tmp_path / "pack.yaml").write_text("mine")
    with pytest.raises(FileExistsError):
        write_starter(tmp_path)
    assert [each.read_text() for each in tmp_path.iterdir()] == ["mine"]
