#!/usr/bin/env bash
# Sourced by the other scripts and by .ci/run: finds what the machine lacks and installs it.

# A Rust that rustup has just installed is not on the path until the next login.
command -v cargo >/dev/null || PATH=$PATH:${CARGO_HOME:-$HOME/.cargo}/bin
if ! command -v cargo >/dev/null; then
  echo "wobble needs Rust 1.95 or later; get it from https://rustup.rs" >&2
  exit 1
fi

# Mesa prints errors where this is not set, as in a container.
export XDG_RUNTIME_DIR=${XDG_RUNTIME_DIR:-${TMPDIR:-/tmp}}

# install_packages REASON PACKAGE...
# Installs those of these Debian packages that are missing, and says so first. On other systems it
# does nothing: wobble itself names what it cannot find.
install_packages() {
  local reason=$1 package missing=() as_root=()
  shift
  command -v apt-get >/dev/null || return 0
  for package in "$@"; do
    dpkg-query -W -f '${db:Status-Status}\n' "$package" 2>/dev/null | grep -qx installed ||
      missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  if ((EUID != 0)); then
    if ! command -v sudo >/dev/null; then
      echo "Missing $reason. As root, run: apt-get install ${missing[*]}" >&2
      return 1
    fi
    as_root=(sudo)
  fi
  echo "Installing $reason: ${missing[*]}" >&2
  # One unreachable source must not stop an install that the others can serve.
  "${as_root[@]}" apt-get update -qq >&2 || true
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -qq -y --no-install-recommends "${missing[@]}" >&2
}

install_linker() {
  command -v cc >/dev/null || install_packages "a linker" gcc libc6-dev
}

# install_driver PATH_OF_WOBBLE
install_driver() {
  "$1" info >/dev/null 2>&1 ||
    install_packages "a Vulkan driver, which runs on the CPU if there is no GPU" \
      mesa-vulkan-drivers libvulkan1
}

install_x11_libraries() {
  install_packages "the libraries that a window needs" \
    libx11-xcb1 libxcursor1 libxi6 libxkbcommon-x11-0
}

# For tests/readers: the Khronos validator and three.js, which read baked clips, and Dawn, which
# compiles the shaders.
install_readers() {
  command -v npm >/dev/null || install_packages "Node.js, to run the glTF readers" nodejs npm
  install_npm_packages tests/readers
}

# install_npm_packages FOLDER
install_npm_packages() {
  [[ $1/node_modules/.package-lock.json -nt $1/package-lock.json ]] ||
    npm --prefix "$1" ci --ignore-scripts --loglevel=error >&2
}

# install_from_conda_forge FOLDER PACKAGE...
# Puts them first on the path. It fails if they are not there yet and there is no micromamba.
install_from_conda_forge() {
  if [[ ! -d $1/bin ]]; then
    command -v micromamba >/dev/null || return 1
    echo "Installing from conda-forge into $1: ${*:2}" >&2
    micromamba create --quiet --yes --prefix "$PWD/$1" --channel conda-forge "${@:2}" >&2 || return 1
  fi
  PATH=$PWD/$1/bin:$PATH
}

# Vite needs 20.19, which is later than Debian 12's.
has_node() {
  node -e 'const [a, b] = process.versions.node.split(".").map(Number); process.exit(+(a * 100 + b < 2019))' 2>/dev/null
}

install_node() {
  has_node || install_from_conda_forge target/node nodejs || install_packages "Node.js" nodejs npm
  has_node || { echo "The site needs Node.js 20.19 or later; get it from https://nodejs.org" >&2 && return 1; }
}

# Makes `cargo` one that can build for browsers: rustup's if that can fetch the target, or else conda-forge's.
use_wasm_rust() {
  local target=wasm32-unknown-unknown
  [[ -d $(rustc --print target-libdir --target $target) ]] && return
  [[ ! -d target/wasm-rust ]] && RUSTUP_MAX_RETRIES=0 rustup target add $target >&2 && return
  install_from_conda_forge target/wasm-rust rust=1.96 rust-std-$target ||
    { echo "Rust cannot build for browsers here; run: rustup target add $target" >&2 && return 1; }
}

# install_python FOLDER ARGUMENT_OF_PIP...
# Installs packages into a virtual environment, which it makes if need be.
install_python() {
  python3 -c 'import ensurepip' 2>/dev/null || install_packages "Python" python3-venv
  [[ -x $1/bin/pip ]] || python3 -m venv "$1"
  "$1/bin/pip" install -q --disable-pip-version-check "${@:2}"
}
