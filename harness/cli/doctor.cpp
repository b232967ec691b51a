#include "cli/engine.hpp"

namespace gavel {
namespace {

void run(const Invocation& invocation, Report& report) {
    MachineCheck machine;
    for (const Tier tier : {Tier::namespaces, Tier::landlock}) {
        Isolation isolation(tier);
        const auto fault = probe_isolation(isolation);
        machine.tiers.push_back({tier_name(tier), !fault, "", fault ? fault->message : "", fault ? fault->help : ""});
        if (!fault && report.isolation == "none") report.isolation = tier_name(tier);
    }
    if (report.isolation == "none")
        report.diagnostics.push_back(
            warning("gavel will refuse to run programs here, since it cannot isolate them",
                    "follow one of the remedies, or pass --isolation none for programs that you trust"));

    const Languages languages = load_languages(invocation.arguments);
    invocation.progress.begin("asking the toolchains", languages.all().size());
    for (const Language& language : languages.all()) {
        invocation.progress.advance();
        if (!language.for_solutions) continue;
        if (const auto toolchain = find_toolchain(language))
            machine.languages.push_back({language.name, true, toolchain_version(language, *toolchain)});
        else
            machine.languages.push_back({language.name, false, "", toolchain.error().message, toolchain.error().help});
    }
    report.machine = std::move(machine);
}

}  // namespace

Command doctor_command() {
    return {"doctor", "Show the languages and the isolation on this machine, and how to get the rest", "gavel doctor",
            language_options(), run};
}

}  // namespace gavel
