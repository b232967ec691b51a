#include "cli/watched_files.hpp"

#include <fmt/core.h>
#include <sys/stat.h>

#include "base/files.hpp"

namespace gavel {

std::string WatchedFiles::stamp(const fs::path& path) const {
    struct stat status {};
    if (::stat(path.c_str(), &status) != 0) return "missing";
    if (!S_ISDIR(status.st_mode))
        return fmt::format("{} {} {}.{}", status.st_ino, status.st_size, status.st_ctim.tv_sec, status.st_ctim.tv_nsec);
    std::string names;
    try {
        for (const fs::path& entry : list_folder(path))
            if (!ignored_.contains(entry)) names += entry.filename().native() + "/";
    } catch (const Error&) {
        return "unreadable";
    }
    return names;
}

void WatchedFiles::add(const fs::path& path) {
    const fs::path full = full_path(path);
    const std::lock_guard lock(mutex_);
    for (const fs::path& each : {full, is_folder(full) ? full : full.parent_path()})
        if (!stamps_.contains(each)) stamps_[each] = stamp(each);
}

void WatchedFiles::add(const Problem& problem, const ProgramLoader& loader) {
    const auto add_program = [&](const ProgramSource& source) {
        add(source.path);
        if (!fs::exists(source.path) || !loader.language_of(source)) return;
        try {
            const ProgramPtr program = loader.load(source);
            for (const SourceFile& file : program->files) add(file.origin);
        } catch (const SourceRejected&) {
            // Judging it will say so.
        }
    };
    add(problem.folder / "problem.yaml");
    for (const Test& test : problem.tests) {
        for (const auto& blob : {test.input, test.answer})
            if (blob && !blob->path().empty()) add(blob->path());
        if (!test.origin.empty()) add(test.origin);
        if (test.generation && !test.generation->spec) add(test.generation->generator.path);
    }
    for (const Solution& solution : problem.solutions) add_program(solution.source);
    for (const RefereeSource& checker : problem.checkers) add_program(checker.source);
    if (problem.interactor) add_program(problem.interactor->source);
    if (problem.reference) add(problem.reference->path);
}

bool WatchedFiles::take_changes() {
    const std::lock_guard lock(mutex_);
    bool changed = false;
    for (auto& [path, old] : stamps_) {
        std::string now = stamp(path);
        changed |= now != old;
        old = std::move(now);
    }
    return changed;
}

}  // namespace gavel
