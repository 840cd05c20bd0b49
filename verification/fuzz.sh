#!/usr/bin/env bash
# Fuzzes the readers with Jazzer, one target after another: fuzz.sh [SECONDS-EACH] [TARGET...]
# Logs, finds and the inputs that later runs go on from are kept in verification/target/fuzz.
set -euo pipefail

cd "$(dirname "${BASH_SOURCE[0]}")/.."
seconds=${1:-90}
targets=("${@:2}")
if ((${#targets[@]} == 0)); then
  targets=(lexer {read,replay}-{snowflake,databricks} snapshot plan)
  targets+=(notebook liquibase bundle seed settings template)
fi
work=${FUZZ_WORK:-$PWD/verification/target/fuzz}
package=dev.driftgate.verification.fuzz

if [[ -z ${FUZZ_CLASSPATH:-} ]]; then
  # The projects that these tests write are kept, as seeds.
  if [[ ! -d $work/projects ]]; then
    mkdir -p "$work/projects"
    JAVA_TOOL_OPTIONS="-Djava.io.tmpdir='$work/projects' -Djunit.jupiter.tempdir.cleanup.mode.default=never" \
      mvn --batch-mode --quiet -Dquick -pl verification -am test -Dsurefire.failIfNoSpecifiedTests=false \
      -Dtest='**/projects/*Test,BundlesTest,MigrationToolsTest,SeedsTest'
  fi
  mvn --batch-mode --quiet -Dquick -Pfuzz -pl verification -am test-compile
  FUZZ_CLASSPATH=verification/target/test-classes:$(<verification/target/fuzz.classpath)
fi
run() { java -XX:TieredStopAtLevel=1 -XX:+UseSerialGC -Xmx1g -cp "$FUZZ_CLASSPATH" "$@"; }

# Inputs that are edits name places in the seeds, so those are made only once.
[[ -f $work/seeds/dictionary ]] || run $package.Seeds . "$work/seeds" "$work/projects"

status=0
for target in "${targets[@]}"; do
  mkdir -p "$work/$target"/{inputs,finds}
  longest=2048 words=dictionary
  case $target in
    snapshot | plan) seeds=("$work/seeds/edits") longest=48 ;;
    lexer) seeds=("$work"/seeds/{snowflake,databricks} ../shared/corpus/{snowflake,databricks,projects}) ;;
    *-*) seeds=({"$work/seeds",../shared/corpus,"dialect-${target#*-}/src/test/resources/live"}/"${target#*-}") ;;
    *) seeds=("$work"/seeds/{edits,"$target"}) longest=4096 words=keys ;;
  esac
  found=()
  for folder in "${seeds[@]}"; do
    if [[ -d $folder ]]; then found+=("$folder"); fi
  done
  log=$work/$target/log
  # Only the first folder is written to.
  run com.code_intelligence.jazzer.Jazzer --target_class=$package.Fuzzer \
    --target_args="$target $work/seeds" --instrumentation_includes='dev.driftgate.**' \
    --instrumentation_excludes='dev.driftgate.verification.**' \
    --custom_hook_includes='dev.driftgate.**' --trace=cov --keep_going=200 \
    --reproducer_path="$work/$target/finds" -artifact_prefix="$work/$target/finds/" \
    -dict="$work/seeds/$words" -max_len=$longest -timeout=30 -rss_limit_mb=3000 \
    -max_total_time="$seconds" -print_final_stats=1 \
    "$work/$target/inputs" "${found[@]}" >"$log" 2>&1 || status=1
  finds=$(grep -c '^== Java Exception\|ERROR: libFuzzer' "$log" || true)
  if ((finds > 0)); then status=1; fi
  echo "$target: $finds finds. $(grep '^Done' "$log" || echo "It stopped early; see $log")"
done
exit $status
