from fogbench.testing import WorldConformance


class TestTiger(WorldConformance):
    world = "tiger"
    agent = "patient"
