#!/usr/bin/env bash
# Prints the tables of docs/performance.md: benchmark.sh [PART...]
# JMH's own log goes to standard error.
set -euo pipefail
cd "$(dirname "$0")/.."

mvn --batch-mode --quiet -Dquick -Pbenchmarks -Dmaven.compiler.proc=none -pl verification -am \
  test-compile org.apache.maven.plugins:maven-dependency-plugin:3.8.1:build-classpath \
  -Dmdep.outputFile=target/benchmark.classpath >&2
./driftgate --version >&2

# JMH's generated classes are kept apart from the tests.
classes=verification/target/jmh
classpath=$classes:$(<verification/target/benchmark.classpath)
rm -rf "$classes"
javac -encoding UTF-8 -cp "$classpath" -d "$classes" -processor org.openjdk.jmh.generators.BenchmarkProcessor \
  verification/src/test/java/dev/driftgate/verification/bench/*.java

java -Xms4g -Xmx4g -XX:+UseParallelGC -Dfile.encoding=UTF-8 -cp "$classpath" \
  dev.driftgate.verification.bench.Benchmarks "$@"
