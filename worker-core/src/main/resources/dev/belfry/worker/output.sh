# The command with which a script sets an output. Each call is one write, so that calls from jobs that
# run side by side do not mix.
output() {
  if (($# != 2)) || [[ -z $1 || $1 == *[=\<[:space:]]* ]]; then
    echo 'usage: output KEY VALUE, with quotes around a value that has spaces' >&2
    return 2
  fi
  if ((${#2} < 200)) && [[ $2 != *[$'\n\r']* ]]; then
    printf '%s=%s\n' "$1" "$2" >>"$BELFRY_OUTPUT"
    return
  fi
  local end=END_$RANDOM$RANDOM
  while [[ $2 == *"$end"* ]]; do end+=$RANDOM; done
  command cat >>"$BELFRY_OUTPUT" <<<"$1<<$end"$'\n'"$2"$'\n'"$end"
}
