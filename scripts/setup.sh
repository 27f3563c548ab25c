# shellcheck shell=sh
# Shared by the scripts: says what is missing and installs it. Set $root before sourcing.
: "${root:?}"

debian=$root/target/debian
missing=

say() { printf '%s\n' "$*" >&2; }

has() { command -v "$1" >/dev/null 2>&1; }

as_root() {
    if [ "$(id -u)" -eq 0 ]; then
        "$@"
    elif has sudo; then
        sudo "$@"
    else
        say "error: there is no sudo; run this as root, then try again: $*"
        exit 1
    fi
}

# need PACKAGE COMMAND…: notes PACKAGE as missing unless COMMAND succeeds.
need() {
    package=$1
    shift
    case "$missing " in *" $package "*) return ;; esac
    "$@" >/dev/null 2>&1 || missing="$missing $package"
}

installed() { dpkg-query --show --showformat '${Status}' "$1" | grep -q 'ok installed'; }

llvm_config() {
    has "llvm-config-$1" || llvm-config --version | grep -q "^$1\."
}

# Outside Debian, libraries are taken to come with LLVM.
library() { ! has dpkg-query || installed "$1"; }

libclc() {
    [ -n "${RADEON_TARGET_LIBCLC:-}" ] || installed libclc-22 ||
        { ! has dpkg-query && find /usr/lib*/clc /usr/share/clc -name 'amdgcn-*amdhsa.bc' | grep -q .; }
}

# need_llvm MAJOR: what it takes to build against that LLVM and to compile OpenCL with it.
need_llvm() {
    need "llvm-$1" llvm_config "$1"
    need "clang-$1" sh -c "command -v clang-$1 || clang -dumpversion | grep -q '^$1\\.'"
    for package in "llvm-$1-dev" "libpolly-$1-dev"; do
        need "$package" library "$package"
    done
}

# from_conda MAJOR PACKAGE…: puts an LLVM that Debian 12 lacks under target/llvm, and its programs on PATH
# under Debian's names.
from_conda() {
    major=$1
    shift
    prefix=$root/target/llvm/$major
    if [ ! -e "$prefix/complete" ]; then
        if ! has micromamba; then
            say "error: LLVM $major comes from conda-forge; install micromamba, then try again"
            exit 1
        fi
        say "Installing conda-forge's LLVM $major into target/llvm"
        rm -rf "$prefix"
        micromamba create --quiet --yes --prefix "$prefix" --channel conda-forge "$@" >&2
        mkdir "$prefix/versioned"
        ln -s "$prefix/bin/clang-$major" "$prefix/versioned"
        for tool in bin/llc bin/llvm-config libexec/llvm/FileCheck; do
            [ ! -e "$prefix/$tool" ] || ln -s "$prefix/$tool" "$prefix/versioned/${tool##*/}-$major"
        done
        touch "$prefix/complete"
    fi
    PATH=$prefix/versioned:$PATH
}

# use_llvm MAJOR: makes that version's clang, and its libraries if inkwell can link them, ready for use.
use_llvm() {
    case $1 in
    20 | 21) from_conda "$1" "llvmdev=$1.1.8" "clang-$1=$1.1.8" ;;
    23) from_conda 23 clang-23=23.1.3 ;;
    *) need_llvm "$1" ;;
    esac
}

need_build_tools() {
    if ! has cargo; then
        say "error: Rust is missing; install it from https://rustup.rs"
        exit 1
    fi
    need gcc has cc
    for package in libc6-dev libffi-dev libzstd-dev zlib1g-dev; do
        need "$package" library "$package"
    done
    need_llvm 22
    need libclc-22 libclc
}

install_missing() {
    [ -n "$missing" ] || return 0
    say "Missing:$missing"
    if ! has apt-get; then
        say "These are Debian's names: install your system's equivalents. Going on without them."
        return 0
    fi
    # One unreachable source need not keep the packages from installing.
    as_root apt-get update -qq >&2 || say "warning: apt-get update failed"
    # shellcheck disable=SC2086 # one word a package
    as_root env DEBIAN_FRONTEND=noninteractive \
        apt-get install -qq --yes --no-install-recommends $missing >&2 </dev/null
    missing=
}

# unpack PACKAGE: puts its files under target/debian/PACKAGE without installing it.
unpack() {
    [ ! -d "$debian/$1" ] || return 0
    if ! has apt-get; then
        say "error: unpack Debian's package $1 into $debian/$1, then try again"
        exit 1
    fi
    say "Unpacking Debian's $1 into target/debian"
    mkdir -p "$debian"
    scratch=$(mktemp -d "$debian/download.XXXXXX")
    (
        cd "$scratch" || exit
        apt-get download -qq "$1" || { as_root apt-get update -qq && apt-get download -qq "$1"; }
    ) >&2
    dpkg -x "$scratch"/*.deb "$scratch/files"
    mv "$scratch/files" "$debian/$1"
    rm -r "$scratch"
}

# Debian has clang's static libraries. Elsewhere the programs do without them if they must.
need_static_clang() {
    need g++ library g++
    need libclang-22-dev library libclang-22-dev
}

# The Cargo feature with which to build the programs.
program_feature() {
    libraries=$(llvm-config-22 --libdir 2>/dev/null || llvm-config --libdir 2>/dev/null) || :
    if has c++ && [ -f "$libraries/libclangCodeGen.a" ] && [ -f "$libraries/libLLVMCore.a" ]; then
        echo static-worker
    else
        echo llvm22-1
    fi
}

# build_checkout DIRECTORY ARGUMENT…: `cargo build` with LLVM 22. Naming both packages gives the
# library the same features whether or not the driver is built, so it is compiled only once.
build_checkout() {
    cargo build --manifest-path "$root/Cargo.toml" --features "$(program_feature)" \
        --package radeon-target --package radeon-target-icd --target-dir "$@" >&2
}

# A package's manifest also has such a line for each dependency.
version() { sed -n 's/^version = "\(.*\)"/\1/p' "$root/Cargo.toml" | head -n 1; }
