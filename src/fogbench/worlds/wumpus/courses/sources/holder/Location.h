// Stands in for the simulator's header, where a student hands in Agent alone.
#pragma once

#include <cstdlib>

struct Location {
    int X, Y;

    Location() : Location(0, 0) {}
    Location(int x, int y) : X(x), Y(y) {}
    bool operator==(const Location& other) const { return X == other.X && Y == other.Y; }
};

inline bool Adjacent(const Location& a, const Location& b) {
    return std::abs(a.X - b.X) + std::abs(a.Y - b.Y) == 1;
}
