// Loading the HTTP library would double the time that every command takes to start, so gavel-server has it.

#include <unistd.h>

#include "cli/command.hpp"

namespace gavel {

namespace {

void hand_over(const Invocation& invocation) {
    const fs::path server = fs::read_symlink("/proc/self/exe").replace_filename("gavel-server");
    std::vector<const char*> arguments{server.c_str()};
    for (const std::string& word : invocation.words) arguments.push_back(word.c_str());
    arguments.push_back(nullptr);
    ::execv(server.c_str(), const_cast<char* const*>(arguments.data()));
    throw MachineError("cannot start this part of gavel", "install it beside gavel", server);
}

}  // namespace

void run_listen(const Invocation& invocation) {
    hand_over(invocation);
}

void run_serve(const Invocation& invocation) {
    hand_over(invocation);
}

}  // namespace gavel
