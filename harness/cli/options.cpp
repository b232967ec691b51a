#include "cli/command.hpp"

#include <fmt/core.h>

#include "base/digest.hpp"
#include "base/files.hpp"
#include "formats/settings.hpp"

namespace gavel {
namespace {

std::string secret(const Arguments& arguments, const std::string& file_option, const char* variable) {
    if (arguments.has(file_option)) return std::string(trim(read_text_file(arguments.text(file_option), 4096)));
    return environment_variable(variable);
}

/// Takes secrets from the URL, files or the environment.
ServerOptions server_option(const Arguments& arguments) {
    ServerOptions options = *arguments.parsed("--server", parse_server_url);
    if (options.password.empty()) {
        options.password = secret(arguments, "--password-file", "GAVEL_NATS_PASSWORD");
        // Beside a password, a lone word in the URL is the user's name.
        if (!options.password.empty() && options.user.empty())
            options.user =
                options.token.empty() ? environment_variable("GAVEL_NATS_USER") : std::exchange(options.token, "");
    }
    if (options.password.empty() && options.token.empty())
        options.token = secret(arguments, "--token-file", "GAVEL_NATS_TOKEN");
    options.credentials_file = arguments.text("--creds");
    options.ca_file = arguments.text("--tls-ca");
    options.certificate_file = arguments.text("--tls-cert");
    options.key_file = arguments.text("--tls-key", options.certificate_file);
    options.tls |= !options.ca_file.empty() || !options.certificate_file.empty();
    options.allows_insecure = arguments.has("--insecure");

    return options;
}

}  // namespace

std::vector<fs::path> Arguments::paths(const std::string& name) const {
    const Strings words = all(name);
    return {words.begin(), words.end()};
}

std::optional<std::int64_t> Arguments::integer(const std::string& name, std::int64_t least, std::int64_t most) const {
    return parsed(name, [&](const std::string& given) -> Result<std::int64_t> {
        const auto number = to_integer(given);
        if (number && *number >= least && *number <= most) return *number;
        return failure(fmt::format("'{}' is not a whole number from {} to {}", given, least, most),
                       "give one in that range");
    });
}

void Arguments::allow_one_of(const Strings& names) const {
    Strings given = names;
    std::erase_if(given, [&](const std::string& name) { return !has(name); });
    if (given.size() > 1) throw RequestError(join(given, " and ") + " cannot be used together", "give one of them");
}

void Arguments::require_one_of(const std::string& name, const Strings& others) const {
    if (has(name) && std::ranges::none_of(others, [&](const std::string& other) { return has(other); }))
        throw RequestError(name + " would be ignored without " + join(others, " or "),
                           "add that, or leave " + name + " out");
}

RuntimeConfig runtime_config(const Arguments& arguments) {
    return {.language_files = arguments.paths("--languages"),
            .preferred_languages = arguments.all("--language"),
            .prebuilt = arguments.last("--prebuilt"),
            .jobs = arguments.integer("--jobs", 1, 1024),
            .isolation = parse_tier(arguments.text("--isolation")),
            .server = arguments.has("--server") ? std::optional(server_option(arguments)) : std::nullopt,
            .zip_encoding = arguments.text("--zip-encoding")};
}

std::vector<Submission> submissions_option(const Arguments& arguments) {
    std::vector<Submission> submissions;
    for (const fs::path& path : arguments.paths("SOURCE")) submissions.push_back(Submission::at(path));
    return submissions;
}

std::uint64_t seed_option(const Arguments& arguments) {
    return arguments.integer("--seed", 0, INT64_MAX).value_or(sha256_prefix(random_name()) % 1'000'000);
}

ProblemChoice problem_choice(const Arguments& arguments) {
    using enum ProblemChoice::Kind;
    arguments.allow_one_of({"--tests", "--problem"});
    const auto kind = arguments.has("--problem") ? problem : arguments.has("--tests") ? folder_of_tests : beside_source;
    return {kind, arguments.text(kind == problem ? "--problem" : "--tests"), arguments.last("--with-tests")};
}

ProblemOverrides problem_overrides(const Arguments& arguments) {
    ProblemOverrides overrides{.time_limit = arguments.parsed("--time-limit", parse_duration),
                               .memory_limit = arguments.parsed("--memory-limit", parse_bytes),
                               .output_limit = arguments.parsed("--output-limit", parse_bytes),
                               .interactor = arguments.last("--interactor"),
                               .protocol = arguments.parsed("--protocol", parse_protocol),
                               .input_file = arguments.parsed("--input-file", parse_stream_file),
                               .output_file = arguments.parsed("--output-file", parse_stream_file)};
    const std::string checker = arguments.text("--checker");
    if (!names_comparator(checker) && (fs::exists(checker) || contains_any(checker, {".", "/"})))
        overrides.checker = fs::path(checker);
    else
        overrides.checker = arguments.parsed("--checker", parse_comparator);
    return overrides;
}

RunSettings run_settings(const Arguments& arguments, Diagnostics& warnings) {
    constexpr double suspicious_seconds = 200;
    const std::string ends = arguments.text("--line-ends");
    if (const auto bare = to_number(arguments.text("--time-limit")); bare >= suspicious_seconds)
        warnings.push_back(warning(fmt::format("the time limit is {} seconds", *bare),
                                   fmt::format("for milliseconds, write --time-limit {}ms", *bare)));
    return {problem_overrides(arguments),
            ends == "crlf"  ? LineEnds::crlf
            : ends == "raw" ? LineEnds::raw
                            : LineEnds::lf,
            split_arguments(join(arguments.all("--flags"), " ")), arguments.has("--sanitize")};
}

TestSelection test_selection(const Arguments& arguments) {
    arguments.allow_one_of({"--run-all", "--stop-early"});
    TestSelection selection{
        .only = arguments.all("--only"), .keep_inputs = arguments.has("--html"), .verbose = arguments.has("--verbose")};
    if (arguments.has("--run-all") || arguments.has("--stop-early"))
        selection.stop_early = arguments.has("--stop-early");
    return selection;
}

Spec spec_option(const Arguments& arguments) {
    const std::string value = arguments.text("--spec");
    if (!contains(value, ":") && is_file(value))
        throw RequestError("this is a file's name, not a spec", "write --spec " + shell_quote("@" + value));
    if (!value.starts_with('@')) return parse_spec(value);
    return parse_spec(read_text_file(value.substr(1), mib), value.substr(1), 1);
}

InputChoice input_choice(const Arguments& arguments, const std::string& default_generator_arguments) {
    arguments.require_one_of("--gen-args", {"--gen"});
    if (arguments.has("--spec")) return spec_option(arguments);
    if (!arguments.has("--gen")) return {};
    return Generation{ProgramSource{arguments.text("--gen")},
                      split_arguments(arguments.text("--gen-args", default_generator_arguments))};
}

}  // namespace gavel
