// A Wumpus World agent to build on. A new one is made for each cave, so keep what you learn in
// its members. To print, use std::cout or std::cerr, and not printf.
#pragma once

#include <random>
#include <string>

#include "json.hpp"

class Agent {
public:
    Agent(const Json& rules, const std::string& role, int seed) : random(seed) {}

    // Returns "forward", "left", "right", "grab" or "shoot".
    //
    // The percept has breeze, stench, glitter, bump and scream. You start in room (1, 1), facing
    // right, and are never told where you are: a good first step is to keep track.
    std::string act(const Json& percept, const Json& actions) {
        const bool shoot = percept["stench"].as_bool() && !just_shot;
        just_shot = shoot;
        if (percept["glitter"].as_bool()) return "grab";
        if (shoot) return "shoot";
        const char* wandering[] = {"forward", "forward", "left", "right"};
        return wandering[random() % 4];
    }

private:
    std::mt19937 random;
    bool just_shot = false;
};
