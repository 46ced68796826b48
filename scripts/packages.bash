# Sourced by the scripts: installs the Debian packages that a job lacks, and says so.

# shellcheck disable=SC2034 # used by the scripts that source this
full_build_packages=(libarchive-dev zlib1g-dev libzstd-dev liblz4-dev libyaml-dev libjansson-dev)

need_packages() {
  local package missing=() as_root=()
  if ! command -v dpkg-query >/dev/null; then
    echo "This system has no apt. If a step fails, install its equivalents of: $*" >&2
    return
  fi
  for package; do
    dpkg-query -W -f '${Status}' "$package" 2>/dev/null | grep -q 'ok installed' ||
      missing+=("$package")
  done
  [ ${#missing[@]} -gt 0 ] || return 0
  echo "Installing ${missing[*]}" >&2
  [ "$(id -u)" = 0 ] || as_root=(sudo)
  "${as_root[@]}" apt-get update -qq >&2 || echo "Some package lists are out of date" >&2
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -y -qq --no-install-recommends "${missing[@]}" >/dev/null
}

# need_program PROGRAM PACKAGE: leaves a program alone that came from somewhere else.
need_program() {
  command -v "$1" >/dev/null || need_packages "$2"
}

need_python() {
  need_program python3 python3
  python3 -c 'import ensurepip' 2>/dev/null || need_packages python3-venv
}
