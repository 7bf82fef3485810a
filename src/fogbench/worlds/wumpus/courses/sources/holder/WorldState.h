// Stands in for the simulator's header, where a student hands in Agent alone.
#pragma once

#include <vector>

#include "Location.h"
#include "Orientation.h"

// Students keep their own picture of the cave in one of these.
struct WorldState {
    int worldSize;
    Location agentLocation, wumpusLocation, goldLocation;
    Orientation agentOrientation;
    std::vector<Location> pitLocations;
    bool agentAlive, agentHasArrow, agentHasGold, agentInCave, wumpusAlive;
};
