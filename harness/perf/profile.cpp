#include "perf/profile.hpp"

#include <fmt/core.h>
#include <algorithm>
#include <csignal>

namespace gavel {
namespace {

constexpr std::size_t most_functions = 30, most_stack_depth = 40;
/// Of the whole cost.
constexpr double least_shown_share = 0.002;

/// The same for a function whether it was inlined or not: no parameters, return type, or mark of a clone.
std::string plain_function_name(const std::string& symbol) {
    const std::string text = replace_all(symbol, "(anonymous namespace)::", "");
    std::string name;
    int depth = 0;
    for (const char c : text.starts_with('<') || text.starts_with('(') ? std::string() : text) {
        const bool is_operator =
            depth == 0 && contains(name, "operator") &&
            name.find_first_of("abcdefghijklmnopqrstuvwxyz", name.rfind("operator") + 8) == std::string::npos;
        const bool is_its_sign = is_operator && (c != '(' || name.ends_with("operator"));
        depth += !is_its_sign && (c == '<' || c == '(');
        if (depth == 0 && c == ' ' && !is_operator)
            name.clear();
        else if (depth == 0)
            name += c;
        if (!is_its_sign && depth > 0 && (c == '>' || c == ')') && --depth == 0 && c == ')' && !contains(text, ")::"))
            break;
    }
    constexpr std::size_t rust_hash_size = 19;
    if (name.size() > rust_hash_size && name.substr(name.size() - rust_hash_size, 3) == "::h")
        name.resize(name.size() - rust_hash_size);
    for (const char* clone : {".isra", ".constprop", ".part", ".cold"}) name = name.substr(0, name.find(clone));
    return name.empty() ? text : name;
}

/// Adds one program's costs to a profile.
class ProfileBuilder {
public:
    explicit ProfileBuilder(Profile& profile) : profile_(profile) {}

    void add(std::vector<ProfileCost> costs, const Program& program, bool is_baseline) {
        program_ = &program;
        is_baseline_ = is_baseline;
        sources_.clear();
        calls_.clear();
        for (ProfileCost& cost : costs) {
            for (SourcePlace& place : cost.places) place.function = plain_function_name(place.function);
            if (!cost.callee.empty() && cost.callee != cost.routine) calls_[cost.callee].push_back(&cost);
        }
        double total = 0;
        for (const ProfileCost& cost : costs) total += cost.callee.empty() ? cost.cost : 0;
        least_cost_ = total * least_shown_share / 10;
        for (const ProfileCost& cost : costs) {
            if (!cost.callee.empty()) continue;
            add_to_function(cost);
            std::vector<const ProfileCost*> stack{&cost};
            add_stacks(stack, cost.cost);
        }
    }

    void finish() {
        const double least = std::max(profile_.flame.baseline, profile_.flame.candidate) * least_shown_share;
        for (auto& [key, tally] : functions_) {
            if (std::max(tally.cost.baseline, tally.cost.candidate) < least) continue;
            const auto rise = [](const auto& entry) { return entry.second.rise; };
            if (!tally.lines.empty()) tally.cost.line = std::ranges::max_element(tally.lines, {}, rise)->second.number;
            if (!tally.callers.empty())
                tally.cost.caller =
                    std::ranges::max_element(tally.callers, {}, [](const auto& entry) { return entry.second; })->first;
            profile_.functions.push_back(tally.cost);
        }
        std::ranges::stable_sort(profile_.functions, {},
                                 [](const FunctionCost& each) { return each.baseline - each.candidate; });
        if (profile_.functions.size() > most_functions) profile_.functions.resize(most_functions);
        prune(profile_.flame, least);
    }

private:
    struct LineTally {
        int number = 0;
        double rise = 0;
    };

    struct FunctionTally {
        FunctionCost cost;
        /// By their text, since an edit moves the lines below it.
        std::map<std::string, LineTally> lines{};
        std::map<std::string, double> callers{};
    };

    const SourceFile* own_file(const SourcePlace& place) const {
        if (!place.file.starts_with("src/")) return nullptr;
        const auto file = std::ranges::find(program_->files, place.file.substr(4), &SourceFile::name);
        return file == program_->files.end() ? nullptr : &*file;
    }

    std::string shown_file(const SourcePlace& place) const {
        const SourceFile* file = own_file(place);
        return !file ? place.file : file->origin.empty() ? file->name : file->origin.text();
    }

    std::string text_of_line(const SourcePlace& place) {
        const SourceFile* file = own_file(place);
        if (file && !sources_.contains(file)) sources_[file] = split_lines(file->content.read());
        return file && place.line > 0 && place.line <= std::ssize(sources_[file]) ? sources_[file][place.line - 1]
                                                                                  : std::to_string(place.line);
    }

    /// The two main files may have different names, and so may the modules of a saved program.
    FunctionTally& tally_of(const SourcePlace& place) {
        const std::string file = own_file(place) == &program_->files.front() ? "" : fs::path(place.file).filename();
        return functions_.try_emplace({place.function, file}, FunctionTally{{place.function}}).first->second;
    }

    void add_to_function(const ProfileCost& cost) {
        const SourcePlace& place = cost.places.back();
        FunctionTally& tally = tally_of(place);
        (is_baseline_ ? tally.cost.baseline : tally.cost.candidate) += cost.cost;
        tally.cost.file = shown_file(place);
        LineTally& line = tally.lines[text_of_line(place)];
        line.rise += is_baseline_ ? -cost.cost : cost.cost;
        line.number = place.line;
    }

