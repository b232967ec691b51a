#pragma once

#include <exception>
#include <string>
#include <string_view>
#include <tl/expected.hpp>
#include <vector>

namespace gavel {

enum class Severity { warning, error };

/// Something to tell the user: what is wrong, where, and what to do about it.
struct Diagnostic {
    std::string message;
    std::string help{};
    std::string file{};
    int line = 0;
    Severity severity = Severity::error;
};

using Diagnostics = std::vector<Diagnostic>;

Diagnostic warning(std::string message, std::string help = {}, std::string file = {}, int line = 0);

/// "file: message; help", for places that hold only a string.
std::string one_line(const Diagnostic& diagnostic);

/// A fault of the command, the problem or the machine. It ends the command with exit status 2.
class Error : public std::exception {
public:
    explicit Error(std::string message, std::string help = {}, std::string file = {}, int line = 0);
    explicit Error(Diagnostic fault);
    explicit Error(Diagnostics faults);

    const char* what() const noexcept override { return faults_.front().message.c_str(); }
    const Diagnostics& faults() const { return faults_; }

private:
    Diagnostics faults_;
};

/// A system call that failed.
class SystemError : public Error {
public:
    SystemError(int code, Diagnostic fault) : Error(std::move(fault)), code_(code) {}
    /// The value of errno.
    int code() const { return code_; }

private:
    int code_;
};

/// Throws a SystemError that reads "cannot ACTION: " and the text of errno.
[[noreturn]] void throw_system_error(std::string_view action, std::string file = {});

/// For a failure that the caller handles instead of ending the command.
template <class T>
using Result = tl::expected<T, Diagnostic>;

inline tl::unexpected<Diagnostic> failure(std::string message, std::string help = {}) {
    return tl::unexpected<Diagnostic>({std::move(message), std::move(help)});
}

template <class T>
T value_or_throw(Result<T> result) {
    if (!result) throw Error(result.error());
    return std::move(*result);
}

}  // namespace gavel
