# Sourced by the scripts that compile or archive classes, which set $root and their folder $work.
# One prepares and the others wait. The lock is a link to its owner's process id.
lock=$work/launcher.lock

take_lock() {
  mkdir -p "$work" 2>/dev/null && [ -w "$work" ] ||
    { echo "halite: $root needs compiling and is read-only. Run halite once as its owner." >&2; exit 1; }
  until owner=$(readlink "$lock" || true); ln -s $$ "$lock" 2>/dev/null; do
    if [ -n "$owner" ] && ! kill -0 "$owner" 2>/dev/null && [ "$(readlink "$lock")" = "$owner" ]; then
      rm -f "$lock"
    elif [ -z "$owner" ] && [ ! -L "$lock" ]; then
      # Its owner has just left, or else this file system has no links and so no lock.
      ln -s $$ "$lock" 2>/dev/null || [ ! -L "$lock" ] && break
    fi
    sleep 1
  done
  trap 'rm -f "$lock"' EXIT
  trap 'exit 130' HUP INT TERM
}

release_lock() {
  rm -f "$lock"
  trap - EXIT HUP INT TERM
}
