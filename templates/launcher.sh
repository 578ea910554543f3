#!/bin/sh
# dogu launcher, format 1. Written by `dogu init`; commit it, and do not edit it.
# Gemini CLI runs it with no argument to list the tools, and with a name to call one.
scope=project

# To Gemini CLI, one byte on stderr is a failure.
exec 2>/dev/null

# Gemini CLI crashes if its input is left unread.
drain() { cat >/dev/null || while read -r _; do :; done; }

fail() {
  drain
  printf '{"error":{"code":"%s","message":"%s"}}\n' "$1" "$2"
  exit 1
}

find_dogu() {
  folder=$PWD
  # The user's own launcher runs in anyone's folder, so it takes no program from there.
  while [ "$scope" = project ] && [ -n "$folder" ]; do
    dogu=$folder/node_modules/.bin/dogu
    [ -x "$dogu" ] && return
    folder=${folder%/*}
  done
  dogu=dogu
}

# Carries the call to the runner that discovery left, and returns only if it has not begun there.
relay() {
  [ -O "/tmp/dogu-$PPID" ] && [ ! -L "/tmp/dogu-$PPID" ] && command -v cat >/dev/null || return
  for runner in "/tmp/dogu-$PPID"/1-* ''; do [ "$runner/project" -ef . ] && break; done
  [ -n "$runner" ] || return
  set -C
  for slot in 0 1 2 3 4 5 6 7 ''; do
    [ -n "$slot" ] || return
    slot=$runner/$slot
    command exec 5>"$slot.input" && break
  done
  # Opening a pipe both ways never blocks. Once that is closed, a dead runner reads as its end.
  command exec 6<"$slot.input" 3<>"$slot.reply" 4<"$slot.reply" 3<>"$slot.request" || return
  printf '%s\0' "$$" >&3
  read -r pid <&4 && kill -CONT "$pid" || return
  cat >&5 || fail tool_failed "The arguments could not be written to /tmp. Free some space there."
  exec <&6
  { export -p; printf '\0%s\0%s\0' "$0" "$1"; } >&3
  read -r answer <&4 && [ "$answer" = begun ] || return
  read -r status result <&4 || fail tool_failed "dogu was killed during the call. The tool may have run."
  if [ -n "$result" ]; then printf '%s\n' "$result"; else cat "$slot.result"; fi
  exit "$status"
}

if [ $# -eq 0 ]; then
  find_dogu
  # dogu closes its output when the list is done, and stays on as the runner.
  tools=$(export -p | "$dogu" gemini list "$scope" "$0" "$PPID" &)
  # Anything but a list takes Gemini CLI down.
  case $tools in \[*\]) printf '%s\n' "$tools" ;; *) echo '[]' ;; esac
  exit 0
fi

relay "$1"
find_dogu
# In the background, or dash would put off a signal until the call ends.
exec 3<&0 4>&- 5>&- 6>&-
"$dogu" gemini call "$scope" "$0" "$PPID" "$1" <&3 3<&- &
wait $!
case $? in
  0) exit 0 ;;
  3) exit 1 ;;
  126 | 127) fail missing_requirement "dogu or Node.js was not found. Install dogu in the project or on PATH." ;;
  *) fail tool_failed "dogu ended unexpectedly. The tool may have run. Have the user run: dogu doctor" ;;
esac
