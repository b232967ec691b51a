#pragma once

#include "base/error.hpp"
#include "base/text.hpp"

namespace gavel {

/// The folders of problems on this machine, by name.
class ProblemIndex {
public:
    explicit ProblemIndex(const std::vector<fs::path>& roots);

    /// The URL's `id`, or else its last part.
    static std::string name_in(const std::string& url);

    /// Nothing if there is no such folder. Throws if there are several, and none is in a folder named after the site.
    std::optional<fs::path> find(const std::string& url) const;

private:
    void add_below(const fs::path& folder, int depth);

    std::multimap<std::string, fs::path> folders_;
};

}  // namespace gavel
