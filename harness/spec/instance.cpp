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
            // An edit may have left a pattern's text with a space at its end.
            text.append(datum.words[i], 0, datum.words[i].find_last_not_of(' ') + 1);
        }
        return;
    }
    for (Int i = start; i < std::min(end, std::ssize(datum.numbers)); ++i) {
        separate(text);
        write_token(text, domain, datum.numbers[i]);
    }
}

void write_rows(std::string& text, const Domain& domain, const Datum& datum, Int rows) {
    const Int columns = rows > 0 ? static_cast<Int>(datum.numbers.size() + datum.words.size()) / rows : 0;
    for (Int row = 0; row < rows; ++row) {
        write_values(text, domain, datum, row * columns, (row + 1) * columns);
        text += '\n';
    }
}

void write_vertex(std::string& text, const VertexItem& item, Int vertex) {
    separate(text);
    write_integer(text, vertex - 1 + item.first_vertex);
}

void write_edges(std::string& text, const EdgeLines& item, const Numbers& numbers) {
    for (std::size_t i = 0; i < numbers.size(); i += item.numbers_per_edge()) {
        write_vertex(text, item, numbers[i]);
        write_vertex(text, item, numbers[i + 1]);
        if (item.weight) write_token(text += ' ', *item.weight, numbers[i + 2]);
        text += '\n';
    }
}

void write_block(InputWriter& writer, const SpecBlock& block, const Instance& instance) {
    for (std::size_t i = 0; i < block.size(); ++i) writer.write(block[i], instance[i]);
}

/// With `rows`, numbers are in two dimensions. Words always are.
void bind_sequence(const NamedItem& item, const Datum& datum, Bindings& bindings, Int rows, OptionalInt length) {
    if (!item.is_used) return;
    Numbers values = datum.numbers;
    std::vector<std::size_t> row_starts;
    for (Int row = 0; row < rows && !values.empty(); ++row) row_starts.push_back(row * (values.size() / rows));
    for (const std::string& word : datum.words) {
        if (rows > 0) row_starts.push_back(values.size());
        values.insert(values.end(), word.begin(), word.end());
    }
    const Int size = std::ssize(values);
    bindings.bind(item.slot, {std::move(values), std::move(row_starts), length.value_or(size)});
}

}  // namespace

void bind_item(const VariableItem& item, const Datum& datum, Bindings& bindings) {
    bindings.numbers[item.slot] = datum.numbers.front();
}

void bind_item(const WordItem& item, const Datum& datum, Bindings& bindings) {
    bind_sequence(item, datum, bindings, 0, {});
}

void bind_item(const ArrayItem& item, const Datum& datum, Bindings& bindings) {
    bind_sequence(item, datum, bindings, std::ssize(datum.words), datum.numbers.size() + datum.words.size());
}

void bind_item(const MatrixItem& item, const Datum& datum, Bindings& bindings) {
    bind_sequence(item, datum, bindings, datum.size, {});
}

void write_token(std::string& text, const Domain& domain, Int value) {
    visit_cases(
        domain.kind, [&](IntegerDomain) { write_integer(text, value); },
        [&](PrimeDomain) { write_integer(text, value); },
        [&](RealDomain real) { write_real(text, value, real.decimals); },
        [&](const ChoiceDomain& choice) { text += choice.choices.at(value); },
        [&](const WordDomain&) { write_integer(text, value); },
        [&](const PatternDomain&) { write_integer(text, value); },
        [&](const BracketsDomain&) { write_integer(text, value); });
}

void InputWriter::begin(const SpecItem& item) {
    const Layout layout = layout_of(item);
    if (layout == Layout::own_lines) end_line();
    is_in_line |= layout == Layout::tokens;
}

void InputWriter::write(const SpecItem& item, const Datum& datum) {
    begin(item);
    visit_cases(
        item,
        [&](const VariableItem& variable) {
            if (variable.hidden == VariableItem::Hidden::no) write_values(text, variable.domain, datum);
        },
        [&](const WordItem& word) { write_values(text, word.domain, datum); },
        [&](const ArrayItem& array) { write_values(text, array.domain, datum); },
        [&](const MatrixItem& matrix) { write_rows(text, matrix.domain, datum, datum.size); },
        [&](const ParentsItem& parents) {
            for (const Int parent : datum.numbers) write_vertex(text, parents, parent);
        },
        [&](const EdgeLines& edges) { write_edges(text, edges, datum.numbers); },
        [&](const PolygonItem& polygon) { write_rows(text, polygon.coordinate, datum, std::ssize(datum.numbers) / 2); },
        [](const ConditionItem&) {},
        [&](const RepeatItem& repeat) {
            for (const Instance& round : datum.rounds) {
                write_block(*this, repeat.body, round);
                end_line();
            }
        },
        [&](const EitherItem& either) { write_block(*this, either.forms[datum.size], datum.rounds.front()); });
    if (label_of(item).ends_line) end_line();
}

void InputWriter::end_line() {
    if (std::exchange(is_in_line, false)) text += '\n';
}

std::string write_input(const Spec& spec, const Instance& instance) {
    InputWriter writer;
    write_block(writer, spec.items, instance);
    writer.end_line();
    return std::move(writer.text);
}

}  // namespace gavel
