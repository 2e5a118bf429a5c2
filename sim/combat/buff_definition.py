"""A kind of buff, and the base of its effects."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final, final

from mypy_extensions import mypyc_attr

from sim.core.scope import Layout, ScopeDefinition
from sim.core.state import Definition

if TYPE_CHECKING:
    from sim.combat.blow import Blow
    from sim.combat.buff import Buff
    from sim.combat.skill_definition import SkillDefinition
    from sim.expressions.base import Expr
    from sim.trees.definition import TreeDefinition
    from sim.trees.signals import Signal, SignalKind
    from sim.units.stats import StatSheet

STACKINGS: Final = ("refresh", "independent", "extend", "replace", "ignore")
SYNCS: Final = ("all", "owner", "none")
EMITTED_FIELDS: Final = {"source": "unit", "target": "unit", "stacks": "number"}


@final
class BuffDefinition(ScopeDefinition):
    """Made empty and then filled, because documents refer to one another in circles."""

    def __init__(self, id: str) -> None:
        super().__init__(Layout())
        self.id = id
        self.describe: dict[str, object] = {}
        self.skill: SkillDefinition | None = None  # the one whose document defines it
        self.duration_ms: Expr | None = None
        self.max_stacks: Expr | None = None
        self.stacking = "refresh"
        self.per_caster = True
        self.survives_death = False
        self.sync = "all"
        self.tags: list[str] = []
        self.effects: list[Effect] = []
        self.links: list[BuffDefinition] = []
        self.emits: list[SignalKind] = []
        self.tree: TreeDefinition | None = None
        self.on_added: TreeDefinition | None = None
        self.on_stacked: TreeDefinition | None = None
        self.on_expired: TreeDefinition | None = None
        self.on_removed: TreeDefinition | None = None
        # What its effects declare in `Effect.link`, so that only those that care are asked.
        self.changes_stats = False
        self.states = 0
        self.slows = False
        self.intercepts = 0
        self.heard_builtins = 0
        self.listens = False
        self.immunities: list[str] = []
        self.shield_slots: list[int] = []

    def add_effect(self, effect: Effect) -> None:
        self.effects.append(effect)
        effect.link(self)

    def reserve(self, effect: Effect, name: str, default: object = None) -> int:
        """A slot of each instance for `effect`'s own use."""
        return self.layout.add(f"{effect.ref}#{name}", default)


@mypyc_attr(allow_interpreted_subclasses=True)
class Effect(Definition):
    """One thing that a buff does. Shared like a node, so its state goes in the buff's slots.

    A hook that raises `ContentFault` is logged once and skipped.
    """

    def link(self, definition: BuffDefinition) -> None:
        """Reserve slots and declare interests, once, at load."""

    def on_added(self, buff: Buff) -> None:
        """A new instance is on its holder."""

    def evaluate(self, buff: Buff) -> None:
        """It is new, or its stacks have changed: work out what `contribute` will add."""

    def on_applied(self, buff: Buff) -> None:
        """Each application, the first included."""

    def on_removed(self, buff: Buff) -> None:
        """Release what `on_added` took."""

    def wake(self, buff: Buff) -> None:
        """A timer armed with `Buff.arm` is due."""

    def contribute(self, buff: Buff, sheet: StatSheet) -> None:
        """Add to the holder's stats. Needs `changes_stats`, and must not fail."""

    def hear(self, buff: Buff, signal: Signal) -> bool:
        """Needs `listens`. True prevents the death that `signal` warns of."""
        return False

    def intercept(self, buff: Buff, blow: Blow, of: int, outgoing: bool) -> None:
        """Needs the bit `of` in `intercepts`."""
