# Runs the script that is its argument. It has no #! line, so a bash that executes it resets itself
# and reads it, in place of loading a program.
set -e -o pipefail
BASH_ARGV0=$1
shift
. "$0"
