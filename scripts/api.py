"""Holds the public headers to what earlier releases promised. See docs/limits.md.

It lists what include/wend declares, one fact a line, and fails if a line of any
tests/promises/*/api.txt is no longer true. With --list it prints today's lines, for a new release.
"""

import json
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

Node = dict[str, Any]

FUNCTIONS = {"FunctionDecl", "CXXMethodDecl", "CXXConstructorDecl", "CXXConversionDecl"}
NOT_PROMISED = "For wend's own use"


def syntax_trees(source: str, name_part: str) -> Iterator[Node]:
    """Clang's trees of the outermost declarations that have `name_part` in their names."""
    text = subprocess.run(
        ["clang++-19", "-std=c++20", "-Iinclude", "-fsyntax-only", "-xc++", "-"]
        + ["-Xclang", "-ast-dump=json", "-Xclang", f"-ast-dump-filter={name_part}"],
        input=source, stdout=subprocess.PIPE, text=True, check=True,
    ).stdout
    decoder = json.JSONDecoder()
    at = text.find("{")
    while at >= 0:
        tree, end = decoder.raw_decode(text, at)
        yield tree
        at = text.find("{", end)


def children(node: Node, *kinds: str) -> list[Node]:
    return [child for child in node.get("inner", []) if not kinds or child.get("kind") in kinds]


def type_of(node: Node) -> str:
    return str(node["type"]["qualType"])


def is_promised(node: Node) -> bool:
    comments = json.dumps(children(node, "FullComment"))
    return not (node.get("isImplicit") or node.get("name") == "detail" or NOT_PROMISED in comments)


def calls(node: Node, name: str) -> Iterator[str]:
    """A line for each number of arguments, so that a parameter with a default may be added."""
    if node.get("explicitlyDeleted"):
        return
    parameters = children(node, "ParmVarDecl")
    signature = type_of(node)
    result = signature[: signature.index("(")].strip()
    marks = " const" if ") const" in signature else ""
    marks += " static" if node.get("storageClass") == "static" else ""
    marks += " virtual" if node.get("virtual") else ""
    needed = sum("init" not in parameter for parameter in parameters)
    # An override must match every parameter, so a virtual function cannot gain one.
    if node.get("virtual"):
        yield f"{name} has {len(parameters)} parameters"
    for count in range(needed, len(parameters) + 1):
        yield f"{name}({', '.join(map(type_of, parameters[:count]))}){marks} -> {result}"


def enumerators(node: Node, scope: str) -> Iterator[str]:
    value = 0
    for constant in children(node, "EnumConstantDecl"):
        given = children(constant, "ImplicitCastExpr", "ConstantExpr")
        while given and "value" not in given[0]:
            given = children(given[0])
        value = int(given[0]["value"]) if given else value
        yield f"{scope}{constant['name']} = {value}"
        value += 1


def members(node: Node, name: str) -> Iterator[str]:
    yield f"{name} is a type"
    for base in node.get("bases", []):
        yield f"{name} is a {type_of(base)}"
    public = node["tagUsed"] != "class"
    fields = 0
    for child in children(node):
        if child["kind"] == "AccessSpecDecl":
            public = child["access"] != "private"
        elif child["kind"] == "FriendDecl":
            for friend in children(child, "FunctionDecl"):
                yield from facts(friend, f"{name} friend ")
        elif public and child["kind"] == "FieldDecl" and is_promised(child):
            # Aggregates are filled in by position, and C structs are laid out by it.
            yield f"{name}::{child['name']} is field {fields}: {type_of(child)}"
            fields += 1
        elif public:
            yield from facts(child, f"{name}::")
    pure = [method["name"] for method in children(node, "CXXMethodDecl") if method.get("pure")]
    if pure:
        yield f"{name} needs only {', '.join(sorted(pure))}"


def facts(node: Node, scope: str) -> Iterator[str]:
    if not is_promised(node):
        return
    kind, name = node["kind"], scope + node.get("name", "")
    if kind == "NamespaceDecl":
        for child in children(node):
            yield from facts(child, f"{name}::")
    elif kind in ("ClassTemplateDecl", "FunctionTemplateDecl"):
        # Those after the first are its instantiations.
        yield from facts(children(node, "CXXRecordDecl", *FUNCTIONS)[0], scope)
    elif kind in ("CXXRecordDecl", "ClassTemplatePartialSpecializationDecl"):
        if node.get("completeDefinition"):
            yield from members(node, name)
    elif kind == "EnumDecl":
        yield from enumerators(node, f"{name}::" if "name" in node else scope)
    elif kind in FUNCTIONS:
        yield from calls(node, name)
    elif kind in ("VarDecl", "TypeAliasDecl", "TypedefDecl"):
        yield f"{name}: {type_of(node)}"
    elif kind in ("ConceptDecl", "UsingDecl"):
        yield f"{name} is declared"


def declared() -> set[str]:
    headers = sorted(path.relative_to("include").as_posix() for path in Path("include").rglob("*.h*"))
    promised = [header for header in headers if "/detail/" not in header]
    lines = {f"<{header}> is a header" for header in promised}
    # The C header goes in a namespace, which brings its unnamed enums through the filter.
    source = "#include <stddef.h>\n#include <stdint.h>\nnamespace wend_c {\n#include <wend/wend.h>\n}\n"
    source += "".join(f"#include <{header}>\n" for header in promised)
    for tree in syntax_trees(source, "wend"):
        if tree.get("name") == "wend_c":
            for block in children(tree, "LinkageSpecDecl"):
                lines.update(line for child in children(block) for line in facts(child, ""))
        elif tree["kind"] == "NamespaceDecl" and "/detail/" not in tree["loc"]["file"]:
            lines.update(facts(tree, ""))
    return lines


def main() -> int:
    today = declared()
    if sys.argv[1:] == ["--list"]:
        print("\n".join(sorted(today)))
        return 0
    releases = sorted(Path("tests/promises").glob("*/api.txt"))
    broken = [
        f"{path}:{number}: no longer true: {line}"
        for path in releases
        for number, line in enumerate(path.read_text(encoding="utf-8").splitlines(), 1)
        if line not in today
    ]
    if not releases:
        broken.append("tests/promises holds no api.txt")
    print("\n".join(broken) or "api: every promise holds")
    return 1 if broken else 0


if __name__ == "__main__":
    sys.exit(main())
