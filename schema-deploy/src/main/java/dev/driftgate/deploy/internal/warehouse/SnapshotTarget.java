package dev.driftgate.deploy.internal.warehouse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.Iterables;
import dev.driftgate.Dialect;
import dev.driftgate.Migration;
import dev.driftgate.deploy.Target;
import dev.driftgate.deploy.internal.format.DeployJson;
import dev.driftgate.deploy.internal.state.SimulatedStates;
import dev.driftgate.model.Location;
import dev.driftgate.model.Problem;
import dev.driftgate.model.SchemaException;
import dev.driftgate.model.SchemaModel;
import dev.driftgate.model.Scope;
import dev.driftgate.model.Snapshots;
import dev.driftgate.model.shared.PastVersion;
import dev.driftgate.model.shared.RedactedCause;
import dev.driftgate.safety.Policy;
import dev.driftgate.shared.io.AtomicFiles;
import dev.driftgate.shared.io.RecordFile;
import dev.driftgate.sql.shared.interpreter.Replayer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The evaluation warehouse: a snapshot file on which statements are replayed. Each statement
 * commits by a line in a {@code .pending} file, and the snapshot is rewritten when the deploy ends.
 * The pending file starts with the hash of the snapshot as it was. If the script is unfinished by
 * then, that snapshot is kept as a {@code .pending-base} file, so that a resumed script is replayed
 * as one, and leaves the history that its rollback needs.
 */
public final class SnapshotTarget implements Target {
  public static final String SCHEME = "file:";

  /** A statement with a gap is committed only if its plan accepted that gap. */
  private static final Policy ACCEPTED = Policy.strict().acceptGap("*", "its plan accepted it");

  private final Dialect dialect;
  private final Path file;
  private final Path pending;
  private final Path before;
  private volatile Optional<SnapshotCache> kept = Optional.empty();
  private @Nullable PendingScript script;
  private boolean acceptsGaps;

  /** The statements of the current script, and the state before them. */
  private static final class PendingScript {
    final SnapshotCache.Content base;
    final List<String> statements;

    /** The hash of the snapshot file. */
    final String shown;

    /** How many of the statements that file shows. */
    final int published;

    private @Nullable Replayer replayer;

    PendingScript(
        SnapshotCache.Content base, List<String> statements, String shown, int published) {
      this.base = base;
      this.statements = new ArrayList<>(statements);
      this.shown = shown;
      this.published = published;
    }

    /**
     * A replayer that has run exactly the statements. It is kept only if the caller puts it back.
     */
    Replayer takeReplayer() {
      Replayer taken = replayer;
      replayer = null;
      if (taken == null) {
        taken = SimulatedStates.replayer(base.model());
        statements.forEach(taken::runStep);
      }
      return taken;
    }

    SchemaModel state() {
      return statements.isEmpty()
          ? base.model()
          : Migration.resultOf(base.model(), takeReplayer().finish(), ACCEPTED);
    }
  }

  public SnapshotTarget(Dialect dialect, Path file) {
    this.dialect = dialect;
    this.file = real(file);
    pending = RecordFile.PENDING.beside(this.file);
    before = RecordFile.PENDING_BASE.beside(this.file);
  }

  private static Path real(Path file) {
    try {
      return file.toRealPath();
    } catch (IOException e) {
      throw RedactedCause.attach(
          e,
          new SchemaException(
              Problem.Code.UNREADABLE_SOURCE,
              Location.of(file.toString()),
              "there is no such file, or it cannot be read",
              "check the path"));
    }
  }

  Path file() {
    return file;
  }

  @Override
  public Dialect dialect() {
    return dialect;
  }

  @Override
  public String identity() {
    return SCHEME + file;
  }

  @Override
  public boolean holdsRows() {
    return false;
  }

  /** Makes a call, during which the snapshot is read again only if its file changes. */
  public <T> T readingOnce(Supplier<T> call) {
    kept = Optional.of(new SnapshotCache(dialect));
    try {
      return call.get();
    } finally {
      kept = Optional.empty();
    }
  }

  private SnapshotCache cache() {
    return kept.orElseGet(() -> new SnapshotCache(dialect));
  }

  /** Looks at the files on every call, since another process may have changed them. */
  @Override
  public SchemaModel read(Scope scope) throws SQLException {
    return RecordFile.withBaselines(load().state(), file);
  }

  /**
   * Loads the pending statements. They are ignored unless the snapshot is the one that they started
   * from, or one that they produced.
   */
  private PendingScript load() throws SQLException {
    List<ObjectNode> lines;
    try {
      lines =
          SnapshotFiles.lines(pending).stream()
              .flatMap(line -> DeployJson.object(line).stream())
              .toList();
    } catch (IOException e) {
      throw SnapshotFiles.failure(file, e);
    }
    SnapshotCache cache = cache();
    // Until a script has rewritten the snapshot, the snapshot is what it started from.
    String hash =
        lines.stream().anyMatch(line -> line.has("shown"))
            ? cache.hash(file)
            : cache.read(file).hash();
    Optional<String> inline = Optional.empty();
    String from = "";
    List<String> statements = new ArrayList<>();
    int published = 0;
    boolean current = false;
    for (ObjectNode line : lines) {
      if (line.has("from") || line.has("base")) {
        // Earlier releases put the whole snapshot here.
        inline = Optional.ofNullable(line.get("base")).map(JsonNode::asText);
        from = inline.map(DeployJson::sha256).orElse(line.path("from").asText());
        current = from.equals(hash);
      } else if (line.has("sql")) {
        statements.add(line.path("sql").asText());
      } else if (line.path("shown").asText().equals(hash)) {
        current = true;
        published = statements.size();
      } else if (line.path("replaced").asText().equals(hash)) {
        current = false;
      }
    }
    Optional<SnapshotCache.Content> base =
        current ? base(cache, from, hash, inline) : Optional.empty();
    return base.isPresent()
        ? new PendingScript(base.get(), statements, hash, published)
        : new PendingScript(cache.read(file), List.of(), hash, 0);
  }

