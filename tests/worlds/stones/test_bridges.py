from hypothesis import assume, given
from hypothesis import strategies as st

from fogbench.worlds.stones.bridges import Bridges
from fogbench.worlds.stones.land import START, Land, neighbours
from fogbench.worlds.stones.land_files import land_text, parse_land
from fogbench.worlds.stones.land_generator import generate_land

CELLS = st.tuples(st.integers(-1, 4), st.integers(-1, 3))


def brute_force(land):
    """Every shortest sequence of drops that reaches the monster, trying all water in reach."""
    lists = [()]
    while not (finished := [drops for drops in lists if land.monster in drops]):
        longer = []
        for drops in lists:
            ground = land.path_lengths(START, drops)
            shore = {cell for dry in ground for cell in neighbours(dry)} - ground.keys()
            longer += [(*drops, cell) for cell in shore]
        lists = longer
    return sorted(finished)


@given(st.sets(CELLS, max_size=16), CELLS)
def test_the_bridges_are_just_the_minimal_ones_that_brute_force_finds(cells, monster):
    assume(monster not in {START, *cells})
    land = Land(tuple({START, *cells}), monster)
    bridges, paths = Bridges(land), [(START,)]
    for _ in range(bridges.length):
        paths = [(*path, drop) for path in paths for drop in bridges.next_drops(path[-1])]
    minimal = brute_force(land)
    assert [path[1:] for path in paths] == minimal
    assert tuple(bridges.greatest()) == minimal[-1]


@given(st.integers(0, 2**32), st.integers(3, 23))
def test_a_generated_land_is_a_valid_land_file(seed, size):
    land = generate_land(seed, size)
    assert parse_land(land_text(land), "land.pl") == land
    assert all(0 <= x < size and 0 <= y < size for x, y in land.cells)
