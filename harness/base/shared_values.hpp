#pragma once

#include <deque>
#include <map>
#include <memory>
#include <mutex>
#include <string>

namespace gavel {

/// Gives every thread that asks for a key the same value, which is made once and forgotten when nobody holds it.
template <class T>
class SharedValues {
public:
    using Pointer = std::shared_ptr<const T>;

    /// It holds the `kept` newest values itself.
    explicit SharedValues(std::size_t kept = 0) : kept_(kept) {}

    /// `make` returns a Pointer. If it throws, the next caller tries again.
    template <class Make>
    Pointer get(const std::string& key, Make make) {
        const std::shared_ptr<Slot> slot = slot_for(key);
        const std::lock_guard making(slot->mutex);
        if (Pointer known = slot->value.lock()) return known;
        Pointer made = make();
        const std::lock_guard lock(mutex_);
        slot->value = made;
        newest_.push_back(made);
        if (newest_.size() > kept_) newest_.pop_front();
        return made;
    }

    /// The key's value is made anew, unless another thread has seen to that since it was `stale`.
    void forget(const std::string& key, const Pointer& stale) {
        const std::shared_ptr<Slot> slot = slot_for(key);
        const std::scoped_lock lock(slot->mutex, mutex_);
        if (slot->value.lock() == stale) slot->value.reset();
    }

    /// Every value is made anew.
    void forget_all() {
        const std::lock_guard lock(mutex_);
        slots_.clear();
        newest_.clear();
    }

private:
    struct Slot {
        std::mutex mutex;
        std::weak_ptr<const T> value;
    };

    std::shared_ptr<Slot> slot_for(const std::string& key) {
        const std::lock_guard lock(mutex_);
        if (slots_.size() >= next_sweep_) {
            const auto is_unused = [](const auto& entry) {
                return entry.second.use_count() == 1 && entry.second->value.expired();
            };
            std::erase_if(slots_, is_unused);
            next_sweep_ = 2 * slots_.size() + first_sweep;
        }
        std::shared_ptr<Slot>& slot = slots_[key];
        if (!slot) slot = std::make_shared<Slot>();
        return slot;
    }

    std::size_t kept_;
    std::mutex mutex_;
    std::map<std::string, std::shared_ptr<Slot>> slots_;
    std::deque<Pointer> newest_;
    static constexpr std::size_t first_sweep = 1024;
    std::size_t next_sweep_ = first_sweep;
};

}  // namespace gavel
