"""Links in `covey render`, from outside."""

from pathlib import Path

import numpy as np
from matplotlib.image import imread

# The world is 400 by 200 pixels, from (15, 20), and the link goes from the first point to the second.
PAIR = """
world = {{ size = [40, 20], edges = "{edges}" }}
links.tie = {{ between = "node", color = "#00ff00", load = "ties", {keys} }}
maps.ties = "0,1"
species.node = {{ count = 2, color = "#ff0000", start.position = "{first} if id == 0 else {second}" }}
"""


def green(cli, first, second, edges="wrap", keys="show = true"):
    """How green each pixel of the world is, indexed [y, x] from its lowest corner."""
    Path("pair.toml").write_text(PAIR.format(first=first, second=second, edges=edges, keys=keys))
    cli("render", "pair.toml", "--steps", 0, "--size", "430x240", "--no-caption", "--out", "pair.png")
    pixels = imread("pair.png")
    greenness = pixels[..., 1] - np.maximum(pixels[..., 0], pixels[..., 2])
    return np.flipud(np.maximum(greenness, 0)[20:220, 15:415])


def is_near(picture, x, y):
    return picture[int(10 * y) - 2 : int(10 * y) + 2, int(10 * x) - 2 : int(10 * x) + 2].sum() > 0.5


def test_a_link_takes_the_short_way_unless_it_is_hidden(cli):
    def crossed(**keys):
        picture = green(cli, [5, 10], [35, 10], **keys)
        return [is_near(picture, x, 10) for x in (2, 20, 38)]

    assert crossed() == [True, False, True]
    assert crossed(edges="reflect") == [False, True, False]
    assert crossed(keys="show = false") == [False, False, False]


def test_a_link_across_a_corner_has_three_pieces(cli):
    # It goes by (-8, -8): through the left edge at y = 4, and then through the bottom at x = 36.
    picture = green(cli, [2, 6], [34, 18])
    assert all(is_near(picture, x, y) for x, y in [(1, 5), (38, 2), (35, 19)])
    assert picture[:, 30:330].sum() == 0


def test_a_directed_link_has_a_head_nearer_its_end(cli):
    picture = green(cli, [28, 10], [12, 10], keys="directed = true")
    assert 150 < picture.sum(axis=0).argmax() < 195


def test_the_time_for_a_picture_is_bounded_by_drawing_a_sample(cli):
    Path("dense.toml").write_text("""
        world.size = 10
        run.setup = { turn = "node.meet" }
        links.tie.between = "node"
        species.node = { count = 1000, sense.all = {}, when = { turn = "meet", link = { by = "tie", to = "all" } } }
    """)
    cli("render", "dense.toml", "--steps", 0, "--out", "dense.svg")
    rims = 1000
    # There are 499,500 links, of a third of the diagonal on average, and 1,500 diagonals are drawn at most.
    assert 2000 < Path("dense.svg").read_text().count("stroke-linecap") - rims < 4600
