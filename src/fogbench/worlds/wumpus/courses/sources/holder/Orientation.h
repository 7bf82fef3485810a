// Stands in for the simulator's header, where a student hands in Agent alone.
#pragma once

#include <iostream>

enum Orientation { RIGHT, UP, LEFT, DOWN };

inline void PrintOrientation(Orientation orientation) {
    const char* names[] = {"RIGHT", "UP", "LEFT", "DOWN"};
    std::cout << names[orientation];
}
