"""The map of a story, whatever its geography."""

from itertools import pairwise
from types import SimpleNamespace

from hypothesis import given, settings
from hypothesis import strategies as st

from fogbench.core.scene import Label
from fogbench.worlds.fiction.map_layout import HEADINGS, Passage, Router, place_rooms
from fogbench.worlds.fiction.story_map import StoryMap

WALKS = st.lists(
    st.tuples(st.sampled_from([*HEADINGS, "up", "pray"]), st.integers(0, 9)), max_size=25
)


def drawn(*walk):
    scenes = [SimpleNamespace(room_id=room, room=room) for room in ("Hall", *walk[1::2])]
    scene = StoryMap(scenes, ["", *walk[::2]]).whole(0)
    figures = [figure for piece in scene.shapes for figure in piece.icon.figures]
    return {figure.text: figure for figure in figures if isinstance(figure, Label)}


@settings(max_examples=40)
@given(WALKS)
def test_a_passage_leaves_by_its_own_side_and_crosses_no_room(walk):
    moves = pairwise([("", 0), *walk])
    passages = [Passage(start, way, end) for (_, start), (way, end) in moves if start != end]
    places = place_rooms(list(dict.fromkeys([0, *(room for _, room in walk)])), passages)
    assert len(set(places.values())) == len(places)
    router = Router(places)
    for passage in passages:
        start, *lanes, end = router.route(passage)
        assert (start, end) == (places[passage.start], places[passage.end])
        assert not set(lanes) & set(places.values())
        assert all(abs(x0 - x1) + abs(y0 - y1) == 1 for (x0, y0), (x1, y1) in pairwise(lanes))
        door = (lanes[0][0] - start[0], lanes[0][1] - start[1])
        assert door == HEADINGS.get(passage.way, door)


def test_a_geography_that_fits_on_paper_needs_no_labels():
    labels = drawn("n", "Loft", "go east", "Barn", "SW", "Hall")
    assert labels.keys() == {"Hall", "Loft", "Barn"}
    assert labels["Hall"].x == labels["Loft"].x < labels["Barn"].x
    assert labels["Hall"].y > labels["Loft"].y == labels["Barn"].y


def test_a_passage_that_does_not_run_its_way_names_it():
    labels = drawn("north", "Loft", "south", "Hall", "up", "Loft", "east", "Hall")
    assert {"up", "E"} <= labels.keys()
