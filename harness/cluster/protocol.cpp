#include "cluster/protocol.hpp"

#include <algorithm>
#include <set>

#include "base/overloaded.hpp"
#include "base/resources.hpp"

namespace gavel::protocol {

std::string version() {
    return std::string(trim(resource("version.txt"))) + " (protocol 4)";
}

std::string run_subject(const std::string& run, const std::string& verb) {
    return "gavel.run." + run + "." + verb;
}

Value worker_value(const WorkerInfo& worker) {
    return Value::map({{"version", worker.version},
                       {"name", worker.name},
                       {"isolation", worker.isolation},
                       {"slots", worker.slots},
                       {"languages", worker.languages}});
}

WorkerInfo read_worker(const Value& value) {
    return {value.at("version").text(), value.at("name").text(), value["isolation"].text_or("none"),
            static_cast<std::size_t>(std::clamp(value["slots"].number_or(1), 1.0, 1024.0)), value["languages"].words()};
}

namespace {

/// The one that the job is about comes first.
std::vector<ProgramPtr> programs_of(const Job& job) {
    using Programs = std::vector<ProgramPtr>;
    const auto of_test = [](const TestJob& test) {
        Programs programs{test.run.program};
        if (test.interactor) programs.push_back(test.interactor->program);
        for (const Referee& checker : test.checkers) programs.push_back(checker.program);
        return programs;
    };
    return std::visit(Overloaded{of_test, [](const BuildJob& build) { return Programs{build.program}; },
                                 [](const ToolJob& tool) { return Programs{tool.run.program}; },
                                 [](const CheckJob& check) { return Programs{check.checker.program}; },
                                 [](const PrecompileJob&) { return Programs{}; },
                                 [](const CaptureJob& capture) { return Programs{capture.test.run.program}; },
                                 [](const AttachedJob& attached) { return Programs{attached.test.run.program}; }},
                      job);
}

}  // namespace

ProgramPtr timed_program_of(const Job& job) {
    return std::holds_alternative<BuildJob>(job) ? nullptr : programs_of(job).at(0);
}

std::string queue_of(const Job& job) {
    std::set<std::string> languages;
    for (const ProgramPtr& program : programs_of(job)) languages.insert(program->language);
    for (const std::string& name : languages)
        if (!std::ranges::all_of(name,
                                 [](unsigned char c) { return std::isalnum(c) || c == '_' || c == '+' || c == '-'; }))
            throw MachineError("the language '" + name + "' cannot be used on a cluster",
                               "name it with letters, digits, _, + and - only");
    return join({languages.begin(), languages.end()}, "=");
}

Strings languages_of(const std::string& queue) {
    return split(queue, '=');
}

bool can_serve(const WorkerInfo& worker, const std::string& queue) {
    const Strings needed = languages_of(queue);
    return std::ranges::all_of(needed,
                               [&](const std::string& language) { return contains(worker.languages, language); });
}

}  // namespace gavel::protocol
