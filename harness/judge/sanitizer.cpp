#include "judge/sanitizer.hpp"

#include <fmt/core.h>

#include "base/display.hpp"
#include "judge/contender.hpp"

namespace gavel {
namespace {

/// The rest of the line after the first `mark`.
std::optional<std::string> after(const std::string& text, std::string_view mark) {
    const std::size_t at = text.find(mark);
    if (at == std::string::npos) return std::nullopt;
    return text.substr(at + mark.size(), text.find('\n', at) - at - mark.size());
}

std::optional<std::string> what_went_wrong(const std::string& errors) {
    if (const auto undefined = after(errors, "runtime error: "))
        return undefined->substr(0, undefined->find(" for type '"));
    const auto report = after(errors, "ERROR: AddressSanitizer: ");
    if (!report || trim(*report).empty()) return std::nullopt;
    const std::string kind = split_words(*report).front();
    if (const auto assertion = after(errors, "Assertion "))
        return contains(*assertion, "< this->size()") || contains(*assertion, "<= size()")
                   ? "index out of bounds of a container"
                   : "assertion " + assertion->substr(0, assertion->rfind('.'));
    if (const auto thrown = after(errors, "throwing an instance of ")) return "uncaught " + *thrown;
    if (kind == "SEGV" || kind == "ABRT") return kind == "SEGV" ? "invalid memory access" : "abort";
    if (kind == "FPE") return "division by zero";
    return replace_all(kind, "-", " ");
}

/// The first mention of a line in the program's own files, which is the innermost frame of theirs.
std::string first_place(const std::string& errors, const Program& program) {
    std::size_t first = std::string::npos;
    std::string place;
    for (const SourceFile& file : program.files) {
        const std::string mark = "src/" + file.name + ":";
        const std::size_t at = errors.find(mark);
        if (at >= first) continue;
        first = at;
        const std::size_t digits = at + mark.size();
        place = fmt::format(" at {}:{}", file.origin,
                            errors.substr(digits, errors.find_first_not_of("0123456789", digits) - digits));
    }
    return place;
}

}  // namespace

std::optional<std::string> sanitizer_finding(const std::string& errors, const Program& program) {
    const auto what = what_went_wrong(errors);
    return what ? std::optional(cut_to_width(printable(*what), 200) + first_place(errors, program)) : std::nullopt;
}

std::optional<Job> sanitized_job(Job job, const Language& language) {
    if (language.sanitize_flags.empty() || job.program->sanitize) return std::nullopt;
    job.program = with_sanitizers(job.program, language);
    job.limits = sanitizer_limits(job.limits);
    return job;
}

}  // namespace gavel
