#include "app/session.hpp"

#include <algorithm>
#include <atomic>
#include <deque>
#include <thread>

namespace gavel {
namespace {

/// Each holds its tests in memory.
constexpr std::size_t max_parts_at_once = 4;

/// The progress of one part. It reaches the screen while that part is the first that has not finished.
class PartProgress final : public Progress {
public:
    PartProgress(Progress& screen, std::mutex& mutex) : screen_(screen), mutex_(mutex) {}

    void begin(const std::string& stage, std::size_t total) override {
        const std::lock_guard lock(mutex_);
        stage_ = stage;
        total_ = total;
        done_ = 0;
        if (is_shown_) screen_.begin(stage, total);
    }

    void advance() override {
        const std::lock_guard lock(mutex_);
        ++done_;
        if (is_shown_) screen_.advance();
    }

    void detail(const std::string& text) override {
        const std::lock_guard lock(mutex_);
        if (is_shown_) screen_.detail(text);
    }

    void notice(const std::string& text) override {
        const std::lock_guard lock(mutex_);
        screen_.notice(text);
    }

    /// The caller holds the mutex.
    void show() {
        if (std::exchange(is_shown_, true)) return;
        screen_.begin(stage_, total_);
        for (std::size_t i = 0; i < done_; ++i) screen_.advance();
    }

    bool is_finished = false;

private:
    Progress& screen_;
    std::mutex& mutex_;
    std::string stage_;
    std::size_t total_ = 0;
    std::size_t done_ = 0;
    bool is_shown_ = false;
};

}  // namespace

void run_side_by_side(std::size_t count, Session& session, const std::function<void(std::size_t, Session&)>& work) {
    const std::size_t at_once = std::min({count, session.context().executor.capacity(), max_parts_at_once});
    std::mutex mutex;
    std::vector<Messages> messages(count);
    std::deque<PartProgress> progress;
    for (std::size_t i = 0; i < count; ++i) progress.emplace_back(session.call.progress, mutex);
    if (count > 0) progress.front().show();

    std::atomic<std::size_t> next = 0;
    const auto take_parts = [&] {
        for (std::size_t i = next++; i < count; i = next++) {
            Session part(session, messages[i], progress[i]);
            record_errors(messages[i], [&] {
                session.call.cancellation.throw_if_requested();
                work(i, part);
            });
            const std::lock_guard lock(mutex);
            progress[i].is_finished = true;
            const auto first = std::ranges::find(progress, false, &PartProgress::is_finished);
            if (first != progress.end()) first->show();
        }
    };
    std::vector<std::jthread> threads;
    while (threads.size() + 1 < at_once) threads.emplace_back(take_parts);
    take_parts();
    threads.clear();
    for (const Messages& each : messages) add_messages(each, session.messages);
}

}  // namespace gavel
