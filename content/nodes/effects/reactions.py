"""Defines the effects that react: listeners and intercepts."""

from __future__ import annotations

from typing import Any

from content.compile.site import Site
from content.fields.computed import ComputedAppliedBuff, ComputedList
from content.fields.kinds import Amount, Flag, Test, Word
from content.fields.references import AwaitedEvent
from content.nodes.arguments import bind_payload
from content.nodes.base import EffectScheme, TreeField
from sim.model.signals import DAMAGED, DYING, STRUCK, SignalKind
from sim.nodes.effects import reactions


class Reaction(EffectScheme):
    """Base of the effects that react to an event, with its payload in scope as `event`."""

    def event_kind(self) -> SignalKind | None:
        raise NotImplementedError

    def site_for(self, name: str, site: Site) -> Site:
        return site if name in ("event", "of") else self._with_payload(site)

    def _with_payload(self, site: Site) -> Site:
        if not hasattr(self, "payload"):
            self.names = site.names.inner()
            self.payload = bind_payload(self, self.names, "event", self.event_kind())
        return site.with_names(self.names)

    def arguments(self) -> dict[str, Any]:
        return {**self.exported(), "payload": self.payload}


_TEST_HELP = "Judged the moment it happens, with the payload as `event`."
_ADD_HELP = "Buffs to add to the holder."
_TREE_HELP = "Runs with the payload as `event`, and the other party as `target`."
_CONSUME_HELP = "Whether each reaction uses up one stack."


class Listen(Reaction, type="listen", runtime=reactions.Listen):
    """Reacts to an event that the holder causes or suffers. What it deals is a `reaction`."""

    event = AwaitedEvent("A built-in event, a buff's `emits`, or one sent to the holder.")
    test = Test(_TEST_HELP).optional()
    add = ComputedList(ComputedAppliedBuff(), _ADD_HELP, [])
    tree = TreeField(_TREE_HELP, "target").optional()
    consume = Flag(_CONSUME_HELP, False)
    hears_reactions = Flag("Whether it hears damage and healing tagged `reaction`.", False)
    prevents_death = Flag("With `dying`: the holder stays alive, at 1 health.", False)

    def event_kind(self) -> SignalKind | None:
        return vars(self).get("event")

    def arguments(self) -> dict[str, Any]:
        if self.prevents_death and self.event is not DYING:
            self.site.refuse("`prevents_death` needs `event: dying`", self.mark_of("event"))
        return super().arguments()


class Intercept(Reaction, type="intercept", runtime=reactions.Intercept):
    """Scales or cancels damage or healing, or cancels all that an enemy's cast does on one tick."""

    of = Word(
        reactions.INTERCEPTABLE,
        "What it catches. A cancelled `attack` misses, and has no on-hit effects."
        " A cancelled `projectile` of another team ends without its hit.",
        "damage",
    )
    direction = Word(("in", "out"), "What the holder takes, or what it deals.", "in")
    test = Test(
        _TEST_HELP + " Its fields are those of `damaged`, or for a projectile of `struck`."
    ).optional()
    scale = Amount("Multiplies the amount.", 1, low=0)
    offset = Amount("Is then added to it.", 0)
    cancel = Flag("Whether it is stopped altogether.", False)
    reflect = Flag("With `of: projectile`: it flies back, as the holder's own.", False)
    add = ComputedList(ComputedAppliedBuff(), _ADD_HELP, [])
    tree = TreeField(_TREE_HELP, "target").optional()
    consume = Flag(_CONSUME_HELP, False)

    def event_kind(self) -> SignalKind | None:
        return STRUCK if vars(self).get("of") == "projectile" else DAMAGED

    def arguments(self) -> dict[str, Any]:
        if self.of == "projectile" and (self.has("scale") or self.has("offset")):
            self.site.refuse("a projectile has no amount: scale its damage with `of: damage`")
        if self.reflect and (self.of != "projectile" or self.direction != "in"):
            self.site.refuse("`reflect` needs `of: projectile` and `direction: in`")
        if self.of == "attack" and (self.has("scale") or self.has("offset")):
            self.site.refuse("an attack only hits or misses: scale its damage with `of: damage`")
        if self.of == "skill_hit" and (self.has("scale") or self.has("offset")):
            self.site.refuse("a skill's hit has no amount: scale its damage with `of: damage`")
        return super().arguments()
