#include "perf/baselines.hpp"

#include <algorithm>

#include "base/files.hpp"

namespace gavel {

GitBaselines::Checkout& GitBaselines::checkout_of(const fs::path& file) {
    for (fs::path folder = file.parent_path(); folder.has_relative_path(); folder = folder.parent_path()) {
        if (const auto known = checkouts_.find(folder); known != checkouts_.end()) return known->second;
        if (fs::exists(folder / ".git")) break;
    }
    const Repository repository = Repository::around(file.parent_path());
    const std::string commit = repository.commit_named(revision_);
    Checkout& checkout =
        checkouts_.try_emplace(repository.top(), Checkout{{repository, loader_, cache_}}).first->second;
    checkout.tree.check_out(commit);
    checkout.gone = checkout.tree.files_gone([](const fs::path& path) { return fs::exists(fs::symlink_status(path)); });
    return checkout;
}

ProgramPtr GitBaselines::find(ProgramSource source, const Program& current) {
    source.path = path_in_repository(source.path);
    auto& [tree, gone] = checkout_of(source.path);
    if (!tree.has(source.path)) {
        const auto earlier = tree.earlier_name(source.path, current.files.front().content.read(), gone);
        if (!earlier) return nullptr;
        source.path = *earlier;
    }
    tree.lend_untracked_files(current);
    return tree.load(source, warnings_);
}

bool GitBaselines::is_surely_unchanged(const ProgramSource& source, const Program& current) {
    const fs::path path = path_in_repository(source.path);
    Checkout& checkout = checkout_of(path);
    const auto is_as_it_was = [&](const SourceFile& file) {
        // It may name a file that is gone, and that it has no more.
        const std::string text = checkout.gone.empty() ? "" : file.content.read();
        return checkout.tree.is_unchanged(file.origin.path()) &&
               std::ranges::none_of(checkout.gone,
                                    [&](const fs::path& gone) { return contains(text, gone.stem().native()); });
    };
    return checkout.tree.has(path) && std::ranges::all_of(current.files, is_as_it_was);
}

bool GitBaselines::is_unchanged(const fs::path& file) {
    return checkout_of(file).tree.is_unchanged(file);
}

fs::path GitBaselines::earlier_copy(const fs::path& file) {
    const RevisionTree& tree = checkout_of(file).tree;
    return tree.has(file) ? tree.copy_of(file) : fs::path();
}

bool GitBaselines::has_new_files(const ProgramSource& source, const Program& current) {
    RevisionTree& tree = checkout_of(path_in_repository(source.path)).tree;
    return std::ranges::any_of(current.files, [&](const SourceFile& file) { return tree.is_new(file.origin.path()); });
}

BuiltProgram baseline_of(const std::string& name, const fs::path& path, const ProgramPtr& program) {
    const std::string id = name + ":" + shown_path(path);
    return {.id = id, .program = program, .language = program->language, .source = Location::labelled(id)};
}

}  // namespace gavel