    /// A profiler knows only who calls whom, so a routine's cost is shared among its callers as their calls are.
    void add_stacks(std::vector<const ProfileCost*>& stack, double cost) {
        std::vector<const ProfileCost*> callers = calls_[stack.back()->routine];
        std::erase_if(callers, [&](const ProfileCost* call) {
            return std::ranges::count(stack, call->routine, &ProfileCost::routine) > 0;
        });
        if (callers.empty() || stack.size() == most_stack_depth) return add_stack(stack, cost);
        std::ranges::stable_sort(callers, std::greater(), &ProfileCost::cost);
        double all = 0, rest = cost;
        for (const ProfileCost* call : callers) all += call->cost;
        for (std::size_t i = callers.size(); i-- > 0;) {
            const double share = i == 0 ? rest : cost * callers[i]->cost / std::max(all, 1e-9);
            if (i > 0 && share < least_cost_) continue;
            rest -= share;
            stack.push_back(callers[i]);
            add_stacks(stack, share);
            stack.pop_back();
        }
    }

    /// What lies above the program's own first function is only how it was started.
    void add_stack(const std::vector<const ProfileCost*>& stack, double cost) {
        std::vector<const SourcePlace*> places;
        for (auto call = stack.rbegin(); call != stack.rend(); ++call) {
            for (const SourcePlace& place : (*call)->places) places.push_back(&place);
        }
        const auto is_own = [&](const SourcePlace* place) { return own_file(*place) != nullptr; };
        if (const auto first = std::ranges::find_if(places, is_own); first != places.end())
            places.erase(places.begin(), first);
        const auto caller = std::find_if(places.rbegin(), places.rend(), is_own);
        if (!is_baseline_ && caller != places.rend() && caller != places.rbegin())
            tally_of(*places.back())
                .callers[fmt::format("{} at {}:{}", (*caller)->function, shown_file(**caller), (*caller)->line)] +=
                cost;
        FlameFrame* frame = &profile_.flame;
        (is_baseline_ ? frame->baseline : frame->candidate) += cost;
        for (const SourcePlace* place : places) {
            const auto child = std::ranges::find(frame->children, place->function, &FlameFrame::name);
            frame =
                child != frame->children.end() ? &*child : &frame->children.emplace_back(FlameFrame{place->function});
            (is_baseline_ ? frame->baseline : frame->candidate) += cost;
        }
    }

    static void prune(FlameFrame& frame, double least) {
        std::erase_if(frame.children, [&](const FlameFrame& child) { return child.candidate < least; });
        std::ranges::stable_sort(frame.children, std::greater(), &FlameFrame::candidate);
        for (FlameFrame& child : frame.children) prune(child, least);
    }

    Profile& profile_;
    const Program* program_ = nullptr;
    bool is_baseline_ = false;
    double least_cost_ = 0;
    std::map<const SourceFile*, Strings> sources_;
    /// By the routine that is called.
    std::map<std::string, std::vector<const ProfileCost*>> calls_;
    std::map<std::pair<std::string, std::string>, FunctionTally> functions_;
};

std::vector<ProfileCost> take_profile(const BuiltProgram& solution, Duration most_time, const PreparedProblem& problem,
                                      const Test& test, const Context& context) {
    TestJob job = test_job(problem, test, solution);
    Program program = *solution.program;
    append(program.flags, context.language_of(program).profile_flags);
    program.prebuilt.clear();
    job.run.program = finish_program(std::move(program));
    job.run.limits.time = most_time;
    job.run.limits.memory_bytes = 2 * job.run.limits.memory_bytes + gib;
    job.measure = TestJob::Measure::profile;
    job.checkers.clear();
    job.max_passes = 1;
    Outcome outcome = context.run_one(job, Scheduling::exclusive);
    const bool is_unsupported =
        contains_any(outcome.errors, {"nhandled instruction", "Illegal opcode"}) || outcome.run.signal == SIGILL;
    if (is_unsupported)
        throw MachineError("it cannot be profiled, since valgrind lacks an instruction that it uses",
                           "leave --profile out, or build it without AVX-512", solution.source);
    if (outcome.profile.empty())
        throw MachineError("the profiler gave nothing: " + explain(outcome, job.run.limits) + outcome.errors,
                           "leave --profile out", solution.source);
    return std::move(outcome.profile);
}

}  // namespace

void require_profiler(const BuiltProgram& solution, const Context& context) {
    if (solution.program && context.language_of(*solution.program).profiler.empty())
        throw RequestError("--profile has no profiler for " + context.language_of(*solution.program).title,
                           "it knows C, C++, Rust and Python", solution.source);
}

Profile profile_solutions(const BuiltProgram* baseline, const BuiltProgram& candidate, const PreparedProblem& problem,
                          const Test& test, const Context& context) {
    constexpr int most_slowdown = 200;
    constexpr std::chrono::seconds time_alone(20);
    context.progress.begin("profiling " + candidate.id, 0);
    const std::string profiler = context.language_of(*candidate.program).profiler;
    if (baseline && context.language_of(*baseline->program).profiler != profiler)
        throw RequestError("--profile cannot compare these two languages", "profile each alone", candidate.source);
    Profile profile{test.name, profiler != "cprofile", baseline != nullptr};
    ProfileBuilder builder(profile);
    const Duration most_time = baseline                      ? most_slowdown * baseline->limits.time
                               : profile.counts_instructions ? time_alone
                                                             : 2 * candidate.limits.time;
    if (baseline) builder.add(take_profile(*baseline, most_time, problem, test, context), *baseline->program, true);
    builder.add(take_profile(candidate, most_time, problem, test, context), *candidate.program, false);
    builder.finish();
    return profile;
}

}  // namespace gavel
