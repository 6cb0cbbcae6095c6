"""Draws a set of bundled models side by side, each under its name."""

import argparse
import subprocess
import tempfile
from pathlib import Path

from PIL import Image, ImageDraw, ImageFont, ImageOps

SCENARIOS = Path(__file__).resolve().parent.parent / "scenarios"
# The step at which each shows its pattern best.
CLASSICS = {
    "ants": 200,
    "termites": 8000,
    "slime": 120,
    "physarum": 400,
    "wolf-sheep-grass": 300,
    "rabbits": 300,
    "daisyworld": 400,
    "fireflies": 290,
    "river": 800,
    "run-and-tumble": 170,
    "levy": 2000,
    "active-brownian": 10000,
    "schelling": 20,
    "sugarscape": 100,
    "boltzmann": 300,
    "forest-fire": 300,
    "life": 200,
    "traffic": 300,
}
MINDS = {
    "particle-life": 800,
    "brains": 5000,
    "delayed-flock": 500,
    "voronoi-flock": 300,
    "visual-flock": 2000,
    "walkers": 240,
    "virus-network": 200,
    "evacuation": 4000,
}
# Each sheet's models, its columns, and the side of a tile in pixels.
SHEETS = {"classics": (CLASSICS, 6, 240), "minds": (MINDS, 4, 364)}
LABEL, GAP = 26, 8


def tile(covey: Path, name: str, steps: int, side: int, folder: Path) -> Image.Image:
    """The middle of the world, as a square."""
    picture = folder / f"{name}.png"
    options = ["--steps", str(steps), "--threads", "1", "--no-caption", "--quiet"]
    subprocess.run([covey, "render", SCENARIOS / f"{name}.toml", *options, "--out", picture], check=True)
    with Image.open(picture) as whole:
        return ImageOps.fit(whole.convert("RGB"), (side, side), Image.Resampling.BOX)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("covey", type=Path, help="the program")
    parser.add_argument("sheet", choices=SHEETS, help="which models to draw")
    parser.add_argument("out", type=Path, help="the PNG file to write")
    arguments = parser.parse_args()

    models, columns, side = SHEETS[arguments.sheet]
    width, height, rows = side + GAP, side + LABEL, -(-len(models) // columns)
    sheet = Image.new("RGB", (columns * width + GAP, rows * height + GAP), "#090d15")
    pen, font = ImageDraw.Draw(sheet), ImageFont.load_default(16)
    with tempfile.TemporaryDirectory() as folder:
        for place, (name, steps) in enumerate(models.items()):
            left, top = GAP + place % columns * width, place // columns * height
            pen.text((left, top + 5), name, "#e6ebf2", font)
            sheet.paste(tile(arguments.covey.resolve(), name, steps, side, Path(folder)), (left, top + LABEL))
    # A palette makes the file a third of the size.
    sheet.quantize(256, kmeans=3, dither=Image.Dither.NONE).save(arguments.out, optimize=True)


if __name__ == "__main__":
    main()
