#pragma once

#include <memory>

#include "base/error.hpp"
#include "base/fd.hpp"
#include "base/text.hpp"
#include "sandbox/wire.hpp"

namespace gavel {

using wire::Tier;

std::string tier_name(Tier tier);
/// Nothing for "auto".
std::optional<Tier> parse_tier(std::string_view name);

/// The system's programs and libraries, which every sandbox may read.
Strings system_paths();

/// What all sandboxes of one tier share: the helper program and the filters.
class Isolation {
public:
    explicit Isolation(Tier tier);

    Tier tier() const { return tier_; }
    std::string helper_path() const;
    wire::Filter filter(bool allow_children) const;
    wire::Filter notification_filter(bool allow_children) const;

private:
    Tier tier_;
    Fd helper_;
};

/// Sets a tier up in full and runs a program in it. Returns why that failed, with the remedy.
std::optional<Diagnostic> probe_isolation(const Isolation& isolation);

/// A digest of everything that is known to decide whether namespaces work for this process. It changes at each boot.
std::string isolation_circumstances();

/// The tier that is wanted, else the strongest that works, with a warning if that is not the strongest of all. Throws
/// rather than fall back on none.
std::unique_ptr<Isolation> choose_isolation(std::optional<Tier> wanted, Diagnostics& diagnostics);

}  // namespace gavel
