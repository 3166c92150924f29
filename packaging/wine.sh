#!/usr/bin/env bash
# Runs a command of Windows Python's environment under Wine, in a copy of this checkout.
#
#   packaging/wine.sh pytest tests/test_writing.py
#   packaging/wine.sh gamedata check
#
# Needs root, debootstrap and micromamba. The first run builds a Debian 13 system in WINE_CACHE, which every checkout
# then shares. Debian 12 will not do: it has no box64 to run Wine on Arm.
set -euo pipefail

checkout=$(cd "$(dirname "$0")/.." && pwd)
root=${WINE_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/gamedata-wine}

# The mounts are private, and every process that Wine starts ends when this script does.
if [[ $$ != 1 ]]; then
  mkdir -p "$root"
  exec flock "$root/lock" unshare --mount --pid --fork --kill-child bash "$0" "$@"
fi

once() {
  [[ -e $root/done-$1 ]] && return
  echo "wine.sh: $1" >&2
  "$1"
  touch "$root/done-$1"
}

inside() {
  chroot "$root" bash /work/gamedata/packaging/wine-inside.sh "$@"
}

lend() {
  mkdir -p "$root$2"
  mount --bind --read-only "$1" "$root$2"
}

install_debian() {
  debootstrap --variant=minbase trixie "$root" > /dev/null
}

install_python() {
  rm -rf "$root/opt/python"
  CONDA_OVERRIDE_WIN=10 micromamba create --quiet --yes --prefix "$root/opt/python" \
    --platform win-64 -c conda-forge python=3.11
  rm -rf "$root/opt/python/lib" # micromamba lays pip out for Linux here, and Wine would mistake it for Lib
}

install_wine() { inside install_wine; }
build_git() { inside build_git; }

# Ignored files, such as the .venv for Linux, stay behind.
copy_checkout() {
  rm -rf "$root/work/gamedata"
  mkdir -p "$root/work/gamedata"
  git -C "$checkout" ls-files -z --cached --others --exclude-standard |
    tar -C "$checkout" --null --files-from - --ignore-failed-read --create |
    tar -C "$root/work/gamedata" --extract
}

once install_debian
once install_python
copy_checkout
mount -t proc proc "$root/proc"
mount --rbind /dev "$root/dev"
lend /sys /sys
lend /etc/ssl/certs /etc/ssl/certs # so that pip trusts what it trusts outside
if [[ -d $checkout/../shared ]]; then
  lend "$checkout/../shared" /work/shared
fi
cp /etc/resolv.conf "$root/etc/resolv.conf"
once install_wine
once build_git
inside run "$@"
