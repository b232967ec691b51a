#include "model/glob.hpp"

#include <fnmatch.h>

#include "base/text.hpp"

namespace gavel {

bool glob_matches(std::string_view pattern, std::string_view path) {
    // The innermost choice first, so that choices may nest.
    const std::size_t close = pattern.find('}'), open = pattern.rfind('{', close);
    if (close != std::string_view::npos && open != std::string_view::npos) {
        for (const std::string& choice : split(pattern.substr(open + 1, close - open - 1), ','))
            if (glob_matches(std::string(pattern.substr(0, open)).append(choice).append(pattern.substr(close + 1)),
                             path))
                return true;
        return false;
    }
    if (pattern.ends_with('/')) pattern.remove_suffix(1);
    return ::fnmatch(std::string(pattern).c_str(), std::string(path).c_str(), FNM_PATHNAME | FNM_LEADING_DIR) == 0;
}

}  // namespace gavel
