#include "toolchain/source_access.hpp"

#include <fmt/core.h>

#include "base/files.hpp"
#include "toolchain/source_lines.hpp"

namespace gavel {
namespace {

constexpr std::size_t max_headers = 2000;

class HeaderSearch {
public:
    HeaderSearch(FileContents& files, const ProgramSource& source, const Language& language, SourceAccess& access)
        : files_(files), source_(source), language_(language), access_(access) {}

    std::vector<fs::path> run() {
        for (const auto& [path, text] : files_) pending_.push_back(path);
        for (const fs::path& header : source_.forced_includes) follow({header, false}, {});
        follow_pending();
        // A header may include its own implementation, so these come after all of the includes.
        std::vector<fs::path> implementations;
        for (std::size_t next = 0; next < headers_.size(); ++next) {
            const auto implementation = implementation_of(headers_[next]);
            if (!implementation) continue;
            implementations.push_back(*implementation);
            add(*implementation);
            follow_pending();
        }
        return implementations;
    }

private:
    void add(const fs::path& file) {
        if (files_.size() > max_headers)
            throw SubmissionError(fmt::format("it includes more than {} local headers", max_headers), "include fewer",
                                  source_.path);
        files_[file] = read_source(file, source_);
        pending_.push_back(file);
        if (is_header(file)) headers_.push_back(file);
    }

    void follow_pending() {
        while (!pending_.empty()) {
            const fs::path including = std::move(pending_.back());
            pending_.pop_back();
            for (const std::string& line : split_lines(files_.at(including)))
                if (const auto include = parse_include(line); include && fs::path(include->name).is_relative())
                    follow(*include, including.parent_path());
        }
    }

    void follow(const Include& include, const fs::path& own_folder) {
        std::vector<fs::path> folders = source_.include_folders;
        if (include.quoted || fs::path(include.name).is_absolute()) folders.insert(folders.begin(), own_folder);
        for (const fs::path& folder : folders) {
            const fs::path file = full_path(folder / include.name);
            if (files_.contains(file)) return;
            if (access_.may_include(file, source_, language_)) return add(file);
        }
    }

    /// x.cpp, if it lies beside x.h or beside the main source, includes x.h and has no main function.
    std::optional<fs::path> implementation_of(const fs::path& header) {
        if (!source_.companions.empty()) return std::nullopt;
        std::vector<fs::path> candidates;
        for (const fs::path& folder : {header.parent_path(), full_path(source_.path).parent_path()})
            for (const std::string& extension : language_.extensions)
                candidates.push_back((folder / header.filename()).replace_extension(extension));
        for (const fs::path& file : candidates) {
            if (files_.contains(file) || !access_.may_import(file, source_, language_) ||
                access_.outline(file, language_).is_program)
                continue;
            for (const std::string& line : split_lines(read_source(file, source_)))
                if (const auto include = parse_include(line);
                    include && fs::path(include->name).filename() == header.filename())
                    return file;
        }
        return std::nullopt;
    }

    FileContents& files_;
    const ProgramSource& source_;
    const Language& language_;
    SourceAccess& access_;
    std::vector<fs::path> pending_;
    std::vector<fs::path> headers_;
};

}  // namespace

std::vector<fs::path> add_local_headers(FileContents& files, const ProgramSource& source, const Language& language,
                                        SourceAccess& access) {
    return HeaderSearch(files, source, language, access).run();
}

std::optional<Include> parse_include(std::string_view line) {
    for (const std::string_view word : {"#", "include"}) {
        line = trim(line);
        if (!line.starts_with(word)) return std::nullopt;
        line.remove_prefix(word.size());
    }
    line = trim(line);
    const bool quoted = line.starts_with('"');
    const std::size_t end = line.find(quoted ? '"' : '>', 1);
    if ((!quoted && !line.starts_with('<')) || end == std::string_view::npos) return std::nullopt;
    return Include{std::string(line.substr(1, end - 1)), quoted};
}

const SourceFile* find_included(const Program& program, const SourceFile& from, const Include& include) {
    std::vector<fs::path> folders;
    if (include.quoted) folders.push_back(fs::path(from.name).parent_path());
    for (const std::string_view option : {"-Isrc/", "-isystemsrc/"}) {
        for (const std::string& flag : program.flags)
            if (flag.starts_with(option)) folders.emplace_back(flag.substr(option.size()));
    }
    for (const fs::path& folder : folders) {
        const auto file =
            std::ranges::find(program.files, (folder / include.name).lexically_normal().native(), &SourceFile::name);
        if (file != program.files.end()) return &*file;
    }
    return nullptr;
}

FirstInclude first_include_of(const Program& program, std::string_view header) {
    constexpr int most_depth = 4;
    const SourceFile* file = &program.files.front();
    for (int depth = 0; file && depth < most_depth; ++depth) {
        const std::vector<SourceLine> lines = split_source_lines(file->content.read());
        const std::size_t guard_lines = depth > 0 && include_guard_of(lines) ? 2 : 0;
        std::size_t passed = 0;
        const auto first = std::ranges::find_if(lines, [&](const SourceLine& line) {
            return !line.code.empty() && !line.is_pragma_once() && passed++ >= guard_lines;
        });
        const auto include = first == lines.end() ? std::nullopt : parse_include(first->code);
        if (!include) break;
        file = find_included(program, *file, *include);
        if (!file && include->name == header)
            return depth == 0 ? FirstInclude::in_source : FirstInclude::in_local_header;
    }
    return FirstInclude::other;
}

}  // namespace gavel
