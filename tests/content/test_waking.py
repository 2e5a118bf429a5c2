"""`check` warns of a test that nothing would ever try again."""

import pytest

from support.packs import loaded_from

PACK = """
kind: scenario
id: waits
units: {{hero: {{unit: dummy}}}}
blackboard: {{alarm: false}}
tree: {node}
until_ms: 100
"""


@pytest.mark.parametrize(
    ("node", "warns"),
    [
        ("{type: wait_for, test: now_ms() > 500}", True),
        ("{type: wait_for, test: now_ms() > 500, every_ms: 100}", False),
        ("{type: wait_for, test: alarm}", False),
        ("{type: condition, test: now_ms() < 5, stops: self, child: {type: wait, ms: 90}}", True),
        ("{type: condition, test: now_ms() < 5, child: {type: wait, ms: 90}}", False),
    ],
)
def test_a_test_of_the_world_needs_polling(node, warns):
    warnings = loaded_from(PACK.format(node=node)).warnings
    assert any("every_ms" in str(each) for each in warnings) == warns
