#pragma once

#include "judge/judgement.hpp"

namespace gavel {

/// What a record's result says of its submission.
struct RecordResult {
    Verdict verdict = Verdict::AC;
    std::size_t passed = 0;
    std::size_t total = 0;
    /// From 1.
    std::optional<std::size_t> first_failure{};
    /// The most that any test used.
    Duration cpu{};
    std::uint64_t memory_bytes = 0;
    std::string message{};
};

/// Takes one submission through a problem's tests, in order and one job at a time. It runs nothing itself, so any
/// number can share an executor.
///
/// A script runs from a fork server. A run there that fails or is slow is repeated in a fresh process, which decides.
class RecordJudgement {
public:
    struct Options {
        bool runs_all = false;
        /// Many other submissions follow.
        bool is_one_of_many = false;
        bool may_fork = true;
    };

    RecordJudgement(std::shared_ptr<const PreparedProblem> problem, const Submission& submission, Options options,
                    const ProgramLoader& loader);

    /// Nothing once the result is final.
    std::optional<Job> next_job() const;
    /// Takes the outcome of that job.
    void absorb(const Outcome& outcome);
    const RecordResult& result() const { return result_; }

private:
    enum class Step { build, forked_run, fresh_run, repeated_run, done };

    void begin_test();
    void end_with(Verdict verdict, std::string message);
    void record(const TestResult& test);

    std::shared_ptr<const PreparedProblem> problem_;
    Options options_;
    BuiltProgram built_;
    RecordResult result_;
    Step step_ = Step::build;
    std::size_t test_ = 0;
};

}  // namespace gavel
