#include <cmath>
#include <regex>

#include "check/compare.hpp"
#include "check/cursor.hpp"
#include "check/numbers.hpp"
#include "chunked_reader.hpp"
#include "seeded_property.hpp"

namespace gavel {
namespace {

using Decision = CheckResult::Decision;
using Kind = Comparator::Kind;
using Words = std::vector<std::string>;

Words tokens_of(const std::string& text) {
    std::istringstream stream(text);
    return {std::istream_iterator<std::string>(stream), {}};
}

std::vector<Words> lines_of(const std::string& text) {
    std::vector<Words> lines;
    std::istringstream stream(text);
    for (std::string line; std::getline(stream, line);) lines.push_back(tokens_of(line));
    while (!lines.empty() && lines.back().empty()) lines.pop_back();
    return lines;
}

/// The white space before, between and after the tokens.
Words gaps_of(const std::string& text, bool crlf_is_lf) {
    Words gaps(1);
    for (std::size_t i = 0; i < text.size(); ++i) {
        if (crlf_is_lf && text.compare(i, 2, "\r\n") == 0) continue;
        if (std::isspace(static_cast<unsigned char>(text[i]))) {
            gaps.back() += text[i];
        } else if (gaps.size() == 1 || !gaps.back().empty()) {
            gaps.emplace_back();
        }
    }
    return gaps;
}

std::optional<double> model_number(const std::string& token) {
    static const std::regex decimal(R"([-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?)");
    const double value = std::strtod(token.c_str(), nullptr);
    if (!std::isfinite(value) || !std::regex_match(token, decimal)) return std::nullopt;
    return value;
}

Decision model(const Comparator& comparator, std::string output, std::string answer) {
    if (comparator.ignore_case) {
        for (char& byte : output) byte = static_cast<char>(std::tolower(static_cast<unsigned char>(byte)));
        for (char& byte : answer) byte = static_cast<char>(std::tolower(static_cast<unsigned char>(byte)));
    }
    const auto same_token = [&](const std::string& found, const std::string& expected) {
        if (found == expected) return true;
        if (!comparator.absolute_tolerance || !model_number(found) || !model_number(expected)) return false;
        return std::abs(*model_number(found) - *model_number(expected)) <= *comparator.absolute_tolerance;
    };
    const auto same_tokens = [&](const Words& found, const Words& expected) {
        return std::equal(found.begin(), found.end(), expected.begin(), expected.end(), same_token);
    };
    const auto decide = [](bool same) { return same ? Decision::accepted : Decision::wrong; };
    const auto found = lines_of(output);
    const auto expected = lines_of(answer);
    if (comparator.kind == Kind::unordered) {
        return decide(std::is_permutation(found.begin(), found.end(), expected.begin(), expected.end()));
    }
    if (comparator.kind == Kind::lines) {
        return decide(std::equal(found.begin(), found.end(), expected.begin(), expected.end(), same_tokens));
    }
    if (!same_tokens(tokens_of(output), tokens_of(answer))) return Decision::wrong;
    const bool exact = comparator.kind == Kind::exact;
    if (comparator.kind == Kind::tokens || gaps_of(output, exact) == gaps_of(answer, exact)) return Decision::accepted;
    return exact ? Decision::badly_presented : Decision::wrong;
}

/// Two texts that are nearly the same, since unrelated ones differ at once.
std::pair<std::string, std::string> pick_similar_texts() {
    const std::vector<Words> families = {{" ", "\t", "  ", "\v\f", " \n"},
                                         {"\n", "\r\n"},
                                         {"\n", "\r\n", "\r", "\n\n", ""},
                                         {" 1 ", " 1.0 ", " +1.01 ", " 1.5 "},
                                         {"ab", "AB", "a", std::string("a\0", 2), "\xe1"},
                                         {"\nx\ny\n", "\ny\nx\n"},
                                         {std::string(50, 'w'), std::string(50, 'W'), std::string(49, 'w')}};
    std::pair<std::string, std::string> texts;
    for (int left = pick_between(0, 16); left > 0; --left) {
        const Words& family = families[pick_between(0, static_cast<int>(families.size()) - 1)];
        const std::string piece = pick_one(family);
        texts.first += piece;
        texts.second += pick_between(0, 3) == 0 ? pick_one(family) : piece;
    }
    return texts;
}

TEST(CompareProperty, AgreesWithANaiveModelHoweverTheTextsAreCut) {
    check_seeded(4000, [] {
        Comparator comparator{static_cast<Kind>(pick_between(0, 4)), pick_between(0, 1) == 1};
        if (pick_between(0, 1) == 1) comparator.absolute_tolerance = 0.0371;
        const auto [output, answer] = pick_similar_texts();
        MemoryReader whole_output(output);
        MemoryReader whole_answer(answer);
        const CheckResult whole = compare(comparator, whole_output, whole_answer);
        RC_ASSERT(whole.decision == model(comparator, output, answer));
        RC_ASSERT(whole.difference.has_value() == (whole.decision != Decision::accepted));

        ChunkedReader cut_output(output, pick_between(1, 1000), pick_between(1, 12));
        ChunkedReader cut_answer(answer, pick_between(1, 1000), pick_between(1, 12));
        const CheckResult cut = compare(comparator, cut_output, cut_answer);
        RC_ASSERT(cut.decision == whole.decision);
        RC_ASSERT(cut.message == whole.message);
        if (!whole.difference) return;
        RC_ASSERT(cut.difference->output_offset == whole.difference->output_offset);
        RC_ASSERT(cut.difference->answer_offset == whole.difference->answer_offset);
    });
}

TEST(CompareProperty, BothNumberParsersAgreeWithStrtod) {
    check_seeded(4000, [] {
        const std::string token = pick_text(
            {"0", "1", "7", "25", "308", "9007199254740993", ".", ".", "-", "+", "e", "E-", "x", "inf", "nan"}, 5);
        DecimalParser parser;
        parser.feed(token);
        RC_ASSERT(parser.value() == model_number(token));
        RC_ASSERT(parse_decimal(token) == model_number(token));
    });
}

TEST(CompareProperty, TheFastestScannerAgreesWithThePortableOne) {
    check_seeded(1000, [] {
        const ByteLoops& fast = fastest_loops();
        const ByteLoops& plain = portable_loops();
        std::string left = pick_text({"abcxyz@[`{", "ABCXYZ\x08\x0e\x1f!", "\x89\xa0\xc1\xe1"}, 12) + "k";
        left += pick_text({"\n", "\t", "\r", " ", "\v\f", "0123456789"}, 20);
        std::string right = left;
        for (int edits = pick_between(0, 3); edits > 0; --edits) {
            right[pick_between(0, static_cast<int>(left.size()) - 1)] ^= 0x20;
        }
        RC_ASSERT(fast.common_prefix(left.data(), right.data(), left.size()) ==
                  plain.common_prefix(left.data(), right.data(), left.size()));
        RC_ASSERT(fast.common_prefix_ignoring_case(left.data(), right.data(), left.size()) ==
                  plain.common_prefix_ignoring_case(left.data(), right.data(), left.size()));
        RC_ASSERT(fast.token_size(right) == plain.token_size(right));
        RC_ASSERT(fast.count_newlines(right) == plain.count_newlines(right));
    });
}

}  // namespace
}  // namespace gavel
