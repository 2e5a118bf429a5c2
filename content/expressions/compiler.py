"""Compiles an expression's text to a typed tree of `sim` expression nodes."""

from __future__ import annotations

import ast
import functools
import warnings
from collections.abc import Callable
from dataclasses import replace

from content.compile.names import TypedExpr
from content.compile.scenario import Comparison
from content.compile.site import Site
from content.expressions import lookup
from content.expressions.calls import compile_call
from content.expressions.ids import documents_by_id, whole_texts
from content.expressions.operators import combine, compare
from content.expressions.types import (
    ITEM_OF,
    LIST_OF,
    constant,
    constant_of,
    converted,
    describe_type,
    plain_number,
)
from content.problems import ReportedError, describe_value
from sim.expressions import operators
from sim.expressions.base import Constant, Expr, NumberConstant
from sim.expressions.names import Role
from sim.trees.blackboard import Key, KeyOfUnit

MAX_LENGTH = 2000
MAX_DEPTH = 50

_ARITHMETIC: dict[type, str] = {
    ast.Add: "+",
    ast.Sub: "-",
    ast.Mult: "*",
    ast.Div: "/",
    ast.FloorDiv: "//",
    ast.Mod: "%",
    ast.Pow: "**",
}
_ORDERINGS: dict[type, str] = {
    ast.Eq: "==",
    ast.NotEq: "!=",
    ast.Lt: "<",
    ast.LtE: "<=",
    ast.Gt: ">",
    ast.GtE: ">=",
    ast.Is: "==",
    ast.IsNot: "!=",
    ast.In: "in",
    ast.NotIn: "not in",
}


def _balanced(join: Callable[[Expr, Expr], Expr], parts: list[Expr]) -> Expr:
    """Join parts as a balanced tree, which evaluates in a chain's order with far less depth."""
    if len(parts) == 1:
        return parts[0]
    half = len(parts) // 2
    return join(_balanced(join, parts[:half]), _balanced(join, parts[half:]))


@functools.lru_cache(maxsize=4096)
def _syntax_tree(text: str) -> ast.expr:
    """Parse an expression, with a cache, since most are one of a few names such as `caster`."""
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        return ast.parse(text, mode="eval").body


