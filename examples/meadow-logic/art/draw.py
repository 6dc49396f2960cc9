"""Draws the files of ../assets, there or in the folder given as an argument."""

import sys
from pathlib import Path

import folk
from ground import ground, walls

assets: Path = Path(sys.argv[1]) if len(sys.argv) > 1 else Path(__file__).resolve().parent.parent / "assets"
ground().save(assets / "ground.png")
(assets / "walls.txt").write_text(walls())
(assets / "folk.json").write_text(folk.layout())
for name, skin in folk.SKINS.items():
    folk.sheet(skin).save(assets / f"{name}.png")
