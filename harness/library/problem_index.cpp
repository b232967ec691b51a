#include "library/problem_index.hpp"

#include <algorithm>
#include <boost/url/parse.hpp>

#include "base/files.hpp"
#include "formats/load.hpp"

namespace gavel {

ProblemIndex::ProblemIndex(const std::vector<fs::path>& roots) {
    for (const fs::path& root : roots) {
        if (!is_folder(root)) throw RequestError("there is no such folder of problems", "check the path", root);
        add_below(root, 1);
    }
}

void ProblemIndex::add_below(const fs::path& folder, int depth) {
    constexpr int most_depth = 3;
    for (const fs::path& entry : list_folder(folder)) {
        if (is_archive(entry)) folders_.emplace(entry.stem(), entry);
        if (!is_folder(entry)) continue;
        folders_.emplace(entry.filename(), entry);
        if (depth < most_depth && !is_plainly_a_package(entry)) add_below(entry, depth + 1);
    }
}

std::string ProblemIndex::name_in(const std::string& url) {
    const auto parsed = boost::urls::parse_uri_reference(url);
    if (!parsed) return url;
    if (const auto id = parsed->params().find("id"); id != parsed->params().end()) return (*id).value;
    std::string last;
    for (const std::string& part : parsed->segments()) last = part.empty() ? last : part;
    return last;
}

std::optional<fs::path> ProblemIndex::find(const std::string& url) const {
    std::vector<fs::path> found;
    for (auto [entry, end] = folders_.equal_range(name_in(url)); entry != end; ++entry) {
        const auto is_the_same = [&](const fs::path& other) {
            return is_within(fs::canonical(entry->second), fs::canonical(other));
        };
        if (std::ranges::none_of(found, is_the_same)) found.push_back(entry->second);
    }
    // A problem set has solutions/NAME beside testdata/NAME.
    std::erase_if(found, [](const fs::path& folder) {
        return contains({"solutions", "generators", "checkers"}, folder.parent_path().filename().native());
    });
    if (found.size() <= 1) return found.empty() ? std::nullopt : std::optional(found.front());
    const std::string site = replace_all(ascii_lower(url), "u-aizu", "aoj.aizu");
    std::vector<fs::path> of_the_site = found;
    std::erase_if(of_the_site, [&](const fs::path& folder) {
        return !contains(site, ascii_lower(folder.parent_path().filename().native()));
    });
    if (of_the_site.size() == 1) return of_the_site.front();
    throw RequestError("both " + shown_path(found[0]) + " and " + shown_path(found[1]) + " could be the problem " + url,
                       "remove one, or keep each in a folder named after its site");
}

}  // namespace gavel
