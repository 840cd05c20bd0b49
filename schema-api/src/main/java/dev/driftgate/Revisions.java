package dev.driftgate;

import dev.driftgate.internal.project.RevisionLoader;
import dev.driftgate.model.SchemaModel;
import java.nio.file.Path;
import java.util.concurrent.Executor;

/**
 * Two versions of a project, read together for a review: that of a pull request, and its base.
 *
 * <pre>{@code
 * Revisions both = Revisions.read(dialect, Path.of("pr"), Path.of("main"), ReadOptions.NONE);
 * Review review = Schemas.compare(both.project(), both.base()).classify(Policy.strict());
 * }</pre>
 */
public record Revisions(SchemaModel project, SchemaModel base) {
  /**
   * Reads both as {@link Schemas#read(Dialect, Path, ReadOptions)} does, except for errors. A
   * statement or file that is in error on both sides, in the same words, is {@linkplain
   * Review#notSeen not seen}. One that is in error only in the base is a gap, so that its fix can
   * be reviewed. A change to a file that the manifest ignores is listed as not seen too.
   *
   * <p>A file that gives the same SQL on both sides is read once. What it defines is then located
   * in the project's file, in the base too.
   *
   * @throws SchemaException if the project has an error that the base lacks, or an undefined
   *     variable
   */
  public static Revisions read(Dialect dialect, Path project, Path base, ReadOptions options) {
    RevisionLoader loader = new RevisionLoader(dialect, project, base, options);
    return new Revisions(loader.project(), loader.base());
  }

  /**
   * As {@link #read(Dialect, Path, Path, ReadOptions)}, {@linkplain ReadOptions#withExecutor with
   * this executor}.
   */
  public static Revisions read(
      Dialect dialect, Path project, Path base, ReadOptions options, Executor executor) {
    return read(dialect, project, base, options.withExecutor(executor));
  }
}
