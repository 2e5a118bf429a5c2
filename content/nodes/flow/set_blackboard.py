"""Defines `set_blackboard`, which writes a key."""

from __future__ import annotations

from typing import Any

from content.expressions import lookup
from content.fields.keys import assignment
from content.fields.kinds import OneUnit, Raw, Reference
from content.nodes.flow.base import DataFlow
from sim.nodes.flow import set_blackboard
from sim.trees.blackboard import Key, KeyOfUnit


class SetBlackboard(DataFlow, type="set_blackboard", runtime=set_blackboard.SetBlackboard):
    """Writes a key. Its watchers run once this tree has done all that it does at once."""

    key = Reference("key", "The key.")
    value = Raw("Of the key's type. Left out, it unsets the key.").optional()
    on = OneUnit("For a unit key: whose. By default the tree's own unit.").optional()

    def arguments(self) -> dict[str, Any]:
        at = self.site.at("key", self.mark_of("key"))
        key: Key
        if self.on is None:
            key = lookup.look_up_key(self.key, at, to_write=True)
        else:
            key = KeyOfUnit(self.on, lookup.unit_key(self.key, at))
        written = assignment(key, self.value, self.site.at("value", self.mark_of("value")))
        return {"key": key, "value": written.value}
