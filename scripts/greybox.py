"""Writes the two glTF levels of examples/greybox. Each is one cube, placed and scaled many times."""

import base64
import json
import struct
from pathlib import Path

Vector = tuple[float, float, float]
Node = dict[str, object]

# Each digit is a corner of the cube, with a bit for each axis.
CORNERS = "023031457476015054267273046062137175"


def box(name: str, low: Vector, high: Vector, **extras: str) -> Node:
    node: Node = {
        "name": name,
        "mesh": 0,
        "translation": [round((a + b) / 2, 3) for a, b in zip(low, high)],
        "scale": [round(b - a, 3) for a, b in zip(low, high)],
    }
    return node | {"extras": extras} if extras else node


def yard(gap: float) -> list[Node]:
    """A key lies on a tower beyond a gap, and opens the gate that is behind the start."""
    key: Node = box("Key", (15 + gap, 1.6, 2.9), (15.3 + gap, 1.7, 3.1), key="red")
    return [
        box("Yard", (0, -1, 0), (11, 0, 6)),
        box("Island", (11 + gap, -1, 0), (17 + gap, 0, 6)),
        box("Tower", (14 + gap, 0, 1.5), (17 + gap, 0.8, 4.5)),
        box("Wall", (4, 0, -3), (4.3, 4, 2.4)),
        box("Wall.001", (4, 0, 3.6), (4.3, 4, 9)),
        box("Lintel", (4, 2.2, 2.4), (4.3, 4, 3.6)),
        box("Gate", (4.1, 0, 2.4), (4.2, 2.2, 3.6), key="red"),
        key,
        {"name": "Start", "translation": [7, 0, 3]},
        {"name": "Exit", "translation": [1.5, 0, 3]},
    ]


def text_of(nodes: list[Node]) -> str:
    numbers = [(int(corner) >> axis & 1) - 0.5 for corner in CORNERS for axis in range(3)]
    data = struct.pack(f"<{len(numbers)}f", *numbers)
    uri = "data:application/octet-stream;base64," + base64.b64encode(data).decode()
    accessor = {"bufferView": 0, "componentType": 5126, "count": len(CORNERS), "type": "VEC3"}
    parts: dict[str, object] = {
        "asset": {"version": "2.0"},
        "scenes": [{"nodes": list(range(len(nodes)))}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
        "accessors": [accessor | {"min": [-0.5] * 3, "max": [0.5] * 3}],
        "bufferViews": [{"buffer": 0, "byteLength": len(data)}],
        "buffers": [{"byteLength": len(data), "uri": uri}],
    }
    listed = ",\n".join("    " + json.dumps(node) for node in nodes)
    rest = ",\n".join(f'  "{name}": {json.dumps(part)}' for name, part in parts.items())
    return f'{{\n  "nodes": [\n{listed}\n  ],\n{rest}\n}}\n'


def main() -> None:
    folder = Path(__file__).resolve().parent.parent / "examples" / "greybox"
    for name, gap in (("sound", 2.5), ("broken", 4.5)):
        (folder / f"{name}.gltf").write_text(text_of(yard(gap)), encoding="utf-8")


if __name__ == "__main__":
    main()
