# shellcheck shell=bash
# The linters. Each lint_NAME prints its findings and fails if there are any. Expects common.sh.
: "${build:?}"

# sources TEST... Lists the project's files that pass these tests of find, each ended by a NUL.
sources() {
    find .ci checkers generators harness packaging scripts solutions -type f \( "$@" \) -print0 | sort -z
}

lint_clang_format() {
    sources -name '*.[ch]' -o -name '*.[ch]pp' | xargs -0 "$(clang_tool clang-format)" --dry-run --Werror
}

# Sources include headers that the build writes.
build_generated_headers() {
    local generated
    mapfile -t generated < <(ninja -C "$build" -t targets all | sed -nE 's/^(.*\.(h|hpp|inc)): CUSTOM_COMMAND.*/\1/p')
    if ((${#generated[@]} > 0)); then build_targets "${generated[@]}"; fi
}

lint_clang_tidy() {
    build_generated_headers && python3 -B scripts/tidy.py "$(clang_tool clang-tidy)" "$build"
}

lint_double_destruction() {
    build_generated_headers && python3 -B scripts/find_double_destruction.py "$build"
}

lint_flake8() {
    sources -name '*.py' | xargs -0 flake8
}

# One folder at a time, since solutions of different problems may share a module name.
lint_mypy() {
    local folder status=0
    while IFS= read -r -d '' folder; do
        mypy --cache-dir "$build/mypy-cache" --no-error-summary "$folder"/*.py || status=1
    done < <(sources -name '*.py' -not -path 'harness/tests/*' | xargs -0 dirname -z | sort -zu)
    return "$status"
}

# Debian's eslint keeps its modules where a node from elsewhere does not look.
# Its default format needs a package that it only recommends.
lint_eslint() {
    sources -name '*.js' | NODE_PATH=${NODE_PATH:+$NODE_PATH:}/usr/share/nodejs:/usr/lib/nodejs xargs -0 eslint --format unix
}

lint_shellcheck() {
    sources -name '*.sh' -o -name '*.bash' -o -perm -u+x -not -name '*.*' | xargs -0 shellcheck --external-sources
}
