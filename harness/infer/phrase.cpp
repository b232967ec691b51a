#include "infer/phrase.hpp"

#include <regex.h>
#include <memory>
#include <stdexcept>

namespace gavel {
namespace {

/// Frees a compiled pattern.
struct CompiledPhrase {
    explicit CompiledPhrase(const std::string& pattern) {
        if (::regcomp(&compiled, pattern.c_str(), REG_EXTENDED) != 0)
            throw std::logic_error("a phrase's pattern does not compile: " + pattern);
    }
    CompiledPhrase(const CompiledPhrase&) = delete;
    CompiledPhrase& operator=(const CompiledPhrase&) = delete;
    ~CompiledPhrase() { ::regfree(&compiled); }

    regex_t compiled{};
};

}  // namespace

std::optional<PhraseMatch> find_phrase(const std::string& pattern, const std::string& text, std::size_t from) {
    thread_local std::map<std::string, CompiledPhrase> phrases;
    const regex_t& compiled = phrases.try_emplace(pattern, pattern).first->second.compiled;
    std::vector<regmatch_t> groups(compiled.re_nsub + 1);
    groups[0] = {static_cast<regoff_t>(from), static_cast<regoff_t>(text.size())};
    if (from > text.size() || ::regexec(&compiled, text.c_str(), groups.size(), groups.data(), REG_STARTEND) != 0)
        return std::nullopt;
    PhraseMatch match{static_cast<std::size_t>(groups[0].rm_so), static_cast<std::size_t>(groups[0].rm_eo)};
    for (const regmatch_t group : groups)
        match.groups.push_back(group.rm_so < 0 ? "" : text.substr(group.rm_so, group.rm_eo - group.rm_so));
    return match;
}

std::vector<PhraseMatch> find_phrases(const std::string& pattern, const std::string& text) {
    std::vector<PhraseMatch> matches;
    while (auto match =
               find_phrase(pattern, text, matches.empty() ? 0 : std::max(matches.back().end, matches.back().start + 1)))
        matches.push_back(std::move(*match));
    return matches;
}

}  // namespace gavel
