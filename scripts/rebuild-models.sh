#!/usr/bin/env bash
# Rebuilds a bundled model: scripts/rebuild-models.sh NAME DATA [WORK]
# DATA holds corpus/ and benchmarks/ (docs/bundled-models.md). WORK keeps the rounds and their
# checkpoints, so that the same command goes on after an interruption.
set -euo pipefail
usage="usage: $0 NAME DATA [WORK], where NAME is a bundled model of \`keygist models\`"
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
  gist)
    keygist train gist "$data"/corpus/*.train-* --out "$work/gist" "${common[@]}" --seed 1
    ;;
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
  mlm-crf)
    # Two passes over computing, each with another part of the other fields.
    keygist train mlm-crf "$data"/corpus/{computing.train-*,other.train-0.*} \
      --out "$work/mlm-crf-broad" "${common[@]}" --seed 1 --set epochs=1
    keygist train mlm-crf "$data"/corpus/{computing.train-*,other.train-1.*} --out "$work/$model" \
      "${common[@]}" --valid "$data/corpus/computing.valid.jsonl.xz" --init "$work/mlm-crf-broad" \
      --preset cpu --seed 2 --set epochs=1 --set decay_share=1 \
      --set learning_rate=0.003 --set muon_rate=0.003 --set batch_size=64
    ;;
  tfidf | keycluster)
    keygist train "$model" "$data"/corpus/*.train-0.* --out "$work/$model" "${common[@]}"
    ;;
  kea | textrank | singlerank)
    keygist train "$model" "$data"/corpus/computing.train-0.* --out "$work/$model" "${common[@]}"
    ;;
  maui)
    keygist train "$model" "$data"/corpus/computing.train-* --out "$work/$model" "${common[@]}"
    ;;
  expandrank)
    # With no collection, since an index would carry the corpus's text.
    keygist train "$model" "$data"/corpus/computing.train-0.* --out "$work/$model" "${common[@]}" \
      --set neighbours=0
    ;;
  *)
    echo "$usage" >&2
    exit 2
    ;;
esac

rm -rf "${bundled:?}/$model"
cp -r "$work/$model" "$bundled/$model"
