#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/error.hpp"
#include "model/comparison.hpp"
#include "model/results.hpp"
#include "perf/result.hpp"
#include "perf/trend.hpp"
#include "stress/result.hpp"

namespace gavel {

struct FileComparison {
    std::string output_path;
    std::string answer_path;
    Verdict verdict = Verdict::AC;
    std::string message{};
    /// Only for a rejection. Its input is empty.
    std::optional<Evidence> evidence{};
};

/// A language or an isolation tier, and whether this machine has it.
struct Capability {
    std::string name;
    bool available = false;
    std::string version{};
    /// Why it is missing, and how to get it.
    std::string problem{};
    std::string remedy{};
};

struct MachineCheck {
    std::vector<Capability> tiers;
    std::vector<Capability> languages;
};

struct InputCheck {
    std::string path;
    std::optional<Diagnostic> rejection;
};

/// Everything that a command found. Renderers only read it.
struct Report {
    std::string command;
    std::string isolation = "none";
    int exit_status = 0;
    std::vector<ProblemResult> problems{};
    std::optional<FileComparison> comparison{};
    std::optional<MachineCheck> machine{};
    std::optional<std::vector<InputCheck>> validation{};
    std::optional<StressResult> stress{};
    std::optional<BenchResult> bench{};
    std::optional<HistoryResult> history{};
    /// Sentences on what the command did, such as "Wrote 24 tests to out."
    Strings remarks{};
    Diagnostics diagnostics{};
    /// The command publishes reports itself as it goes, and an interrupt must not overwrite the last of them.
    bool is_published = false;
};

}  // namespace gavel
