#include "infer/samples.hpp"

#include <fmt/core.h>

namespace gavel {

SampleLines split_sample(const SampleInput& input) {
    SampleLines sample{&input};
    for (std::string_view rest = input.text; !rest.empty();) {
        std::string_view line = rest.substr(0, rest.find('\n'));
        rest.remove_prefix(std::min(line.size() + 1, rest.size()));
        line = line.substr(0, line.find_last_not_of(" \t") + 1);
        const auto odd = std::ranges::find_if(line, [](char c) { return c < ' ' || c > '~'; });
        if (odd != line.end()) {
            throw ProblemError(
                fmt::format(
                    "no format fits this line: it has the byte 0x{:02x}, and a spec has only visible ASCII and spaces",
                    static_cast<unsigned char>(*odd)),
                "correct the test, or give --gen", input.origin, static_cast<int>(sample.lines.size()) + 1);
        }
        SampleLines::Line& split =
            sample.lines.emplace_back(SampleLines::Line{line, {}, line.starts_with(' ') || contains(line, "  ")});
        while (!line.empty()) {
            const std::string_view token = line.substr(0, line.find(' '));
            line.remove_prefix(std::min(token.size() + 1, line.size()));
            if (!token.empty()) split.tokens.push_back(token);
        }
    }
    for (; !sample.lines.empty() && sample.lines.back().tokens.empty(); ++sample.blank_lines) sample.lines.pop_back();
    return sample;
}

OptionalInt plain_integer_of(std::string_view token) {
    const std::string_view digits = token.substr(token.starts_with('-'));
    if (digits.empty() || !is_digit(digits.front()) || (digits.front() == '0' && token.size() > 1)) return std::nullopt;
    return to_integer(token);
}

}  // namespace gavel
