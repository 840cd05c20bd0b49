package dev.driftgate.sql.shared.syntax;

import static java.util.Objects.requireNonNull;

import dev.driftgate.model.Gap;
import dev.driftgate.model.Location;
import dev.driftgate.model.ObjectKey;
import dev.driftgate.model.Problem;
import dev.driftgate.sql.Lexicon;
import dev.driftgate.sql.Source;
import dev.driftgate.sql.Statement;
import dev.driftgate.sql.shared.secrets.KnownSecrets;
import dev.driftgate.sql.shared.secrets.SecretFinder;
import dev.driftgate.sql.shared.secrets.TextKind;
import dev.driftgate.sql.shared.secrets.TextLanguage;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * The statements that a read leaves out because they are in error. Each becomes a gap on its file,
 * so that the rest can be read. Not thread-safe.
 */
public final class SetAside {
  private static final Comparator<Location> ORDER =
      Comparator.comparingInt(Location::line).thenComparingInt(Location::column);

  private final UnaryOperator<String> fileNames;
  private final UnaryOperator<Problem> masking;
  private final Map<String, NavigableMap<Location, Problem>> late;
  private final Map<Gap, List<Problem>> found = new LinkedHashMap<>();

  /** In a trial, where each statement starts. A template may bring in those of another file. */
  private @Nullable List<Supplier<Location>> starts;

  /**
   * @param fileNames gives the name of a file's gap from its location
   * @param masking removes from a problem what must not be shown
   * @param known the problems that an earlier read found only once it had merged the files
   */
  public SetAside(
      UnaryOperator<String> fileNames, UnaryOperator<Problem> masking, Collection<Problem> known) {
    this(fileNames, masking, new HashMap<>());
    for (Problem problem : known) {
      late.computeIfAbsent(problem.location().file(), file -> new TreeMap<>(ORDER))
          .putIfAbsent(problem.location(), problem);
    }
  }

  private SetAside(
      UnaryOperator<String> fileNames,
      UnaryOperator<Problem> masking,
      Map<String, NavigableMap<Location, Problem>> late) {
    this.fileNames = fileNames;
    this.masking = masking;
    this.late = late;
  }

  /** An empty one that knows the same problems, for another thread to learn if it stays empty. */
  public SetAside trial() {
    SetAside trial = new SetAside(file -> file, problem -> problem, late);
    trial.starts = new ArrayList<>(1);
    return trial;
  }

  /** Whether a known problem is in the file of a statement that an earlier trial has seen. */
  public boolean mayConcern(SetAside trial) {
    return requireNonNull(trial.starts).stream()
        .anyMatch(start -> late.containsKey(start.get().file()));
  }

  /** The known problems that lie within a statement. */
  public List<Problem> within(Statement statement) {
    if (statement.tokens().isEmpty()) {
      return List.of();
    }
    Source source = statement.source();
    int start = statement.tokens().get(0).start();
    if (starts != null) {
      starts.add(() -> source.locate(start));
    }
    if (late.isEmpty()) {
      return List.of();
    }
    Location first = source.locate(start);
    Location last = source.locate(statement.tokens().get(statement.tokens().size() - 1).start());
    return late.containsKey(first.file()) && ORDER.compare(first, last) <= 0
        ? List.copyOf(late.get(first.file()).subMap(first, true, last, true).values())
        : List.of();
  }

  /**
   * Makes the gap that stands for some problems.
   *
   * @param text what is left out, with its secrets masked
   * @param subject the object that it would have defined or changed
   */
  public Gap add(List<Problem> problems, String text, Optional<ObjectKey> subject) {
    List<Problem> shown = problems.stream().map(masking).toList();
    Problem first = shown.get(0);
    Gap gap =
        new Gap(
                fileNames.apply(first.location().file()),
                "it cannot be read: " + first.cause(),
                subject,
                first.location(),
                Optional.empty(),
                Optional.empty())
            .tiedTo(text);
    found.put(gap, shown);
    return gap;
  }

  /** As {@link #add}, for a whole text that may hold secrets. */
  public Gap addAll(List<Problem> problems, Source source, Lexicon lexicon) {
    return add(
        problems,
        SecretFinder.redact(
            source.text(),
            TextKind.CLAUSES,
            TextLanguage.sql(lexicon),
            KnownSecrets.NONE.withValues(source.secrets())),
        Optional.empty());
  }

  /** Each gap, with the problems that it stands for. */
  public Map<Gap, List<Problem>> found() {
    return Collections.unmodifiableMap(found);
  }
}
