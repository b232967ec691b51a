#include "cluster/codec.hpp"

#include "cluster/protocol.hpp"

namespace gavel {
namespace {

/// Lists each type's fields once, for both directions.
template <class T, class Visit>
void visit_fields(T& x, Visit visit) {
    using Type = std::remove_const_t<T>;
    if constexpr (std::is_same_v<Type, Job>)
        visit(x.program, x.build_only, x.arguments, x.limits, x.is_tool, x.input, x.line_ends, x.input_file,
              x.output_file, x.files, x.with_program_files, x.given_output, x.answer, x.raw_answer, x.comparator,
              x.checkers, x.interactor, x.max_passes, x.keep_output, x.keep_files, x.show_always, x.record_dialogue,
              x.count_instructions, x.keep_errors, x.warm);
    else if constexpr (std::is_same_v<Type, Program>)
        visit(x.language, x.files, x.sources, x.entry, x.flags, x.base_flags, x.sanitize, x.build_limits);
    else if constexpr (std::is_same_v<Type, BuildLimits>)
        visit(x.time, x.memory_bytes);
    else if constexpr (std::is_same_v<Type, SourceFile>)
        visit(x.name, x.content, x.origin);
    else if constexpr (std::is_same_v<Type, NamedBlob>)
        visit(x.name, x.content);
    else if constexpr (std::is_same_v<Type, Limits>)
        visit(x.time, x.memory_bytes, x.output_bytes, x.overrun, x.counts_all_output, x.may_write_files);
    else if constexpr (std::is_same_v<Type, Comparator>)
        visit(x.kind, x.ignore_case, x.absolute_tolerance, x.relative_tolerance);
    else if constexpr (std::is_same_v<Type, Referee>)
        visit(x.program, x.protocol, x.arguments, x.scored, x.limits);
    else if constexpr (std::is_same_v<Type, Outcome>)
        visit(x.judge_error, x.compile_error, x.run, x.errors, x.cause, x.thread_crashed, x.heap_exhausted,
              x.output_too_long, x.check, x.interactor_first, x.evidence, x.output, x.files);
    else if constexpr (std::is_same_v<Type, ProcessFacts>)
        visit(x.exit_code, x.signal, x.stopped_for, x.cpu, x.wall, x.memory_bytes, x.instructions, x.error_bytes,
              x.was_refused_a_process, x.was_paused);
    else if constexpr (std::is_same_v<Type, CheckResult>)
        visit(x.decision, x.message, x.difference, x.score, x.score_multiplier, x.tolerated_an_integer);
    else if constexpr (std::is_same_v<Type, Difference>)
        visit(x.output_offset, x.answer_offset);
    else if constexpr (std::is_same_v<Type, Evidence>)
        visit(x.input, x.output, x.answer, x.errors, x.dialogue, x.hint, x.interactive);
    else
        visit(x.text, x.first_line, x.mark, x.cut_before, x.cut_after);
}

/// JSON holds only UTF-8, so each byte becomes the character with its number.
std::string widened(std::string_view bytes) {
    std::string text;
    for (const unsigned char byte : bytes) {
        if (byte >= 0x80) text += static_cast<char>(0xC0 | byte >> 6);
        text += static_cast<char>(byte >= 0x80 ? 0x80 | (byte & 0x3F) : byte);
    }
    return text;
}

std::string narrowed(std::string_view text) {
    std::string bytes;
    for (std::size_t i = 0; i < text.size(); ++i) {
        const char first = text[i];
        bytes += first & 0x80 && ++i < text.size() ? static_cast<char>((first & 3) << 6 | (text[i] & 0x3F)) : first;
    }
    return bytes;
}

struct Encoder {
    const Exporter& exporter;

