// Problems and submissions as lines of JSON.
#pragma once

#include "base/value.hpp"
#include "model/problem.hpp"

namespace gavel {

/// Reads a file of JSON Lines, one line at a time. Blank lines are passed over.
class JsonLines {
public:
    struct Line {
        int number = 0;
        std::uint64_t offset = 0;
        /// Empty if it is too long.
        std::string text{};
        /// False only for a last line with no line end.
        bool is_whole = true;
    };

    explicit JsonLines(const fs::path& file);

    std::optional<Line> next();
    /// Throws unless the line is a JSON object. The error has no place.
    static Value parse(const Line& line);

private:
    bool read_line(Line& line);

    Fd file_;
    FdReader reader_;
    std::string buffer_;
    std::size_t position_ = 0;
    std::uint64_t offset_ = 0;
    int number_ = 0;
};

/// Throws if it has none that a result can repeat.
std::string id_of_record(const Value& record);

/// A problem with its `tests`. With a `function`, its Python grader is `caller`, in which that name is filled in.
ProblemDefinition read_problem_record(const Value& record, std::string_view caller);

}  // namespace gavel
