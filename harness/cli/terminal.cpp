#include "cli/terminal.hpp"

#include <fmt/core.h>
#include <poll.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cerrno>
#include <condition_variable>
#include <csignal>
#include <mutex>
#include <thread>

#include "app/response.hpp"
#include "base/display.hpp"
#include "base/files.hpp"

namespace gavel {
namespace {

bool is_capable_terminal(int fd) {
    return ::isatty(fd) && environment_variable("TERM") != "dumb";
}

/// Returns zero or an errno.
int write_text(int fd, std::string_view text) {
    int error = 0;
    while (!text.empty() && !error) {
        const ssize_t count = ::write(fd, text.data(), text.size());
        if (count >= 0) {
            text.remove_prefix(count);
        } else if (errno == EAGAIN) {
            pollfd writable{fd, POLLOUT, 0};
            ::poll(&writable, 1, -1);
        } else if (errno != EINTR) {
            error = errno;
        }
    }

    return error;
}

std::string notice_text(const std::string& text) {
    return join(printable_lines(text), "\n") + '\n';
}

class NoticePrinter final : public Progress {
public:
    void notice(const std::string& text) override { print(STDERR_FILENO, notice_text(text)); }
};

/// Draws from its own thread, so that advancing is one addition and a long step still shows.
class ProgressBar final : public Progress {
public:
    ProgressBar() : painter_([this] { keep_drawing(); }) {}

    ~ProgressBar() override {
        {
            const std::lock_guard lock(mutex_);
            finished_ = true;
        }
        wake_.notify_one();
        painter_.join();
        show({});
    }

    void begin(const std::string& stage, std::size_t total) override {
        const std::lock_guard lock(mutex_);
        stage_ = printable_line(stage);
        detail_.clear();
        total_ = total;
        done_ = 0;
        if (stage.empty()) show({});
    }

    void advance() override { done_.fetch_add(1, std::memory_order_relaxed); }

    void detail(const std::string& text) override {
        const std::lock_guard lock(mutex_);
        detail_ = text;
    }

    void notice(const std::string& text) override {
        const std::lock_guard lock(mutex_);
        show({});
        print(STDERR_FILENO, notice_text(text));
    }

private:
    static constexpr std::chrono::milliseconds first_delay{100}, frame_time{67};
    static constexpr std::size_t bar_width = 24;

    void keep_drawing() {
        std::unique_lock lock(mutex_);
        for (auto delay = first_delay; !wake_.wait_for(lock, delay, [this] { return finished_; }); delay = frame_time)
            if (!stage_.empty()) show(frame(style_of(STDERR_FILENO)));
    }

    std::string frame(const Style& style) const {
        std::string line;
        // A line that reaches the last column may wrap, and could then not be erased.
        std::size_t room = style.width - 1;
        const auto add = [&](const std::string& text, Tone tone) {
            const std::string fitted = cut_to_width(text, room);
            room -= display_width(fitted);
            line += paint(fitted, tone, style);
        };
        const std::size_t done = done_;
        add(stage_ + " ", Tone::strong);
        if (total_) {
            const std::size_t filled = bar_width * std::min(done, total_) / total_;
            add(replace_all(std::string(filled, '#'), "#", "━"), Tone::accent);
            add(replace_all(std::string(bar_width - filled, '#'), "#", "─"), Tone::faint);
            add(fmt::format(" {}/{} ", std::min(done, total_), total_), Tone::plain);
        } else if (done) {
            add(fmt::format("{} ", done), Tone::plain);
        }
        add(fmt::format(" {:.0f} s  {}", to_seconds(Clock::now() - start_), printable_line(detail_)), Tone::faint);
        return line;
    }

    /// A bar that cannot be drawn is no reason to stop the work.
    void show(std::string line) {
        if (line == shown_) return;
        shown_ = std::move(line);
        write_text(STDERR_FILENO, "\r" + shown_ + "\x1b[K");
    }

    const Clock::time_point start_ = Clock::now();
    std::mutex mutex_;
    std::condition_variable wake_;
    std::string stage_, detail_, shown_;
    std::size_t total_ = 0;
    std::atomic<std::size_t> done_ = 0;
    bool finished_ = false;
    std::thread painter_;
};

}  // namespace

Style style_of(int fd) {
    Style style;
    style.colour = is_capable_terminal(fd) && environment_variable("NO_COLOR").empty();
    winsize size{};
    if (::ioctl(fd, TIOCGWINSZ, &size) == 0 && size.ws_col > 0) style.width = size.ws_col;
    return style;
}

void print(int fd, std::string_view text) {
    const int error = write_text(fd, text);
    if (error == 0 || error == EPIPE) return;
    errno = error;
    throw_system_error(fd == STDERR_FILENO ? "write to standard error" : "write the output");
}

std::unique_ptr<Progress> make_terminal_progress() {
    if (is_capable_terminal(STDERR_FILENO)) return std::make_unique<ProgressBar>();
    return std::make_unique<NoticePrinter>();
}

namespace {

constexpr unsigned patience_seconds = 3;

// A signal handler has no other way to reach it.
std::atomic<Cancellation*> target = nullptr;
std::atomic<bool> signalled = false;

std::atomic<pid_t> own_id = 0;

void on_signal(int /*signal*/) {
    // A child runs in gavel's memory until it starts its program, and gets the same Ctrl-C.
    if (::getpid() != own_id) return;
    if (signalled.exchange(true)) ::_exit(interrupted_status);
    target.load()->request();
    ::alarm(patience_seconds);
}

}  // namespace

void stop_waiting_for_work() {
    std::signal(SIGALRM, SIG_IGN);
}

const Cancellation& drain_on_sigterm() {
    static Cancellation drain;
    std::signal(SIGTERM, [](int /*signal*/) { drain.request(); });
    return drain;
}

void cancel_on_signals(Cancellation& cancellation) {
    target = &cancellation;
    own_id = ::getpid();
    for (const int signal : {SIGINT, SIGTERM, SIGHUP, SIGALRM})
        if (std::signal(signal, on_signal) == SIG_IGN && signal == SIGHUP) std::signal(signal, SIG_IGN);

    std::signal(SIGXFSZ, SIG_IGN);
    std::signal(SIGCHLD, SIG_DFL);
}

}  // namespace gavel
