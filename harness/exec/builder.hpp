#pragma once

#include <functional>
#include <optional>
#include <string>

#include "exec/precompiled_headers.hpp"
#include "exec/shared_values.hpp"
#include "model/program.hpp"
#include "sandbox/sandbox.hpp"
#include "store/cache.hpp"
#include "toolchain/toolchain.hpp"

namespace gavel {

/// A program that has been compiled, or why it could not be. It keeps its cache entry from being evicted.
struct Build {
    std::string digest;
    const Language& language;
    const Toolchain& toolchain;
    /// Holds what the language's run command starts.
    CacheEntry entry{};
    std::string identity{};
    std::optional<std::string> compile_error{};

    /// False once its files have been deleted or changed.
    bool is_intact() const;
};

using BuildPtr = std::shared_ptr<const Build>;

using SandboxSource = std::function<Sandbox&(const Policy&)>;

/// Compiles each program once, through the cache. Safe to use from several threads.
class Builder {
public:
    Builder(const Languages& languages, Cache& cache) : languages_(languages), cache_(cache), headers_(cache) {}

    /// Throws if the toolchain is missing or the machine fails; a program's own fault is in the result.
    BuildPtr build(const Program& program, const SandboxSource& sandbox_for);
    /// The next request for that program looks in the cache again.
    void forget(const BuildPtr& build) { builds_.forget(build->digest, build); }
    const Result<Toolchain>& toolchain(const Language& language);

    Cache& cache() { return cache_; }
    PrecompiledHeaders& precompiled_headers() { return headers_; }

private:
    Build make(const Program& program, const SandboxSource& sandbox_for);

    const Languages& languages_;
    Cache& cache_;
    PrecompiledHeaders headers_;
    SharedValues<Result<Toolchain>> toolchains_{SIZE_MAX};
    SharedValues<Build> builds_;
};

}  // namespace gavel
