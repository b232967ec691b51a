# shellcheck shell=bash
# Installs what scripts/packages lists and the machine lacks. Expects $root and $build, and common.sh.
: "${root:?}" "${build:?}"

# Where Boost's headers are unpacked when its package cannot be installed.
unpacked_boost=$build/boost/usr/include

# Prints the "PACKAGE [PROOF]" lines of the named sections.
listed_packages() {
    local name proof section=
    while read -r name proof; do
        case $name in
            '' | '#'*) ;;
            '['*']') section=${name:1:-1} ;;
            *) if [[ " $* " == *" $section "* ]]; then echo "$name $proof"; fi ;;
        esac
    done <"$root/scripts/packages"
}

# Prints the command for clang-format or clang-tidy. Versions before 16 cannot read the project's C++20.
clang_tool() {
    local tool
    for tool in "$1-16" "$1"; do
        if [[ $("$tool" --version 2>/dev/null) =~ version\ ([0-9]+) ]] && ((BASH_REMATCH[1] >= 16)); then
            echo "$tool"
            return
        fi
    done
    return 1
}

has_header() {
    [[ -f /usr/include/$1 || -f /usr/local/include/$1 ]]
}

# Boost 1.74 lacks Boost.Process v2, so that header also proves the version.
is_present() {
    local package=$1 proof=$2
    case $proof in
        '') [[ $(dpkg-query -W -f '${db:Status-Status}\n' "$package" 2>/dev/null) == installed* ]] ;;
        clang-format | clang-tidy) clang_tool "$proof" >/dev/null ;;
        boost/*) has_header "$proof" || [[ -f $unpacked_boost/$proof ]] ;;
        libboost_*) [[ $(g++ "-print-file-name=$proof" 2>/dev/null) == /* || -f $unpacked_boost/../lib/$proof ]] ;;
        *.h | *.hpp) has_header "$proof" ;;
        *) command -v "$proof" >/dev/null ;;
    esac
}

missing_packages() {
    local package proof
    while read -r package proof; do
        is_present "$package" "$proof" || echo "$package"
    done < <(listed_packages "$@")
}

as_root() {
    if ((EUID == 0)); then "$@"; else sudo "$@"; fi
}

# Prints the one of "NEW|DEFAULT" to install.
offered_package() {
    if [[ $(LC_ALL=C apt-cache policy "${1%%|*}") =~ Candidate:\ [0-9] ]]; then echo "${1%%|*}"; else echo "${1##*|}"; fi
}

# Boost's -dev packages conflict with each other, and the user's must stay.
unpack_boost() {
    local staging=$build/boost.partial
    say "Installing $1 would remove another package, so its files go under $build/boost instead."
    rm -rf "$staging"
    mkdir -p "$staging" "$build/boost/usr/lib"
    (cd "$staging" && apt-get download "$1" && dpkg-deb --extract ./*.deb . && rm ./*.deb) >&2 ||
        die "cannot download $1. Check the network, or put Boost 1.81 or later under /usr/local."
    find "$staging" -name '*.a' -exec mv -t "$build/boost/usr/lib" {} +
    if [[ -d $staging/usr/include ]]; then
        rm -rf "$unpacked_boost"
        mv "$staging/usr/include" "$unpacked_boost"
    fi
    rm -rf "$staging"
}

# install_missing SECTION...
install_missing() {
    local missing package wanted=()
    mapfile -t missing < <(missing_packages "$@")
    ((${#missing[@]} > 0)) || return 0

    command -v apt-get >/dev/null ||
        die "install your system's equivalents of these Debian packages, then run this again: ${missing[*]%%|*}"
    ((EUID == 0)) || command -v sudo >/dev/null ||
        die "there is no sudo. As root, run: apt-get install --no-remove ${missing[*]%%|*}"

    say "Installing ${missing[*]%%|*}"
    as_root apt-get update -qq >&2 || say "apt-get update failed; trying the package lists that are already here."
    for package in "${missing[@]}"; do
        package=$(offered_package "$package")
        if [[ $package == libboost*[0-9]-dev && $(apt-get install --simulate "$package" 2>&1) == *$'\nRemv '* ]]; then
            unpack_boost "$package"
        else
            wanted+=("$package")
        fi
    done
    if ((${#wanted[@]} > 0)); then
        as_root env DEBIAN_FRONTEND=noninteractive \
            apt-get install -y -qq --no-remove --no-install-recommends "${wanted[@]}" >&2 ||
            die "apt could not install ${wanted[*]}. Nothing was removed. Resolve what it reports above, then run this again."
    fi

    mapfile -t missing < <(missing_packages "$@")
    ((${#missing[@]} == 0)) ||
        die "this system's packages are too old. Install these or later versions, then run this again: ${missing[*]%%|*}"
}

# The value for Meson's boost_headers option.
boost_headers() {
    if ! has_header boost/process/v2.hpp; then echo "$unpacked_boost"; fi
}
