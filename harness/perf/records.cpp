#include "perf/records.hpp"

#include <fmt/core.h>
#include <sys/utsname.h>

#include <thread>

#include "base/files.hpp"
#include "base/units.hpp"
#include "perf/git.hpp"
#include "toolchain/toolchain.hpp"

namespace gavel {
namespace {

Snapshot snapshot_of(const Program& program, const Language& language) {
    Snapshot snapshot{program.language, {}, program.sources, program.entry, language.flags, program.flags};
    for (const SourceFile& file : program.files) snapshot.files.push_back({file.name, file.content});
    return snapshot;
}

std::string describe_machine() {
    utsname system{};
    ::uname(&system);
    std::string processor = system.machine;
    for (const std::string& line : split_lines(Blob::from_file("/proc/cpuinfo").read(4096)))
        if (line.starts_with("model name")) processor = trim(std::string_view(line).substr(line.find(':') + 1));
    return fmt::format("{} ({}, {})", system.nodename, processor,
                       count_of(std::thread::hardware_concurrency(), "core"));
}

}  // namespace

std::string history_path_of(const fs::path& solution, const fs::path& root) {
    return full_path(solution).lexically_relative(full_path(root));
}

HistoryRecord make_record(const std::string& name, const BuiltProgram& solution, const Language& language,
                          const Measurement& measurement, const fs::path& root) {
    const GitState git = git_state(full_path(solution.source.path()).parent_path());
    return {name,
            now_in_utc() + "Z",
            git.commit,
            git.dirty,
            describe_machine(),
            toolchain_version(language, value_or_throw(find_toolchain(language))),
            measurement.problem,
            history_path_of(solution.source.path(), root),
            measurement.cpu_ms,
            measurement.memory_kib,
            measurement.tests,
            snapshot_of(*solution.program, language),
            measurement.tests_digest};
}

ProgramPtr restore_program(const Snapshot& snapshot) {
    Program program{snapshot.language, {}, snapshot.sources, snapshot.entry, snapshot.flags, snapshot.base_flags};
    for (const NamedBlob& file : snapshot.files) program.files.push_back({file.name, file.content});
    return finish_program(std::move(program));
}

}  // namespace gavel
