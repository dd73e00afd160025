# Runs a script in a process group of its own, and stops all that it started once the worker's pipe
# closes or stays silent for the lease. Arguments: the script, a token, the lease in seconds (0 for
# none), and the pause between TERM and KILL in tenths of a second.
script=$1 token=$2 lease=$3 pause=$4
exec 3<&0 4>&1 </dev/null >/dev/null 2>&1

# A process that has left the group still carries the token in its environment.
strays() { grep -lsaF "$token" /proc/[0-9]*/environ | cut -d/ -f3; }
nobody() { :; }

stop() {
  kill -TERM -- "-$job" $($1)
  for ((tick = 0; tick < pause; tick++)); do
    kill -0 -- "-$job" || [[ -n $($1) ]] || return
    sleep 0.1
  done
  kill -KILL -- "-$job" $($1)
}

# Ctrl-C is for the worker, which decides when its attempts stop.
trap : INT
set -m
BELFRY_PROCESS_TOKEN=$token "$BASH" -e -o pipefail "$script" >&4 2>&4 3<&- 4>&- &
job=$!
{
  ((lease)) && patience=(-t "$lease")
  while read -r "${patience[@]}" -u 3; do :; done
  trap '' TERM
  stop strays
} 4>&- &
watcher=$!
set +m

until wait "$job"; status=$?; ! kill -0 "$job"; do :; done
kill "$watcher"
wait "$watcher"

# What it left in the background gets a moment to finish writing.
for ((tick = 0; tick < 10; tick++)); do
  kill -0 -- "-$job" || exit "$status"
  sleep 0.1
done
stop nobody
exit "$status"
