// The same program as gavel, with the commands that serve HTTP.

#include <unistd.h>
#include "cli/command.hpp"
#include "cli/terminal.hpp"
#include "service/companion_server.hpp"
#include "service/judge_server.hpp"

namespace gavel {

void run_serve(const Invocation& invocation) {
    const Arguments& arguments = invocation.arguments;
    ServeRequest request{.token_file = arguments.last("--token-file"),
                         .problems = arguments.last("--problems"),
                         .drain = drain_on_sigterm()};
    request.host = arguments.text("--host", request.host);
    request.port = arguments.integer("--port", 0, 65535).value_or(request.port);
    request.on_ready = [&](const std::string& url) {
        invocation.progress.begin("", 0);
        print(STDOUT_FILENO, "Serving on " + url + "\n");
    };
    // That token is this server's, and not a cluster's.
    Arguments for_runtime = arguments;
    for_runtime.remove("--token-file");
    Runtime runtime(runtime_config(for_runtime));
    invocation.report.add(serve_judging(request, {runtime, invocation.cancellation, invocation.progress}));
}

void run_listen(const Invocation& invocation) {
    const Arguments& arguments = invocation.arguments;
    ListenRequest request{.folder = arguments.text("--dir", "."),
                          .starter = arguments.text("--template"),
                          .once = arguments.has("--once")};
    request.port = arguments.integer("--port", 0, 65535).value_or(request.port);
    Runtime runtime;
    invocation.report.add(listen_for_problems(request, {runtime, invocation.cancellation, invocation.progress}));
}

}  // namespace gavel
