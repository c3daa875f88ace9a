#!/usr/bin/env bash
# Compare in shards as a Slurm job array, and merge them into report.json. It waits, and exits as the merge does.
# Run it in a folder that all nodes share, with fidelity on their PATH.
# usage: slurm.sh CAPTURE PROBES SHARDS
set -euo pipefail
capture=$1 probes=$2 count=$3
shards=$(mktemp -d shards.XXXXXX)

array=$(sbatch --parsable --job-name fidelity --array "1-$count" --output "$shards/%a.log" \
  /dev/stdin "$capture" "$probes" "$count" "$shards" <<'JOB'
#!/bin/sh
exec fidelity compare --evidence "$1" --probe "$2" --jobs "$SLURM_CPUS_ON_NODE" \
  --shard "$SLURM_ARRAY_TASK_ID/$3" --output "$4/$SLURM_ARRAY_TASK_ID.json"
JOB
)

# With afterany the merge also runs when a shard has failed, and names it.
status=0
sbatch --wait --quiet --job-name fidelity-merge --dependency "afterany:${array%%;*}" --output "$shards/merge.log" \
  --wrap "fidelity report $shards/*.json --output report.json --output -" || status=$?
cat "$shards"/*.log
exit "$status"
