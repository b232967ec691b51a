#include <sys/resource.h>
#include <unistd.h>

#include <csignal>

#include "cli/command.hpp"
#include "exec/precompiled_headers.hpp"

namespace gavel {
namespace {

void run(const Invocation& invocation, Report& /*report*/) {
    const Strings words = invocation.arguments.all("RECIPE");
    if (words.size() < 3) throw Error("this command is for gavel's own use");
    if (::daemon(1, 1) != 0) throw_system_error("go into the background");
    // The handler serves only the process that installed it.
    for (const int signal : {SIGINT, SIGTERM, SIGHUP}) std::signal(signal, SIG_DFL);
    // Before Linux 5.11 the caller's descriptors get this far, and one may be a pipe that somebody waits on.
    ::closefrom(STDERR_FILENO + 1);
    ::setpriority(PRIO_PROCESS, 0, 19);
    Cache cache(Cache::default_root(), Cache::default_limit());
    precompile_header({words[0], words[1], {words.begin() + 2, words.end()}}, cache);
}

}  // namespace

Command precompile_command() {
    return {"precompile", "", "", {{"RECIPE", "", "", Option::Count::any}}, run};
}

}  // namespace gavel
