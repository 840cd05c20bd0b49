#!/usr/bin/env bash
# Writes two large estates for timing: estate.sh DIR [TABLES]
# Each has one file per table of 20 columns. In the project, one table in ten has one more.
set -euo pipefail

for side in live project; do
  mkdir -p "$1/$side"/s{0..49}
  awk -v dir="$1/$side" -v side=$side -v tables="${2:-10000}" 'BEGIN {
    split("INT|VARCHAR(100)|DECIMAL(12,2)|DATE|BOOLEAN", types, "|")
    for (t = 0; t < tables; t++) {
      file = dir "/s" t % 50 "/t" t ".sql"
      printf "CREATE TABLE db.s%d.t%d (\n  id BIGINT NOT NULL", t % 50, t > file
      for (c = 1; c < (side == "project" && t % 10 == 0 ? 21 : 20); c++) {
        printf ",\n  column_%d %s COMMENT \047note %d\047", c, types[c % 5 + 1], c > file
      }
      print "\n);" > file
      close(file)
    }
  }'
done
