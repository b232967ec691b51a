#include "exec/pipe_relay.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include "base/error.hpp"

namespace gavel {
namespace {

constexpr int pipe_bytes = 1 << 20;
constexpr std::size_t transcript_bytes = 4000;

}  // namespace

PipeRelay::PipeRelay(std::string* transcript, std::string prefix)
    : transcript_(transcript), prefix_(std::move(prefix)), from_writer_(make_pipe()) {
    writers_end_ = Fd(::open(descriptor_path(from_writer_.write_end.get()).c_str(), O_WRONLY | O_CLOEXEC));
    if (!writers_end_ || ::flock(writers_end_.get(), LOCK_EX) != 0) throw_system_error("make a pipe");
    ::fcntl(writer_fd(), F_SETPIPE_SZ, pipe_bytes);
    if (!transcript_) return;
    to_reader_ = make_pipe();
    ::fcntl(to_reader_.write_end.get(), F_SETFL, O_NONBLOCK);
}

bool PipeRelay::is_closed_by_writer() const {
    return ::flock(from_writer_.read_end.get(), LOCK_EX | LOCK_NB) == 0;
}

pollfd PipeRelay::event() const {
    if (!pending_.empty() && !discarding_) return {to_reader_.write_end.get(), POLLOUT, 0};
    return {(transcript_ || discarding_) && !drained_ ? from_writer_.read_end.get() : -1, POLLIN, 0};
}

void PipeRelay::pump() {
    if (discarding_ || pending_.empty()) {
        char buffer[1 << 16];
        const ssize_t count = ::read(from_writer_.read_end.get(), buffer, sizeof buffer);
        drained_ = count == 0;
        pending_.assign(buffer, count > 0 && transcript_ ? count : 0);
        record(pending_);
    }
    if (!pending_.empty() && !discarding_)
        pending_.erase(0, std::max<ssize_t>(::write(to_reader_.write_end.get(), pending_.data(), pending_.size()), 0));
    if (drained_) to_reader_.write_end.close();
}

void PipeRelay::record(std::string_view bytes) {
    if (bytes.empty()) return;
    std::string& text = *transcript_;
    const bool own_line_is_open = text.compare(text.rfind('\n') + 1, prefix_.size(), prefix_) == 0;
    if (!text.empty() && text.back() != '\n' && !own_line_is_open) text += '\n';
    for (const char byte : bytes) {
        if (text.empty() || text.back() == '\n') text += prefix_;
        text += byte;
    }
    if (text.size() <= transcript_bytes) return;
    const std::size_t line_end = text.find('\n', text.size() - transcript_bytes);
    const bool one_long_line = line_end >= text.size() - 1;
    text =
        "…\n" + (one_long_line ? prefix_ + text.substr(text.size() - transcript_bytes / 2) : text.substr(line_end + 1));
}

}  // namespace gavel
