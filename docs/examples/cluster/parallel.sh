#!/usr/bin/env bash
# Compare in shards with GNU parallel, and merge them into report.json.
# usage: parallel.sh CAPTURE PROBES SHARDS
set -euo pipefail
capture=$1 probes=$2 count=$3
shards=$(mktemp -d shards.XXXXXX)

seq "$count" | parallel --quote --halt now,fail=1 \
  fidelity compare --evidence "$capture" --probe "$probes" --jobs 1 --shard "{}/$count" --output "$shards/{}.json"

fidelity report "$shards"/*.json --output report.json --output -
rm -r "$shards"
