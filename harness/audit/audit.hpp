// Attacking a problem as its contestants will.
#pragma once

#include "infer/infer.hpp"
#include "judge/context.hpp"
#include "model/prepared_problem.hpp"

namespace gavel {

/// A hole in a problem, with the evidence.
struct AuditFinding {
    enum class Kind { mutant, disagreement, slow, checker, validator };

    /// One line of a source, as it is and as a mutant has it.
    struct ChangedLine {
        int number = 0;
        std::string before{};
        std::string after{};
    };

    Kind kind;
    /// The solution, the checker or the validator.
    std::string path;
    std::string message;
    std::string input;
    /// Only for an input that would make a test.
    std::optional<Blob> answer{};
    /// What the checker was given.
    std::optional<std::string> output{};
    std::optional<ChangedLine> change{};
    std::shared_ptr<const Evidence> evidence{};
    /// A given spec, the validators or the generators vouch for the input.
    bool is_surely_legal = true;
    std::string problem{};
    std::string input_file{};
    std::string output_file{};
};

const char* kind_name(AuditFinding::Kind kind);

/// Mutants that do not compile are not counted.
struct MutantCounts {
    std::size_t tried = 0;
    /// By the problem's tests.
    std::size_t killed = 0;
    std::size_t exposed = 0;
};

struct AuditResult {
    std::uint64_t seed = 0;
    std::size_t problems = 0;
    MutantCounts mutants{};
    std::vector<AuditFinding> findings{};
};

struct AuditOptions {
    std::uint64_t seed = 0;
    /// For the searches of each problem, once its tests and its accepted solutions have run.
    Duration time = std::chrono::seconds(60);
    /// Each problem has a folder in it, for the findings' files.
    fs::path out = ".gavel/audit";
};

/// Takes each finding as soon as it is made.
using FindingSink = std::function<void(AuditFinding)>;

/// The problem must have been prepared with its tests, and for new inputs. `inferred` stands in for a spec that it
/// lacks.
void audit_problem(const ProblemDefinition& definition, const PreparedProblem& problem,
                   const std::optional<InferredSpec>& inferred, const AuditOptions& options, const Context& context,
                   MutantCounts& counts, const FindingSink& report);

/// Writes a finding's files below the folder, and notes their paths in it.
void save_finding(const fs::path& folder, AuditFinding& finding);

}  // namespace gavel
