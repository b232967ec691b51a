#pragma once

#include <exception>
#include <string_view>
#include <tl/expected.hpp>
#include <vector>

#include "base/location.hpp"

namespace gavel {

enum class Severity { warning, error };

/// Whose fault something is.
enum class Blame { request, submission, problem, machine };

/// Something to tell the user: what is wrong, where, and what to do about it.
struct Diagnostic {
    std::string message;
    std::string help{};
    Location file{};
    int line = 0;
    Severity severity = Severity::error;
    Blame blame = Blame::problem;
};

using Diagnostics = std::vector<Diagnostic>;

Diagnostic warning(std::string message, std::string help = {}, Location file = {}, int line = 0);

/// "file: message; help", for places that hold only a string.
std::string one_line(const Diagnostic& diagnostic);

/// One or more faults that end the work in hand. New ones are thrown as one of the four kinds below.
class Error : public std::exception {
public:
    explicit Error(Diagnostics faults) : faults_(std::move(faults)) {}
    Error(Blame blame, Diagnostics faults);

    const char* what() const noexcept override { return faults_.front().message.c_str(); }
    const Diagnostics& faults() const { return faults_; }
    Blame blame() const { return faults_.front().blame; }
    /// The same fault in another file.
    Error at(Location file) const;

private:
    Diagnostics faults_;
};

template <Blame whose>
struct ErrorBlaming : Error {
    explicit ErrorBlaming(std::string message, std::string help = {}, Location file = {}, int line = 0)
        : Error(whose, {{std::move(message), std::move(help), std::move(file), line}}) {}
    explicit ErrorBlaming(Diagnostic fault) : Error(whose, {std::move(fault)}) {}
};

using RequestError = ErrorBlaming<Blame::request>;
using SubmissionError = ErrorBlaming<Blame::submission>;
using ProblemError = ErrorBlaming<Blame::problem>;
using MachineError = ErrorBlaming<Blame::machine>;

/// Readers of files blame the problem. This is for a file or a text that came with the request.
template <class Read>
auto blaming_the_request(Read read) {
    try {
        return read();
    } catch (const Error& error) {
        throw Error(Blame::request, error.faults());
    }
}

/// A system call that failed.
class SystemError : public MachineError {
public:
    SystemError(int code, Diagnostic fault) : MachineError(std::move(fault)), code_(code) {}

    /// The value of errno.
    int code() const { return code_; }

private:
    int code_;
};

/// Throws a SystemError that reads "cannot ACTION: " and the text of errno.
[[noreturn]] void throw_system_error(std::string_view action, Location file = {});

/// For a failure that the caller handles instead of ending the command.
template <class T>
using Result = tl::expected<T, Diagnostic>;

inline tl::unexpected<Diagnostic> failure(std::string message, std::string help = {}) {
    return tl::unexpected<Diagnostic>({std::move(message), std::move(help)});
}

template <class T>
T value_or_throw(Result<T> result) {
    if (!result) throw Error({result.error()});
    return std::move(*result);
}

}  // namespace gavel
