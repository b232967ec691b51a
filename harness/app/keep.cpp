#include "app/keep.hpp"

#include <algorithm>

#include "formats/native.hpp"
#include "judge/validation.hpp"

namespace gavel {
namespace {

/// Of a group with no spec nothing is known, but that the last one is the whole task.
Strings groups_for(const ProblemDefinition& problem, const std::string& input, const Context& context) {
    const std::vector<Group>& groups = problem.scoring->groups;
    const bool any_has_spec =
        std::ranges::any_of(groups, [](const Group& group) { return group.input_spec.has_value(); });
    std::vector<TestDefinition> candidates;
    for (const Group& group : groups) {
        if (!group.input_spec && !(any_has_spec && &group == &groups.back())) continue;
        candidates.push_back({TestSettings{group.name}, Blob::from_bytes(input)});
        put_in_group(group, candidates.back());
    }
    const Rejections rejections = validate_inputs(problem, candidates, context);
    Strings names;
    for (std::size_t i = 0; i < candidates.size(); ++i)
        if (!rejections.contains(i)) names.push_back(candidates[i].name);
    if (names.empty())
        context.warn("the new test scores nothing, since it meets no group's spec", "give each group an 'input'",
                     problem.folder);
    return names;
}

}  // namespace

void keep_as_test(const ProblemDefinition& problem, const std::string& solution, const std::string& input,
                  const std::optional<Blob>& answer, Session& session) {
    std::vector<fs::path> folders;
    for (const std::string& group : problem.scoring ? groups_for(problem, input, session.context()) : Strings())
        folders.push_back(problem.regressions_folder / group);
    if (folders.empty())
        folders.push_back(problem.regressions_folder.empty() ? problem.secret_folder : problem.regressions_folder);
    for (const fs::path& folder : folders)
        session.messages.remarks.push_back("Kept as " + save_case(folder, solution, input, answer).first + ".");
}

}  // namespace gavel
