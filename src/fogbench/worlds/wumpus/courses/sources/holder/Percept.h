// Stands in for the simulator's header, where a student hands in Agent alone.
#pragma once

#include <iostream>
#include <vector>

using namespace std;

struct Percept {
    bool Stench, Breeze, Glitter, Bump, Scream;

    Percept() : Percept(false, false, false, false, false) {}
    Percept(bool stench, bool breeze, bool glitter, bool bump, bool scream)
        : Stench(stench), Breeze(breeze), Glitter(glitter), Bump(bump), Scream(scream) {}

    void SetPercept(bool stench, bool breeze, bool glitter, bool bump, bool scream) {
        *this = Percept(stench, breeze, glitter, bump, scream);
    }

    void Print() {
        cout << "[Stench=" << Stench << ",Breeze=" << Breeze << ",Glitter=" << Glitter
             << ",Bump=" << Bump << ",Scream=" << Scream << "]\n";
    }
};

using PerceptList = vector<Percept>;
