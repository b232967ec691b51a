#include "judge/faults.hpp"

#include "base/text.hpp"

namespace gavel {

void Faults::throw_if_any() const {
    constexpr std::size_t shown_per_file = 3, shown_files = 20;
    std::map<std::string, std::size_t> counts;
    Diagnostics shown;
    for (const auto& [position, fault] : faults_)
        if (++counts[fault.file] <= shown_per_file && counts.size() <= shown_files) shown.push_back(fault);
    if (shown.size() < faults_.size())
        shown.push_back({"and " + count_of(faults_.size() - shown.size(), "more fault") + " like these"});
    if (!shown.empty()) throw Error(shown);
}

}  // namespace gavel