  /**
   * The snapshot whose hash is {@code from}. It is gone if the script had ended, and only its
   * pending file was not deleted.
   */
  private Optional<SnapshotCache.Content> base(
      SnapshotCache cache, String from, String shown, Optional<String> inline) {
    if (from.equals(shown)) {
      return Optional.of(cache.read(file));
    }
    if (inline.isPresent()) {
      return Optional.of(
          new SnapshotCache.Content(Snapshots.read(dialect, inline.get(), file.toString()), from));
    }
    return Optional.of(before)
        .filter(copy -> Files.isRegularFile(copy) && cache.hash(copy).equals(from))
        .map(cache::read);
  }

  private PendingScript script() throws SQLException {
    if (script == null) {
      script = load();
      try {
        SnapshotFiles.repairLastLine(pending);
      } catch (IOException e) {
        throw SnapshotFiles.failure(file, e);
      }
    }
    return script;
  }

  /** How many statements of the current script have committed. */
  public int committed() throws SQLException {
    return (script == null ? load() : script).statements.size();
  }

  /**
   * Sets whether a statement that cannot be followed is run, as those of an approved script are.
   */
  public void acceptGaps(boolean accepted) {
    acceptsGaps = accepted;
  }

  @Override
  public Optional<String> execute(String sql) throws SQLException {
    PendingScript now = script();
    Replayer replayer = now.takeReplayer();
    Optional<String> refusal = replayer.runStep(sql, acceptsGaps);
    if (refusal.isPresent()) {
      throw new SQLException(refusal.get());
    }
    try {
      if (now.statements.isEmpty()) {
        AtomicFiles.write(
            pending, DeployJson.line(DeployJson.versioned().put("from", now.base.hash())) + "\n");
      }
      SnapshotFiles.append(pending, line("sql", sql));
    } catch (IOException e) {
      throw SnapshotFiles.failure(file, e);
    }
    now.statements.add(sql);
    now.replayer = replayer;
    return Optional.empty();
  }

  private static String line(String field, String value) {
    return DeployJson.line(DeployJson.MAPPER.createObjectNode().put(field, value));
  }

  @Override
  public List<List<@Nullable String>> query(String sql) throws SQLException {
    throw new SQLException(
        "a snapshot holds no rows to query; a Target that wraps one must forward holdsRows() and unwrap()");
  }

  /** Writes the statements that have committed into the snapshot. */
  void catchUp() throws IOException, SQLException {
    publish(true);
  }

  /** {@code resumable} says that the script may go on later. */
  private void publish(boolean resumable) throws IOException, SQLException {
    PendingScript now = Files.exists(pending) ? script() : null;
    script = null;
    if (now == null || now.published == now.statements.size()) {
      return;
    }
    if (resumable && now.shown.equals(now.base.hash())) {
      // Nothing reads the copy until the snapshot is replaced, so a crash may leave half of it.
      Files.copy(
          file, before, StandardCopyOption.REPLACE_EXISTING, StandardCopyOption.COPY_ATTRIBUTES);
    }
    String hash =
        cache()
            .write(file, now.state(), next -> SnapshotFiles.append(pending, line("shown", next)));
    if (!hash.equals(now.shown)) {
      SnapshotFiles.append(pending, line("replaced", now.shown));
    }
  }

  /**
   * Writes the current script's result into the snapshot. The next statement starts a new script.
   */
  public void settle() throws SQLException {
    try {
      publish(false);
      Files.deleteIfExists(pending);
      Files.deleteIfExists(before);
    } catch (IOException e) {
      throw SnapshotFiles.failure(file, e);
    }
  }

  /**
   * Adds these past versions to the snapshot's history, for the next script to restore. A snapshot
   * keeps only the versions from before its last script, which may belong to a later plan.
   */
  public void recall(List<PastVersion> history) {
    List<PastVersion> first =
        history.stream()
            .filter(
                version ->
                    version.fate() == PastVersion.Fate.ALTERED
                        || version.fate() == PastVersion.Fate.REWRITTEN)
            .toList();
    if (first.isEmpty()) {
      return;
    }
    SnapshotCache cache = cache();
    SchemaModel stored = cache.read(file).model();
    // Two versions are the same if a snapshot stores them alike.
    Map<String, PastVersion> all = new LinkedHashMap<>();
    for (PastVersion version : Iterables.concat(first, stored.history())) {
      all.putIfAbsent(
          Snapshots.toJson(SchemaModel.builder(dialect).former(version).build()), version);
    }
    cache.write(
        file, stored.toBuilder(any -> true, any -> true).history(all.values()).build(), hash -> {});
  }

  @Override
  public String toString() {
    return identity();
  }
}
