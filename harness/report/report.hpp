#pragma once

#include "app/response.hpp"

namespace gavel {

/// Any command's response, in the one form that renderers read.
struct Report : Messages {
    template <class Findings>
    void add(Response<Findings> response) {
        add_messages(response, *this);
        if (!response.findings) return;
        found_failure = has_failure(*response.findings);
        keep(std::move(*response.findings));
    }

    void add(const Messages& messages) { add_messages(messages, *this); }

    std::string command{};
    bool found_failure = false;

    ProblemResults problems{};
    std::optional<FileComparison> comparison{};
    std::optional<MachineCheck> machine{};
    std::optional<InputChecks> validation{};
    std::optional<StressResult> stress{};
    std::optional<BenchResult> bench{};
    std::optional<HistoryResult> history{};
    std::optional<InferredSpec> spec{};
    std::optional<CheckedBundle> bundle{};
    std::optional<std::vector<VerifiedProgram>> verified{};
    std::optional<BisectResult> bisect{};
    std::optional<AuditResult> audit{};
    std::optional<BatchResult> batch{};
    std::optional<ClassMarks> marks{};
    /// Every test is shown, in full.
    bool verbose = false;
    /// A command to offer as the next step.
    std::string next_command{};

private:
    void keep(VerifyResult found) {
        verified = std::move(found.programs);
        problems = std::move(found.bench.problems);
        if (found.is_timed) bench = std::move(found.bench);
    }
    void keep(BisectResult found) {
        keep(std::move(found.evidence));
        bisect = std::move(found);
    }
    void keep(AuditResult found) { audit = std::move(found); }
    void keep(ClassMarks found) {
        problems = std::move(found.problems);
        marks = std::move(found);
    }
    void keep(BatchResult found) { batch = std::move(found); }
    void keep(CheckedBundle found) { bundle = std::move(found); }
    void keep(InferredSpec found) { spec = std::move(found); }
    void keep(ProblemResults found) { problems = std::move(found); }
    void keep(FileComparison found) { comparison = std::move(found); }
    void keep(MachineCheck found) { machine = std::move(found); }
    void keep(InputChecks found) { validation = std::move(found); }
    void keep(StressResult found) {
        spec = found.spec;
        stress = std::move(found);
    }
    void keep(HistoryResult found) { history = std::move(found); }
    void keep(BenchResult found) {
        problems = std::move(found.problems);
        bench = std::move(found);
    }
};

inline int exit_status(const Report& report) {
    return exit_status(report, report.found_failure);
}

}  // namespace gavel
