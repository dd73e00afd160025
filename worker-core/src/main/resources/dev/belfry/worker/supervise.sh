# Runs scripts one after the other, each in a process group of its own, with its output going to the FIFO
# that is the argument. It stops all that a script started once the worker's pipe closes or stays silent.
#
# The worker sends words that end in NUL: the script, its folder, a token, the pause between TERM and KILL
# in tenths of a second, its variables, and an empty word. Then it asks again and again, each time with the
# seconds left of the lease, and the answer is "running" or the exit status.
#
# The names begin with _ so as not to change a variable that the scripts inherit.
_fifo=$1
# A signal to the worker's process group is for the worker, which decides when its attempts stop.
_signals=(HUP INT QUIT PIPE TERM TSTP)
trap '' "${_signals[@]}"

_next() { IFS= read -r -d '' "$@"; }

# A process that has left the group still carries the token in its environment.
_strays() { grep -lsaF "$_token" /proc/[0-9]*/environ | cut -d/ -f3; }

_stop() {
  kill -TERM -- "-$_job" $($1)
  for ((_tick = 0; _tick < _pause; _tick++)); do
    kill -0 -- "-$_job" || [[ -n $($1) ]] || return
    sleep 0.1
  done
  kill -KILL -- "-$_job" $($1)
}

_abandon() {
  _stop _strays
  wait "$_job"
  echo $?
  exit
}

_serve() {
  mkfifo -m 600 "$_fifo" || exit
  trap 'rm -f "$_fifo"' EXIT
  set -m
  echo ready
  while _next _script && _next _folder && _next _token && _next _pause; do
    _variables=("BELFRY_PROCESS_TOKEN=$_token")
    while _next _word || exit; [[ $_word ]]; do _variables+=("$_word"); done
    _next _lease || exit
    {
      trap - "${_signals[@]}"
      set -- "$BASH" -e -o pipefail "$_script"
      cd -P "$_folder" && export "${_variables[@]}" && exec "$@"
    } </dev/null >"$_fifo" 2>&1 &
    _job=$!
    _variables=()

    while _next -t "$_lease" _lease || _abandon; kill -0 "$_job"; do echo running; done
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
