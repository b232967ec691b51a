#include "perf/revision.hpp"

#include <algorithm>

#include "base/files.hpp"
#include "toolchain/flags.hpp"

namespace gavel {
namespace {

constexpr std::int64_t largest_source = 16 << 20, largest_other_file = 256 << 10;

/// A header may have no extension, and a script may import JSON.
bool may_be_code(const fs::path& path, std::int64_t size, const Languages& languages) {
    if (is_header(path) || languages.for_file(path)) return size <= largest_source;
    return size <= largest_other_file &&
           (!path.has_extension() || path.extension() == ".json" || path.extension() == ".toml");
}

double share_of_common_lines(const std::string& a, const std::string& b) {
    Strings first = split_lines(a), second = split_lines(b), common;
    std::ranges::sort(first);
    std::ranges::sort(second);
    std::ranges::set_intersection(first, second, std::back_inserter(common));
    return static_cast<double>(join(common, " ").size()) /
           static_cast<double>(std::max({a.size(), b.size(), std::size_t{1}}));
}

Strings inputs_of(const Program& program, const Languages& languages) {
    Strings inputs;
    for (std::size_t i = 1; i < program.files.size(); ++i) {
        const fs::path name = program.files[i].name;
        inputs.push_back(name.filename().native() + " " + program.files[i].content.digest());
    }
    std::ranges::sort(inputs);
    append(inputs, {program.language, program.files.front().content.digest(), fs::path(program.entry).extension()});
    for (const std::string& flag : compile_flags(languages.named(program.language), program)) {
        if (!flag.starts_with("-Isrc/") && !flag.starts_with("-isystemsrc/"))
            inputs.push_back(flag.starts_with("src/") ? fs::path(flag).filename().native() : flag);
    }
    for (const auto& [name, value] : macros_of(languages.named(program.language), program))
        inputs.push_back(name + "=" + value.value_or(""));
    return inputs;
}

}  // namespace

bool have_same_inputs(const Program& a, const Program& b, const Languages& languages) {
    return a.digest == b.digest ||
           (a.files.size() == b.files.size() && inputs_of(a, languages) == inputs_of(b, languages));
}

fs::path path_in_repository(const fs::path& source) {
    fs::path own = fs::canonical(full_path(source).parent_path()) / full_path(source).filename();
    if (!fs::is_symlink(own)) return own;
    try {
        if (Repository::around(own.parent_path())
                .try_ask({"ls-files", "--error-unmatch", "--", ":(literal)" + own.native()}))
            return own;
    } catch (const Error&) {
        // The link lies outside any repository.
    }
    return fs::canonical(own);
}

fs::path RevisionTree::original_of(const fs::path& copy) const {
    return is_within(copy, full_path(folder_.path())) ? "/" / copy.lexically_relative(full_path(folder_.path())) : copy;
}

void RevisionTree::list(const Repository& repository, const std::string& commit, Listing& listing) {
    const std::size_t index = sources_.size();
    sources_.push_back(repository);
    for (const std::string& line : split(repository.ask({"ls-tree", "-r", "-z", "-l", "--full-tree", commit}), '\0')) {
        // The mode, the type, the object and the size, then a tab and the path.
        const Strings facts = split_words(line.substr(0, line.find('\t')));
        const std::string name = line.substr(line.find('\t') + 1);
        if (facts.size() != 4 || !is_safe_relative_path(name)) continue;
        const bool is_link = facts[0] == "120000";
        if (facts[1] != "commit") {
            if (is_link || may_be_code(name, to_integer(facts[3]).value_or(0), loader_.languages()))
                listing[repository.top() / name] = {facts[2], is_link, index};
        } else if (const auto submodule = repository.submodule(name, facts[2])) {
            list(*submodule, facts[2], listing);
        } else {
            missing_submodules_.push_back(repository.top() / name);
        }
    }
}

void RevisionTree::write(const Listing& files) const {
    for (std::size_t source = 0; source < sources_.size(); ++source) {
        std::string objects;
        for (const auto& [path, entry] : files) objects += entry.repository == source ? entry.object + '\n' : "";
        const std::string answer = objects.empty() ? "" : sources_[source].ask({"cat-file", "--batch"}, objects);
        std::size_t at = 0;
        for (const auto& [path, entry] : files) {
            if (entry.repository != source) continue;
            // The object, its type and its size, then its bytes and a line end.
            const std::size_t start = answer.find('\n', at) + 1;
            const auto size = to_integer(split_words(answer.substr(at, start - at)).back());
            if (!size)
                throw RequestError("git does not have an earlier version of this", "fetch the whole repository", path);
            const std::string_view content = std::string_view(answer).substr(start, *size);
            at = start + *size + 1;
            fs::remove_all(copy_of(path));
            MemoryReader reader(content);
            if (!entry.is_link) write_private_file(copy_of(path), reader);
            if (entry.is_link) make_folders(copy_of(path).parent_path());
            // No link leads out of the copy.
            if (entry.is_link) fs::create_symlink(full_path(copy_of(path.parent_path() / content)), copy_of(path));
        }
    }
}

void RevisionTree::check_out(const std::string& commit) {
    sources_.clear();
    missing_submodules_.clear();
    unchanged_.clear();
    Listing wanted, changed;
    list(repository_, commit, wanted);
    for (const fs::path& file : std::exchange(written_loans_, {})) fs::remove(copy_of(file));
    for (const auto& [path, entry] : listing_) {
        if (!wanted.contains(path)) fs::remove(copy_of(path));
    }
    for (const auto& [path, entry] : wanted) {
        const auto present = listing_.find(path);
        if (present == listing_.end() || present->second.object != entry.object ||
            present->second.is_link != entry.is_link)
            changed.emplace(path, entry);
    }
    write(changed);
    listing_ = std::move(wanted);
}

bool RevisionTree::is_tracked(const fs::path& file) {
    if (!tracked_) {
        tracked_.emplace();
        for (const std::string& name :
             split(repository_.ask({"ls-files", "-z", "--cached", "--recurse-submodules"}), '\0'))
            tracked_->insert(repository_.top() / name);
    }
    return tracked_->contains(file);
}

bool RevisionTree::is_new(const fs::path& file) {
    if (!new_) {
        new_.emplace();
        for (const std::string& name :
             split(repository_.ask({"ls-files", "-z", "--others", "--exclude-standard"}), '\0'))
            new_->insert(repository_.top() / name);
    }
    return new_->contains(file);
}

void RevisionTree::lend_untracked_files(const Program& current) {
    for (std::size_t i = 1; i < current.files.size(); ++i) {
        const fs::path file = current.files[i].origin.path();
        if (!is_file(file) || !used_files_.insert(fs::canonical(file)).second) continue;
        if (!is_tracked(fs::canonical(file))) lent_.insert(fs::canonical(file));
        // The way to it may be a link that git does not track.
        if (file != fs::canonical(file)) lent_.insert(file);
    }
}

void RevisionTree::write_lent_files() {
    for (const bool is_real : {true, false}) {
        for (const fs::path& file : lent_) {
            const fs::path real = fs::canonical(file);
            if ((real == file) != is_real || has(file) || fs::is_symlink(copy_of(file)) || (!is_real && !has(real)))
                continue;
            write_private_file(copy_of(file), *Blob::from_file(is_real ? file : copy_of(real)).open());
            written_loans_.insert(file);
        }
    }
}

bool RevisionTree::is_unchanged(const fs::path& file) {
    const auto [known, is_new] = unchanged_.try_emplace(file);
    if (!is_new) return known->second;
    const fs::path real = fs::weakly_canonical(file), then = has(file) ? file : real;
    return known->second = has(then) ? is_file(file) && read_file(copy_of(then)) == read_file(file) : !is_tracked(real);
}

std::set<fs::path> RevisionTree::files() const {
    std::set<fs::path> paths;
    for (const auto& [path, entry] : listing_) paths.insert(path);
    return paths;
}

std::vector<fs::path> RevisionTree::files_gone(const std::function<bool(const fs::path&)>& later) const {
    std::vector<fs::path> gone;
    for (const auto& [path, entry] : listing_) {
        if (!later(path)) gone.push_back(path);
    }
    return gone;
}

std::optional<fs::path> RevisionTree::earlier_name(const fs::path& source, const std::string& text,
                                                   const std::vector<fs::path>& gone) const {
    constexpr double least_share = 0.5, same_name_bonus = 0.1;
    std::optional<fs::path> best;
    double best_share = least_share;
    for (const fs::path& file : gone) {
        if (loader_.languages().for_file(file) != loader_.languages().for_file(source) || !is_file(copy_of(file)))
            continue;
        const double share = share_of_common_lines(text, read_text_file(copy_of(file))) +
                             (file.filename() == source.filename() ? same_name_bonus : 0);
        if (share >= best_share) best = file;
        best_share = std::max(best_share, share);
    }
    return best;
}

ProgramPtr RevisionTree::load(ProgramSource source, Diagnostics& warnings) {
    for (const fs::path& submodule : missing_submodules_) {
        if (std::ranges::any_of(used_files_, [&](const fs::path& file) { return is_within(file, submodule); }))
            throw RequestError("this submodule lacks the commit that the earlier version used", "run git fetch in it",
                               submodule);
    }
    write_lent_files();
    if (const Language* language = loader_.language_of(source)) add_search_path(source, *language);
    const auto move_to_copy = [&](fs::path& path) {
        if (path.is_absolute() && is_within(fs::weakly_canonical(path), repository_.top()))
            path = full_path(copy_of(fs::weakly_canonical(path)));
    };
    for (auto* paths : {&source.include_folders, &source.system_include_folders, &source.forced_includes})
        std::ranges::for_each(*paths, move_to_copy);
    source.path = copy_of(source.path);
    source.boundary = "/";
    Program program = *loader_.load(source);
    for (SourceFile& file : program.files) {
        const fs::path original = original_of(file.origin.path());
        // The copy will change.
        file = {file.name, Blob::from_bytes(file.content.read()), original};
        if (written_loans_.contains(original) && !is_tracked(fs::weakly_canonical(original)) &&
            told_loans_.insert(original).second)
            warnings.push_back(warning("git does not track this, so earlier versions get it as it is now",
                                       "commit it to compare its changes too", original));
    }
    return finish_program(std::move(program));
}

std::set<std::string> RevisionTree::file_names_of(const Program& program) const {
    std::set<std::string> names;
    for (const SourceFile& file : program.files) {
        const fs::path copy = copy_of(file.origin.path());
        names.insert({copy.filename(), fs::weakly_canonical(copy).filename()});
    }
    return names;
}

}  // namespace gavel
