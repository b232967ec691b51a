#include "perf/bisect.hpp"

#include <fmt/core.h>
#include <cmath>

namespace gavel {
namespace {

constexpr int most_measurements = 3;

std::string short_hash(const std::string& commit) {
    return commit.substr(0, 10);
}

class Bisection {
public:
    Bisection(const ProgramSource& source, const PreparedProblem& problem, const BisectOptions& options,
              const Context& context, BisectResult& result)
        : path_(source.path),
          problem_(problem),
          options_(options),
          context_(context),
          result_(result),
          finder_(source, context) {}

    void run() {
        const Repository& repository = finder_.repository();
        const std::string good = repository.commit_named(options_.good), bad = repository.commit_named(options_.bad);
        if (!repository.try_ask({"merge-base", "--is-ancestor", good, bad}))
            throw RequestError(fmt::format("{} does not come before {}", options_.good, options_.bad),
                               "give --good an ancestor of --bad");
        std::vector<ProgramVersion> versions = finder_.between(good, bad);
        result_.versions = versions.size() - 1;
        result_.evidence.threshold = options_.timing.threshold;
        good_ = judged(versions.front());
        if (!good_ || !good_->result.as_expected)
            throw RequestError(good_ ? fmt::format("at {} it gets {}: {}", options_.good,
                                                   verdict_name(good_->result.verdict), good_->result.message)
                                     : "it is not there at " + options_.good,
                               "give --good a commit at which it passes these tests", path_);
        if (options_.profiles) require_profiler(good_->built, context_);
        const ProgramVersion last = versions.back();
        while (!builds(versions.back())) versions.pop_back();
        if (is_worse(versions.back())) return search(versions);
        if (last.commit != versions.back().commit)
            throw RequestError(fmt::format("it does not build at {}, and is no worse at {}, where it last did",
                                           options_.bad, short_hash(versions.back().commit)),
                               "give --bad a commit that builds", path_);
        result_.is_undecided = false;
    }

private:
    enum class State { good, bad, untestable, unclear };

    const Judgement* judged(const ProgramVersion& version) {
        if (!version.program) return nullptr;
        if (const auto known = judgements_.find(version.commit); known != judgements_.end()) return &known->second;
        const std::string id = short_hash(version.commit) + ":" + shown_path(path_);
        Judgement judgement = check_program({.id = id,
                                             .program = version.program,
                                             .language = version.program->language,
                                             .source = Location::labelled(id)},
                                            false, problem_, context_);
        if (judgement.result.verdict == Verdict::JE)
            throw MachineError("cannot be judged: " + judgement.result.message, "", judgement.built.source);
        return &judgements_.emplace(version.commit, std::move(judgement)).first->second;
    }

    bool builds(const ProgramVersion& version) {
        return judged(version) && judged(version)->result.verdict != Verdict::CE;
    }

    /// Measures again, for twice as long, while the result is unclear. A slowdown of under `margin` need not be ruled
    /// out.
    std::pair<State, TimingComparison> compare(const Judgement& baseline, const Judgement& candidate, double margin) {
        constexpr std::chrono::seconds usual_budget(15);
        TimingOptions timing = options_.timing;
        timing.threshold = margin;
        TimingComparison comparison;
        for (int attempt = 1; attempt <= most_measurements; ++attempt) {
            comparison = Stopwatch(problem_, context_).compare(baseline, candidate, timing);
            const RatioEstimate& estimate = comparison.estimate;
            const bool is_sure = estimate.confident && !comparison.too_short;
            if (comparison.change == Change::slower || (is_sure && estimate.low > 1 + options_.timing.threshold)) {
                comparison.change = Change::slower;
                return {State::bad, comparison};
            }
            if (comparison.change != Change::inconclusive || (is_sure && estimate.high <= 1 + margin))
                return {State::good, comparison};
            timing.budget = 2 * timing.budget.value_or(usual_budget);
        }
        return {State::unclear, comparison};
    }

    bool is_worse(const ProgramVersion& version) {
        const Judgement& last = *judged(version);
        seeks_failure_ = !last.result.as_expected;
        if (seeks_failure_) return true;
        const auto [state, comparison] = compare(*good_, last, options_.timing.threshold);
        if (state == State::unclear)
            throw MachineError(fmt::format("cannot tell whether it is slower at {}: {:.3f} to {:.3f} ×", options_.bad,
                                           comparison.estimate.low, comparison.estimate.high),
                               remedy, path_);
        result_.ratio = ratios_[version.commit] = comparison.estimate.ratio;
        // A commit between need only be told from the slow end.
        constexpr double widest_margin = 0.1;
        margin_ =
            std::max(options_.timing.threshold, std::min(std::sqrt(comparison.estimate.ratio) - 1, widest_margin));
        return state == State::bad;
    }

