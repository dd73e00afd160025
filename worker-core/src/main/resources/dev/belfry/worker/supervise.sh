# Runs scripts one after the other, each in a process group of its own, with its output going to the FIFO
# that the variable _fifo names. It stops all that a script started once the worker's pipe closes or stays
# silent. The argument is a folder of commands for scripts that bash does not run.
#
# The worker sends a line with a token, the pause between TERM and KILL in tenths of a second, the seconds
# of the lease, and the length of what follows. That is the command which starts the script, in ASCII, since
# only a read of a known length takes more than a byte at a time from a pipe. In that command, $1 is the
# folder of commands, $2 is this very bash, and the rest is what runs a plain script. It gets the answer
# "started" once the script has the FIFO open.
# Then the worker asks again and again, each time with the seconds left of the lease, and the answer is
# "running" or the exit status. Its last answer before it gives up is "stopped", or the status of a script
# that had ended by itself and a full stop.
#
# The names begin with _ so as not to change a variable that the scripts inherit.
export -n _fifo
_commands=$1
export -f output
# A signal to the worker's process group is for the worker, which decides when its attempts stop.
_signals=(HUP INT QUIT PIPE TERM TSTP)
trap '' "${_signals[@]}"

# The bash of macOS lacks -N.
_exactly=-N
((BASH_VERSINFO[0] > 3)) || _exactly=-n

# A bash that resets itself looks for the program of this name.
BASH_ARGV0=$BASH

# A process that has left the group still writes to the FIFO, or carries the token in its environment.
# One that has loaded no program shows the environment with which this bash was started.
_strays() {
  local LC_ALL=C _process _environment
  for _process in /proc/[0-9]*; do
    [[ " $$ $_server $BASHPID " == *" ${_process##*/} "* ]] && continue
    _environment=
    IFS= read -r -N 4000000 _environment <"$_process/environ"
    if [[ $_environment == *"$_token"* || $_environment == *"_fifo=$_fifo"* ||
      $_process/fd/1 -ef $_fifo || $_process/fd/2 -ef $_fifo ]]; then
      echo "${_process##*/}"
    fi
  done
}

_stop() {
  kill -TERM -- "-$_job" $($1)
  for ((_tick = 0; _tick < _pause; _tick++)); do
    kill -0 -- "-$_job" || [[ -n $($1) ]] || return
    sleep 0.1
  done
  kill -KILL -- "-$_job" $($1)
}

# A jump of the clock can end the wait early, in the middle of a word. So silence counts only after a second look.
_asked() {
  if read -r -t "$_lease" _word; then _lease=$_word; else read -r -t 1 _word; fi
}

_abandon() {
  _verdict=
  kill -0 "$_job" && _verdict=stopped
  _stop _strays
  wait "$_job"
  echo "${_verdict:-$?.}"
  exit
}

_serve() {
  mkfifo -m 600 "$_fifo" || exit
  trap 'rm -f "$_fifo"' EXIT
  _server=$BASHPID
  set -m
  echo ready
  while read -r _token _pause _lease _length && read -r "$_exactly" "$_length" _start; do
    # An older bash lacks BASH_ARGV0, and the folder may be on a disk whose files cannot be executed.
    _plain=("$_commands/.plain")
    ((BASH_VERSINFO[0] > 4)) && [[ -x ${_plain[0]} ]] || _plain=("$BASH" -e -o pipefail)

    # If the worker has died, opening the FIFO only for writing would wait for ever. So it is first opened both ways.
    # Bash meanwhile keeps its earlier outputs as 10 and 11, and a plain script must not hold those.
    {
      {
        trap - "${_signals[@]}"
        set -- "$_commands" "$BASH" "${_plain[@]}"
        eval "$_start"
      } </dev/null 2>&1 10>&- 11>&- &
    } 1<>"$_fifo" >"$_fifo"
    # Left of an ||, a plain script would inherit that failures do not stop it.
    (($? == 0)) || exit
    _job=$!
    echo started
    _start=

    while _asked || _abandon; kill -0 "$_job"; do echo running; done
    wait "$_job"
    _status=$?

    # What it left in the background gets a moment to finish writing.
    for ((_tick = 0; _tick < 10; _tick++)); do
      kill -0 -- "-$_job" || break
      sleep 0.1
    done
    ((_tick < 10)) || _stop true
    echo "$_status"
  done
}

# In a group of its own, it outlives a KILL to the worker's.
set -m
_serve &
wait