class Compiler:
    """Compiles one expression, with a method named after each allowed class of `ast` node."""

    def __init__(self, text: str, site: Site) -> None:
        self.site = site
        self.text = " ".join(text.strip().splitlines())
        self.reads: list[Key] = []
        self.comparisons: list[Comparison] = []
        self._depth = 0

    def compile(self, want: str) -> Expr:
        return self.expect(self._parse(), want)

    def compile_texts(self) -> Expr:
        """Compile a list of texts, for which one text may stand."""
        return self._texts(self._parse())

    def compile_ids(self, kind: str, is_list: bool, is_applied: bool) -> Expr:
        """Compile an expression that gives an id, or a list of ids, to the definitions."""
        return self.ids(self._parse(), kind, is_list, is_applied)

    def _texts(self, node: ast.expr) -> Expr:
        given = self.visit(node, "list")
        if given.type == "text":
            text = constant_of(given.expr)
            return operators.MakeList([given.expr]) if text is None else Constant([text])
        if given.type not in ("texts", "empty"):
            self.site.refuse(f"expected text or a list of texts, not {describe_type(given.type)}")
        return given.expr

    def ids(self, node: ast.expr, kind: str, is_list: bool, is_applied: bool) -> Expr:
        """Compile a node that gives an id, or a list of ids, to the definitions."""
        ids = self._texts(node) if is_list else self.expect(node, "text")
        for quoted in whole_texts(node):
            self.site_of(quoted).mention(kind, str(quoted.value))
        return documents_by_id(kind, ids, self.site, is_applied)

    def _parse(self) -> ast.expr:
        if len(self.text) > MAX_LENGTH:
            self.site.refuse(
                f"this expression has {len(self.text):,} characters; the limit is {MAX_LENGTH:,}"
            )
        try:
            return _syntax_tree(self.text)
        except (SyntaxError, ValueError) as error:
            reason = error.msg if isinstance(error, SyntaxError) else str(error)
            if "never closed" in reason or "unmatched" in reason:
                reason += "; inside {...} or [...], put an expression with commas in quotes"
            self.site.refuse(f"cannot read the expression {describe_value(self.text)}: {reason}")
        except (RecursionError, MemoryError):
            self.site.refuse(f"this expression nests more than {MAX_DEPTH} deep")

    def source(self, node: ast.expr) -> str:
        """Return a node's text as written, since the parser rewrites some letters in names."""
        return self.text.encode()[node.col_offset : node.end_col_offset].decode()

    def site_of(self, node: ast.expr, tail: str = "") -> Site:
        """Return the site narrowed to a node, or to the `tail` that ends it, if a trace is kept."""
        if self.site.catalog.trace is None:
            return self.site
        end = node.end_col_offset or 0
        return replace(self.site, span=(end - len(tail.encode()) if tail else node.col_offset, end))

    def expect(self, node: ast.expr, want: str) -> Expr:
        """Compile a node as the type `want`, or report a type error."""
        given = self.visit(node, want)
        expr = converted(given, want)
        if expr is not None:
            return expr
        if given.type == "none" and want == "unit":
            return given.expr
        text = self.source(node)
        hint = f"; did you mean by_rank({text})?" if given.type == f"{want}s" == "numbers" else ""
        self.site.refuse(
            f"expected {describe_type(want)}, "
            f"but {describe_value(text)} is {describe_type(given.type)}{hint}"
        )

    def visit(self, node: ast.expr, want: str = "") -> TypedExpr:
        """Compile a node to its own type. `want` only settles what a written list means."""
        visit = getattr(self, f"_{type(node).__name__.lower()}", None)
        if visit is None:
            self.site.refuse(f"{describe_value(self.source(node))} is not allowed in an expression")
        if self._depth >= MAX_DEPTH:
            self.site.refuse(f"this expression nests more than {MAX_DEPTH} deep")
        self._depth += 1
        try:
            result: TypedExpr = visit(node, want)
        finally:
            self._depth -= 1
        return result

    def each(self, nodes: list[ast.expr], want: str = "") -> list[TypedExpr]:
        """Compile all nodes, even after a fault, so that one run reports every fault."""
        results = []
        for node in nodes:
            try:
                results.append(self.visit(node, want))
            except ReportedError:
                continue
        if len(results) < len(nodes):
            raise ReportedError
        return results

    def _constant(self, node: ast.Constant, want: str) -> TypedExpr:
        value = node.value
        if value is None or isinstance(value, bool):
            return constant(value, "none" if value is None else "bool")
        if isinstance(value, str):
            if not value.isprintable():
                self.site.refuse("text in an expression may not hold control characters")
            return constant(value, "text")
        return constant(plain_number(value, self.site), "number")

    def _name(self, node: ast.Name, want: str) -> TypedExpr:
        meaning = lookup.look_up(self.source(node), self.site_of(node))
        if isinstance(meaning.expr, Key):
            self.reads.append(meaning.expr)
        return meaning

    def _attribute(self, node: ast.Attribute, want: str) -> TypedExpr:
        of = self.visit(node.value)
        name = self.source(node).rsplit(".", 1)[1].strip()
        site = self.site_of(node, name)
        meaning = lookup.attribute(of, name, site)
        if isinstance(meaning.expr, KeyOfUnit) and isinstance(of.expr, Role):
            self.reads.append(lookup.unit_key(name, site))
        return meaning

    def _unaryop(self, node: ast.UnaryOp, want: str) -> TypedExpr:
        if isinstance(node.op, ast.Not):
            return TypedExpr(operators.Not(self.expect(node.operand, "bool")), "bool")
        if isinstance(node.op, ast.Invert):
            self.site.refuse("`~` is not allowed in an expression")
        operand = self.expect(node.operand, "number")
        if isinstance(node.op, ast.UAdd):
            return TypedExpr(operand, "number")
        if isinstance(operand, NumberConstant):
            return constant(0.0 - operand.constant, "number")
        return TypedExpr(operators.Arithmetic("-", NumberConstant(0.0), operand), "number")

    def _binop(self, node: ast.BinOp, want: str) -> TypedExpr:
        signs: list[str] = []
        operands: list[ast.expr] = []
        first: ast.expr = node
        while isinstance(first, ast.BinOp):
            if type(first.op) not in _ARITHMETIC:
                self.site.refuse(
                    f"the operator in {describe_value(self.source(first))} is not allowed"
                )
            signs.insert(0, _ARITHMETIC[type(first.op)])
            operands.insert(0, first.right)
            first = first.left
        result, *rest = self.each([first, *operands], want)
        if all(each.type == "number" for each in (result, *rest)):
            if len(rest) == 1:
                return TypedExpr(
                    operators.Arithmetic(signs[0], result.expr, rest[0].expr), "number"
                )
            steps = [(sign, each.expr) for sign, each in zip(signs, rest, strict=True)]
            return TypedExpr(operators.ArithmeticChain(result.expr, steps), "number")
        if len(rest) + self._depth > MAX_DEPTH:
            self.site.refuse(f"this expression nests more than {MAX_DEPTH} deep")
        for sign, right in zip(signs, rest, strict=True):
            result = combine(sign, result, right, self.site)
        return result

    def _boolop(self, node: ast.BoolOp, want: str) -> TypedExpr:
        tests = []
        for value, part in zip(node.values, self.each(node.values), strict=True):
            test = converted(part, "bool")
            if test is None:
                text = describe_value(self.source(value))
                self.site.refuse(
                    f"expected true or false, but {text} is {describe_type(part.type)}"
                )
            tests.append(test)
        join = operators.And if isinstance(node.op, ast.And) else operators.Or
        return TypedExpr(_balanced(join, tests), "bool")

    def _compare(self, node: ast.Compare, want: str) -> TypedExpr:
        nodes = [node.left, *node.comparators]
        is_search = isinstance(node.ops[0], ast.In | ast.NotIn)
        sides = self.each(nodes, "list" if is_search else "")
        if self.site.catalog.trace is not None:
            self._mention_ids(nodes, sides)
        tests = [
            compare(_ORDERINGS[type(operator)], sides[index], sides[index + 1], self.site)
            for index, operator in enumerate(node.ops)
        ]
        return self.explained(_balanced(operators.And, tests), nodes, [s.expr for s in sides])

    def _mention_ids(self, nodes: list[ast.expr], sides: list[TypedExpr]) -> None:
        """Record text that is compared with an id, as in `event.skill == "ember"`, as an id."""
        for kind in filter(None, (lookup.kind_of_id(side.expr) for side in sides)):
            for node in nodes:
                for item in node.elts if isinstance(node, ast.List | ast.Tuple) else [node]:
                    if isinstance(item, ast.Constant) and isinstance(item.value, str):
                        lookup.mention_text(kind, item.value, self.site_of(item))

    def explained(self, test: Expr, nodes: list[ast.expr], sides: list[Expr]) -> TypedExpr:
        """Record a comparison with the text of its sides, for failure messages."""
        texts = [self.source(node) for node in nodes]
        self.comparisons.append(Comparison(test, list(zip(texts, sides, strict=True))))
        return TypedExpr(test, "bool")

    def _ifexp(self, node: ast.IfExp, want: str) -> TypedExpr:
        condition = self.expect(node.test, "bool")
        then, otherwise = self.each([node.body, node.orelse], want)
        for type in (then.type, otherwise.type):
            first, second = (
                each.expr if each.type == "none" else converted(each, type)
                for each in (then, otherwise)
            )
            if first is not None and second is not None and type != "event":
                return TypedExpr(operators.Conditional(condition, first, second), type)
        self.site.refuse(
            f"one branch of `if` is {describe_type(then.type)} "
            f"and the other {describe_type(otherwise.type)}"
        )

    def _list(self, node: ast.List | ast.Tuple, want: str) -> TypedExpr:
        items = self.each(node.elts)
        if not items:
            return constant([], "empty")
        types = {item.type for item in items}
        if types == {"number"} and len(items) == 2 and want not in ("numbers", "list"):
            return TypedExpr(operators.MakePoint(items[0].expr, items[1].expr), "point")
        type = "point" if want == "points" or "point" in types else items[0].type
        elements = [each for item in items if (each := converted(item, type)) is not None]
        if len(elements) < len(items) or type not in LIST_OF:
            self.site.refuse("a list holds only numbers, only texts, only points or only units")
        values = [constant_of(each) for each in elements]
        whole = operators.MakeList(elements) if None in values else Constant(values)
        return TypedExpr(whole, LIST_OF[type])

    _tuple = _list

    def _subscript(self, node: ast.Subscript, want: str) -> TypedExpr:
        among = self.visit(node.value, "list")
        if among.type not in ITEM_OF:
            self.site.refuse(f"only a list can be indexed, not {describe_type(among.type)}")
        index = self.expect(node.slice, "number")
        return TypedExpr(operators.ListItem(among.expr, index), ITEM_OF[among.type])

    def _call(self, node: ast.Call, want: str) -> TypedExpr:
        return compile_call(self, node)

    def note_ranks(self, text: str, tiers: Expr) -> None:
        """Record the length of a `by_rank` list, to be checked against the skill's ranks."""
        variants = (
            [tiers.then, tiers.otherwise] if isinstance(tiers, operators.Conditional) else [tiers]
        )
        for variant in variants:
            if isinstance(ranks := constant_of(variant), list):
                self.site.owner.rank_lists.append((text, len(ranks), self.site.mark))
