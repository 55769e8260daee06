"""Finds a function, class or constant in source code, and reduces it to what a formatter would leave alone."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cache, lru_cache
from importlib import import_module
from typing import TYPE_CHECKING

from hardwon.model.record import Record
from hardwon.model.wording import word_set
from hardwon.model.workspace.languages import language_of

if TYPE_CHECKING:
    from tree_sitter import Node, Parser

_PARSED = ("python", "javascript", "typescript", "go", "rust", "java")
_DEFINITIONS = word_set(
    "function_definition class_definition assignment "
    "function_declaration generator_function_declaration class_declaration abstract_class_declaration "
    "method_definition variable_declarator interface_declaration type_alias_declaration enum_declaration "
    "public_field_definition field_definition internal_module "
    "method_declaration type_spec const_spec var_spec "
    "function_item function_signature_item struct_item enum_item trait_item impl_item const_item static_item "
    "type_item mod_item macro_definition "
    "record_declaration constructor_declaration"
)
_VARIABLES = ("assignment", "variable_declarator", "var_spec", "const_spec")


class Symbol(Record):
    """A definition in source code, with its lines and its syntax node."""

    names: tuple[str, ...]  # from the outermost
    first_line: int
    last_line: int
    node: Node


def can_parse(path: str) -> bool:
    return language_of(path) in _PARSED


def find_symbols(path: str, source: str, name: str) -> list[Symbol]:
    """Return the outermost symbols with this name, which may be qualified, as `Cart.total`. Overloads come together."""
    found = [symbol for symbol in symbols_in(path, source) if is_called(symbol.names, name)]
    depth = min((len(symbol.names) for symbol in found), default=0)
    return [symbol for symbol in found if len(symbol.names) == depth]


def is_called(names: tuple[str, ...], name: str) -> bool:
    """Return whether `total` or `Cart.total` means the symbol that has these names, from the outermost."""
    wanted = tuple(re.split(r"\.|::|#", name.removesuffix("()")))
    return names[-len(wanted) :] == wanted


def symbols_at(path: str, source: str, line: int) -> list[Symbol]:
    """Return the symbols around a line, the innermost last."""
    return [symbol for symbol in symbols_in(path, source) if symbol.first_line <= line <= symbol.last_line]


def essence(symbols: list[Symbol]) -> str:
    """Return the symbols' tokens and the shape of their blocks.

    Comments, layout, separators and the style of quotes are left out.
    """
    tokens: list[str] = []
    stack: list[Node | str] = [symbol.node for symbol in reversed(symbols)]
    while stack:
        node = stack.pop()
        if isinstance(node, str):
            tokens.append(node)
        elif "string" in node.type or not node.child_count:
            if "comment" not in node.type and node.type not in (",", ";"):
                tokens.append(_text(node).replace("'", '"'))
        elif "comment" not in node.type:
            if node.type == "block":
                stack.append("<end>")
            stack += reversed(node.children)
    return " ".join(tokens)


@lru_cache(maxsize=16)
def symbols_in(path: str, source: str) -> list[Symbol]:
    """Return every definition in a file but local variables. A language that has no parser here gives none."""
    if not can_parse(path):
        return []
    parser = _parser(language_of(path), path.endswith("x"))
    return list(_definitions(parser.parse(source.encode(errors="replace")).root_node))


def _definitions(root: Node) -> Iterator[Symbol]:
    stack: list[tuple[Node, tuple[str, ...], bool]] = [(root, (), False)]
    while stack:
        node, outer, in_function = stack.pop()
        is_local = in_function and node.type in _VARIABLES
        if node.type in _DEFINITIONS and not is_local and (own := _names(node)):
            outer = (*outer, *own)
            whole = node.parent if node.parent and node.parent.type == "decorated_definition" else node
            yield Symbol(outer, whole.start_point[0] + 1, whole.end_point[0] + 1, whole)
        in_function = in_function or _is_a_function(node.type)
        # A definition has at least its name inside it.
        stack += [(child, outer, in_function) for child in reversed(node.named_children) if child.child_count]


@cache
def _is_a_function(node_type: str) -> bool:
    return any(word in node_type for word in ("function", "method", "constructor"))


def _names(node: Node) -> tuple[str, ...]:
    named = next(filter(None, map(node.child_by_field_name, ("name", "left", "property", "type"))), None)
    name = _text(named).partition("<")[0] if named else ""
    if receiver := node.child_by_field_name("receiver"):  # a Go method belongs to its receiver's type
        return (*re.findall(r"\w+", _text(receiver).partition("[")[0])[-1:], name)
    return (name,) if name else ()


def _text(node: Node) -> str:
    return (node.text or b"").decode(errors="replace")


@cache
def _parser(language: str, has_markup: bool) -> Parser:
    from tree_sitter import Language, Parser

    loader = "language"
    if language == "typescript":
        loader = "language_tsx" if has_markup else "language_typescript"
    return Parser(Language(getattr(import_module(f"tree_sitter_{language}"), loader)()))
