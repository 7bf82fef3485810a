from fogbench import WorldConformance


class TestTiger(WorldConformance):
    world = "tiger"
    agent = "patient"
