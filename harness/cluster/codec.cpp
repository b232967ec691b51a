#include "cluster/codec.hpp"

// For the adapter that gives an archive its exporter or importer.
#define CEREAL_FUTURE_EXPERIMENTAL
#include <cereal/archives/adapters.hpp>
#include <cereal/archives/portable_binary.hpp>
#include <cereal/types/chrono.hpp>
#include <cereal/types/optional.hpp>
#include <cereal/types/string.hpp>
#include <cereal/types/variant.hpp>
#include <cereal/types/vector.hpp>
#include <sstream>

#include "cluster/protocol.hpp"

namespace gavel {

using OutputArchive = cereal::PortableBinaryOutputArchive;
using InputArchive = cereal::PortableBinaryInputArchive;

// Binding the fields stops the build when one is added to a type and not to its list.
#define GAVEL_FIELDS(Type, ...)                     \
    template <class Archive>                        \
    void serialize(Archive& archive, Type& value) { \
        auto& [__VA_ARGS__] = value;                \
        archive(__VA_ARGS__);                       \
    }

GAVEL_FIELDS(BatchMessage, batch, jobs)
GAVEL_FIELDS(ResultMessage, worker, batch, first, outcomes)
GAVEL_FIELDS(NamedBlob, name, content)
GAVEL_FIELDS(BuildLimits, time, memory)
GAVEL_FIELDS(SourceFile, name, content, origin)
GAVEL_FIELDS(Limits, time, memory, output, overrun, counts_all_output, may_write_files)
GAVEL_FIELDS(Comparator, kind, ignore_case, absolute, relative)
GAVEL_FIELDS(Referee, program, protocol, arguments, scored, limits)
GAVEL_FIELDS(ProgramRun, program, arguments, limits, files, sees_own_files)
GAVEL_FIELDS(TestData, input, line_ends, answer, raw_answer)
GAVEL_FIELDS(BuildJob, program, is_one_of_many)
GAVEL_FIELDS(ToolJob, run, keep, input, line_ends)
GAVEL_FIELDS(TestJob, run, data, keep, input_file, output_file, comparator, checkers, interactor, passes, counts,
             in_full)
GAVEL_FIELDS(CaptureJob, test, wall_time, merges_errors, wanted_files)
GAVEL_FIELDS(CheckJob, checker, data, output, files)
GAVEL_FIELDS(ProcessFacts, code, signal, stopped_for, cpu, wall, memory, instructions, error_bytes, refused, paused)
GAVEL_FIELDS(Difference, output_offset, answer_offset)
GAVEL_FIELDS(CheckResult, decision, message, difference, score, multiplier, tolerated_an_integer)
GAVEL_FIELDS(Excerpt, text, first_line, mark, cut_before, cut_after)
GAVEL_FIELDS(Evidence, input, output, answer, errors, dialogue, hint, interactive)
GAVEL_FIELDS(SourcePlace, function, file, line)
GAVEL_FIELDS(ProfileCost, routine, callee, cost, places)
GAVEL_FIELDS(Outcome, judge_error, unfit, compile_error, run, errors, cause, thread_crashed, heap_exhausted, too_long,
             check, interactor_first, evidence, output, files, coverage, profile, warnings, worker)

template <class Archive>
void serialize(Archive& archive, Program& program) {
    archive(program.language, program.files, program.sources, program.entry, program.flags, program.base_flags,
            program.sanitize, program.build_limits, program.is_fork_server);
}

template <class Archive>
void serialize(Archive& /*archive*/, PrecompileJob& /*job*/) {
    throw RequestError("each machine precompiles its own headers");
}

template <class Archive>
void serialize(Archive& /*archive*/, AttachedJob& /*job*/) {
    throw RequestError("a run on the terminal cannot go to another machine", "leave --server out");
}

std::string save_minimal(const OutputArchive& /*archive*/, const Location& location) {
    return location.text();
}

void load_minimal(const InputArchive& /*archive*/, Location& location, const std::string& text) {
    location = Location::labelled(text);
}

void save(OutputArchive& archive, const Blob& blob) {
    const bool is_inline = blob.size() <= protocol::inline_bytes;
    archive(is_inline, is_inline ? blob.read() : cereal::get_user_data<Exporter>(archive).blob(blob));
}

void load(InputArchive& archive, Blob& blob) {
    bool is_inline = false;
    std::string text;
    archive(is_inline, text);
    blob = is_inline ? Blob::from_bytes(std::move(text)) : cereal::get_user_data<Importer>(archive).blob(text);
}

void save(OutputArchive& archive, const ProgramPtr& program) {
    archive(cereal::get_user_data<Exporter>(archive).program(program));
}

void load(InputArchive& archive, ProgramPtr& program) {
    std::string name;
    archive(name);
    program = cereal::get_user_data<Importer>(archive).program(name);
}

void save(OutputArchive& archive, const std::shared_ptr<const Evidence>& evidence) {
    archive(evidence ? std::optional(*evidence) : std::nullopt);
}

void load(InputArchive& archive, std::shared_ptr<const Evidence>& evidence) {
    std::optional<Evidence> sent;
    archive(sent);
    if (sent) evidence = std::make_shared<const Evidence>(std::move(*sent));
}

template <class T>
std::string encode(const T& value, Exporter exporter) {
    std::ostringstream stream;
    cereal::UserDataAdapter<Exporter, OutputArchive> archive(exporter, stream);
    archive(value);
    return std::move(stream).str();
}

template <class T>
T decode(std::string_view bytes, Importer importer) {
    const auto malformed = [] {
        return RequestError("a message between machines is malformed",
                            "check that only this version of gavel uses the server");
    };
    std::istringstream stream{std::string(bytes)};
    try {
        cereal::UserDataAdapter<Importer, InputArchive> archive(importer, stream);
        T value{};
        archive(value);
        return value;
    } catch (const cereal::Exception&) {
        throw malformed();
    } catch (const std::length_error&) {
        throw malformed();
    } catch (const std::bad_alloc&) {
        throw malformed();
    }
}

template std::string encode(const BatchMessage&, Exporter);
template std::string encode(const ResultMessage&, Exporter);
template std::string encode(const Job&, Exporter);
template std::string encode(const Program&, Exporter);
template std::string encode(const Outcome&, Exporter);
template BatchMessage decode(std::string_view, Importer);
template ResultMessage decode(std::string_view, Importer);
template Job decode(std::string_view, Importer);
template Program decode(std::string_view, Importer);
template Outcome decode(std::string_view, Importer);

}  // namespace gavel
