// Talks to Fogbench, one line of JSON at a time. Your own code goes in agent.hpp.

#include <iostream>
#include <optional>
#include <string>

#include "agent.hpp"
#include "json.hpp"

int main() {
    // Standard output is for answers alone, so the agent's std::cout goes to standard error.
    std::ostream answers(std::cout.rdbuf(std::cerr.rdbuf()));

    std::optional<Agent> agent;
    for (std::string line; std::getline(std::cin, line);) {
        const Json message = Json::parse(line);
        const std::string& type = message["type"].text;
        if (type == "start") {
            agent.emplace(message["rules"], message["role"].text, message["seed"].as_int());
        } else if (type == "act") {
            answers << agent->act(message["observation"], message["actions"]) << std::endl;
        }
    }
}
