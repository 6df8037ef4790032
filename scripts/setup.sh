# shellcheck shell=bash
# Installs what is missing and builds. Sourced by the scripts that need a build.
#
#   OPSCOPE_STACK      conda or system; by default conda where micromamba, mamba or conda is present
#   OPSCOPE_BUILD_DIR  by default build/ in the checkout
#   OPSCOPE_CMAKE_ARGS further arguments for CMake, separated by spaces

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
build_dir=${OPSCOPE_BUILD_DIR:-$root/build}

say() { printf 'opscope: %s\n' "$*" >&2; }
die() {
    say "$*"
    exit 2
}

conda_program() {
    type -P micromamba || type -P mamba || type -P conda || type -P "${MAMBA_EXE:-}" || type -P "${CONDA_EXE:-}"
}

# Creates the environment that file $1 describes, unless it exists, and prints its folder.
# The folder is named after the file's contents, so checkouts share it and an edit gets a new one.
conda_environment() {
    local file=$1 program prefix
    prefix=${XDG_CACHE_HOME:-$HOME/.cache}/opscope/env-$(cksum <"$file" | cut -d' ' -f1)
    if [[ ! -e $prefix/.complete ]]; then
        program=$(conda_program) || die "the conda stack needs micromamba, mamba or conda"
        say "installing from conda-forge into $prefix:"
        say "  $(sed -n '/^dependencies:/,$s/^ *- //p' "$file" | xargs)"
        rm -rf "$prefix"
        CONDA_ALWAYS_YES=true MAMBA_ALWAYS_YES=true \
            "$program" env create --quiet --prefix "$prefix" --file "$file" >&2 ||
            die "could not create $prefix; OPSCOPE_STACK=system uses Debian's packages instead"
        touch "$prefix/.complete"
    fi
    printf '%s\n' "$prefix"
}

install_debian_packages() {
    local package missing=() as_root=()
    command -v dpkg-query >/dev/null ||
        die "found neither conda nor Debian's package tools; docs/building.md has the steps for plain CMake"
    for package in "$@"; do
        [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed ]] || missing+=("$package")
    done
    ((${#missing[@]})) || return 0
    say "installing with apt-get: ${missing[*]}"
    ((EUID == 0)) || as_root=(sudo)
    "${as_root[@]}" apt-get update -qq >&2
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
        apt-get install -y -qq --no-install-recommends "${missing[@]}" >&2
}

install_debian_stack() {
    local packages
    mapfile -t packages <"$root/scripts/debian-packages.txt"
    install_debian_packages "${packages[@]}"
}

# Installs the dependencies, puts their tools on PATH and configures $build_dir. Sets $stack.
set_up() {
    local prefix=/usr arguments
    stack=${OPSCOPE_STACK:-}
    if [[ -z $stack ]]; then
        if conda_program >/dev/null; then stack=conda; else stack=system; fi
    fi
    case $stack in
    conda) prefix=$(conda_environment "$root/environment.yml") ;;
    system) install_debian_stack ;;
    *) die "OPSCOPE_STACK is '$stack'; it must be conda or system" ;;
    esac
    export PATH=$prefix/bin:$PATH CCACHE_BASEDIR=$root CCACHE_SLOPPINESS=pch_defines,time_macros
    # Otherwise ccache runs the preprocessor once more for each source that it does not know.
    export CCACHE_DEPEND=1

    read -ra arguments <<<"${OPSCOPE_CMAKE_ARGS:-}"
    [[ $stack == system ]] || arguments=(-DOPSCOPE_PYTHON="$prefix/bin/python" "${arguments[@]}")
    local wanted="$root $prefix ${arguments[*]}" stamp=$build_dir/.configured-for
    if [[ ! -e $build_dir/build.ninja || $(cat "$stamp" 2>/dev/null) != "$wanted" ]]; then
        say "configuring $build_dir for the $stack stack"
        cmake --fresh -S "$root" -B "$build_dir" -G Ninja --log-level=WARNING -DCMAKE_BUILD_TYPE=Release \
            -DCMAKE_PREFIX_PATH="$prefix" -DCMAKE_CXX_COMPILER="$prefix/bin/g++" \
            -DCMAKE_C_COMPILER="$prefix/bin/gcc" -DCMAKE_CXX_COMPILER_LAUNCHER="$prefix/bin/ccache" \
            "${arguments[@]}" >&2
        printf '%s\n' "$wanted" >"$stamp"
    fi
}

# Standard output belongs to the program that runs afterwards.
build() { cmake --build "$build_dir" --parallel "$(nproc)" --target "$@" >&2; }
