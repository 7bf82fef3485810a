// Calls a student's MyAI as UC Irvine's shell does.
#include <cstdlib>
#include <fstream>
#include <iostream>
#include <string>

#include "Agent.hpp"
#include "MyAI.hpp"
#include "fogbench_student.h"

namespace fogbench {

// The shell never destroys an agent, so students' destructors are untested.
static Agent* student;

void start_episode() { student = new_zeroed<MyAI>(); }

const char* act(const Senses& felt) {
    switch (student->getAction(felt.stench, felt.breeze, felt.glitter, felt.bump, felt.scream)) {
        case Agent::FORWARD: return "forward";
        case Agent::TURN_LEFT: return "left";
        case Agent::TURN_RIGHT: return "right";
        case Agent::GRAB: return "grab";
        case Agent::SHOOT: return "shoot";
        case Agent::CLIMB: return "climb";
        default: return nullptr;
    }
}

void end_episode(int) {}

}  // namespace fogbench
