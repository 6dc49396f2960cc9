"""Compares the sheet example's JSON with a plain, separate reading of each file in a folder.

usage: anim_sheets.py FOLDER COMMAND...
"""

import json
import math
import subprocess
import sys
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

Json = dict[str, Any]


def frame(name: str, x: Any, y: Any, w: Any, h: Any, rotated: bool) -> Json:
    return {"name": name, "x": int(x), "y": int(y), "w": int(w), "h": int(h), "rotated": rotated}


def clip(key: str, frames: list[str], ms: list[float], direction: str = "forward") -> Json:
    return {"key": key, "frames": frames, "ms": ms, "direction": direction}


def starling(path: Path) -> Json:
    frames: list[Json] = []
    for node in ElementTree.parse(path).iter("SubTexture"):
        at: Json = node.attrib
        rotated: bool = at.get("rotated") == "true"
        w, h = (at["height"], at["width"]) if rotated else (at["width"], at["height"])
        frames.append(frame(at["name"], at["x"], at["y"], w, h, rotated))
    return {"frames": frames, "clips": []}


def packed(data: Json, others: list[Json]) -> Json:
    raw: list[Json] = []
    for page in data.get("textures", [data, *others]):
        listed: Any = page["frames"]
        raw += listed if isinstance(listed, list) else [{**v, "filename": k} for k, v in listed.items()]
    clips: list[Json] = []
    tags: list[Json] = data.get("meta", {}).get("frameTags", [])
    # In the one such export, the frames are named `tag:number`.
    from_several_files: bool = any(a["from"] > b["from"] for a, b in zip(tags, tags[1:]))
    for tag in tags:
        used: list[Json] = raw[tag["from"] : tag["to"] + 1]
        if from_several_files:
            used = [f for f in raw if f["filename"].rpartition(":")[0] == tag["name"]]
        earlier: int = sum(c["key"].split("#")[0] == tag["name"] for c in clips)
        key: str = f"{tag['name']}#{earlier + 1}" if earlier else tag["name"]
        clips.append(clip(key, [f["filename"] for f in used], [f["duration"] for f in used], tag["direction"]))
    for file in [data, *others]:
        for key, names in file.get("animations", {}).items():
            clips.append(clip(key, names, [1000 / 24] * len(names)))
    frames = [frame(f["filename"], *(f["frame"][side] for side in "xywh"), f.get("rotated", False)) for f in raw]
    return {"frames": frames, "clips": clips}


def phaser(data: Json) -> Json | None:
    clips: list[Json] = []
    for animation in data["anims"]:
        listed: Any = animation["frames"]
        if not isinstance(listed, list):
            return None
        ms: list[float] = [f.get("duration") or 1000 / animation["frameRate"] for f in listed]
        direction: str = "pingpong" if animation.get("yoyo") else "forward"
        clips.append(clip(animation["key"], [str(f["frame"]) for f in listed], ms, direction))
    return {"frames": [], "clips": clips}


def expected(path: Path) -> Json | None:
    """None for a lookalike, which must be refused."""
    if path.suffix == ".xml":
        return starling(path)
    data: Json = json.loads(path.read_bytes())
    if "anims" in data:
        return phaser(data)
    related: list[Path] = [path.with_name(name) for name in data.get("meta", {}).get("related_multi_packs", [])]
    return packed(data, [json.loads(other.read_bytes()) for other in related if other.exists()])


def same(a: Any, b: Any) -> bool:
    if isinstance(a, dict) and isinstance(b, dict):
        return a.keys() == b.keys() and all(same(a[key], b[key]) for key in a)
    if isinstance(a, list) and isinstance(b, list):
        return len(a) == len(b) and all(map(same, a, b))
    return math.isclose(a, b, abs_tol=1e-5) if isinstance(a, float) else a == b


def passes(path: Path, command: list[str]) -> bool:
    run = subprocess.run([*command, str(path)], capture_output=True, text=True, check=False)
    want: Json | None = expected(path)
    if want is None:
        good: bool = run.returncode == 1 and "line" in run.stderr and not run.stdout
    else:
        good = run.returncode == 0 and same(want, json.loads(run.stdout))
    if not good:
        print(f"FAIL {path}\n{run.stderr}")
    return good


def main() -> int:
    paths: list[Path] = sorted(p for p in Path(sys.argv[1]).rglob("*") if p.suffix in (".json", ".xml"))
    passed: int = sum(passes(path, sys.argv[2:]) for path in paths)
    print(f"{passed}/{len(paths)}")
    return 0 if paths and passed == len(paths) else 1


if __name__ == "__main__":
    sys.exit(main())
