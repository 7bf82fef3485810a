// Stands in for the simulator's header, where a student hands in Agent alone.
#pragma once

#include <iostream>
#include <vector>

using namespace std;

enum Action { GOFORWARD, TURNLEFT, TURNRIGHT, GRAB, SHOOT, CLIMB };
using ActionList = vector<Action>;

inline void PrintAction(Action action) {
    const char* names[] = {"GOFORWARD", "TURNLEFT", "TURNRIGHT", "GRAB", "SHOOT", "CLIMB"};
    cout << names[action];
}