    State state_of(const ProgramVersion& version) {
        if (!builds(version)) return State::untestable;
        const Judgement& judgement = *judged(version);
        if (seeks_failure_) return judgement.result.as_expected ? State::good : State::bad;
        if (!judgement.result.as_expected)
            return judgement.result.verdict == Verdict::TLE ? State::bad : State::untestable;
        const auto [state, comparison] = compare(*good_, judgement, margin_);
        ratios_[version.commit] = comparison.estimate.ratio;
        return state;
    }

    /// The first version is good, and the last is bad.
    void search(const std::vector<ProgramVersion>& versions) {
        std::size_t good = 0, bad = versions.size() - 1;
        std::map<std::size_t, State> passed_over;
        for (;;) {
            std::vector<std::size_t> open;
            for (std::size_t i = good + 1; i < bad; ++i)
                if (!passed_over.contains(i)) open.push_back(i);
            if (open.empty()) break;
            const std::size_t middle = open[open.size() / 2];
            const State state = state_of(versions[middle]);
            if (state == State::good || state == State::bad)
                (state == State::good ? good : bad) = middle;
            else
                passed_over[middle] = state;
        }
        for (std::size_t i = good + 1; i < bad; ++i) {
            if (passed_over[i] == State::unclear)
                throw MachineError(fmt::format("cannot tell whether it is slower at {}; it is not at {}, and is at {}",
                                               short_hash(versions[i].commit), short_hash(versions[good].commit),
                                               short_hash(versions[bad].commit)),
                                   remedy, path_);
        }
        if (good + 1 == bad && search_merged_branch(versions[bad])) return;
        conclude({versions.begin() + good, versions.begin() + bad + 1});
    }

    /// False unless the commit is a merge, and the fault is in the branch that it merged.
    bool search_merged_branch(const ProgramVersion& merge) {
        const auto base = merge.parents.size() == 2
                              ? finder_.repository().try_ask({"merge-base", merge.parents[0], merge.parents[1]})
                              : std::nullopt;
        if (!base) return false;
        const std::vector<ProgramVersion> branch = finder_.between(*base, merge.parents[1]);
        if (branch.size() < 2 || state_of(branch.front()) != State::good || state_of(branch.back()) != State::bad)
            return false;
        search(branch);
        return true;
    }

    /// From the last good version to the first bad one. The step between the two must show in a measurement of its own.
    void conclude(const std::vector<ProgramVersion>& step) {
        const Judgement &before = *judged(step.front()), &culprit = *judged(step.back());
        if (culprit.result.as_expected) {
            auto [state, comparison] = compare(before, culprit, options_.timing.threshold);
            if (state != State::bad)
                throw MachineError(
                    fmt::format("it is slower at {} than at {}, but not clearly slower than at the commit before",
                                short_hash(step.back().commit), options_.good),
                    "it may have slowed in small steps: see gavel bench --over, or use --metric instructions", path_);
            if (options_.profiles) add_profile(comparison, before.built, culprit.built, problem_, context_);
            result_.evidence.comparisons.push_back(std::move(comparison));
        }
        result_.reason = culprit.result.as_expected ? "slower" : verdict_name(culprit.result.verdict);
        result_.ratio = culprit.result.as_expected ? std::optional(ratios_.at(step.back().commit)) : std::nullopt;
        result_.evidence.problems.push_back(problem_result(problem_, {culprit}));
        for (std::size_t i = 1; i < step.size(); ++i)
            result_.commits.push_back(finder_.repository().state_of(step[i].commit));
        result_.is_undecided = false;
    }

    static constexpr const char* remedy = "use larger tests, more --seconds, or --metric instructions";

    fs::path path_;
    const PreparedProblem& problem_;
    const BisectOptions& options_;
    const Context& context_;
    BisectResult& result_;
    VersionFinder finder_;
    /// These two are by commit.
    std::map<std::string, Judgement> judgements_;
    std::map<std::string, double> ratios_;
    const Judgement* good_ = nullptr;
    bool seeks_failure_ = false;
    double margin_ = 0;
};

}  // namespace

void bisect_source(const ProgramSource& source, const PreparedProblem& problem, const BisectOptions& options,
                   const Context& context, BisectResult& result) {
    Bisection bisection(source, problem, options, context, result);
    try {
        bisection.run();
    } catch (const FailedWhileTimed& failure) {
        throw RequestError(fmt::format("it passed test {}, and then got {} on it", problem.tests[failure.test].name,
                                       verdict_name(failure.result.verdict)),
                           "bisect needs a program that behaves the same on every run", failure.judgement.built.source);
    }
}

}  // namespace gavel
