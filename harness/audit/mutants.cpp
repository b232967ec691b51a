#include "audit/mutants.hpp"

#include <fmt/core.h>
#include <algorithm>

#include "base/files.hpp"
#include "judge/evaluate.hpp"

namespace gavel {
namespace {

/// With a grader it is not the first.
std::size_t own_file_of(const BuiltProgram& solution) {
    const std::vector<SourceFile>& files = solution.program->files;
    const auto is_own = [&](const SourceFile& file) { return file.origin.path() == full_path(solution.source.path()); };
    const auto own = std::ranges::find_if(files, is_own);
    return own == files.end() ? 0 : own - files.begin();
}

std::string line_around(const std::string& text, std::size_t offset) {
    const std::size_t start = offset == 0 ? 0 : text.rfind('\n', offset - 1) + 1;
    return std::string(trim(text.substr(start, text.find('\n', offset) - start)));
}

Mutant make_mutant(const Judgement& original, const Mutation& mutation) {
    Program program = *original.built.program;
    SourceFile& file = program.files[own_file_of(original.built)];
    const std::string before = file.content.read();
    const std::string after = std::string(before).replace(mutation.offset, mutation.size, mutation.replacement);
    file.content = Blob::from_bytes(after);
    program.prebuilt.clear();
    const int line = 1 + static_cast<int>(std::count(before.begin(), before.begin() + mutation.offset, '\n'));
    Submission submission{{original.built.source.path(), program.language}};
    submission.loaded = finish_program(std::move(program));
    submission.id = fmt::format("{}:{}:{}", original.built.id, line, submission.loaded->digest);
    return {submission, &original, {line, line_around(before, mutation.offset), line_around(after, mutation.offset)}};
}

/// A mutant that is far slower than its original has gone astray, and is not worth waiting for.
Limits limits_for_mutants(const Judgement& original) {
    constexpr int most_slowdown = 3;
    constexpr std::chrono::milliseconds slack(150);
    Limits limits = original.built.limits;
    limits.time = std::min<Duration>(
        limits.time, most_slowdown * std::ranges::max(original.result.tests, {}, &TestResult::cpu).cpu + slack);
    return limits;
}

}  // namespace

MutantTester::MutantTester(const PreparedProblem& problem, const std::vector<Judgement>& accepted, std::uint64_t seed,
                           const Context& context)
    : problem_(problem), context_(context) {
    problem_.scoring.reset();
    std::ranges::stable_sort(problem_.tests, {}, [](const Test& test) { return test.input.size(); });
    for (const Judgement& original : accepted) {
        const Program& program = *original.built.program;
        Source source{&original, find_mutations(program.files[own_file_of(original.built)].content.read(),
                                                program.language, seed)};
        for (const TestResult& test : original.result.tests) source.spent += test.cpu;
        sources_.push_back(std::move(source));
    }
}

bool MutantTester::has_more() const {
    return std::ranges::any_of(sources_, [](const Source& source) { return source.next < source.mutations.size(); });
}

std::vector<Mutant> MutantTester::test_some(MutantCounts& counts) {
    const auto start = Clock::now();
    Source& source = *std::ranges::min_element(
        sources_, {}, [](const Source& each) { return std::pair(each.next == each.mutations.size(), each.spent); });
    std::vector<Mutant> mutants, survivors;
    std::vector<Submission> submissions;
    while (mutants.size() < context_.executor.capacity() && source.next < source.mutations.size()) {
        mutants.push_back(make_mutant(*source.original, source.mutations[source.next++]));
        submissions.push_back(mutants.back().submission);
    }
    std::vector<Judgement> judgements = begin_judgements(submissions, problem_, false, context_.loader);
    build_programs(judgements, context_);
    for (Judgement& judgement : judgements) judgement.built.limits = limits_for_mutants(*source.original);
    run_tests(judgements, problem_, nothing_failed_before, context_);
    for (std::size_t i = 0; i < judgements.size(); ++i) {
        if (!judgements[i].can_run()) continue;
        const bool is_killed =
            !judgements[i].failed.empty() || std::ranges::any_of(judgements[i].result.tests, &TestResult::is_partial);
        ++counts.tried;
        counts.killed += is_killed;
        if (!is_killed) survivors.push_back(std::move(mutants[i]));
    }
    source.spent += std::chrono::duration_cast<Duration>(Clock::now() - start);
    return survivors;
}

}  // namespace gavel
