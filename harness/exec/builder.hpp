#pragma once

#include <functional>
#include <mutex>

#include "base/shared_values.hpp"
#include "model/job.hpp"
#include "model/program.hpp"
#include "sandbox/sandbox.hpp"
#include "store/cache.hpp"
#include "toolchain/toolchain.hpp"

namespace gavel {

/// A program that has been compiled, or why it could not be. It keeps its cache entry from being evicted.
struct Build {
    std::string digest;
    const Language& language;
    Toolchain toolchain;
    /// Holds what the language's run command starts.
    CacheEntry entry{};
    std::string identity{};
    std::optional<std::string> compile_error{};

    /// False once its files have been deleted or changed.
    bool is_intact() const;
    /// What the compiler said, if it succeeded.
    std::string warnings() const;
};

using BuildPtr = std::shared_ptr<const Build>;

using SandboxSource = std::function<Sandbox&(const Policy&)>;

/// A precompiled header that builds have looked for in vain.
struct MissingHeader {
    PrecompileJob job;
    int misses = 0;
};

/// Compiles each program once, through the cache. Safe to use from several threads.
class Builder {
public:
    Builder(const Languages& languages, Cache& cache) : languages_(languages), cache_(cache) {}

    /// Throws if the toolchain is missing or the machine fails; a program's own fault is in the result.
    BuildPtr build(const Program& program, const SandboxSource& sandbox_for);
    /// The next request for that program looks in the cache again.
    void forget(const BuildPtr& build) { builds_.forget(build->digest + build->toolchain.identity, build); }

    /// A toolchain is looked for again every few minutes, since it may be installed or upgraded meanwhile.
    std::shared_ptr<const Result<Toolchain>> toolchain(const Language& language);
    void forget_toolchains() { toolchains_.forget_all(); }

    /// The most missed comes first.
    std::vector<MissingHeader> missing_headers();
    /// Does nothing if another process is at it.
    void precompile(const PrecompileJob& job, const SandboxSource& sandbox_for);
    void forget_missing_header(const std::string& key);
    void precompile_for(const Program& program, const SandboxSource& sandbox_for);

    Cache& cache() { return cache_; }

private:
    static constexpr std::size_t kept_toolchains = 64;

    Build make(const Program& program, const Language& language, const Toolchain& toolchain,
               const SandboxSource& sandbox_for);
    /// A folder to search for includes before the system's, or nothing. The compiler takes the precompiled header from
    /// it only where the program includes that header, so a missing include stays an error.
    std::optional<CacheEntry> find_header(const Program& program, const Build& build);

    const Languages& languages_;
    Cache& cache_;
    const Clock::time_point made_ = Clock::now();
    SharedValues<Result<Toolchain>> toolchains_{kept_toolchains};
    SharedValues<Build> builds_;
    std::mutex mutex_;
    std::map<std::string, MissingHeader> missing_headers_;
};

}  // namespace gavel
