package dev.driftgate.shared.io;

import dev.driftgate.model.Location;
import dev.driftgate.model.Problem;
import dev.driftgate.model.SchemaException;
import java.nio.file.Path;

/** The largest file of each sort that is read. */
public enum FileLimit {
  SQL(512, "split it into several files"),
  PROGRAM(4, "split it into several files"),
  SNAPSHOT(1000, "take snapshots of fewer schemas at a time"),
  // A project's first plan holds two snapshots of it.
  PLAN(2000, "plan fewer schemas at a time"),
  APPROVAL(1, "check the path: an approval or a key has only a few lines"),
  SEED(16, "load a larger table another way"),
  MANIFEST(1, "shorten it, with patterns in the place of long lists"),
  CONSUMERS(8, "list only the consumers of this project"),
  DBT_MANIFEST(1024, "compile a smaller dbt project"),
  CONTRACT(32, "split it into schemas that refer to each other"),
  ICEBERG(512, "expire the table's old snapshots");

  private final int megabytes;
  private final String remedy;

  FileLimit(int megabytes, String remedy) {
    this.megabytes = megabytes;
    this.remedy = remedy;
  }

  public int bytes() {
    return megabytes << 20;
  }

  /** Refuses a file whose size in bytes exceeds this limit. */
  public void check(Path file, long size) {
    if (size > bytes()) {
      throw new SchemaException(
          Problem.Code.LIMIT_EXCEEDED,
          Location.of(file.toString()),
          "the file is larger than " + megabytes + " MB",
          remedy);
    }
  }
}
