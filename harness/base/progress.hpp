#pragma once

#include <cstddef>
#include <string>

namespace gavel {

/// Receives events about long work, from one thread at a time. This base class ignores them.
class Progress {
public:
    virtual ~Progress() = default;
    /// A total of zero means that the amount of work is not known.
    virtual void begin(const std::string& /*stage*/, std::size_t /*total*/) {}
    virtual void advance() {}
    /// Says how the stage is going, in place of what was said before.
    virtual void detail(const std::string& /*text*/) {}
    /// Says something that should stay on the screen.
    virtual void notice(const std::string& /*text*/) {}
};

}  // namespace gavel
