"""Defines the nodes that send and wait for game events."""

from __future__ import annotations

from typing import Any

from content.compile.names import NameScope
from content.compile.site import Site
from content.expressions.field_values import compile_field_value
from content.fields.kinds import Arguments, Raw, Test, Text
from content.fields.references import AwaitedEvent, EventName
from content.nodes.arguments import bind_payload, compile_arguments
from content.nodes.base import Child
from content.nodes.flow.base import DataFlow
from content.problems import fold_name
from sim.nodes.flow import messages
from sim.trees.blackboard import SlotKey


class Listening(DataFlow):
    """Base of the nodes that wait for an event and name its payload."""

    event = AwaitedEvent("The event.")
    as_ = Text("The name of its payload.", "event")

    def bind(self, names: NameScope, role: str = "payload") -> SlotKey:
        name = vars(self).get("as_", "event")
        return bind_payload(self, names, name, vars(self).get("event"), role)


class OnEvent(Listening, type="on_event", runtime=messages.OnEvent):
    """Runs its child once for each such event, in order, losing none. It never finishes."""

    child = Child("Its result is ignored.")

    def site_for(self, name: str, site: Site) -> Site:
        if name != "child":
            return site
        names = site.names.inner()
        self.payload = self.bind(names)
        return site.with_names(names)

    def arguments(self) -> dict[str, Any]:
        return {"event": self.event, "payload": self.payload, "child": self.child}


class WaitEvent(Listening, type="wait_event", runtime=messages.WaitEvent):
    """Succeeds on the first such event. The nodes after it can read the payload."""

    test = Test("Events that fail this are passed over. It can read the payload.").optional()
    tested: SlotKey | None = None

    def site_for(self, name: str, site: Site) -> Site:
        if name != "test":
            return site
        names = site.names.inner()
        self.tested = self.bind(names, "tested")
        return site.with_names(names)

    def export_fields(self, early: bool = False) -> None:
        super().export_fields(early)
        self.payload = self.bind(self.site.names)

    def arguments(self) -> dict[str, Any]:
        return {
            "event": self.event,
            "payload": self.payload,
            "test": self.test,
            "tested": self.tested,
        }


class SendEvent(DataFlow, type="send_event", runtime=messages.SendEvent):
    """Sends an event to the trees and buffs of units, or to the level's trees."""

    on_client = False
    event = EventName("One that is declared under `events`.")
    to = Raw("Units, or `level`. By default the tree's holder, or else the level.").optional()
    payload = Arguments("A value for each of the event's fields.").optional()

    def arguments(self) -> dict[str, Any]:
        site = self.site
        site.catalog.sent_events.add(self.event)
        if self.event.bit:
            site.refuse(f"only the game sends {self.event.name!r}", self.mark_of("event"))
        to_level = self.to == "level" or (
            isinstance(self.to, str)
            and fold_name(self.to) == "level"
            and not site.names.find(self.to)
        )
        to = None
        if self.to is not None and not to_level:
            to = compile_field_value(self.to, "units", site.at("to", self.mark_of("to")))
        fields = self.event.fields
        at = site.at("payload", self.mark_of("payload"))
        values = compile_arguments(fields, f"event {self.event.name!r}", self.payload, at)
        if missing := [name for name in fields if name not in values]:
            at.refuse(f"event {self.event.name!r} needs {', '.join(missing)} in `payload`")
        payload = [values[name] for name in fields]
        return {"event": self.event, "to": to, "to_level": to_level, "payload": payload}
