# shellcheck shell=bash
# Sourced by the scripts that need a build with sanitizers. Debian's stack is used, because the layout of
# conda-forge's Abseil types differs between instrumented code and its own.

# shellcheck source=scripts/setup.sh
source "$(dirname "${BASH_SOURCE[0]}")/setup.sh"

# Configures build-address or build-thread.
set_up_instrumented() {
    local sanitizers
    case ${1:-} in
    address) sanitizers=address,undefined,fuzzer-no-link ;;
    thread) sanitizers=thread ;;
    *) die "name a sanitizer: address or thread" ;;
    esac
    install_debian_packages clang-19 libclang-rt-19-dev llvm-19
    build_dir=$root/build-$1
    OPSCOPE_STACK=system OPSCOPE_CMAKE_ARGS="-DCMAKE_CXX_COMPILER=clang++-19 -DCMAKE_C_COMPILER=clang-19 \
        -DCMAKE_BUILD_TYPE=None -DOPSCOPE_SANITIZE=$sanitizers" set_up
    export UBSAN_OPTIONS=print_stacktrace=1
}
