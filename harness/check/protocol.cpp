#include "check/protocol.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/display.hpp"
#include "base/files.hpp"
#include "model/verdict.hpp"

namespace gavel {
namespace {

using Decision = CheckResult::Decision;

std::string flattened(std::string_view text) {
    return cut_to_width(printable(join(split_words(text.substr(0, 2000)), " ")), 400);
}

CheckResult broke_down(const std::string& role, const std::string& what, std::string_view said) {
    // The frames of a JavaScript or Java stack trace would push the error itself out.
    Strings lines = split_lines(said);
    std::erase_if(lines,
                  [](const std::string& line) { return line.starts_with("    at ") || line.starts_with("\tat "); });
    const std::string kept = join(lines, "\n");
    std::string_view errors = kept;
    errors.remove_prefix(errors.size() > 350 ? errors.size() - 350 : 0);
    return {Decision::failed,
            fmt::format("the {} {}{}{}", role, what, trim(errors).empty() ? "" : ": ", flattened(errors))};
}

Strings paths_and_arguments(Strings files, const Referee& referee, const std::string& folder) {
    for (std::string& file : files) file = folder + "/" + file;
    append(files, referee.arguments);
    return files;
}

class IcpcProtocol : public CheckerProtocol {
    bool has_output_on_standard_input() const override { return true; }

    Strings arguments(const Referee& referee, const std::string& folder) const override {
        return paths_and_arguments({referee_files::input, referee_files::answer, referee_files::feedback}, referee,
                                   folder);
    }

    std::optional<Blob> take_next_input(std::vector<NamedBlob>& feedback, const CheckResult& result, int pass,
                                        int max_passes) const override {
        const auto found = std::ranges::find(feedback, "nextpass.in", &NamedBlob::name);
        if (found == feedback.end()) return std::nullopt;
        if (result.decision == Decision::wrong)
            throw ProblemError("the output validator both rejected a pass and asked for another");
        if (result.decision == Decision::accepted && pass == max_passes)
            throw ProblemError(fmt::format("the output validator asks for more than {} passes", pass),
                               "raise limits.validation_passes");
        Blob input = found->content;
        feedback.erase(found);
        return input;
    }

    CheckResult interpret_exit(const Referee& /*referee*/, const RefereeEnd& end,
                               const std::string& role) const override {
        const int code = end.facts.exit_code;
        const auto message = end.read_feedback("judgemessage.txt");
        if (code != 42 && code != 43)
            return broke_down(role, fmt::format("exited with status {}, not 42 or 43", code),
                              end.errors + message.value_or(""));
        const auto score = end.read_feedback("score.txt"), multiplier = end.read_feedback("score_multiplier.txt");
        CheckResult result{code == 42 ? Decision::accepted : Decision::wrong, flattened(message.value_or(end.errors))};
        result.score = to_number(trim(score.value_or("")));
        result.score_multiplier = to_number(trim(multiplier.value_or("")));
        if (score && !result.score) return broke_down(role, "wrote a score that is no number", *score);
        if (multiplier && !result.score_multiplier)
            return broke_down(role, "wrote a score multiplier that is no number", *multiplier);
        return result;
    }
};

class IcpcStaticProtocol final : public IcpcProtocol {
    /// The language and the entry point come before the feedback folder.
    Strings arguments(const Referee& referee, const std::string& folder) const override {
        Strings words = referee.arguments;
        words.insert(words.begin() + std::min<std::size_t>(words.size(), 2), folder + "/" + referee_files::feedback);
        return words;
    }
};

/// testlib's statement of the result and what follows it, without whatever the checker logged before.
std::string_view result_statement(std::string_view errors) {
    const Strings starts{"ok ",  "wrong answer", "wrong output format", "unexpected eof",
                         "FAIL", "points ",      "partially correct ("};
    for (std::size_t end = errors.size(); end > 0;) {
        const std::size_t line = errors.rfind('\n', end - 1) + 1;
        const std::string_view rest = errors.substr(line);
        if (std::ranges::any_of(starts, [&](const std::string& start) { return rest.starts_with(start); })) return rest;
        end = line ? line - 1 : 0;
    }
    // The log did not end its last line.
    const std::size_t first =
        std::min({errors.find("wrong answer"), errors.find("partially correct ("), errors.find("points ")});
    return first == std::string_view::npos ? errors : errors.substr(first);
}

/// The codes of partial results collide with the others, so the message must tell them apart. A checker that rejects
/// may quote the output, so with such a code the message must be its first words, or give that very code.
bool is_partial_result(const RefereeEnd& end, const std::string& statement) {
    const std::string_view start = "partially correct (";
    if (!statement.starts_with(start)) return false;
    const int code = end.facts.exit_code;
    if (trim(end.errors).starts_with(start) || (code > 4 && code != 8)) return true;
    return statement.starts_with(fmt::format("{}{})", start, code)) && !contains(end.errors, "wrong ");
}

class TestlibProtocol final : public CheckerProtocol {
    bool has_output_on_standard_input() const override { return false; }

