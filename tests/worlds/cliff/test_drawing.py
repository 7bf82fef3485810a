from fogbench.worlds.cliff.board import CREDITS, SIDE
from fogbench.worlds.cliff.drawing import TRACK


def test_each_track_cell_is_drawn_where_standing_credits_it():
    assert [CREDITS[y * SIDE + x] for x, y in TRACK] == [(number,) for number in range(20)]
