#pragma once

#include <map>
#include <mutex>
#include <optional>
#include <string>

namespace gavel {

/// Makes each key's value once, however many threads ask. A failure is not remembered.
template <class T>
class OnceMap {
public:
    template <class Make>
    const T& get(const std::string& key, Make make) {
        std::unique_lock lock(mutex_);
        Slot& slot = slots_[key];
        lock.unlock();
        const std::lock_guard making(slot.mutex);
        if (!slot.value) slot.value.emplace(make());
        return *slot.value;
    }

    /// No thread may be using the map or a value of it.
    void clear() { slots_.clear(); }

private:
    struct Slot {
        std::mutex mutex;
        std::optional<T> value;
    };

    std::mutex mutex_;
    std::map<std::string, Slot> slots_;
};

}  // namespace gavel
