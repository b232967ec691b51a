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
    ProblemDefinition problem{{record.at("id").text()}};
    if (record["time_limit"]) problem.limits.time = record["time_limit"].parsed(parse_duration);
    if (record["memory_limit"]) problem.limits.memory_bytes = record["memory_limit"].parsed(parse_bytes);
    if (record["checker"]) problem.comparator = record["checker"].parsed(parse_comparator);
    if (record["function"]) call_as_function(record["function"], caller, problem);
    for (const Value& test : record.at("tests").items())
        problem.tests.push_back({{std::to_string(problem.tests.size() + 1)},
                                 Blob::from_bytes(test.at("input").text()),
                                 Blob::from_bytes(test.at("output").text())});
    if (problem.tests.empty()) record["tests"].fail("this problem has no tests", "give at least one");
    return problem;
}

}  // namespace gavel
