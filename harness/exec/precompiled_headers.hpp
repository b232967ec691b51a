#pragma once

#include <map>
#include <mutex>
#include <string>
#include <vector>

#include "model/program.hpp"
#include "store/cache.hpp"
#include "toolchain/toolchain.hpp"

namespace gavel {

/// How to make one precompiled header. It takes seconds, so it is done apart from any run.
struct HeaderRecipe {
    std::string key;
    std::string header;
    /// The compiler and its flags.
    Strings compiler;
};

class PrecompiledHeaders {
public:
    explicit PrecompiledHeaders(Cache& cache) : cache_(cache) {}

    /// A folder to search for includes before the system's, or nothing. The compiler takes the precompiled header from
    /// it only where the source includes that header, so a missing include stays an error.
    std::optional<CacheEntry> find(const Program& program, const Language& language, const Toolchain& toolchain);

    /// The headers that were asked for and are not in the cache.
    std::vector<HeaderRecipe> take_missing();

private:
    Cache& cache_;
    std::mutex mutex_;
    std::map<std::string, HeaderRecipe> missing_;
};

/// Does nothing if another process is at it.
void precompile_header(const HeaderRecipe& recipe, Cache& cache);

bool blames_precompiled_header(std::string_view compile_error);

}  // namespace gavel
