eval "$(sed '1d;/^#: /,$d' "$0" | tr -d '\r')"; exit # Also runs when checked out with CRLF.
# Written by `taskflow install`. Commit it, and do not edit it.
#
# Runs a hook that was written for Claude Code in another harness. The hook gets Claude Code's
# input, and its exit code and output become the harness's own answer.
#
#     sh taskflow.sh HARNESS EVENT MATCHER COMMAND
#
# EVENT and MATCHER are Claude Code's. This exits with 0 unless it fails itself.

set -eu
harness=$1 event=$2 matcher=$3 command=$4
CLAUDE_PROJECT_DIR=$(CDPATH='' cd -- "$(dirname -- "$0")/../.." && pwd)
export CLAUDE_PROJECT_DIR
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
trap 'exit 1' HUP INT TERM

# Runs one of the awk programs below this script, and undoes the masking of json.awk.
translate() {
    program=$(LC_ALL=C tr -d '\r' <"$0" | sed -n "/^#: json/,/^#: end/p;/^#: $1/,/^#: end/p")
    HARNESS=$harness EVENT=$event MATCHER=$matcher SCRATCH=$scratch LC_ALL=C \
        awk "$program" >"$scratch/masked"
    LC_ALL=C tr '\001\002' '\134\042' <"$scratch/masked"
}

translate input >"$scratch/inputs"
runs=$(($(wc -l <"$scratch/inputs")))
run=0
while [ "$run" -lt "$runs" ]; do
    run=$((run + 1))
    LC_ALL=C sed -n "${run}p" "$scratch/inputs" >"$scratch/$run.in"
    status=0
    sh -c "$command" <"$scratch/$run.in" >"$scratch/$run.out" 2>"$scratch/$run.err" || status=$?
    echo "$run $status" >>"$scratch/statuses"
done
: >>"$scratch/statuses"
translate output <"$scratch/statuses"
