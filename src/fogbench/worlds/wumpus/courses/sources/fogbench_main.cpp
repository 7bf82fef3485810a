// Speaks Fogbench's protocol for a student's agent: one JSON object a line in, one action out.
//
// Each episode is played in a fork. Students keep state in globals, which would otherwise last.
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <cstring>

#include "fogbench_student.h"

namespace {

int requests;
FILE* answers;

// All the forks share this, since one may read past the end of its own episode.
struct Shared {
    char unread[1 << 16];
    size_t length;
    bool episode_ended;
}* shared;

// The student's code may print and read, even before main. So the protocol moves to other
// descriptors first of all, and what the student prints goes to standard error.
__attribute__((constructor(101))) void take_the_streams() {
    requests = dup(STDIN_FILENO);
    answers = fdopen(dup(STDOUT_FILENO), "w");
    dup2(STDERR_FILENO, STDOUT_FILENO);
    dup2(open("/dev/null", O_RDONLY), STDIN_FILENO);
    std::setvbuf(stdout, nullptr, _IOLBF, 0);
}

// Returns false at the end of input.
bool read_line(char* line) {
    char* end;
    while (!(end = static_cast<char*>(std::memchr(shared->unread, '\n', shared->length)))) {
        size_t room = sizeof shared->unread - shared->length;
        ssize_t count = read(requests, shared->unread + shared->length, room);
        if (count <= 0) return false;
        shared->length += count;
    }
    *end = '\0';
    std::strcpy(line, shared->unread);
    shared->length -= end + 1 - shared->unread;
    std::memmove(shared->unread, end + 1, shared->length);
    return true;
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

[[noreturn]] void play_episode() {
    static char line[sizeof shared->unread];
    while (!shared->episode_ended && read_line(line)) {
        if (has(line, "type", "\"act\"")) {
            answer(line);
        } else if (has(line, "type", "\"start\"")) {
            // The seed may have more digits than a number holds, so the first nine are used.
            unsigned seed = 0;
            std::sscanf(value_of(line, "seed"), "%9u", &seed);
            std::srand(seed);
            fogbench::start_episode();
        } else if (has(line, "type", "\"end\"")) {
            fogbench::end_episode(std::atoi(value_of(line, "return")));
            shared->episode_ended = true;
        }
    }
    std::fflush(nullptr);
    _exit(0);
}

}  // namespace

int main() {
    void* memory =
        mmap(nullptr, sizeof(Shared), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    shared = static_cast<Shared*>(memory);
    std::fflush(nullptr);
    int status = 0;
    do {
        shared->episode_ended = false;
        pid_t child = fork();
        if (child == 0) play_episode();
        if (child < 0 || waitpid(child, &status, 0) < 0) return EXIT_FAILURE;
    } while (shared->episode_ended);
    // End as the fork did, so that the referee can name the cause.
    if (WIFSIGNALED(status)) std::raise(WTERMSIG(status));
    return WEXITSTATUS(status);
}
