#include "app/tracking.hpp"

#include <fmt/core.h>

#include "base/files.hpp"
#include "perf/baselines.hpp"

namespace gavel {

BaselineFinder saved_baselines(const std::string& name, const HistoryPlace& place, bool one_solution) {
    const History history(place.file, History::Access::read);
    const std::vector<HistoryRecord> records = history.find(name);
    if (records.empty()) {
        Strings names;
        for (const HistoryRecord& record : history.list()) names.push_back(record.name);
        throw RequestError(fmt::format("there is no baseline named '{}'", name),
                           names.empty()
                               ? "record one with --save NAME, or use git:REV"
                               : fmt::format("did you mean '{}'? gavel history lists them", nearest_word(name, names)),
                           place.file);
    }
    // A lone solution may have been renamed since.
    const bool matches_any = one_solution && records.size() == 1;
    return [=](const Submission& solution) -> std::optional<BuiltProgram> {
        for (const HistoryRecord& record : records)
            if (matches_any || record.path == history_path_of(solution.source.path, place.root))
                return baseline_of(name, place.root / record.path, restore_program(record.snapshot));
        return std::nullopt;
    };
}

Saver::Saver(const Tracking& tracking, HistoryPlace place, Session& session)
    : name_(tracking.save), place_(std::move(place)), session_(session) {
    if (!name_) return;
    if (name_->empty() || name_->starts_with(git_prefix))
        throw RequestError("--save needs a name that does not start with git:", "choose another");
    recorder_.emplace(place_.file, place_.root, session.loader().languages());
}

decltype(BenchOptions::on_measured) Saver::on_measured() {
    return [this](const BuiltProgram& solution, const Measurement& measurement, const RatioMeter& ratio_to) {
        if (!recorder_) return;
        const fs::path folder = full_path(solution.source.path()).parent_path();
        if (!states_.contains(folder)) states_[folder] = git_state(folder);
        recorder_->add(*name_, solution, states_[folder], measurement, ratio_to);
    };
}

void Saver::finish() {
    if (const std::size_t count = recorder_ ? recorder_->save() : 0)
        session_.messages.remarks.push_back(
            fmt::format("Saved {} as '{}' in {}.", count_of(count, "solution"), *name_, place_.file.native()));
}

void warn_of_weak_comparisons(const BenchResult& bench, Diagnostics& diagnostics) {
    for (const TimingComparison& comparison : bench.comparisons) {
        const Location candidate = Location::labelled(comparison.candidate);
        if (!comparison.estimate.confident)
            diagnostics.push_back(
                warning(fmt::format("the time ran out after {}, which is too few pairs to decide anything",
                                    count_of(comparison.pairs, "pair")),
                        "allow more --seconds, or leave that option out", candidate));
        if (comparison.too_short)
            diagnostics.push_back(warning("the tests are too short to measure anything but start-up",
                                          "add larger tests, or use --metric instructions", candidate));
    }
}

}  // namespace gavel
