#!/usr/bin/env bash
# The steps of wine.sh that happen inside its Debian system. The first argument names one.
set -euo pipefail

export DEBIAN_FRONTEND=noninteractive LC_ALL=C.UTF-8 HOME=/root PATH=/usr/sbin:/usr/bin
export WINEPREFIX=/opt/prefix WINESERVER=/usr/lib/wine/wineserver64 WINEDEBUG=${WINEDEBUG:--all}
export BOX64_NOBANNER=1
export BOX64_AVX=0 # with its emulation of AVX, orjson takes plain ASCII for invalid UTF-8
# An explorer.exe that cannot open its window starts another, until the memory is full. The others offer downloads.
export WINEDLLOVERRIDES='explorer.exe,mscoree,mshtml='
export WINEPATH='Z:\work\venv\Scripts;Z:\opt\git\bin'

emulator=()
if [[ $(uname -m) != x86_64 ]]; then
  emulator=(box64)
fi

wine() {
  "${emulator[@]}" /usr/lib/wine/wine64 "$@"
}

apt_install() {
  apt-get install -qq --yes --no-install-recommends "$@" > /dev/null
}

install_wine() {
  dpkg --add-architecture amd64
  apt-get update -qq
  if [[ ${#emulator[@]} == 0 ]]; then
    apt_install wine64
    return
  fi
  # box64 gives Wine the Arm builds of most libraries, so Wine is unpacked without the packages that it depends on.
  # Leave FreeType out, although Wine asks for it: with it, every program that opens a window fails under box64.
  apt_install box64 libz-mingw-w64 libunwind8 libunwind8:amd64 libgnutls30t64
  cd "$(mktemp -d)"
  apt-get download -qq wine64:amd64 libwine:amd64
  for package in *.deb; do
    dpkg --extract "$package" files
  done
  cp -a files/usr/. /usr/
  dpkg --control libwine*.deb control
  sh control/postinst configure
  sed -i 's/^exec /exec box64 /' /usr/lib/wine/wineserver
  rm -r "$PWD"
}

# Debian's source of git, built for Windows. It lacks the commands that are shell scripts, such as `git submodule`.
build_git() {
  sed -n 's/^deb /deb-src /p' /etc/apt/sources.list > /etc/apt/sources.list.d/source.list
  apt-get update -qq
  apt_install gcc-mingw-w64-x86-64-win32 libz-mingw-w64-dev make xz-utils
  cd "$(mktemp -d)"
  apt-get source -qq --download-only git
  tar --extract --strip-components=1 --file git_*.orig.tar.xz
  make --silent --jobs="$(nproc)" git.exe uname_S=MINGW MSYSTEM=MINGW64 \
    CC=x86_64-w64-mingw32-gcc AR=x86_64-w64-mingw32-ar RC='x86_64-w64-mingw32-windres -O coff' \
    CFLAGS='-O1 -w -std=gnu11' LDFLAGS='-static -s' USE_LIBPCRE= USE_NED_ALLOCATOR= \
    NO_CURL=1 NO_EXPAT=1 NO_GETTEXT=1 NO_ICONV=1 NO_OPENSSL=1
  install -D git.exe /opt/git/bin/git.exe
  rm -r "$PWD"
}

install_project() {
  rm -rf /work/venv
  wine /opt/python/python.exe -m venv 'Z:\work\venv'
  wine /work/venv/Scripts/pip.exe install --quiet --editable '.[dev,bundle]'
  cp pyproject.toml /work/venv/
}

run() {
  cd /work/gamedata
  # Pipes stand in for all three standard streams, so that a run is the same at a terminal and in a script.
  {
    [[ -e $WINEPREFIX/system.reg ]] || wine wineboot --init
    cmp --silent pyproject.toml /work/venv/pyproject.toml || install_project
    status=0
    wine "$@" || status=$?
    "${emulator[@]}" "$WINESERVER" --kill || true # this saves the registry
    exit $status
  } < <(:) 2>&1 | sed --unbuffered '/Wine cannot find the FreeType/,+3d; /BOX64.*libfreetype/d'
}

"$@"
