// Calls a student's Agent as Holder's simulator does, with one try at each cave.
#include <iostream>

// Students' headers rely on these having come first.
#include "Action.h"
#include "Percept.h"
#include "WorldState.h"

#include "Agent.h"
#include "fogbench_student.h"

namespace fogbench {

static Agent* student;

void start_episode() {
    student = new_zeroed<Agent>();
    student->Initialize();
}

const char* act(const Senses& felt) {
    static const char* const names[] = {"forward", "left", "right", "grab", "shoot", "climb"};
    Percept percept(felt.stench, felt.breeze, felt.glitter, felt.bump, felt.scream);
    int number = student->Process(percept);
    return 0 <= number && number < 6 ? names[number] : nullptr;
}

void end_episode(int score) {
    student->GameOver(score);
    delete_zeroed(student);
}

}  // namespace fogbench
