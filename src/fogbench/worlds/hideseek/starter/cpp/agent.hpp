// A hide-and-seek agent to build on, for both roles. A new one is made for each game, so keep what
// you learn in its members. To print, use std::cout or std::cerr, and not printf.
#pragma once

#include <algorithm>
#include <cstdlib>
#include <random>
#include <string>
#include <vector>

#include "json.hpp"

class Agent {
public:
    Agent(const Json& rules, const std::string& role, int seed)
        : random(seed), is_pacman(role == "pacman"), speed(rules["speed"][role].as_int()) {}

    // Returns a move such as "up", or "up 2" to go two cells in a straight line.
    //
    // The observation has grid (1 is a wall, 0 floor in sight, -1 out of sight), position as
    // [row, column], enemy likewise or null when out of sight, and step.
    std::string act(const Json& observation, const Json& actions) {
        const Json& enemy = observation["enemy"];
        std::vector<Move> open = open_moves(observation["grid"], observation["position"]);
        std::shuffle(open.begin(), open.end(), random);
        if (!enemy.is_null) {
            const int sign = is_pacman ? 1 : -1;
            std::stable_sort(open.begin(), open.end(), [&](const Move& a, const Move& b) {
                return sign * distance(a, enemy) < sign * distance(b, enemy);
            });
        }
        const std::string best = open.front().name;
        return is_pacman && best != "stay" ? best + " " + std::to_string(speed) : best;
    }

private:
    struct Move {
        std::string name;
        int row, column;  // Where it leads.
    };

    static std::vector<Move> open_moves(const Json& grid, const Json& position) {
        const int row = position[0].as_int(), column = position[1].as_int();
        const Move all[] = {{"up", row - 1, column},   {"down", row + 1, column},
                            {"left", row, column - 1}, {"right", row, column + 1},
                            {"stay", row, column}};
        std::vector<Move> open;
        for (const Move& move : all) {
            const bool inside = move.row >= 0 && move.row < grid.size() && move.column >= 0 &&
                                move.column < grid[0].size();
            if (inside && grid[move.row][move.column].as_int() != 1) open.push_back(move);
        }
        return open;
    }

    // As the crow flies. A good first step is to measure it through the maze instead.
    static int distance(const Move& move, const Json& cell) {
        return std::abs(move.row - cell[0].as_int()) + std::abs(move.column - cell[1].as_int());
    }

    std::mt19937 random;
    bool is_pacman;
    int speed;
};
