// What fogbench_main.cpp needs of a student's agent. Each course has a file that provides it.
#pragma once

#include <cstdlib>
#include <new>

namespace fogbench {

struct Senses {
    bool stench, breeze, glitter, bump, scream;
};

void start_episode();
// Returns the name of an action, or nullptr if the student's answer is not one.
const char* act(const Senses& senses);
void end_episode(int score);

// A member that the constructor forgets is then 0, and not what an earlier episode left there.
template <class Student>
Student* new_zeroed() {
    return new (std::calloc(1, sizeof(Student))) Student();
}

template <class Student>
void delete_zeroed(Student* student) {
    student->~Student();
    std::free(student);
}

}  // namespace fogbench
