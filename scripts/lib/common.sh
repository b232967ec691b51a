# shellcheck shell=bash
# Shared by scripts/run and scripts/test. Set-up writes to standard error, so standard output stays gavel's own.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
build=$root/build
cd "$root" || exit 2

say() {
    echo "$*" >&2
}

die() {
    say "error: $*"
    exit 2
}

# shellcheck source=scripts/lib/packages.sh
source "$root/scripts/lib/packages.sh"

is_configured() {
    [[ -f $build/build.ninja ]]
}

# configure OPTION... Makes the build folder, or changes its options. Meson speaks only if it fails.
configure() {
    local log action=(setup)
    if is_configured; then action=(setup --reconfigure); fi
    log=$(meson "${action[@]}" "$build" "-Dboost_headers=$(boost_headers)" "$@" 2>&1) || {
        say "$log"
        die "Meson could not configure $build. If that folder is stale, delete it and run this again."
    }
}

# Ninja's default of two more jobs than cores only costs memory here.
build_targets() {
    ninja -C "$build" -j "$(nproc)" "$@" >&2
}
