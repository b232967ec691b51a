#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "base/value.hpp"

namespace gavel {

/// Meson's list of the sources that it has built.
class Prebuilt {
public:
    Prebuilt() = default;
    explicit Prebuilt(const std::filesystem::path& list);

    /// The executable, while the source, its headers, the flags and the executable itself are those in the list.
    std::optional<std::string> find(const std::filesystem::path& source, const Strings& flags) const;

private:
    Value entries_;
};

}  // namespace gavel
