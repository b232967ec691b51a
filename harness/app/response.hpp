#pragma once

#include "audit/audit.hpp"
#include "course/course.hpp"
#include "model/results.hpp"
#include "perf/bisect.hpp"
#include "perf/records.hpp"
#include "perf/timing.hpp"
#include "stress/stress.hpp"
#include "toolchain/bundle.hpp"

namespace gavel {

/// What every command has to say, whatever it found.
struct Messages {
    /// How the programs that it ran were confined.
    std::string isolation = "none";
    /// Sentences on what it did, such as "Wrote 24 tests to out."
    Strings remarks{};
    Diagnostics diagnostics{};
    bool interrupted = false;
};

/// No command throws. After an error or an interruption, the findings are those made by then, if any.
template <class Findings>
struct Response : Messages {
    std::optional<Findings> findings{};
};

using ProblemResults = std::vector<ProblemResult>;

struct FileComparison {
    std::string output_path;
    std::string answer_path;
    Verdict verdict = Verdict::AC;
    std::string message{};
    /// Only for a rejection. Its input is empty.
    std::optional<Evidence> evidence{};
};

struct VerifiedProgram {
    std::string path;
    std::string url;
    /// A verdict, UNCHANGED, IGNORED or MISSING.
    std::string status;
};

struct VerifyResult {
    std::vector<VerifiedProgram> programs{};
    /// Its problems have the verdicts, whether or not anything `is_timed`.
    BenchResult bench{};
    bool is_timed = false;
};

/// Of all the results in the file, those of earlier runs too.
struct BatchResult {
    std::size_t submissions = 0;
    std::size_t earlier = 0;
    std::map<std::string, std::size_t> verdicts{};
    std::map<std::size_t, double> pass_at{};

    std::size_t accepted() const { return verdicts.contains("AC") ? verdicts.at("AC") : 0; }
};

struct CheckedBundle : Bundle {
    /// What the compiler said, if the bundle does not compile alone.
    std::optional<std::string> compile_error{};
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

using InputChecks = std::vector<InputCheck>;

/// Whether a solution, an output or an input is not as it should be.
bool has_failure(const ProblemResults& problems);
bool has_failure(const FileComparison& comparison);
bool has_failure(const InputChecks& checks);
bool has_failure(const StressResult& stress);
bool has_failure(const BenchResult& bench);
inline bool has_failure(const HistoryResult& /*history*/) {
    return false;
}
inline bool has_failure(const VerifyResult& verified) {
    return has_failure(verified.bench);
}
inline bool has_failure(const AuditResult& audit) {
    return !audit.findings.empty();
}
inline bool has_failure(const ClassMarks& /*marks*/) {
    return false;
}
inline bool has_failure(const BatchResult& /*batch*/) {
    return false;
}
inline bool has_failure(const BisectResult& bisect) {
    return !bisect.commits.empty();
}
inline bool has_failure(const CheckedBundle& bundle) {
    return bundle.compile_error.has_value();
}
inline bool has_failure(const InferredSpec& /*spec*/) {
    return false;
}
inline bool has_failure(const MachineCheck& /*machine*/) {
    return false;
}

constexpr int interrupted_status = 130;

/// 130 if interrupted, else 2 after any error, else 1 for a failure, else 0.
int exit_status(const Messages& messages, bool found_failure);

template <class Findings>
int exit_status(const Response<Findings>& response) {
    return exit_status(response, response.findings && has_failure(*response.findings));
}

/// Runs `work`, and puts whatever it throws among the messages.
void record_errors(Messages& messages, const std::function<void()>& work);
void add_messages(const Messages& more, Messages& messages);

}  // namespace gavel
