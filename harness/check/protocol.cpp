#include "check/protocol.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/display.hpp"
#include "model/verdict.hpp"

namespace gavel {
namespace {

using enum CheckResult::Decision;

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
    return {failed, fmt::format("the {} {}{}{}", role, what, trim(errors).empty() ? "" : ": ", flattened(errors))};
}

CheckResult interpret_icpc(const RefereeEnd& end, const std::string& role) {
    const int code = end.facts.exit_code;
    if (code != 42 && code != 43)
        return broke_down(role, fmt::format("exited with status {}, not 42 or 43", code),
                          end.errors + end.judge_message.value_or(""));
    CheckResult result{code == 42 ? accepted : wrong, flattened(end.judge_message.value_or(end.errors))};
    result.score = to_number(trim(end.score.value_or("")));
    result.score_multiplier = to_number(trim(end.score_multiplier.value_or("")));
    if (end.score && !result.score) return broke_down(role, "wrote a score that is no number", *end.score);
    if (end.score_multiplier && !result.score_multiplier)
        return broke_down(role, "wrote a score multiplier that is no number", *end.score_multiplier);
    return result;
}

/// testlib's statement of the result and what follows it, without whatever the checker logged before.
std::string_view result_statement(std::string_view errors) {
    const Strings starts{"ok ",  "wrong answer", "wrong output format", "unexpected eof",
                         "FAIL", "points ",      "partially correct ("};
    for (std::size_t end = errors.size(); end > 0;) {
        const std::size_t line = errors.rfind('\n', end - 1) + 1;
        const std::string_view rest = errors.substr(line);
        if (std::any_of(starts.begin(), starts.end(),
                        [&](const std::string& start) { return rest.starts_with(start); }))
            return rest;
        end = line ? line - 1 : 0;
    }
    // The log did not end its last line.
    const std::size_t first =
        std::min({errors.find("wrong answer"), errors.find("partially correct ("), errors.find("points ")});
    return first == std::string_view::npos ? errors : errors.substr(first);
}

CheckResult interpret_testlib(const Referee& referee, const RefereeEnd& end, const std::string& role) {
    const int code = end.facts.exit_code;
    const std::string statement = flattened(result_statement(end.errors));
    const Strings words = split_words(statement);
    const std::string whole = flattened(end.errors), message = whole.ends_with(statement) ? whole : statement;
    // The codes of partial results collide with the others, so only the message tells them apart. A checker that
    // rejects may quote the output, so with such a code the message must be its first words.
    const bool has_plain_code = code == 0 || code == 1 || code == 2 || code == 3 || code == 4 || code == 8;
    if ((has_plain_code ? whole : statement).starts_with("partially correct (") &&
        statement.starts_with("partially correct (")) {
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

}  // namespace

Strings referee_arguments(const Referee& referee, const std::string& folder) {
    using namespace referee_files;
    if (referee.protocol == Protocol::icpc_static) {
        // The language and the entry point come first.
        Strings arguments = referee.arguments;
        arguments.insert(arguments.begin() + 2, folder + "/" + feedback);
        return arguments;
    }
    Strings arguments =
        referee.protocol == Protocol::icpc ? Strings{input, answer, feedback} : Strings{input, output, answer};
    for (std::string& argument : arguments) argument = folder + "/" + argument;
    append(arguments, referee.arguments);
    return arguments;
}

CheckResult interpret_referee(const Referee& referee, const RefereeEnd& end, const std::string& role) {
    if (end.facts.signal || end.facts.stopped_for != StopReason::none)
        return broke_down(role, describe_end(end.facts), end.errors);
    if (end.crashed && referee.protocol == Protocol::testlib && end.facts.exit_code != 0)
        return broke_down(role, "crashed", end.errors);
    CheckResult result =
        referee.protocol != Protocol::testlib ? interpret_icpc(end, role) : interpret_testlib(referee, end, role);
    if (result.decision != accepted && result.message.empty()) result.message = "rejected by the " + role;
    return result;
}

}  // namespace gavel
