# Sourced by scripts/run, scripts/test, scripts/lint and scripts/pack. Nothing here writes to standard output.
# shellcheck shell=bash

root=$(dirname "$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")")

# Runs a command in the project's root, while no other set-up of this checkout runs.
exclusively() {
  mkdir -p "$root/build"
  (
    flock 9
    cd "$root"
    "$@" 9>&-
  ) 9>"$root/build/setup.lock" </dev/null >&2
}

# Installs those Debian packages of the given lists that are missing. Inside the conda environment of
# environment.yml, and on systems without apt, the packages are the user's to provide.
install_packages() {
  [[ ! -f ${CONDA_PREFIX:-/none}/include/xbyak/xbyak.h ]] && command -v apt-get >/dev/null || return 0
  local wanted missing
  mapfile -t wanted < <(sed 's/#.*//' "$@" | xargs -n1 | sort -u)
  mapfile -t missing < <(printf '%s\n' "${wanted[@]}" | grep -vxFf <(
    dpkg-query -W -f '${db:Status-Status} ${Package}\n' "${wanted[@]}" 2>/dev/null | sed -n 's/^installed //p'))
  ((${#missing[@]})) || return 0
  local apt=(env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=600)
  if ((EUID != 0)); then
    command -v sudo >/dev/null || { echo "Ask an administrator to run: apt-get install ${missing[*]}" && return 1; }
    apt=(sudo "${apt[@]}")
  fi
  echo "Installing ${missing[*]}"
  # One unreachable source must not stop the others from serving.
  "${apt[@]}" update || true
  "${apt[@]}" install -y --no-install-recommends "${missing[@]}"
}

install_build_packages() {
  local list lists=()
  for list in scripts/packages.d/*.txt; do
    [[ $list == *.test.txt || $list == *.pip.txt ]] || lists+=("$list")
  done
  install_packages "${lists[@]}" "$@"
}

install_test_packages() {
  install_build_packages scripts/packages.d/*.test.txt
  local wanted
  wanted=$(pwd && cat scripts/packages.d/*.pip.txt)
  [[ $(cat build/venv/installed 2>/dev/null) != "$wanted" || ! -x build/venv/bin/python ]] || return 0
  echo "Installing the tests' Python packages into build/venv"
  python3 -m venv --clear build/venv
  build/venv/bin/python -m pip install --quiet --disable-pip-version-check -r <(cat scripts/packages.d/*.pip.txt)
  echo "$wanted" >build/venv/installed
}

# Whether CMake has set up this build folder, and for this place: a checkout may have been moved or copied.
is_configured() {
  [[ -f $1/build.ninja ]] && grep -qsxF "CMAKE_HOME_DIRECTORY:INTERNAL=$root" "$1/CMakeCache.txt"
}

# Usage: configure PRESET FOLDER
configure() {
  is_configured "$2" || rm -f "$2/CMakeCache.txt"
  cmake --preset "$1" --log-level=WARNING >/dev/null
}

build_program() {
  install_build_packages
  local info name
  for info in data/pdf/*.info; do
    name=$(basename "$info" .info)
    cmp -s "$info" "build/share/ampforge/pdf/$name/$name.info" || scripts/install_pdf build "$info" ||
      echo "The PDF set $name could not be installed; hadron beams need it or another set (docs/pdfs.md)"
  done
  is_configured build || configure release build
  cmake --build build --parallel "$(nproc)" --target bin/ampforge |
    sed -u '/^ninja: no work to do/d; /Re-checking globbed directories/d'
}
