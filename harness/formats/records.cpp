#include "formats/records.hpp"

#include <fmt/core.h>
#include <algorithm>

#include "base/files.hpp"

namespace gavel {
namespace {

constexpr std::size_t longest_record = 256 * mib;

bool is_identifier(const std::string& name) {
    return !name.empty() && !is_digit(name.front()) &&
           std::ranges::all_of(name, [](char c) { return c < 0 || c == '_' || std::isalnum(c) != 0; });
}

void call_as_function(const Value& function, std::string_view caller, ProblemDefinition& problem) {
    if (!is_identifier(function.text()))
        function.fail(fmt::format("'{}' cannot name a function", function.text()), "give a plain name");
    if (problem.comparator.kind != Comparator::Kind::tokens || problem.comparator.ignore_case)
        function.fail("a function's result is compared as JSON", "leave 'checker' out, or use float:EPS");
    problem.comparator.kind = Comparator::Kind::json;
    ProgramSource& solution = problem.solution_template;
    solution.grader_script = "call_function.py";
    solution.module_name = "solution";
    solution.allowed_languages = {"python"};
    solution.companions["python"] = {
        {solution.grader_script, Blob::from_bytes(replace_all(caller, "@FUNCTION@", function.text()))}};
}

/// Other keys are passed over, since data sets have many of their own.
void refuse_misspelt_limits(const Value& record) {
    const auto letters = [](const std::string& key) {
        return ascii_lower(replace_all(replace_all(key, "_", ""), "-", ""));
    };
    for (const auto& [key, value] : record.members()) {
        for (const char* known : {"time_limit", "memory_limit"})
            if (key != known && letters(key) == letters(known))
                value.fail(fmt::format("unknown key '{}'", key), fmt::format("did you mean '{}'?", known));
    }
}

const std::string& text_of_test(const Value& test, const char* key, const std::string& name) {
    const Value& value = test.is_map() ? test[key] : test;
    if (!test.is_map() || !value || value.is_list() || value.is_map())
        test.fail(fmt::format("the '{}' of test {} is not a text", key, name),
                  R"(write a test as {"input": "1 2", "output": "3"}, with any JSON inside the quotes)");
    return value.text();
}

/// Otherwise the call would fail, and every solution would be blamed.
void require_json_arguments(const std::string& input, const std::string& name) {
    constexpr std::size_t most_checked_digits = 300;
    // Python reads these too.
    const std::string plain = replace_all(replace_all(input, "NaN", "0"), "Infinity", "0");
    std::string shortened;
    std::size_t digits = 0;
    for (const char c : plain) {
        digits = is_digit(c) ? digits + 1 : 0;
        if (digits <= most_checked_digits) shortened += c;
    }
    for (const std::string& line : split_lines(shortened))
        if (!trim(line).empty() && !is_json(line))
            throw ProblemError(fmt::format("the input of test {} has a line that is not JSON", name),
                               "put one argument on each line, with texts in double quotes");
}

}  // namespace

JsonLines::JsonLines(const fs::path& file)
    : file_(blaming_the_request([&] { return open_for_reading(file); })), reader_(file_.get()) {}

bool JsonLines::read_line(Line& line) {
    line = {++number_, offset_};
    for (;;) {
        if (position_ == buffer_.size()) {
            buffer_.resize(64 * kib);
            buffer_.resize(reader_.read(buffer_.data(), buffer_.size()));
            position_ = 0;
        }
        line.is_whole = !buffer_.empty();
        if (!line.is_whole) return offset_ > line.offset;
        const std::size_t end = buffer_.find('\n', position_), size = std::min(end, buffer_.size() - 1) + 1 - position_;
        offset_ += size;
        if (offset_ - line.offset <= longest_record)
            line.text.append(buffer_, position_, size);
        else
            line.text = std::string();
        position_ += size;
        if (end != std::string::npos) return true;
    }
}

std::optional<JsonLines::Line> JsonLines::next() {
    for (Line line; read_line(line);)
        if (line.text.empty() || !trim(line.text).empty()) return line;
    return std::nullopt;
}

Value JsonLines::parse(const Line& line) {
    if (line.text.empty())
        throw RequestError("this line is longer than the limit of " + format_bytes(longest_record),
                           "give a large problem as a 'path'");
    if (line.text.find('\0') != std::string::npos)
        throw RequestError("this line is not UTF-8 text", "save the file as UTF-8");
    Value record = parse_json(line.text, {});
    if (!record.is_map()) throw RequestError("this line is not a JSON object", "put one record in braces on each line");
    return record;
}

std::string id_of_record(const Value& record) {
    const Value& id = record.at("id");
    if (id.kind() == Value::Kind::number && parse_json(to_json(id), {}).text() != id.text())
        throw RequestError("this id is a number of over 64 bits", "put it in quotes");
    return id.text();
}

ProblemDefinition read_problem_record(const Value& record, std::string_view caller) {
    ProblemDefinition problem;
    problem.name = record["id"].text_or("problem");
    refuse_misspelt_limits(record);
    if (record["time_limit"]) problem.limits.time = record["time_limit"].parsed(parse_duration);
    if (record["memory_limit"]) problem.limits.memory_bytes = record["memory_limit"].parsed(parse_bytes);
    if (record["checker"]) problem.comparator = record["checker"].parsed(parse_comparator);
    if (record["function"]) call_as_function(record["function"], caller, problem);
    for (const Value& test : record.at("tests").items()) {
        const std::string name = std::to_string(problem.tests.size() + 1);
        const std::string &input = text_of_test(test, "input", name), &output = text_of_test(test, "output", name);
        if (record["function"]) require_json_arguments(input, name);
        problem.tests.push_back({TestSettings{name}, Blob::from_bytes(input), Blob::from_bytes(output)});
    }
    if (problem.tests.empty()) record["tests"].fail("this problem has no tests", "give at least one");
    return problem;
}

}  // namespace gavel