    Strings arguments(const Referee& referee, const std::string& folder) const override {
        return paths_and_arguments({referee_files::input, referee_files::output, referee_files::answer}, referee,
                                   folder);
    }

    std::optional<Blob> take_next_input(std::vector<NamedBlob>& /*feedback*/, const CheckResult& /*result*/,
                                        int /*pass*/, int /*max_passes*/) const override {
        return std::nullopt;
    }

    CheckResult interpret_exit(const Referee& referee, const RefereeEnd& end, const std::string& role) const override {
        using enum Decision;
        if (end.crashed && end.facts.exit_code != 0) return broke_down(role, "crashed", end.errors);
        const int code = end.facts.exit_code;
        const std::string statement = flattened(result_statement(end.errors));
        const Strings words = split_words(statement);
        const std::string whole = flattened(end.errors), message = whole.ends_with(statement) ? whole : statement;
        if (is_partial_result(end, statement)) {
            const auto percent = to_number(split(words[2].substr(1), ')').front());
            if (!referee.scored || percent.value_or(0) <= 0) return {wrong, message};
            return {.decision = accepted, .message = message, .score_multiplier = *percent / 100};
        }
        if (code == 7 && words.size() > 1 && words[0] == "points" && to_number(words[1])) {
            const double points = *to_number(words[1]);
            if (points > 0 && !referee.scored)
                return broke_down(role, "gave points, but the problem has no scores", message);
            return {.decision = points > 0 ? accepted : wrong, .message = message, .score = points};
        }
        if (code == 0 || code == 1) return {code == 0 ? accepted : wrong, message};
        if (code == 2 || code == 4 || code == 8) return {badly_presented, message};
        const char* advice = code == 42 || code == 43 ? " (for an ICPC program, pass --protocol icpc)" : "";
        return broke_down(role, fmt::format("failed with status {}{}", code, advice), end.errors);
    }
};

}  // namespace

CheckResult CheckerProtocol::interpret(const Referee& referee, const RefereeEnd& end, const std::string& role) const {
    if (end.facts.signal || end.facts.stopped_for != StopReason::none)
        return broke_down(role, describe_end(end.facts), end.errors);
    CheckResult result = interpret_exit(referee, end, role);
    if (result.decision != Decision::accepted && result.message.empty()) result.message = "rejected by the " + role;
    return result;
}

const CheckerProtocol& protocol_of(const Referee& referee) {
    static const TestlibProtocol testlib;
    static const IcpcProtocol icpc;
    static const IcpcStaticProtocol icpc_static;
    if (referee.protocol == Protocol::testlib) return testlib;
    return referee.protocol == Protocol::icpc ? icpc : icpc_static;
}

CheckJob static_check_job(Referee validator, const Program& program) {
    CheckJob job{std::move(validator)};
    const fs::path folder = fs::path(program.files.front().origin.text()).parent_path();
    std::string entry = program.entry;
    for (const SourceFile& file : program.files) {
        // The validator sees the names that the author gave.
        const std::string own = fs::path(file.origin.text()).lexically_relative(folder);
        job.files.push_back({is_safe_relative_path(own) ? own : file.name, file.content});
        if (file.name == program.entry) entry = job.files.back().name;
    }
    const bool is_python = program.language == "python" || program.language == "pypy";
    job.checker.arguments.insert(job.checker.arguments.begin(), {is_python ? "python3" : program.language, entry});
    return job;
}

}  // namespace gavel
