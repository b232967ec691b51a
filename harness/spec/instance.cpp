#include "spec/instance.hpp"

#include <array>
#include <charconv>

namespace gavel {
namespace {

void separate(std::string& text) {
    if (!text.empty() && text.back() != '\n') text += ' ';
}

void write_integer(std::string& text, Int value) {
    std::array<char, 24> digits;
    text.append(digits.data(), std::to_chars(digits.begin(), digits.end(), value).ptr - digits.data());
}

void write_real(std::string& text, Int value, std::size_t decimals) {
    const std::size_t start = text.size() + (value < 0);
    write_integer(text, value);
    const std::size_t digits = text.size() - start;
    if (digits <= decimals) text.insert(start, decimals + 1 - digits, '0');
    text.insert(text.size() - decimals, 1, '.');
}

/// Writes the datum's tokens from `start` to before `end`, or as many of them as it has.
void write_values(std::string& text, const Domain& domain, const Datum& datum, Int start = 0, Int end = INT64_MAX) {
    if (domain.is_word()) {
        for (Int i = start; i < std::min(end, std::ssize(datum.words)); ++i) {
            if (!datum.words[i].empty()) separate(text);
            text += datum.words[i];
        }
        return;
    }
    for (Int i = start; i < std::min(end, std::ssize(datum.numbers)); ++i) {
        separate(text);
        write_token(text, domain, datum.numbers[i]);
    }
}

void write_matrix(std::string& text, const MatrixItem& matrix, const Datum& datum, std::span<Int> variables) {
    const Int rows = evaluate(matrix.rows, variables).value_or(0);
    const Int columns = evaluate(matrix.columns, variables).value_or(0);
    for (Int row = 0; row < rows; ++row) {
        write_values(text, matrix.domain, datum, row * columns, (row + 1) * columns);
        text += '\n';
    }
}

void write_edges(std::string& text, const EdgeLines& item, const Numbers& numbers) {
    for (std::size_t i = 0; i < numbers.size(); i += item.numbers_per_edge()) {
        write_integer(text, numbers[i]);
        text += ' ';
        write_integer(text, numbers[i + 1]);
        if (item.weight) write_token(text += ' ', *item.weight, numbers[i + 2]);
        text += '\n';
    }
}

void write_block(std::string& text, const SpecBlock& block, const Instance& instance, std::span<Int> variables) {
    auto datum = instance.begin();
    for (const SpecLine& line : block) {
        for (const SpecItem& item : line) write_item(text, item, *datum++, variables);
        if (!makes_own_lines(line.front())) text += '\n';
    }
}

}  // namespace

void write_token(std::string& text, const Domain& domain, Int value) {
    visit_cases(
        domain.kind, [&](IntegerDomain) { write_integer(text, value); },
        [&](PrimeDomain) { write_integer(text, value); },
        [&](RealDomain real) { write_real(text, value, real.decimals); },
        [&](const ChoiceDomain& choice) { text += choice.choices.at(value); },
        [&](const WordDomain&) { write_integer(text, value); });
}

void write_item(std::string& text, const SpecItem& item, const Datum& datum, std::span<Int> variables) {
    visit_cases(
        item, [&](const ScalarItem& scalar) { write_values(text, scalar.domain, datum); },
        [&](const VariableItem& variable) {
            variables[variable.slot] = datum.numbers.front();
            write_values(text, variable.domain, datum);
        },
        [&](const ArrayItem& array) { write_values(text, array.domain, datum); },
        [&](const MatrixItem& matrix) { write_matrix(text, matrix, datum, variables); },
        [&](const ParentsItem&) { write_values(text, {}, datum); },
        [&](const TreeItem& tree) { write_edges(text, tree, datum.numbers); },
        [&](const GraphItem& graph) { write_edges(text, graph, datum.numbers); },
        [&](const RepeatItem& repeat) {
            for (const Instance& round : datum.rounds) write_block(text, repeat.body, round, variables);
        });
}

std::string write_input(const Spec& spec, const Instance& instance) {
    std::string text;
    Numbers variables(spec.slots);
    write_block(text, spec.lines, instance, variables);
    return text;
}

}  // namespace gavel
