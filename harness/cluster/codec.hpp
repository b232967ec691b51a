#pragma once

#include <functional>
#include <string>

#include "base/value.hpp"
#include "model/job.hpp"

namespace gavel {

/// Gives a large file or a program the name under which it travels apart from its message.
struct Exporter {
    std::function<std::string(const Blob&)> blob;
    std::function<std::string(const ProgramPtr&)> program{};
};

struct Importer {
    std::function<Blob(const std::string& name)> blob;
    std::function<ProgramPtr(const std::string& name)> program{};
};

/// Any bytes survive the trip, and no path on one machine means anything on the other.
Value encode(const Job& job, const Exporter& exporter);
Value encode(const Program& program, const Exporter& exporter);
Value encode(const Outcome& outcome, const Exporter& exporter);

/// Each throws if the value is malformed.
Job decode_job(const Value& value, const Importer& importer);
ProgramPtr decode_program(const Value& value, const Importer& importer);
Outcome decode_outcome(const Value& value, const Importer& importer);

}  // namespace gavel
