#include "formats/icpc/package.hpp"

#include <fmt/core.h>

namespace gavel::icpc {
namespace {

constexpr std::int64_t most_passes = 1000;

void read_dialect(Package& package) {
    const Value& version = package.settings["problem_format_version"];
    const std::string name = version.text_or("legacy");
    if (name == "legacy" || name == "legacy-icpc") return;
    package.dialect = name == "2025-09" ? Dialect::modern : Dialect::draft;
    if (!contains(split_words("2025-09 2025-09-draft 2023-07 2023-07-draft"), name))
        version.fail(fmt::format("'{}' is not a known version of the format", name),
                     "use legacy, legacy-icpc, 2023-07-draft or 2025-09");
}

void allow_passes(Package& package) {
    const Value& passes = package.settings["limits"]["validation_passes"];
    if (passes && (passes.integer() < 2 || passes.integer() > most_passes))
        passes.fail(fmt::format("the number of passes must be from 2 to {}", most_passes), "change it");
    package.problem.max_passes = passes ? static_cast<int>(passes.integer()) : 2;
}

void read_type(Package& package) {
    const Value& type = package.settings["type"];
    const Strings words = type.words();
    package.is_scored = contains(words, "scoring");
    package.is_interactive = contains(words, "interactive");
    if (contains(words, "multi-pass")) allow_passes(package);
    if (contains(words, "submit-answer"))
        type.fail("gavel cannot judge a submit-answer problem", "judge it with another tool");
    for (const std::string& word : words)
        if (!contains(split_words("pass-fail scoring interactive multi-pass"), word))
            type.fail(fmt::format("'{}' is not a type of problem", word),
                      "use pass-fail, scoring, interactive or multi-pass");
    if (package.is_scored && contains(words, "pass-fail"))
        type.fail("a problem cannot be both pass-fail and scoring", "keep one of them");
}

void read_validation(Package& package) {
    const Value& validation = package.settings["validation"];
    const Strings words = validation.words();
    package.has_custom_validator = contains(words, "custom");
    package.is_interactive |= contains(words, "interactive");
    package.validator_gives_scores = contains(words, "score");
    if (contains(words, "multi-pass")) allow_passes(package);
    for (const std::string& word : words)
        if (!contains(split_words(package.has_custom_validator ? "custom interactive score multi-pass" : "default"),
                      word))
            validation.fail(fmt::format("'{}' is not a kind of validation", join(words, " ")),
                            "use default, or custom followed by any of interactive and score");
}

void read_constants(Package& package) {
    for (const auto& [name, value] : package.settings["constants"].members()) {
        package.constants[name] = package.constants[name + ".value"] =
            (value.is_map() ? value.at("value") : value).text();
        if (!value.is_map()) continue;
        for (const auto& [variant, text] : value.members()) package.constants[name + "." + variant] = text.text();
    }
}

double factor_or(const Value& value, double fallback) {
    const double factor = value.number_or(fallback);
    if (factor < 1 || factor > 10'000) value.fail("a time multiplier must be from 1 to 10000", "change it");
    return factor;
}

void read_time_rule(Package& package, const Value& limits) {
    const Value& multipliers = limits["time_multipliers"];
    package.warn_of_unknown_keys(multipliers, {"ac_to_time_limit", "time_limit_to_tle"});
    TimeRule rule{.factor = factor_or(limits["time_multiplier"], package.is_legacy() ? 5 : 2),
                  .margin = factor_or(limits["time_safety_margin"], package.is_legacy() ? 2 : 1.5)};
    rule.factor = factor_or(multipliers["ac_to_time_limit"], rule.factor);
    rule.margin = factor_or(multipliers["time_limit_to_tle"], rule.margin);
    if (limits["time_resolution"]) rule.resolution = limits["time_resolution"].parsed(parse_duration);
    package.problem.time_rule = rule;
}

Duration seconds_in(std::string_view text, const fs::path& file, int line) {
    const auto time = parse_duration(trim(text));
    if (!time) throw ProblemError(time.error().message, time.error().help, file, line);
    return *time;
}

std::optional<Duration> stated_time_limit(const fs::path& folder, const Value& limits) {
    if (limits["time_limit"]) return limits["time_limit"].parsed(parse_duration);
    if (const fs::path file = folder / ".timelimit"; is_file(file)) return seconds_in(read_text_file(file), file, 1);
    const fs::path file = folder / "domjudge-problem.ini";
    int number = 0;
    for (const std::string& line : is_file(file) ? split_lines(read_text_file(file)) : Strings{}) {
        ++number;
        const Strings sides = split(line.substr(0, line.find_first_of(";#")), '=');
        if (sides.size() == 2 && trim(sides[0]) == "timelimit")
            return seconds_in(join(split_arguments(sides[1]), " "), file, number);
    }
    return std::nullopt;
}

/// The package's figures for these are the least that a judge must provide.
void read_guarantees(Package& package, const Value& given) {
    const auto time = [&](const char* key) { return given[key] ? given[key].parsed(parse_duration) : Duration(); };
    const auto bytes = [&](const char* key) { return given[key] ? given[key].parsed(parse_bytes) : 0; };
    Limits& referee = package.problem.referee_limits;
    referee.time = std::max(referee.time, time("validation_time"));
    referee.memory_bytes = std::max(referee.memory_bytes, bytes("validation_memory"));
    package.problem.solution_template.build_limits = {time("compilation_time"), bytes("compilation_memory")};
}

void read_submission_rules(Package& package) {
    ProblemDefinition& problem = package.problem;
    const bool is_modern = package.dialect == Dialect::modern;
    problem.limits.counts_all_output = is_modern;
    problem.limits.may_write_files = package.settings["allow_file_writing"].flag_or(!is_modern);
    if (const Value& code = package.settings["limits"]["code"])
        problem.solution_template.max_bytes =
            code.parsed([](const std::string& text) { return parse_bytes(text + "K"); });
    for (const std::string& code : package.settings["languages"].words())
        if (code != "all")
            problem.solution_template.allowed_languages.push_back(language_for_code(code).value_or(code));
}

void read_limits(Package& package) {
    const Value& given = package.settings["limits"];
    package.warn_of_unknown_keys(
        given, split_words("time_multiplier time_safety_margin time_multipliers time_limit time_resolution memory "
                           "output code compilation_time compilation_memory validation_time validation_memory "
                           "validation_output validation_passes"));
    Limits& limits = package.problem.limits;
    package.faults.required(
        [&] { limits.memory_bytes = given["memory"] ? given["memory"].parsed(parse_bytes) : 2 * gib; });
    package.faults.required([&] { limits.output_bytes = given["output"] ? given["output"].parsed(parse_bytes) : 0; });
    package.faults.required([&] { read_time_rule(package, given); });
    package.faults.required([&] { read_guarantees(package, given); });
    const auto time = stated_time_limit(package.folder, given);
    limits.time = time.value_or(limits.time);
    package.problem.time_limit_is_inferred = !time;
}

}  // namespace

void read_metadata(Package& package) {
    const fs::path file = package.folder / "problem.yaml";
    if (!is_file(file)) package.warn("this file is missing, so the legacy defaults apply", "add it", file);
    package.settings = package.read_map(file);
    package.warn_of_unknown_keys(
        package.settings,
        split_words("problem_format_version type name uuid version author credits source source_url license "
                    "rights_owner embargo_until limits validation validator_flags grading scoring keywords languages "
                    "allow_file_writing constants"));
    for (const auto read :
         {read_dialect, read_type, read_validation, read_constants, read_limits, read_submission_rules})
        package.faults.required([&] { read(package); });
}

}  // namespace gavel::icpc
