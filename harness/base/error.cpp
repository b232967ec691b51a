#include "base/error.hpp"

#include <cerrno>
#include <system_error>

namespace gavel {
namespace {

std::string remedy_for(int error) {
    switch (error) {
        case ENOSPC:
        case EDQUOT:
            return "free some disk space; GAVEL_CACHE moves the cache to another disk, and TMPDIR the scratch folders";
        case EFBIG:
            return "raise the limit on file sizes (ulimit -f)";
        case EMFILE:
        case ENFILE:
            return "raise the limit on open files (ulimit -n), or lower --jobs";
        case EACCES:
        case EROFS:
            return "check the permissions, or use another place";
        case ENOENT:
        case ENOTDIR:
        case ENAMETOOLONG:
        case EISDIR:
            return "check the path";
        case ELOOP:
            return "remove the links that lead to other links";
        default:
            return {};
    }
}

}  // namespace

Diagnostic warning(std::string message, std::string help, Location file, int line) {
    return {std::move(message), std::move(help), std::move(file), line, Severity::warning};
}

std::string one_line(const Diagnostic& diagnostic) {
    const auto& [message, help, file, line, severity, blame] = diagnostic;
    const std::string place = file.text() + (line ? ":" + std::to_string(line) : "");
    return (file.empty() ? "" : place + ": ") + message + (help.empty() ? "" : "; " + help);
}

Error::Error(Blame blame, Diagnostics faults) : faults_(std::move(faults)) {
    for (Diagnostic& fault : faults_) fault.blame = blame;
}

Error Error::at(Location file) const {
    Error moved = *this;
    moved.faults_.front().file = std::move(file);
    return moved;
}

void throw_system_error(std::string_view action, Location file) {
    const int error = errno;
    throw SystemError(error, {"cannot " + std::string(action) + ": " + std::generic_category().message(error),
                              remedy_for(error), std::move(file)});
}

}  // namespace gavel
