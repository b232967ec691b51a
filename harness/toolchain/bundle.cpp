#include "toolchain/bundle.hpp"

#include <fmt/core.h>
#include <algorithm>

#include "toolchain/source_access.hpp"
#include "toolchain/source_lines.hpp"

namespace gavel {
namespace {

constexpr int most_include_depth = 200;
constexpr std::size_t most_bundle_bytes = 16 << 20;

class Bundler {
public:
    explicit Bundler(const Program& program) : program_(program) {
        for (const SourceFile& file : program.files) {
            // One file may be reached by two paths, through a link or as a copy.
            const auto [known, is_new] = headers_.try_emplace(file.content.read());
            by_file_[&file] = &known->second;
            if (is_new) known->second.lines = split_source_lines(known->first);
        }
        find_guards();
    }

    Bundle run() {
        // The first pass finds the headers that come more than once.
        write_all();
        for (auto& [text, header] : headers_)
            header.needs_guard = header.has_pragma_once && !header.guard && header.copies.size() > 1;
        write_all();
        return std::move(bundle_);
    }

private:
    /// The branches of conditionals that a line is in, the outermost first. Each has a number of its own.
    using Branches = std::vector<int>;

    struct Header {
        std::vector<SourceLine> lines;
        std::optional<std::string> guard;
        bool has_pragma_once = false;
        bool needs_guard = false;
        std::vector<Branches> copies;
    };

    /// A guard that another file defines or undefines too is a condition like any other.
    void find_guards() {
        std::map<std::string, int> changes;
        for (auto& [text, header] : headers_) {
            for (const SourceLine& line : header.lines) {
                const Strings words = line.directive();
                if (words.size() > 1 && (words[0] == "define" || words[0] == "undef")) ++changes[words[1]];
                header.has_pragma_once |= line.is_pragma_once();
            }
        }
        for (auto& [text, header] : headers_) {
            header.guard = include_guard_of(header.lines);
            if (header.guard && changes[*header.guard] > 1) header.guard.reset();
        }
    }

    void write_all() {
        bundle_ = {};
        for (auto& [text, header] : headers_) header.copies.clear();
        const SourceFile& main = program_.files.front();
        bundle_.files = {main.origin.text()};
        for (std::size_t i = 1; i < program_.flags.size(); ++i) {
            if (program_.flags[i - 1] == "-include") write_forced_include(program_.flags[i]);
        }
        for (const std::string& source : program_.sources)
            write_file(*std::ranges::find(program_.files, source, &SourceFile::name), 0);
    }

    void write_forced_include(const std::string& name) {
        const auto own =
            std::ranges::find_if(program_.files, [&](const SourceFile& file) { return "src/" + file.name == name; });
        const SourceFile* file =
            own != program_.files.end() ? &*own : find_included(program_, program_.files.front(), {name, false});
        if (file) return write_file(*file, 1);
        bundle_.text += fmt::format("#include <{}>\n", name);
    }

    bool is_surely_included(const Header& header) const {
        const auto encloses_this_line = [&](const Branches& copy) {
            return std::ranges::mismatch(copy, branches_).in1 == copy.end();
        };
        return (header.guard || header.has_pragma_once) && std::ranges::any_of(header.copies, encloses_this_line);
    }

    void write_file(const SourceFile& file, int depth) {
        Header& header = *by_file_.at(&file);
        if (is_surely_included(header)) return;
        if (depth > most_include_depth || bundle_.text.size() > most_bundle_bytes)
            throw SubmissionError("this header is included again and again", "give it #pragma once", file.origin);
        header.copies.push_back(branches_);
        if (!contains(bundle_.files, file.origin.text())) bundle_.files.push_back(file.origin.text());
        if (header.needs_guard)
            bundle_.text +=
                fmt::format("#ifndef BUNDLED_{0}\n#define BUNDLED_{0}\n", &file_of(header) - program_.files.data());
        int open = 0;
        for (const SourceLine& line : header.lines) {
            const int change = nesting_change(line);
            const bool is_guard = header.guard && open + std::min(change, 0) == 0;
            open += change;
            if (open < 0) throw SubmissionError("this file has an #endif with no #if", "remove it", file.origin);
            if (!is_guard && (change < 0 || (is_else(line) && open > 0))) branches_.pop_back();
            if (!is_guard && (change > 0 || (is_else(line) && open > 0))) branches_.push_back(++last_branch_);
            write_line(line, file, depth);
        }
        if (open > 0) throw SubmissionError("this file has an #if with no #endif", "add one", file.origin);
        if (header.needs_guard) bundle_.text += "#endif\n";
    }

    const SourceFile& file_of(const Header& header) const {
        return *std::ranges::find(program_.files, &header, [&](const SourceFile& file) { return by_file_.at(&file); });
    }

    void write_line(const SourceLine& line, const SourceFile& file, int depth) {
        const std::optional<Include> include = parse_include(line.code);
        if (const SourceFile* header = include ? find_included(program_, file, *include) : nullptr)
            return write_file(*header, depth + 1);
        if (line.is_pragma_once() || line.directive() == Strings{"pragma", "GCC", "system_header"}) return;
        const bool asks_for_a_header = line.code.starts_with('#') && contains(line.code, "__has_include");
        bundle_.text += asks_for_a_header ? with_local_headers_known(line.code, file) + '\n' : line.text;
    }

    /// The header that __has_include finds here will not be beside the bundle.
    std::string with_local_headers_known(std::string code, const SourceFile& file) const {
        const std::string question = "__has_include";
        for (std::size_t at = 0; (at = code.find(question, at)) != std::string::npos; ++at) {
            const std::size_t opening = code.find_first_not_of(' ', at + question.size()), closing = code.find(')', at);
            if (closing == std::string::npos || code[opening] != '(') continue;
            const auto include = parse_include("#include " + code.substr(opening + 1, closing - opening - 1));
            if (include && find_included(program_, file, *include)) code.replace(at, closing + 1 - at, "1");
        }
        return code;
    }

    const Program& program_;
    /// By their text.
    std::map<std::string, Header> headers_;
    std::map<const SourceFile*, Header*> by_file_;
    Branches branches_;
    int last_branch_ = 0;
    Bundle bundle_;
};

}  // namespace

Bundle bundle_program(const Program& program) {
    return Bundler(program).run();
}

}  // namespace gavel
