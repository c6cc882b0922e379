#!/usr/bin/env bash
# Installs the Debian packages and Python tools that are missing. CUDA is left to the user.
set -euo pipefail
cd "$(dirname "$0")/.."

packages=(
    gcc g++ libc6-dev zlib1g-dev libjansson-dev            # the library and the command
    libclang-19-dev libisl-dev                             # the tuner
    pocl-opencl-icd ocl-icd-opencl-dev                     # its tests run OpenCL on the host
    libmetis-dev                                           # the scheduler's thorough planner
    libcmocka-dev python3 python3-venv default-jdk-headless # tests; Java makes heap dumps
    clang-format clang-tidy libomp-dev shellcheck          # lint
    spin frama-c-base why3 z3 cvc5                         # check and prove
    libgc-dev                                              # the benchmark's peer
)

missing=()
for package in "${packages[@]}"; do
    if [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) != installed ]]; then
        missing+=("$package")
    fi
done

if ((${#missing[@]} > 0)); then
    as_root=()
    if ((EUID != 0)); then
        as_root=(sudo -n)
    fi
    if ! command -v apt-get >/dev/null || ! "${as_root[@]}" true 2>/dev/null; then
        echo "Cannot install packages here. As root, install these (Debian's names):" >&2
        echo "  apt-get install ${missing[*]}" >&2
        exit 1
    fi
    echo "Installing with apt-get: ${missing[*]}"
    "${as_root[@]}" apt-get update -qq
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
        apt-get install -y -qq --no-install-recommends "${missing[@]}" >/dev/null
fi

if ! cmp -s scripts/requirements.txt .venv/requirements.txt; then
    echo "Installing into .venv: $(xargs <scripts/requirements.txt)"
    python3 -m venv .venv
    .venv/bin/python -m pip install --quiet --disable-pip-version-check -r scripts/requirements.txt
    cp scripts/requirements.txt .venv/requirements.txt
fi

if ! command -v nvcc >/dev/null; then
    echo "No nvcc on the PATH: builds will be for the host alone. The GPU needs the CUDA toolkit."
fi
