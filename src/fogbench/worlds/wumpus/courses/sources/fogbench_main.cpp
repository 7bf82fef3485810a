// Speaks Fogbench's protocol for a student's agent: one JSON object a line in, one action out.
#include <fcntl.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <cstring>

#include "fogbench_student.h"

namespace {

FILE* requests;
FILE* answers;

// The student's code may print and read, even before main. So the protocol moves to other
// descriptors first of all, and what the student prints goes to standard error.
__attribute__((constructor(101))) void take_the_streams() {
    requests = fdopen(dup(STDIN_FILENO), "r");
    answers = fdopen(dup(STDOUT_FILENO), "w");
    dup2(STDERR_FILENO, STDOUT_FILENO);
    dup2(open("/dev/null", O_RDONLY), STDIN_FILENO);
    std::setvbuf(stdout, nullptr, _IOLBF, 0);
}

// The text that follows a key. No key occurs twice in a message of this world.
const char* value_of(const char* line, const char* key) {
    char quoted[32];
    std::snprintf(quoted, sizeof quoted, "\"%s\":", key);
    const char* value = std::strstr(line, quoted);
    if (!value) return "";
    value += std::strlen(quoted);
    return value + std::strspn(value, " ");
}

bool has(const char* line, const char* key, const char* value) {
    return std::strncmp(value_of(line, key), value, std::strlen(value)) == 0;
}

void answer(const char* line) {
    auto felt = [line](const char* sense) { return has(line, sense, "true"); };
    const char* action = fogbench::act(
        {felt("stench"), felt("breeze"), felt("glitter"), felt("bump"), felt("scream")});
    if (!action) {
        // Both harnesses charge a step for an answer that is no action, and play on.
        std::fputs("The answer is not an action, so the step is wasted.\n", stderr);
        action = felt("glitter") ? "climb" : "grab";
    }
    std::fprintf(answers, "%s\n", action);
    std::fflush(answers);
}

}  // namespace

int main() {
    char* line = nullptr;
    size_t capacity = 0;
    while (getline(&line, &capacity, requests) > 0) {
        if (has(line, "type", "\"act\"")) {
            answer(line);
        } else if (has(line, "type", "\"start\"")) {
            std::srand(std::strtoull(value_of(line, "seed"), nullptr, 10));
            fogbench::start_episode();
        } else if (has(line, "type", "\"end\"")) {
            fogbench::end_episode(std::atoi(value_of(line, "return")));
        }
    }
}
