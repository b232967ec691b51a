#include "judge/contender.hpp"

#include "base/files.hpp"

namespace gavel {

std::vector<Contender> load_contenders(const std::vector<Solution>& solutions, std::size_t tests,
                                       const ProgramLoader& loader, bool sanitize) {
    SourceAccess access = access_among(solutions);
    std::vector<Contender> contenders;
    for (const auto& [source, promise, timing, tests_within_limit] : solutions) {
        Contender& contender = contenders.emplace_back(
            Contender{nullptr, loader.language_of(source), promise, {shown_path(source.path), ""}});
        SolutionResult& result = contender.result;
        result.expected = promise.name;
        result.tests.resize(tests);
        try {
            contender.program = loader.load(source, access);
            if (sanitize) contender.program = with_sanitizers(contender.program, *contender.language);
        } catch (const Error& error) {
            result.verdict = dynamic_cast<const SourceRejected*>(&error) ? Verdict::CE : Verdict::JE;
            result.message = one_line(error.faults().front());
        }
        if (contender.language) result.language = contender.language->name;
    }
    return contenders;
}

ProblemResult problem_result(const Problem& problem, std::vector<Contender> contenders) {
    ProblemResult result{
        .name = problem.name, .limits = problem.limits, .time_limit_is_inferred = problem.time_limit_is_inferred};
    for (const Test& test : problem.tests) result.test_names.push_back(test.name);
    for (Contender& contender : contenders) result.solutions.push_back(std::move(contender.result));
    return result;
}

Limits limits_for(const Contender& contender, const Limits& problem) {
    const Limits allowed = contender.language ? contender.language->allowance.applied_to(problem) : problem;
    return contender.program && contender.program->sanitize ? sanitizer_limits(allowed) : allowed;
}

Limits sanitizer_limits(Limits limits) {
    limits.time *= 4;
    limits.memory_bytes = 4 * limits.memory_bytes + 128 * mib;
    return limits;
}

}  // namespace gavel
