#pragma once

#include <mutex>

#include "app/records.hpp"

namespace gavel {

/// One run of a source on one input, as the compatible routes ask for it.
struct CodeRun {
    std::string language;
    std::string code;
    std::string input{};
    Limits limits{};
    Duration wall_time{};
    Strings flags{};
    Strings arguments{};
    /// Put in its folder. Modules and headers among them are built with it.
    std::vector<NamedBlob> files{};
    Strings wanted_files{};
    bool merges_errors = false;
};

struct CodeResult {
    /// Its messages name the source as the request would.
    Outcome outcome;
    Verdict verdict = Verdict::UNCHECKED;
    /// If not, a mistake in its syntax is a failed run.
    bool is_compiled = false;
    /// What the request took beside the run.
    Duration build_time{};
};

/// What a server does for its requests, on any number of threads at once. Errors say whose fault they are.
class JudgeService {
public:
    /// Prepares the problems at the path, if there is one. Their faults are among the session's messages.
    JudgeService(const std::optional<fs::path>& problems, Session& session);

    /// Takes a submission record, and returns its result record.
    Value judge(const Value& record);
    CodeResult run(const CodeRun& run);
    /// The version of each language that this machine has, by name.
    const std::map<std::string, std::string>& language_versions();
    const Languages& languages() const { return context_.loader.languages(); }

private:
    RecordProblem problem_for(const Value& problem);
    ProgramPtr program_for(const CodeRun& run, const Language& language);
    Outcome execute(Job job);

    Context context_;
    std::mutex problems_mutex_;
    std::optional<ProblemCatalogue> problems_;
    std::mutex programs_mutex_;
    /// Clients send one source with many inputs.
    std::map<std::string, ProgramPtr> programs_;
    std::once_flag versions_found_;
    std::map<std::string, std::string> versions_;
};

}  // namespace gavel
