"""Files as people save them read like clean ones, or get a message that names the cause."""

import json
import tracemalloc

import pytest
import yaml

from content import check_pack, load_pack
from content.loading.sources import read_layers
from content.problems import Problems
from content.reading.documents import read_documents

CLEAN = """\
kind: buff
id: Zoë
describe: {name: "燃烧 😀", text: "a // b"}
values:
  ranks: [1.5, 20]
duration_ms: 3000
per_caster: false
"""
DATA = yaml.safe_load(CLEAN)
PRETTY = json.dumps(DATA, indent=2, ensure_ascii=False)


def read(tmp_path, name, data):
    (tmp_path / "pack.yaml").write_text("{kind: pack, id: p, format: 1}")
    (tmp_path / name).write_bytes(data.encode() if isinstance(data, str) else data)
    problems = Problems()
    documents = read_layers(tmp_path, problems)[-1].documents
    return [each.data for each in documents if each.kind != "pack"], problems.in_order()


SAME = {
    "crlf.yaml": CLEAN.replace("\n", "\r\n"),
    "cr.yaml": CLEAN.replace("\n", "\r"),
    "bom.yaml": CLEAN.encode("utf-8-sig"),
    "utf16.yaml": CLEAN.encode("utf-16"),
    "dos_end.yaml": CLEAN + "\x1a",
    "no_last_newline.yml": CLEAN.rstrip(),
    "CAPITALS.YAML": CLEAN,
    "directive.yaml": "%YAML 1.2\n# mine\n---\n" + CLEAN + "...\n",
    "empty_documents.yaml": "---\n---\n" + CLEAN + "---\n# the end\n",
    "joined_with_boms.yaml": "\ufeff# one\n\ufeff---\n" + CLEAN,
    "merge.yaml": CLEAN.replace("duration_ms: 3000", "<<: {duration_ms: 3000, id: other}"),
    "pretty.json": PRETTY,
    "escaped.json": json.dumps(DATA, separators=(",", ":")),
    "tabs.json": json.dumps(DATA, indent="\t"),
    "list.json": json.dumps([DATA]),
    "utf16.json": PRETTY.encode("utf-16"),
    "linked.json": json.dumps({"$schema": "https://example.com/schema.json", **DATA}),
}


@pytest.mark.parametrize("name", SAME)
def test_reads_like_the_clean_file(tmp_path, name):
    assert read(tmp_path, name, SAME[name]) == ([DATA], [])


REFUSED = {
    "latin1.yaml": ("kind: buff\nid: Zoë\n".encode("latin-1"), 2, "save the file as UTF-8"),
    "utf16be_without_bom.yaml": (CLEAN.encode("utf-16-be"), 2, "tickwood recode"),
    "utf32.yaml": (CLEAN.encode("utf-32"), 1, "tickwood recode"),
    "tab.yaml": (CLEAN.replace("  ranks", "\tranks"), 5, "not tabs"),
    "no_break_space.yaml": (CLEAN.replace("kind: ", "kind:\xa0"), 2, "line 1 has U+00A0"),
    "fence.yaml": (f"```yaml\n{CLEAN}```\n", 1, "Markdown"),
    "conflict.yaml": (CLEAN + "<<<<<<< HEAD\na: 1\n=======\n>>>>>>> b\n", 8, "merge conflict"),
    "colon.yaml": (CLEAN + "sync: a: b\n", 8, "in quotes"),
    "comma.yaml": (CLEAN + "tree: {type: wait, ms: min(a[0], b)}\n", 8, "in quotes"),
    "control.yaml": (CLEAN + "sync: \x01\n", 8, "control character"),
    "tag.yaml": (CLEAN + "sync: !!python/name:len x\n", 8, "as a tag"),
    "alias.yaml": (CLEAN + "tags: &loop [*loop]\n", 8, "no finished anchor"),
    "twice.yaml": (CLEAN + "id: again\n", 8, "duplicate key 'id'; it is on line 2 too"),
    "nan.yaml": (CLEAN.replace("3000", ".nan"), 6, "not a finite number"),
    "overflow.yaml": (CLEAN.replace("3000", "1e999"), 6, "not a finite number"),
    "wide.yaml": (CLEAN.replace("buff", "\uff42\uff55\uff46\uff46"), 1, "did you mean 'buff'?"),
    "empty.yaml": ("", 1, "this file is empty"),
    "infinity.json": (PRETTY.replace("3000", "-Infinity"), 14, "not a finite number"),
    "twice.json": ('{"kind": "buff", "id": "a",\n"id": "b"}', 2, "duplicate key"),
    "comment.json": (PRETTY.replace("3000,", "3000, // long"), 14, "JSON has no comments"),
    "lines.json": ('{"kind": "buff", "id": "a"}\n{"kind": "buff"}', 2, "in one list"),
    "cut.json": (PRETTY[:-2], 15, "bad syntax"),
}


@pytest.mark.parametrize("name", REFUSED)
def test_names_the_cause(tmp_path, name):
    data, line, cause = REFUSED[name]
    [problem] = read(tmp_path, name, data)[1]
    assert (problem.file, problem.line) == (str(tmp_path / name), line)
    assert cause in problem.message


