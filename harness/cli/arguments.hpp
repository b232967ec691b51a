#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>

#include "base/error.hpp"
#include "base/text.hpp"

namespace gavel {

/// What the command line gave for each option, under its long name, or for each operand, under its name in the usage.
class Arguments {
public:
    void set(const std::string& name, Strings values) { values_[name] = std::move(values); }

    void remove(const std::string& name) { values_.erase(name); }
    bool has(const std::string& name) const { return values_.contains(name); }
    Strings all(const std::string& name) const { return has(name) ? values_.at(name) : Strings{}; }
    /// The last one given.
    std::string text(const std::string& name, const std::string& fallback = {}) const {
        return has(name) ? values_.at(name).back() : fallback;
    }
    std::optional<std::int64_t> integer(const std::string& name, std::int64_t least, std::int64_t most) const;

    /// Reads an option with `parse`, and names the option in its failure.
    template <class Parse>
    auto parsed(const std::string& name, Parse parse) const
        -> std::optional<typename decltype(parse(name))::value_type> {
        if (!has(name)) return std::nullopt;
        auto result = parse(text(name));
        if (!result) throw Error(name + ": " + result.error().message, result.error().help);
        return std::move(*result);
    }

    /// Throws if more than one of these was given.
    void allow_one_of(const Strings& names) const;

private:
    std::map<std::string, Strings> values_;
};

}  // namespace gavel
