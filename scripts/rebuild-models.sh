#!/usr/bin/env bash
# Rebuilds a bundled model: scripts/rebuild-models.sh copyrnn|rnn DATA [WORK]
# DATA holds corpus/ and benchmarks/ (docs/bundled-models.md). WORK keeps the rounds and their
# checkpoints, so that the same command goes on after an interruption.
set -euo pipefail
usage="usage: $0 copyrnn|rnn DATA [WORK]"
model=${1:?$usage}
data=${2:?$usage}
work=${3:-build/models}
bundled="$(dirname "$0")/../src/keygist/bundled"

# Lets glibc reuse the memory of large tensors, which it would otherwise map anew at each step.
export GLIBC_TUNABLES=glibc.malloc.hugetlb=1:glibc.malloc.mmap_max=0:glibc.malloc.trim_threshold=4294967295

common=(--valid "$data/benchmarks/kp20k.valid.jsonl.xz" --resume)
for test in "$data"/benchmarks/*.{test,all}.jsonl.xz; do
  common+=(--drop-duplicates-of "$test")
done

case $model in
  copyrnn)
    # First every field at a constant rate, then computing as the rate falls.
    keygist train copyrnn "$data"/corpus/*.train-* --out "$work/broad" "${common[@]}" \
      --seed 1 --set epochs=0.7 --set decay_share=0 --set excerpt_share=0
    keygist train copyrnn "$data"/corpus/computing.train-* --out "$work/copyrnn" "${common[@]}" \
      --init "$work/broad" --preset cpu --seed 2 --set epochs=1.25 --set decay_share=1
    ;;
  rnn)
    keygist train rnn "$data"/corpus/computing.train-* --out "$work/rnn" "${common[@]}" \
      --seed 1 --set epochs=1 --set excerpt_share=0
    ;;
  *)
    echo "$usage" >&2
    exit 2
    ;;
esac

rm -rf "${bundled:?}/$model"
cp -r "$work/$model" "$bundled/$model"
