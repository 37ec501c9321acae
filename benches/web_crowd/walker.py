"""A glTF of 15 bones and 504 triangles with two looping clips, which the console and three.js both open."""

import base64
import math
import struct

BONES = 15
BOXES = 42
KEYS = 16
CODES = {"f": 5126, "H": 5123}
KINDS = {1: "SCALAR", 3: "VEC3", 4: "VEC4", 16: "MAT4"}


def parent(bone: int) -> int:
    """Four limbs of three bones and one of two hang on the root."""
    return 0 if bone % 3 == 1 else bone - 1


def offset(bone: int) -> list[float]:
    return (
        [0, 0.9, 0]
        if bone == 0
        else [(bone - 7) / 30, 0, 0]
        if parent(bone) == 0
        else [0, 0.3 * (-1) ** ((bone - 1) // 3), 0]
    )


def joint(bone: int) -> list[float]:
    return offset(0) if bone == 0 else [a + b for a, b in zip(joint(parent(bone)), offset(bone))]


def corners():
    """The position, normal and bone of each corner of each face of each box."""
    for box in range(BOXES):
        for axis, side, corner in (
            (axis, side, corner) for axis in range(3) for side in (1, -1) for corner in range(4)
        ):
            place, normal = [0.0] * 3, [0.0] * 3
            normal[axis] = place[axis] = side
            place[(axis + 1) % 3], place[(axis + 2) % 3] = side * (corner % 2 * 2 - 1), corner // 2 * 2 - 1
            middle = joint(box % BONES)
            middle[1] += 0.1 * (box // BONES - 1)
            yield [at + 0.05 * along for at, along in zip(middle, place)], normal, box % BONES


def gltf() -> dict:
    data, views, accessors = bytearray(), [], []

    def accessor(rows: list[list[float]], code: str = "f") -> int:
        packed = struct.pack(f"<{len(rows) * len(rows[0])}{code}", *(number for row in rows for number in row))
        views.append({"buffer": 0, "byteOffset": len(data), "byteLength": len(packed)})
        data.extend(packed)
        shape = {"componentType": CODES[code], "count": len(rows), "type": KINDS[len(rows[0])]}
        limits = {"min": [*map(min, zip(*rows))], "max": [*map(max, zip(*rows))]}
        accessors.append({"bufferView": len(views) - 1, **shape, **limits})
        return len(accessors) - 1

    def clip(name: str, reach: float) -> dict:
        def turns(bone: int) -> int:
            halves = [reach * math.sin(2 * math.pi * key / KEYS + bone) for key in range(KEYS + 1)]
            return accessor([[math.sin(half), 0, 0, math.cos(half)] for half in halves])

        times = accessor([[key / KEYS] for key in range(KEYS + 1)])
        samplers = [{"input": times, "output": turns(bone)} for bone in range(1, BONES)]
        channels = [{"sampler": bone - 1, "target": {"node": bone, "path": "rotation"}} for bone in range(1, BONES)]
        return {"name": name, "samplers": samplers, "channels": channels}

    positions, normals, bones = zip(*corners())
    attributes = {
        "POSITION": accessor(positions),
        "NORMAL": accessor(normals),
        "JOINTS_0": accessor([[bone, 0, 0, 0] for bone in bones], "H"),
        "WEIGHTS_0": accessor([[1, 0, 0, 0]] * len(bones)),
    }
    indices = accessor([[4 * face + corner] for face in range(6 * BOXES) for corner in (0, 1, 2, 2, 1, 3)], "H")
    binds = accessor([[1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, *(-at for at in joint(bone)), 1] for bone in range(BONES)])
    nodes = [{"name": f"bone{bone}", "translation": offset(bone)} for bone in range(BONES)]
    for bone in range(1, BONES):
        nodes[parent(bone)].setdefault("children", []).append(bone)
    return {
        "asset": {"version": "2.0"},
        "scenes": [{"nodes": [0, BONES]}],
        "nodes": [*nodes, {"name": "body", "mesh": 0, "skin": 0}],
        "meshes": [{"primitives": [{"attributes": attributes, "indices": indices}]}],
        "skins": [{"joints": list(range(BONES)), "inverseBindMatrices": binds}],
        "animations": [clip("idle", 0.1), clip("walk", 0.4)],
        "accessors": accessors,
        "bufferViews": views,
        "buffers": [{"byteLength": len(data), "uri": "data:;base64," + base64.b64encode(data).decode()}],
    }
