#include <fmt/core.h>
#include <sys/utsname.h>
#include <unistd.h>

#include "base/digest.hpp"
#include "cli/engine.hpp"
#include "cli/server_option.hpp"
#include "cli/signals.hpp"
#include "cluster/worker.hpp"

namespace gavel {
namespace {

std::string default_name() {
    utsname system{};
    ::uname(&system);
    return fmt::format("{}-{}", system.nodename, random_name().substr(0, 6));
}

void run(const Invocation& invocation, Report& report) {
    const Arguments& arguments = invocation.arguments;
    if (!arguments.has("--server")) throw Error("a worker needs a server", "add --server nats://HOST:4222");
    if (arguments.text("--isolation") == "none")
        throw Error("a worker runs other people's programs, so it always isolates them", "leave --isolation none out");
    const ServerOptions server = read_server_options(arguments);
    const Languages languages = load_languages(arguments);
    Diagnostics fallback;
    const std::unique_ptr<Isolation> isolation = choose_isolation(parse_tier(arguments.text("--isolation")), fallback);
    for (const Diagnostic& each : fallback) invocation.progress.notice("Warning: " + one_line(each));
    report.isolation = tier_name(isolation->tier());
    // Fails now, not with the first job, if the cache cannot be used.
    Cache(Cache::default_root(), Cache::default_limit()).trim();

    protocol::WorkerInfo info{protocol::version(), arguments.text("--name", default_name()), report.isolation,
                              jobs_option(arguments)};
    for (const Language& language : languages.all())
        if (find_toolchain(language)) info.languages.push_back(language.name);
    SandboxedRunners runners(languages, *isolation);
    Worker worker(server, info, [&](const Cancellation& cancellation) { return runners.make_runner(cancellation); });
    const Cancellation& drain = drain_on_sigterm();
    invocation.progress.notice(fmt::format("Worker {} serves {} with {}, for {}.", info.name, server.address(),
                                           count_of(info.slots, "slot"), join(info.languages, " ")));
    worker.serve(drain, invocation.cancellation);
    report.remarks.push_back("Ran " + count_of(worker.jobs_done(), "job") + ".");
}

}  // namespace

Command worker_command() {
    return {"worker", "Run jobs for other machines", "gavel worker --server nats://127.0.0.1:4222",
            server_options() +
                Options{{"--name", "NAME", "What reports call this worker (default: the host's name and a suffix)"}} +
                machine_options(),
            run};
}

}  // namespace gavel
