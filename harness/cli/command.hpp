#pragma once

#include "app/app.hpp"
#include "report/report.hpp"

namespace gavel {

/// What the command line gave for each option, under its long name, or for each operand, under its name in the usage.
class Arguments {
public:
    void set(const std::string& name, Strings values) { values_[name] = std::move(values); }
    void remove(const std::string& name) { values_.erase(name); }

    bool has(const std::string& name) const { return values_.contains(name); }
    Strings all(const std::string& name) const { return has(name) ? values_.at(name) : Strings{}; }
    /// The last one given.
    std::optional<std::string> last(const std::string& name) const {
        return has(name) ? std::optional(values_.at(name).back()) : std::nullopt;
    }
    std::string text(const std::string& name, const std::string& fallback = {}) const {
        return last(name).value_or(fallback);
    }
    std::vector<fs::path> paths(const std::string& name) const;
    std::optional<std::int64_t> integer(const std::string& name, std::int64_t least, std::int64_t most) const;

    /// Reads an option with `parse`, and names the option in its failure.
    template <class Parse>
    auto parsed(const std::string& name, Parse parse) const
        -> std::optional<typename decltype(parse(name))::value_type> {
        if (!has(name)) return std::nullopt;
        auto result = parse(text(name));
        if (!result) throw RequestError(name + ": " + result.error().message, result.error().help);
        return std::move(*result);
    }

    /// Throws if more than one of these was given.
    void allow_one_of(const Strings& names) const;
    /// Throws if the option was given with none of those that it serves.
    void require_one_of(const std::string& name, const Strings& others) const;

private:
    std::map<std::string, Strings> values_;
};

/// An option, or an operand if its name does not start with a dash.
struct Option {
    enum class Count { optional, required, any, at_least_one };

    std::string name;
    /// What the value is called in the help. An option without one is a switch.
    std::string value;
    /// Empty for an option that is understood only to be refused with a reason.
    std::string help;
    Count count = Count::optional;
    Strings choices{};
    std::string short_name{};
};

using Options = std::vector<Option>;

struct Invocation {
    /// The command line, less the program's name.
    const Strings& words;
    const Arguments& arguments;
    const Cancellation& cancellation;
    Progress& progress;
    Report& report;
};

struct Command {
    std::string name;
    /// Empty for a command that only gavel itself uses.
    std::string summary;
    std::string example;
    Options options;
    /// Makes a request of the arguments, and adds the response to the report.
    void (*run)(const Invocation&);
};

std::vector<Command> all_commands();

/// The options that a command which reruns one case must repeat.
Options repeated_options();

void run_judge(const Invocation& invocation);
void run_test(const Invocation& invocation);
void run_run(const Invocation& invocation);
void run_bundle(const Invocation& invocation);
void run_compare(const Invocation& invocation);
void run_gen(const Invocation& invocation);
void run_validate(const Invocation& invocation);
void run_spec(const Invocation& invocation);
void run_stress(const Invocation& invocation);
void run_bench_command(const Invocation& invocation);
void run_bisect(const Invocation& invocation);
void run_verify(const Invocation& invocation);
void run_history(const Invocation& invocation);
void run_audit(const Invocation& invocation);
void run_export(const Invocation& invocation);
void run_mark(const Invocation& invocation);
void run_batch(const Invocation& invocation);
void run_serve(const Invocation& invocation);
void run_new(const Invocation& invocation);
void run_describe(const Invocation& invocation);
void run_listen(const Invocation& invocation);
void run_worker_command(const Invocation& invocation);
void run_doctor(const Invocation& invocation);
void run_precompile(const Invocation& invocation);

struct ParsedLine {
    /// Null if the line asks only for `text`, such as the help.
    const Command* command = nullptr;
    Arguments arguments{};
    std::string text{};
};

/// Throws if the line is wrong.
ParsedLine parse_command_line(const Strings& words, const std::vector<Command>& commands);

// These read the options that several commands share.

RuntimeConfig runtime_config(const Arguments& arguments);
std::vector<Submission> submissions_option(const Arguments& arguments);
ProblemChoice problem_choice(const Arguments& arguments);
ProblemOverrides problem_overrides(const Arguments& arguments);
RunSettings run_settings(const Arguments& arguments, Diagnostics& warnings);
TestSelection test_selection(const Arguments& arguments);
/// A random one unless it is given.
std::uint64_t seed_option(const Arguments& arguments);
/// The value of --spec is the text, or @FILE.
Spec spec_option(const Arguments& arguments);
InputChoice input_choice(const Arguments& arguments, const std::string& default_generator_arguments = "{seed}");

/// Precompiling takes seconds, so what is left of it goes to processes that outlive this one.
void precompile_in_background(const std::vector<PrecompileJob>& jobs, const Arguments& arguments);

/// Serves a request on a runtime of its own, and adds the response to the report.
template <class Serve, class Request>
void call_app(const Invocation& invocation, Serve serve, const Request& request) {
    Runtime runtime(runtime_config(invocation.arguments));
    invocation.report.add(serve(request, {runtime, invocation.cancellation, invocation.progress}));
    if (!invocation.cancellation.requested()) precompile_in_background(runtime.close(), invocation.arguments);
}

}  // namespace gavel
