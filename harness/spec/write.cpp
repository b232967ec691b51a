#include "spec/write.hpp"

#include <algorithm>
#include <array>
#include <charconv>

namespace gavel {
namespace {

using Kind = SpecItem::Kind;

void separate(std::string& text) {
    if (!text.empty() && text.back() != '\n') text += ' ';
}

void write_integer(std::string& text, std::int64_t value) {
    std::array<char, 24> digits;
    text.append(digits.data(), std::to_chars(digits.begin(), digits.end(), value).ptr - digits.data());
}

void write_value(std::string& text, const SpecItem& item, const Datum& datum, std::size_t index) {
    if (item.domain.kind != Domain::Kind::word) {
        separate(text);
        write_token(text, item.domain, datum.numbers[index]);
    } else if (!datum.words[index].empty()) {
        separate(text);
        text += datum.words[index];
    }
}

void write_edges(std::string& text, const SpecItem& item, const std::vector<std::int64_t>& numbers) {
    const std::size_t stride = item.weighted ? 3 : 2;
    for (std::size_t i = 0; i + stride <= numbers.size(); i += stride) {
        write_integer(text, numbers[i]);
        text += ' ';
        write_integer(text, numbers[i + 1]);
        if (item.weighted) write_token(text += ' ', item.domain, numbers[i + 2]);
        text += '\n';
    }
}

void write_block(std::string& text, const SpecBlock& block, const Instance& instance,
                 std::vector<std::int64_t>& variables) {
    auto next = instance.begin();
    for (const SpecLine& line : block) {
        for (const SpecItem& item : line) {
            const Datum& datum = *next++;
            if (item.slot && !datum.numbers.empty()) variables[*item.slot] = datum.numbers.front();
            if (item.kind != Kind::repeat) write_item(text, item, datum, variables);
            for (const Instance& round : datum.rounds) write_block(text, item.body, round, variables);
        }
        if (!makes_own_lines(line.front())) text += '\n';
    }
}

}  // namespace

void write_token(std::string& text, const Domain& domain, std::int64_t value) {
    if (domain.kind == Domain::Kind::choice && value >= 0 && value < std::ssize(domain.choices)) {
        text += domain.choices[value];
        return;
    }
    const std::size_t start = text.size() + (value < 0);
    write_integer(text, value);
    if (domain.kind != Domain::Kind::real) return;
    const std::size_t decimals = domain.decimals, digits = text.size() - start;
    if (digits <= decimals) text.insert(start, decimals + 1 - digits, '0');
    text.insert(text.size() - decimals, 1, '.');
}

void write_item(std::string& text, const SpecItem& item, const Datum& datum, std::span<const std::int64_t> variables) {
    if (item.kind == Kind::tree || item.kind == Kind::graph) return write_edges(text, item, datum.numbers);
    const std::size_t tokens = item.domain.kind == Domain::Kind::word ? datum.words.size() : datum.numbers.size();
    if (item.kind != Kind::matrix) {
        for (std::size_t i = 0; i < tokens; ++i) write_value(text, item, datum, i);
        return;
    }
    const std::int64_t rows = evaluate(item.count, variables).value_or(0);
    const std::int64_t width = evaluate(item.width, variables).value_or(0);
    std::size_t next = 0;
    for (std::int64_t row = 0; row < rows && (width == 0 || next < tokens); ++row) {
        for (std::int64_t column = 0; column < width && next < tokens; ++column) write_value(text, item, datum, next++);
        text += '\n';
    }
}

std::string write_input(const Spec& spec, const Instance& instance) {
    std::string text;
    std::vector<std::int64_t> variables(spec.slots);
    write_block(text, spec.lines, instance, variables);
    return text;
}

}  // namespace gavel