def parsed(text, name="a.yaml"):
    problems = Problems()
    documents = [data for data, _ in read_documents(text, name, problems)]
    return documents, [f"{each.line}:{each.column} {each.message}" for each in problems.in_order()]


def test_words_and_numbers_are_those_of_yaml_1_2():
    [data], _ = parsed("[no, on, 1:30, 010, 0x10, 1e3, 2024-01-02, ~, True]")
    assert data == ["no", "on", "1:30", 10, 16, 1000.0, "2024-01-02", None, True]


def test_json_text_may_hold_what_yaml_takes_for_a_line_break():
    text = "a\u2028b\x85c\x7f"
    assert parsed(json.dumps([text], ensure_ascii=False), "a.json") == ([[text]], [])


def test_a_syntax_error_hides_only_its_own_document():
    documents, problems = parsed("a: 1\n---\nb: 'open\n---\nc: [1\n---\nd: 1\nd: 2\n")
    assert documents == [{"a": 1}, {"d": 1}]
    assert documents[1].marks["d"][1:] == (7, 4)
    assert [each.split(":")[0] for each in problems] == ["4", "6", "8"]


def test_a_number_keeps_its_spelling_where_text_is_wanted(tmp_path):
    file = tmp_path / "a.yaml"
    file.write_text("{kind: unit, id: 007, describe: {name: 1.10}, radius: 1.10}")
    unit = load_pack(file).units["007"]
    assert (unit.describe["name"], unit.radius) == ("1.10", 1.1)


def test_a_comma_between_thousands_is_pointed_out(tmp_path):
    file = tmp_path / "a.yaml"
    file.write_text("{kind: level, id: a, progression: {experience: [1,050]}}")
    assert ["no comma" in each.message for each in check_pack(file)] == [True]


def test_an_empty_file_is_not_the_default_pack(tmp_path):
    (tmp_path / "a.yaml").write_text("\n")
    assert [each.severity for each in check_pack(tmp_path / "a.yaml")] == ["error"]


def test_a_linked_folder_is_not_skipped_in_silence(tmp_path):
    (tmp_path / "loop").symlink_to(tmp_path)
    [problem] = read(tmp_path, "a.yaml", CLEAN)[1]
    assert "link to a folder" in problem.message


def laughs(levels, seed="x"):
    lines = [f"a{n}: &a{n} [{', '.join([f'*a{n - 1}'] * 9)}]" for n in range(1, levels)]
    return "\n".join([f"a0: &a0 {seed}", *lines, ""])


def merges(levels):
    lines = [f"a{n}: &a{n} {{<<: [*a{n - 1}, *a{n - 1}]}}" for n in range(1, levels)]
    return "\n".join(["a0: &a0 {x: 1}", *lines, ""])


BOMBS = {
    "large": (lambda: "#" * (8 * 1024 * 1024 + 1), "8 MB"),
    "deep": (lambda: "[" * 1_000_000, "100 levels"),
    "deep by indent": (lambda: "".join(f"{' ' * n}a:\n" for n in range(500)), "100 levels"),
    "deep by alias": (
        lambda: f"a: &a {'[' * 60}{']' * 60}\nb: {'[' * 60}*a{']' * 60}",
        "100 levels",
    ),
    "aliases": (lambda: laughs(30), "100,000 nodes"),
    "aliases of a long text": (lambda: laughs(3, "x" * 100_000), "100,000 nodes"),
    "merges": (lambda: merges(60), "100,000 nodes"),
    "aliases in many documents": (lambda: f"---\n{laughs(6)}" * 99, "split it"),
    "long key": (lambda: f"? {'k' * 1_000_000}\n: 1", "200 characters"),
    "long id": (lambda: f"kind: buff\nid: {'k' * 1_000_000}", "200 characters"),
}


@pytest.mark.parametrize("name", BOMBS)
@pytest.mark.slow
def test_a_file_past_a_limit_is_refused_in_little_memory(tmp_path, name):
    make, cause = BOMBS[name]
    data = make().encode()
    tracemalloc.start()
    try:
        documents, problems = read(tmp_path, "a.yaml", data)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert documents == []
    assert any(cause in each.message for each in problems)
    assert max(len(each.message) for each in problems) < 1000
    assert peak < 20e6


def test_limits_are_exact():
    assert parsed("[" * 100 + "]" * 100)[1] == []
    assert "100 levels" in parsed("[" * 101 + "]" * 101)[1][0]
    hundreds = f"[&a [{'0,' * 99}], {'*a,' * 998} {'0,' * 99}"
    assert parsed(hundreds + "]")[1] == []
    assert "100,000 nodes" in parsed(hundreds + "0]")[1][0]


def test_aliases_are_limited_over_a_whole_pack(tmp_path):
    for number in range(50):
        (tmp_path / f"{number}.yaml").write_text(f"kind: buff\nid: b{number}\n{laughs(6)}")
    [problem] = read(tmp_path, "a.yaml", CLEAN)[1]
    assert "aliases add more than 1,000,000 nodes to the pack" in problem.message
