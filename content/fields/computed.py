"""Defines the fields of nodes and effects whose ids and tags may be computed as the tree runs.

Each exports an expression. sim/expressions/ids.py reads those that name documents.
"""

from __future__ import annotations

from typing import Any, cast

from content.compile.scheme import REQUIRED, Field
from content.compile.site import Site
from content.expressions.compiler import Compiler
from content.expressions.field_values import expression_source
from content.expressions.types import constant_of
from content.fields.kinds import ComputedText, ListOf
from content.fields.references import AppliedBuff, BuffId, SkillId, UnitId
from sim.expressions.base import Constant, Expr
from sim.expressions.operators import MakeList


class ComputedId(Field[Expr]):
    """Base of the fields that take a document's id, or `{expression: ...}`."""

    kind = ""
    fixed: type[Field[Any]]  # what reads an id that is written out

    def export(self, data: object, site: Site) -> Expr:
        source = expression_source(data)
        if source is None:
            return Constant(self.fixed().export(data, site))
        return self.compile(source, False, site)

    def compile(self, source: str, is_list: bool, site: Site) -> Expr:
        """Compile an expression that gives one id, or a list of them."""
        is_applied = self.fixed is AppliedBuff
        return Compiler(source, site).compile_ids(self.kind, is_list, is_applied)


class ComputedBuff(ComputedId):
    """Takes a buff or an item that is looked for or removed."""

    takes = "buff id"
    kind = "buff"
    fixed = BuffId


class ComputedAppliedBuff(ComputedBuff):
    """Takes a buff or an item that is applied, and so counts as used."""

    fixed = AppliedBuff


class ComputedSkill(ComputedId):
    """Takes a skill."""

    takes = "skill id"
    kind = "skill"
    fixed = SkillId


class ComputedUnit(ComputedId):
    """Takes a kind of unit."""

    takes = "unit id"
    kind = "unit"
    fixed = UnitId


class ComputedList(Field[Expr]):
    """Takes a list of ids or texts. Any item may be computed, and so may the whole list."""

    def __init__(
        self,
        item: ComputedId | ComputedText,
        help: str = "",
        default: object = REQUIRED,
        *,
        at_least: int = 0,
    ) -> None:
        super().__init__(help, default)
        self.written = ListOf(item, at_least=at_least)
        self.takes = self.written.takes

    def export(self, data: object, site: Site) -> Expr:
        source, item = expression_source(data), self.written.item
        if source is None:
            items = self.written.export(data, site)
            values = [constant_of(each) for each in items]
            return MakeList(items) if None in values else Constant(values)
        if isinstance(item, ComputedId):
            return item.compile(source, True, site)
        return Compiler(source, site).compile_texts()


def fixed_texts(texts: Expr) -> list[str] | None:
    """Return the texts of a `ComputedList` if they are known at load, or else None."""
    return cast("list[str] | None", constant_of(texts))
