#include "judge/prepare.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "judge/time_limit.hpp"
#include "judge/validation.hpp"

namespace gavel {
namespace {

/// Generous, since a reference may be a brute force.
Limits reference_limits(const Limits& problem) {
    return {std::max<Duration>(10 * problem.time, std::chrono::seconds(10)), std::max(problem.memory_bytes, 2 * gib),
            tool_limits.output_bytes};
}

/// Turns a definition into a prepared problem, one step after another.
class Preparation {
public:
    Preparation(const ProblemDefinition& definition, const PreparationOptions& options, const Context& context)
        : definition_(definition),
          options_(options),
          context_(context),
          tools_(context),
          problem_{definition, options.line_ends},
          tests_(options.tests.value_or(definition.tests)) {}

    PreparedProblem run() {
        if (tests_.empty() && !options_.tests)
            throw ProblemError("this problem has no tests", definition_.advice.add_tests, definition_.folder);
        if (options_.tests) problem_.scoring.reset();
        add_referees();
        draw_inputs(tests_, tools_, context_);
        if (needs_reference()) add_reference();
        for (const TestDefinition& test : tests_)
            if (test.answer_writer && !test.answer) tools_.add(*test.answer_writer, "reference");
        if (options_.new_inputs_like) add_programs_for_new_inputs();

        context_.progress.begin(problem_.name + ": building", 0);
        StageFaults faults;
        for (Diagnostic& fault : tools_.build()) faults.add(0, std::move(fault));
        if (!tests_.empty()) generate_and_check_inputs(definition_, tests_, tools_, context_, faults);
        faults.throw_if_any();

        problem_.tests = prepared_tests(tests_);
        write_answers();
        check_answers_digests();
        if (problem_.time_limit_is_inferred && options_.infers_time_limit) set_time_limit();
        return std::move(problem_);
    }

private:
    Referee referee(const RefereeSource& source, const char* role) {
        return {tools_.add(source.source, role).program, source.protocol, definition_.referee_arguments,
                definition_.allows_points, definition_.referee_limits};
    }

    void add_referees() {
        for (const TestDefinition& test : tests_)
            if (test.static_check) tools_.add(test.static_check->validator, "static validator");
        for (const RefereeSource& checker : definition_.checkers)
            problem_.checkers.push_back(referee(checker, "checker"));
        if (definition_.interactor) problem_.interactor = referee(*definition_.interactor, "interactor");
        if (problem_.scoring && problem_.scoring->scorer)
            problem_.scorer = tools_.add(*problem_.scoring->scorer, "scorer").program;
    }

    bool needs_reference() const {
        if (!definition_.reference || !problem_.needs_answers()) return false;
        const auto is_run = [&](const TestDefinition& test) {
            return (!test.answer && !test.answer_writer) || definition_.reference_is_named;
        };
        return options_.new_inputs_like || std::ranges::any_of(tests_, is_run);
    }

    void add_reference() {
        problem_.reference = tools_.add(working_reference(), "reference");
        problem_.reference->limits = reference_limits(problem_.limits);
    }

    std::optional<std::string> compile_error_of(const ProgramSource& source) const {
        const ProgramPtr program = context_.loader.load(source);
        const auto error = context_.run_one(BuildJob{program}).compile_error;
        return error ? std::optional(with_user_paths(*error, *program)) : std::nullopt;
    }

    /// Another accepted solution stands in for a reference that does not compile, which is then an error.
    const ProgramSource& working_reference() const {
        const ProgramSource& reference = *definition_.reference;
        const auto is_spare = [&](const Submission& each) {
            return each.promise.is_accepted() && each.source.path != reference.path;
        };
        if (definition_.reference_is_named || std::ranges::none_of(definition_.solutions, is_spare)) return reference;
        const auto error = compile_error_of(reference);
        if (!error) return reference;
        for (const Submission& spare : definition_.solutions) {
            if (!is_spare(spare) || compile_error_of(spare.source)) continue;
            context_.diagnostics.push_back({fmt::format("the reference does not compile, so {} writes the answers:\n{}",
                                                        shown_path(spare.source.path), trim(*error)),
                                            "fix the reference", reference.path});
            return spare.source;
        }
        return reference;
    }

    void add_programs_for_new_inputs() {
        std::set<std::pair<fs::path, Strings>> commands;
        for (const TestDefinition& test : *options_.new_inputs_like) {
            if (!test.generation || !test.generation->is_repeatable()) continue;
            const Generation& generation = *test.generation;
            if (commands.emplace(generation.generator.path, generation.arguments).second)
                problem_.generators.push_back(
                    {tools_.add(generation.generator, "generator"), generation.arguments, test.validator_arguments});
        }
        problem_.validators = add_validators(definition_.validators, tools_, context_);
    }

