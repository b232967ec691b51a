// What `batch` and the server share: problems by id, and records as submissions.
#pragma once

#include <list>

#include "app/session.hpp"
#include "formats/records.hpp"
#include "judge/record_judgement.hpp"

namespace gavel {

/// A problem of a record, ready to judge with.
struct RecordProblem {
    std::shared_ptr<const PreparedProblem> prepared;
    /// What a submission is built with.
    ProgramSource pattern;
};

/// A record with `tests`, which needs nothing to be run.
RecordProblem problem_of_record(const Value& record);

/// The problems of a JSON Lines file, or of a problem set or a folder of packages. It keeps only a few records in
/// memory.
class ProblemCatalogue {
public:
    /// Lines that cannot be used become errors of the session.
    ProblemCatalogue(const fs::path& path, Session& session);

    /// Whether `find` would run jobs.
    bool needs_preparing(const std::string& id) const;
    /// Throws if there is no such problem, or if it cannot be prepared.
    RecordProblem find(const std::string& id);
    void prepare_all();

private:
    struct Entry {
        /// A problem on disk, or else a line of the file.
        fs::path path{};
        std::uint64_t offset = 0;
        std::size_t size = 0;
        /// Of the line, which shows whether the file has changed since.
        std::size_t hash = 0;
        ProblemOverrides overrides{};
        std::optional<RecordProblem> problem{};
        std::optional<Error> fault{};
    };

    void add_line(const JsonLines::Line& line);
    RecordProblem prepare(const Entry& entry);

    Session& session_;
    fs::path file_;

    std::map<std::string, Entry> entries_;
    /// The records that are in memory, the oldest first, and their size as text.
    std::list<Entry*> loaded_;
    std::uint64_t loaded_bytes_ = 0;
};

/// By its name in the language table, or one of its extensions. Throws if there is none.
const Language& language_called(const std::string& name, const Languages& languages);

/// Throws if the record lacks its language or its source.
Submission submission_of_record(const Value& record, const RecordProblem& problem, const Languages& languages);

Value result_record(const Value& id, const Value& problem, const RecordResult& result);

}  // namespace gavel
