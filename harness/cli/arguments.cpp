#include "cli/arguments.hpp"

#include <fmt/core.h>

namespace gavel {

std::optional<std::int64_t> Arguments::integer(const std::string& name, std::int64_t least, std::int64_t most) const {
    return parsed(name, [&](const std::string& given) -> Result<std::int64_t> {
        const auto number = to_integer(given);
        if (number && *number >= least && *number <= most) return *number;
        return failure(fmt::format("'{}' is not a whole number from {} to {}", given, least, most),
                       "give one in that range");
    });
}

void Arguments::allow_one_of(const Strings& names) const {
    Strings given;
    for (const std::string& name : names)
        if (has(name)) given.push_back(name);
    if (given.size() > 1) throw Error(join(given, " and ") + " cannot be used together", "give one of them");
}

}  // namespace gavel