    /// Each must have its input by now.
    std::vector<Test> prepared_tests(const std::vector<TestDefinition>& definitions) {
        std::vector<Test> tests;
        for (const TestDefinition& definition : definitions) {
            Test& test = tests.emplace_back(Test{definition, definition.input.value(), definition.answer});
            if (const auto& check = definition.static_check)
                test.static_validator = {tools_.add(check->validator, "static validator").program,
                                         Protocol::icpc_static, check->arguments, true};
        }
        return tests;
    }

    /// The tests that a reference is to run on, each with that reference.
    std::vector<std::pair<Test*, BuiltProgram>> reference_runs() {
        std::vector<std::pair<Test*, BuiltProgram>> runs;
        for (std::size_t i = 0; i < tests_.size(); ++i) {
            if (tests_[i].answer_writer && !tests_[i].answer) {
                runs.emplace_back(&problem_.tests[i], tools_.add(*tests_[i].answer_writer, "reference"));
                runs.back().second.limits = reference_limits(problem_.limits);
            } else if (problem_.reference) {
                runs.emplace_back(&problem_.tests[i], *problem_.reference);
            }
        }
        return runs;
    }

    void write_answers() {
        const auto runs = reference_runs();
        if (runs.empty()) return;
        const auto job_for = [&](std::size_t i) -> Job {
            const Test& test = *runs[i].first;
            const BuiltProgram& reference = runs[i].second;
            if (!test.answer) return answer_job(problem_, test, reference);
            if (test.static_validator) return judging_job(problem_, test, reference);
            TestJob job = test_job(problem_, test, reference);
            if (job.data.line_ends == LineEnds::crlf) job.data.line_ends = LineEnds::lf;
            return job;
        };
        StageFaults faults;
        context_.progress.begin(problem_.name + ": writing answers", runs.size());
        context_.run_each(runs.size(), job_for, [&](std::size_t i, Outcome outcome) {
            Test& test = *runs[i].first;
            const BuiltProgram& reference = runs[i].second;
            if (const auto failure = tool_failure(outcome, reference))
                faults.add(i, reference_fault(test, reference, verdict_of(outcome, reference.limits), *failure));
            if (!test.answer) test.answer = std::move(outcome.output);
        });
        faults.throw_if_any();
    }

    Diagnostic reference_fault(const Test& test, const BuiltProgram& reference, Verdict verdict,
                               const std::string& failure) const {
        if (verdict == Verdict::JE)
            return {fmt::format("cannot judge the reference on test {}: {}", test.name, failure), "",
                    definition_.checkers.empty() ? definition_.folder : definition_.checkers.front().source.path};
        return {fmt::format("the reference fails test {}: {}", test.name, failure),
                test.answer ? "fix the reference, or the test's answer" : "fix the reference, or the test's input",
                reference.source};
    }

    void check_answers_digests() const {
        StageFaults faults;
        for (std::size_t i = 0; i < tests_.size(); ++i) {
            const Test& test = problem_.tests[i];
            if (!test.answer) continue;
            if (auto mismatch = digest_mismatch(test, "answer", *test.answer, tests_[i].answer_digest))
                faults.add(i, std::move(*mismatch));
        }
        faults.throw_if_any();
    }

    Duration time_limit_on_all_tests() const {
        // Its warnings have been given.
        Diagnostics repeated;
        const Context quiet{context_.loader,       context_.executor, context_.cache,
                            context_.cancellation, context_.progress, repeated};
        return prepare_problem(definition_, {options_.line_ends}, quiet).limits.time;
    }

    /// The limit comes from the problem's own tests, whichever are to be judged.
    void set_time_limit() {
        const auto is_ready = [](const TestDefinition& test) { return test.input && test.answer; };
        if (options_.tests && !std::ranges::all_of(definition_.tests, is_ready)) {
            problem_.limits.time = time_limit_on_all_tests();
            return;
        }
        PreparedProblem whole = problem_;
        if (options_.tests) whole.tests = prepared_tests(definition_.tests);
        const InferredTimeLimit inferred = infer_time_limit(whole, definition_.solutions, context_);
        problem_.limits.time = inferred.limit;
        if (options_.tests) return;
        for (const Judgement& timed : inferred.judgements)
            if (timed.can_run())
                problem_.timed_runs[{timed.built.id, timed.built.program->digest}] = timed.result.tests;
    }

    const ProblemDefinition& definition_;
    const PreparationOptions& options_;
    const Context& context_;
    Tools tools_;
    PreparedProblem problem_;
    /// A copy, whose inputs are filled in.
    std::vector<TestDefinition> tests_;
};

}  // namespace

PreparedProblem prepare_problem(const ProblemDefinition& definition, const PreparationOptions& options,
                                const Context& context) {
    return Preparation(definition, options, context).run();
}

}  // namespace gavel
