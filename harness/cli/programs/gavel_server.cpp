// The same program as gavel, with the commands that serve HTTP.

#include "cli/command.hpp"
#include "service/companion_server.hpp"

namespace gavel {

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
