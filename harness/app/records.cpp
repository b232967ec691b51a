#include "app/records.hpp"

#include <fmt/core.h>

#include "app/problems.hpp"
#include "base/files.hpp"
#include "base/resources.hpp"
#include "formats/load.hpp"
#include "formats/loose.hpp"

namespace gavel {
namespace {

constexpr std::uint64_t most_loaded_bytes = 256 * mib;

}  // namespace

RecordProblem problem_of_record(const Value& record) {
    const ProblemDefinition definition = read_problem_record(record, resource("call_function.py"));
    PreparedProblem problem{definition};
    problem.tests.reserve(definition.tests.size());
    for (const TestDefinition& test : definition.tests) problem.tests.push_back({test, *test.input, test.answer});

    return {std::make_shared<const PreparedProblem>(std::move(problem)), definition.solution_template};
}

ProblemCatalogue::ProblemCatalogue(const fs::path& path, Session& session) : session_(session), file_(path) {
    if (fs::is_fifo(path))
        throw RequestError("problems are read again as they are needed, so they cannot come through a pipe",
                           "write them to a file first", path);
    require_existing({path});
    if (is_folder(path) || is_archive(path)) {
        for (const fs::path& folder : find_problems(path, session.archives()))
            entries_[full_path(folder).filename()] = {folder};
        return;
    }
    JsonLines lines(path);
    while (const auto line = lines.next()) {
        try {
            add_line(*line);
        } catch (const Error& error) {
            session.messages.diagnostics.push_back(
                {error.faults().front().message, error.faults().front().help, path, line->number});
        }
    }
}

void ProblemCatalogue::add_line(const JsonLines::Line& line) {
    const Value record = JsonLines::parse(line);
    const std::string id = record.at("id").text();
    if (entries_.contains(id))
        throw RequestError(fmt::format("an earlier problem has the id '{}'", id), "give each its own");
    // It stays so if the rest of the line is at fault.
    entries_[id].fault = ProblemError(fmt::format("the problem '{}' cannot be used", id),
                                      fmt::format("correct line {} of {}", line.number, file_.filename().native()));
    Entry entry{.offset = line.offset, .size = line.text.size(), .hash = std::hash<std::string>()(line.text)};
    if (record["path"]) {
        if (record["tests"] || record["function"])
            throw RequestError("'path' goes with neither 'tests' nor 'function'", "give one or the other");
        const fs::path beside = file_.parent_path() / record["path"].text();
        entry.path = fs::exists(beside) ? beside : fs::path(record["path"].text());
        if (record["time_limit"]) entry.overrides.time_limit = record["time_limit"].parsed(parse_duration);
        if (record["memory_limit"]) entry.overrides.memory_limit = record["memory_limit"].parsed(parse_bytes);
        if (record["checker"]) entry.overrides.checker = record["checker"].parsed(parse_comparator);
        if (!fs::exists(entry.path)) throw RequestError("there is no " + entry.path.native(), "check the path");
    } else {
        problem_of_record(record);
    }
    entries_[id] = std::move(entry);
}

bool ProblemCatalogue::needs_preparing(const std::string& id) const {
    const auto entry = entries_.find(id);
    return entry != entries_.end() && !entry->second.path.empty() && !entry->second.problem && !entry->second.fault;
}

RecordProblem ProblemCatalogue::prepare(const Entry& entry) {
    if (entry.path.empty()) {
        const std::string line = Blob::from_file(file_).read_part(entry.offset, entry.size);
        if (std::hash<std::string>()(line) != entry.hash)
            throw ProblemError("the file has changed since gavel read it", "start gavel again", file_);
        return problem_of_record(parse_json(line, file_));
    }
    const auto load = [&] {
        try {
            find_problems(entry.path, session_.archives());
        } catch (const Error&) {
            return load_test_folder(entry.path, session_.archives());
        }
        return load_single_problem(entry.path, session_.archives());
    };
    const ProblemDefinition definition = with_overrides(load(), entry.overrides, session_.loader());
    return {std::make_shared<const PreparedProblem>(prepare_for({}, definition, {}, session_)),
            with_flags_of(definition, definition.solution_template, {})};
}

RecordProblem ProblemCatalogue::find(const std::string& id) {
    const auto found = entries_.find(id);
    if (found == entries_.end())
        throw RequestError(fmt::format("there is no problem '{}'", id), "give the id of one of the problems");
    Entry& entry = found->second;
    if (entry.problem) return *entry.problem;
    try {
        if (!entry.fault) entry.problem = prepare(entry);
    } catch (const Error& error) {
        entry.fault =
            ProblemError(fmt::format("the problem '{}' cannot be used: {}", id, one_line(error.faults().front())));
    }
    if (entry.fault) throw Error(*entry.fault);
    if (!entry.path.empty()) return *entry.problem;
    for (loaded_bytes_ += entry.size; loaded_bytes_ > most_loaded_bytes && !loaded_.empty(); loaded_.pop_front()) {
        loaded_bytes_ -= loaded_.front()->size;
        loaded_.front()->problem.reset();
    }
    loaded_.push_back(&entry);
    return *entry.problem;
}

void ProblemCatalogue::prepare_all() {
    for (const auto& [id, entry] : entries_)
        if (needs_preparing(id)) find(id);
}

const Language& language_called(const std::string& name, const Languages& languages) {
    const std::map<std::string, std::string> other_names{
        {"python3", "python"}, {"pypy3", "pypy"}, {"nodejs", "javascript"}, {"golang", "go"}, {"c#", "csharp"}};
    const std::string lower = ascii_lower(name), usual = other_names.contains(lower) ? other_names.at(lower) : lower;
    const Language* language =
        languages.find(usual) ? &languages.preferred_variant(usual) : languages.for_file("source." + usual);
    if (language && language->for_solutions && !language->extensions.empty()) return *language;
    Strings names;
    for (const Language& each : languages.all())
        if (each.for_solutions) names.push_back(each.name);
    throw RequestError(fmt::format("there is no language '{}'", name), "use one of " + join(names, ", "));
}

Submission submission_of_record(const Value& record, const RecordProblem& problem, const Languages& languages) {
    const Language& language = language_called(record.at("language").text(), languages);
    if (record.at("source").kind() != Value::Kind::text)
        throw RequestError("'source' is not text", "give the program's code");
    Submission submission{problem.pattern};
    submission.id = record["id"] ? id_of_record(record) : "source";
    submission.source.language = language.name;
    submission.source.files = {{"main." + language.extensions.front(), Blob::from_bytes(record["source"].text())}};
    return submission;
}

Value result_record(const Value& id, const Value& problem, const RecordResult& result) {
    constexpr std::size_t longest_message = 4000;
    return Value::map({{"id", id},
                       {"problem", problem},
                       {"verdict", verdict_name(result.verdict)},
                       {"passed", result.passed},
                       {"total", result.total},
                       {"first_failure", result.first_failure},
                       {"cpu_ms", to_milliseconds(result.cpu)},
                       {"memory_kib", result.memory_bytes / kib},
                       {"message", result.message.substr(0, longest_message)}});
}

}  // namespace gavel