    Value operator()(const std::string& text) const { return widened(text); }
    Value operator()(const Duration& duration) const { return duration.count(); }
    Value operator()(const ProgramPtr& program) const { return program ? Value(exporter.program(program)) : Value(); }
    Value operator()(const std::shared_ptr<const Evidence>& evidence) const {
        return evidence ? (*this)(*evidence) : Value();
    }
    Value operator()(const Blob& blob) const {
        return blob.size() <= protocol::inline_bytes ? (*this)(blob.read()) : Value::list({exporter.blob(blob)});
    }
    template <class T>
    Value operator()(const std::optional<T>& maybe) const {
        return maybe ? (*this)(*maybe) : Value();
    }
    template <class T>
    Value operator()(const std::vector<T>& items) const {
        Value list = Value::list();
        for (const T& item : items) list.push((*this)(item));
        return list;
    }
    template <class T>
    Value operator()(const T& value) const {
        if constexpr (std::is_enum_v<T>) {
            return static_cast<int>(value);
        } else if constexpr (std::is_arithmetic_v<T>) {
            return value;
        } else {
            Value list = Value::list();
            visit_fields(value, [&](const auto&... fields) { (list.push((*this)(fields)), ...); });
            return list;
        }
    }
};

struct Decoder {
    const Importer& importer;

    void operator()(const Value& value, std::string& text) const { text = narrowed(value.text()); }
    void operator()(const Value& value, bool& flag) const { flag = value.flag(); }
    void operator()(const Value& value, double& number) const { number = value.number(); }
    void operator()(const Value& value, Duration& duration) const { duration = Duration(value.integer()); }
    void operator()(const Value& value, ProgramPtr& program) const {
        program = value ? importer.program(value.text()) : nullptr;
    }
    void operator()(const Value& value, std::shared_ptr<const Evidence>& evidence) const {
        if (value) evidence = std::make_shared<const Evidence>(read<Evidence>(value));
    }
    void operator()(const Value& value, Blob& blob) const {
        blob = value.is_list() ? importer.blob(value.items().at(0).text()) : Blob::from_bytes(narrowed(value.text()));
    }
    template <class T>
    void operator()(const Value& value, std::optional<T>& maybe) const {
        if (value) maybe = read<T>(value);
    }
    template <class T>
    void operator()(const Value& value, std::vector<T>& items) const {
        for (const Value& item : value.items()) items.push_back(read<T>(item));
    }
    template <class T>
    void operator()(const Value& value, T& result) const {
        if constexpr (std::is_enum_v<T> || std::is_integral_v<T>) {
            result = static_cast<T>(value.integer());
        } else {
            visit_fields(result, [&](auto&... fields) {
                if (value.items().size() != sizeof...(fields)) value.fail("a message has the wrong number of fields");
                auto item = value.items().begin();
                ((*this)(*item++, fields), ...);
            });
        }
    }

    template <class T>
    T read(const Value& value) const {
        T result{};
        (*this)(value, result);
        return result;
    }
};

}  // namespace

Value encode(const Job& job, const Exporter& exporter) {
    return Encoder{exporter}(job);
}

Value encode(const Program& program, const Exporter& exporter) {
    return Encoder{exporter}(program);
}

Value encode(const Outcome& outcome, const Exporter& exporter) {
    return Encoder{exporter}(outcome);
}

Job decode_job(const Value& value, const Importer& importer) {
    Job job = Decoder{importer}.read<Job>(value);
    const auto has_program = [](const Referee& referee) { return referee.program != nullptr; };
    if ((!job.program && !job.given_output) || (job.interactor && !has_program(*job.interactor)) ||
        !std::all_of(job.checkers.begin(), job.checkers.end(), has_program))
        value.fail("a job lacks a program");
    for (const Referee& checker : job.checkers)
        if (checker.protocol == Protocol::icpc_static && checker.arguments.size() < 2)
            value.fail("a static validator lacks its arguments");
    return job;
}

ProgramPtr decode_program(const Value& value, const Importer& importer) {
    return finish_program(Decoder{importer}.read<Program>(value));
}

Outcome decode_outcome(const Value& value, const Importer& importer) {
    return Decoder{importer}.read<Outcome>(value);
}

}  // namespace gavel
