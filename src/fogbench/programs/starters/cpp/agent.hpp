// An agent to build on. A new one is made for each episode, so keep what you learn in members.
// To print, use std::cout or std::cerr, and not printf.
#pragma once

#include <random>
#include <string>

#include "json.hpp"

class Agent {
public:
    Agent(const Json& rules, const std::string& role, int seed) : random(seed) {}

    // Returns one of the actions. The world's page says what the observation holds.
    std::string act(const Json& observation, const Json& actions) {
        return actions.items[random() % actions.size()].text;
    }

private:
    std::mt19937 random;
};
