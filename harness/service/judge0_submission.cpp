// Judge0's numbers, fields and defaults.
#include <fmt/chrono.h>
#include <fmt/core.h>
#include <algorithm>
#include <csignal>

#include <cmath>
#include "base/digest.hpp"
#include "service/routes.hpp"

namespace gavel {
namespace {

enum Judge0Status {
    in_queue = 1,
    processing,
    accepted,
    wrong_answer,
    time_limit,
    compile_error,
    segmentation_fault,
    file_too_large,
    arithmetic_fault,
    aborted,
    nonzero_exit,
    other_fault,
    internal_error
};

struct Judge0Language {
    const char* name;
    /// Judge0 has a number for each version. All of them run this machine's.
    std::vector<int> ids;
};

const std::vector<Judge0Language>& judge0_language_table() {
    static const std::vector<Judge0Language> table{{"c", {48, 49, 50, 75, 103}},
                                                   {"cpp", {52, 53, 54, 76, 105}},
                                                   {"csharp", {51}},
                                                   {"go", {60, 95, 106, 107}},
                                                   {"java", {62, 91}},
                                                   {"javascript", {63, 93, 97, 102}},
                                                   {"kotlin", {78}},
                                                   {"pascal", {67}},
                                                   {"python", {71, 92, 100, 109}},
                                                   {"rust", {73, 108}}};
    return table;
}

struct Judge0Limit {
    const char* name;
    double usual;
    double least;
    double most;
};

/// In seconds and kilobytes.
constexpr Judge0Limit judge0_limits[] = {{"cpu_time_limit", 5, 0, 15},
                                         {"cpu_extra_time", 1, 0, 5},
                                         {"wall_time_limit", 10, 1, 20},
                                         {"memory_limit", 128'000, 2048, 512'000}};

/// The only value that each may have, beside null.
std::map<std::string, Value> fixed_fields() {
    return {{"callback_url", Value()},
            {"additional_files", Value()},
            {"enable_network", false},
            {"number_of_runs", 1},
            {"stack_limit", 64'000},
            {"max_file_size", 1024},
            {"max_processes_and_or_threads", 60},
            {"enable_per_process_and_thread_time_limit", false},
            {"enable_per_process_and_thread_memory_limit", false}};
}

std::string judge0_now() {
    return fmt::format("{:%Y-%m-%dT%H:%M:%S}.000Z", fmt::gmtime(std::time(nullptr)));
}

std::string new_token() {
    const std::string digits = random_name() + random_name();
    return fmt::format("{}-{}-4{}-a{}-{}", digits.substr(0, 8), digits.substr(8, 4), digits.substr(12, 3),
                       digits.substr(15, 3), digits.substr(18, 12));
}

/// No flag that names a file or a program.
bool is_plain_compiler_option(const std::string& flag) {
    return flag ==
           last_match("^(-O[0-3s]?|-std=[a-z+0-9]+|-[DU][A-Za-z0-9_=.-]+|-W[a-z=-]+|-w|-lm|-pthread|-pedantic)$", flag);
}

/// Only white space at the end of a line, or of the whole, is ignored.
std::string without_trailing_space(const std::string& text) {
    constexpr std::string_view spaces{" \t\r\n\v\f\0", 7};
    std::string kept;
    for (const std::string& line : split(text, '\n')) kept += line.substr(0, line.find_last_not_of(spaces) + 1) + '\n';
    return kept.erase(kept.find_last_not_of(spaces) + 1);
}

int status_of(const CodeResult& result, const std::optional<std::string>& expected) {
    const ProcessFacts& run = result.outcome.run;
    const std::map<int, int> by_signal{{0, nonzero_exit},
                                       {SIGSEGV, segmentation_fault},
                                       {SIGXFSZ, file_too_large},
                                       {SIGFPE, arithmetic_fault},
                                       {SIGABRT, aborted}};
    switch (result.verdict) {
        case Verdict::JE:
            return internal_error;
        case Verdict::CE:
            return compile_error;
        case Verdict::TLE:
            return time_limit;
        case Verdict::OLE:
            return file_too_large;
        case Verdict::MLE:
            return other_fault;
        case Verdict::RE:
            return by_signal.contains(run.signal) ? by_signal.at(run.signal) : other_fault;
        default:
            return !expected ||
                           without_trailing_space(*expected) == without_trailing_space(result.outcome.output.read())
                       ? accepted
                       : wrong_answer;
    }
}

Strings arguments_in(const Value& field) {
    constexpr std::size_t longest = 512;
    const std::string text = field.text_or("");
    if (text.size() > longest) throw RequestError(fmt::format("is too long (maximum is {} characters)", longest));
    if (text.find('\0') != std::string::npos) throw RequestError("can't hold a NUL");
    return split_arguments(text);
}

Value text_or_null(const std::string& text) {
    return text.empty() ? Value() : Value(text);
}

/// Reads a request's fields, and collects what is wrong with each.
class SubmissionFieldReader {
public:
    SubmissionFieldReader(const Value& body, bool is_base64, Value& errors)
        : body_(body), is_base64_(is_base64), errors_(errors) {}

    Judge0Submission read() {
        for (const std::string& name : split_words(
                 "stdout stderr compile_output message time wall_time memory exit_code exit_signal finished_at"))
            fields()[name] = {};
        fields().insert({{"token", new_token()}, {"created_at", judge0_now()}, {"status_id", int{in_queue}}});
        read_texts();
        check("language_id", [&](const Value& id) { read_language(id); });
        read_limits();
        read_options();
        for (const auto& [name, fixed] : fixed_fields())
            check(name, [&, only = fixed](const Value& given) {
                if (given && given.text() != only.text_or(""))
                    throw RequestError(only ? "can only be " + only.text() + " on this server"
                                            : "is not supported by this server");
            });
        fields().merge(fixed_fields());
        return std::move(submission_);
    }

private:
    std::map<std::string, Value>& fields() { return submission_.fields; }

    void check(const std::string& name, const std::function<void(const Value&)>& use) {
        try {
            use(body_[name]);
        } catch (const Error& error) {
            errors_.set(name, Strings{error.faults().front().message});
        }
    }

    void read_texts() {
        for (const char* name : {"source_code", "stdin", "expected_output"}) {
            fields()[name] = {};
            check(name, [&](const Value& given) {
                const std::optional<std::string> bytes =
                    is_base64_ ? from_base64(given.text_or("")) : given.text_or("");
                if (!bytes) throw RequestError("is not Base64");
                if (name == std::string_view("source_code") && trim(*bytes).empty())
                    throw RequestError("can't be blank");
                if (given) fields()[name] = *bytes;
            });
        }
        submission_.run.code = fields()["source_code"].text_or("");
        submission_.run.input = fields()["stdin"].text_or("");
        if (fields()["expected_output"]) submission_.expected_output = fields()["expected_output"].text();
    }

    void read_language(const Value& id) {
        if (!id) throw RequestError("can't be blank");
        for (const Judge0Language& language : judge0_language_table())
            if (std::ranges::count(language.ids, id.integer()) > 0) submission_.run.language = language.name;
        if (submission_.run.language.empty())
            throw RequestError(fmt::format("language with id {} doesn't exist", id.text()));
        fields()["language_id"] = id.integer();
    }

    void read_limits() {
        std::map<std::string, double> limits;
        for (const Judge0Limit& limit : judge0_limits)
            check(limit.name, [&](const Value& given) {
                const double value = given.number_or(limit.usual);
                if (value < limit.least)
                    throw RequestError(fmt::format("must be greater than or equal to {}", limit.least));
                if (value > limit.most) throw RequestError(fmt::format("must be less than or equal to {}", limit.most));
                fields()[limit.name] = limit.name == std::string_view("memory_limit")
                                           ? Value(std::llround(value))
                                           : Value(fmt::format("{:#}", value));
                limits[limit.name] = value;
            });
        CodeRun& run = submission_.run;
        run.wall_time = from_seconds(limits["wall_time_limit"]);
        // Zero stands for no limit but the clock's.
        const double seconds =
            limits["cpu_time_limit"] > 0 ? limits["cpu_time_limit"] : std::max(limits["wall_time_limit"], 1.0);
        run.limits = {from_seconds(seconds), static_cast<std::uint64_t>(limits["memory_limit"]) * kib,
                      longest_served_output, 1.01 + limits["cpu_extra_time"] / seconds};
    }

    void read_options() {
        CodeRun& run = submission_.run;
        check("compiler_options", [&](const Value& given) {
            run.flags = arguments_in(given);
            if (!run.flags.empty() && ((run.language != "c" && run.language != "cpp") ||
                                       !std::ranges::all_of(run.flags, is_plain_compiler_option)))
                throw RequestError("may only be -O, -std, -D, -U, -W, -lm and -pthread, for C and C++, on this server");
        });
        check("command_line_arguments", [&](const Value& given) { run.arguments = arguments_in(given); });
        check("redirect_stderr_to_stdout", [&](const Value& given) { run.merges_errors = given.flag_or(false); });
        for (const char* name : {"compiler_options", "command_line_arguments"}) fields()[name] = body_[name];
        fields()["redirect_stderr_to_stdout"] = run.merges_errors;
    }

    const Value& body_;
    bool is_base64_;
    Value& errors_;
    Judge0Submission submission_{};
};

}  // namespace

Judge0Submission Judge0Submission::read(const Value& body, bool is_base64, Value& errors) {
    return SubmissionFieldReader(body, is_base64, errors).read();
}

std::map<std::string, Value> Judge0Submission::judge(JudgeService& service) const {
    std::map<std::string, Value> found;
    try {
        const CodeResult result = service.run(run);
        const Outcome& outcome = result.outcome;
        const int status = status_of(result, expected_output);
        found = {{"status_id", status}, {"compile_output", text_or_null(outcome.compile_error.value_or(""))}};
        if (status != compile_error && is_failure(result.verdict)) found["message"] = explain(outcome, run.limits);
        if (status != compile_error && status != internal_error)
            found.insert({{"stdout", text_or_null(outcome.output.read())},
                          {"stderr", text_or_null(outcome.errors)},
                          {"time", fmt::format("{:.3f}", to_seconds(outcome.run.cpu))},
                          {"wall_time", fmt::format("{:.3f}", to_seconds(outcome.run.wall))},
                          {"memory", outcome.run.memory_bytes / kib},
                          {"exit_code", outcome.run.exit_code},
                          {"exit_signal", outcome.run.signal ? Value(outcome.run.signal) : Value()}});
    } catch (const SubmissionError& error) {
        found = {{"status_id", int{compile_error}}, {"compile_output", error.what()}};
    } catch (const std::exception& error) {
        found = {{"status_id", int{internal_error}}, {"message", error.what()}};
    }
    found["finished_at"] = judge0_now();
    return found;
}

Value judge0_status(int id) {
    constexpr const char* descriptions[] = {"In Queue",
                                            "Processing",
                                            "Accepted",
                                            "Wrong Answer",
                                            "Time Limit Exceeded",
                                            "Compilation Error",
                                            "Runtime Error (SIGSEGV)",
                                            "Runtime Error (SIGXFSZ)",
                                            "Runtime Error (SIGFPE)",
                                            "Runtime Error (SIGABRT)",
                                            "Runtime Error (NZEC)",
                                            "Runtime Error (Other)",
                                            "Internal Error",
                                            "Exec Format Error"};
    return Value::map({{"id", id}, {"description", descriptions[id - 1]}});
}

Value judge0_languages(JudgeService& service) {
    Value list = Value::list();
    for (const Judge0Language& language : judge0_language_table()) {
        const auto version = service.language_versions().find(language.name);
        if (version == service.language_versions().end()) continue;
        for (const int id : language.ids)
            list.push(Value::map(
                {{"id", id},
                 {"name", fmt::format("{} ({})", service.languages().named(language.name).title, version->second)}}));
    }
    return list;
}

Value judge0_configuration() {
    Value settings = Value::map({{"max_queue_size", judge0_queue_size},
                                 {"max_submission_batch_size", judge0_batch_size},
                                 {"allowed_languages_for_compile_options", Strings{"C", "C++"}},
                                 {"redirect_stderr_to_stdout", false}});
    for (const Judge0Limit& limit : judge0_limits) {
        settings.set(limit.name, limit.usual);
        settings.set(std::string("max_") + limit.name, limit.most);
    }
    for (const auto& [name, value] : fixed_fields()) {
        if (value) settings.set(name, value);
        if (value) settings.set((value.kind() == Value::Kind::flag ? "allow_" : "max_") + name, value);
    }
    for (const std::string& name : split_words(
             "enable_wait_result enable_batched_submissions enable_compiler_options enable_command_line_arguments"))
        settings.set(name, true);
    for (const std::string& name : split_words(
             "maintenance_mode enable_callbacks enable_additional_files enable_submission_delete use_docs_as_homepage"))
        settings.set(name, false);
    for (const std::string& name :
         split_words("callbacks_max_tries callbacks_timeout max_extract_size submission_cache_duration"))
        settings.set(name, 0);
    return settings;
}

}  // namespace gavel
