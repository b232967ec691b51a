// The commands that are about this machine, and not about any problem.

#include <fmt/core.h>
#include <sys/utsname.h>

#include "app/session.hpp"
#include "base/digest.hpp"
#include "cluster/worker.hpp"

namespace gavel {
namespace {

std::string default_worker_name() {
    utsname system{};
    ::uname(&system);
    return fmt::format("{}-{}", system.nodename, random_name().substr(0, 6));
}

Capability capability_of(const Language& language) {
    const auto toolchain = find_toolchain(language);
    if (!toolchain) return {language.name, false, "", toolchain.error().message, toolchain.error().help};
    return {language.name, true, toolchain_version(language, *toolchain)};
}

}  // namespace

Response<MachineCheck> check_machine(const Call& call) {
    Response<MachineCheck> response;
    record_errors(response, [&] {
        MachineCheck machine;
        for (const Tier tier : {Tier::namespaces, Tier::landlock}) {
            const auto fault = probe_isolation(Isolation(tier));
            machine.tiers.push_back(
                {tier_name(tier), !fault, "", fault ? fault->message : "", fault ? fault->help : ""});
            if (!fault && response.isolation == "none") response.isolation = tier_name(tier);
        }
        if (response.isolation == "none")
            response.diagnostics.push_back(
                warning("gavel will refuse to run programs here, since it cannot isolate them",
                        "follow one of the remedies, or pass --isolation none for programs that you trust"));
        const std::vector<Language>& languages = call.runtime.loader().languages().all();
        call.progress.begin("asking the toolchains", languages.size());
        for (const Language& language : languages) {
            call.progress.advance();
            if (language.for_solutions) machine.languages.push_back(capability_of(language));
        }
        response.findings = std::move(machine);
    });
    return response;
}

Messages run_worker(const WorkerRequest& request, const Call& call) {
    Messages messages;
    record_errors(messages, [&] {
        Runtime& runtime = call.runtime;
        if (runtime.config().isolation == Tier::none)
            throw RequestError("a worker runs other people's programs, so it always isolates them",
                               "leave --isolation none out");
        Executor& executor = runtime.executor();
        for (const Diagnostic& each : runtime.executor_warnings()) call.progress.notice("Warning: " + one_line(each));
        messages.isolation = runtime.isolation();
        protocol::WorkerInfo info{protocol::version(), request.name.value_or(default_worker_name()), messages.isolation,
                                  executor.capacity()};
        for (const Language& language : runtime.loader().languages().all())
            if (find_toolchain(language)) info.languages.push_back(language.name);
        Worker worker(request.server, info, executor, runtime.cache());
        call.progress.notice(fmt::format("Worker {} serves {} with {}, for {}.", info.name, request.server.address(),
                                         count_of(info.slots, "slot"), join(info.languages, " ")));
        worker.serve(request.drain, call.cancellation);
        messages.remarks.push_back("Ran " + count_of(worker.jobs_done(), "job") + ".");
    });
    return messages;
}

Messages precompile_header(const PrecompileJob& job, const Call& call) {
    return Session::serve<Messages>(call, [&](Session& session, auto& /*messages*/) {
        if (const auto error = session.context().run_one(job).judge_error) throw MachineError(*error);
    });
}

}  // namespace gavel
