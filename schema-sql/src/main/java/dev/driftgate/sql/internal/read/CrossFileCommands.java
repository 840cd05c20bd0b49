package dev.driftgate.sql.internal.read;

import static com.google.common.collect.ImmutableSet.toImmutableSet;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Lists;
import com.google.common.collect.MultimapBuilder;
import com.google.common.collect.Sets;
import dev.driftgate.model.Column;
import dev.driftgate.model.Gap;
import dev.driftgate.model.Kind;
import dev.driftgate.model.ObjectKey;
import dev.driftgate.model.Problem;
import dev.driftgate.model.SchemaException;
import dev.driftgate.model.SchemaObject;
import dev.driftgate.model.Skipped;
import dev.driftgate.model.SqlText;
import dev.driftgate.model.shared.SkippedWrite;
import dev.driftgate.sql.Unreadable;
import dev.driftgate.sql.internal.catalog.Catalog;
import dev.driftgate.sql.internal.catalog.Command;
import dev.driftgate.sql.shared.secrets.SecretFinder;
import dev.driftgate.sql.shared.secrets.TextKind;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;

/**
 * Runs the statements whose objects other files define. Each file's statements about one object
 * keep their order; nothing else depends on the order or the names of files.
 */
final class CrossFileCommands {
  private final Catalog catalog;
  private final List<Gap> gaps;
  private final List<Skipped> skipped;

  /**
   * Each queue holds one file's commands on one object. Its key is the object that its first
   * command needs.
   */
  private final ListMultimap<ObjectKey, Deque<Command>> queues =
      MultimapBuilder.treeKeys().arrayListValues().build();

  private final Set<ObjectKey> ready = new TreeSet<>();
  private final List<Problem> problems = new ArrayList<>();

  /** See {@link FileInterpreter#ifPredated}. */
  final IdentityHashMap<Command, Gap> ifPredated = new IdentityHashMap<>();

  /** The files in which a statement may be about an object that unread code creates. */
  final Set<String> notebooks = new HashSet<>();

  CrossFileCommands(Catalog catalog, List<Gap> gaps, List<Skipped> skipped) {
    this.catalog = catalog;
    this.gaps = gaps;
    this.skipped = skipped;
  }

  void add(Collection<Command> commands) {
    file(new ArrayDeque<>(commands));
  }

  private void file(Deque<Command> queue) {
    if (!queue.isEmpty()) {
      Command first = queue.getFirst();
      ObjectKey key = first.verb() == Command.Verb.COPY ? first.needs() : first.subject();
      queues.put(key, queue);
      ready.add(key);
    }
  }

  /**
   * Runs the commands. Edits come first, so that a copy sees its complete source, and a rename or
   * drop comes last.
   */
  void run() {
    while (!ready.isEmpty()) {
      List<ObjectKey> round = List.copyOf(ready);
      ready.clear();
      round.forEach(key -> collecting(() -> edit(key)));
      round.forEach(this::advance);
    }
    if (!queues.isEmpty() && problems.isEmpty()) {
      reportStranded();
    }
    if (!problems.isEmpty()) {
      throw new SchemaException(problems);
    }
  }

  private void collecting(Runnable work) {
    try {
      work.run();
    } catch (SchemaException e) {
      problems.addAll(e.problems());
    }
  }

  private static Gap gap(ObjectKey key, String reason, Collection<Command> commands) {
    Command first = commands.iterator().next();
    return Gap.on(key, reason, first.location()).tiedTo(texts(commands));
  }

  /** The statements' texts, without their secrets. */
  private static String texts(Collection<Command> commands) {
    return SecretFinder.redact(
        commands.stream().map(Command::order).collect(joining(";")), TextKind.CLAUSES);
  }

  /**
   * Reports each statement whose object no file defines, as a gap, a skipped statement or an error.
   */
  private void reportStranded() {
    Set<ObjectKey> unread =
        gaps.stream().flatMap(gap -> gap.key().stream()).collect(toImmutableSet());
    Set<Optional<ObjectKey>> populated =
        catalog.objects().stream()
            .map(SchemaObject::key)
            .filter(key -> key.namespace().depth() == 3)
            .map(ObjectKey::container)
            .collect(toImmutableSet());
    Set<ObjectKey> copies =
        queues.values().stream()
            .map(Deque::getFirst)
            .filter(first -> first.verb() == Command.Verb.COPY)
            .map(Command::subject)
            .collect(toImmutableSet());
    for (Deque<Command> queue : queues.values()) {
      Command first = queue.getFirst();
      ObjectKey missing =
          catalog.has(first.subject()) || first.verb() == Command.Verb.COPY
              ? first.needs()
              : first.subject();
      if (missing.name().parts().stream().anyMatch(PlaceholderNames::holdsOne)) {
        gaps.add(gap(missing, PlaceholderNames.REASON, queue));
      } else if (ifPredated.containsKey(first) && !isDroppedLast(queue)) {
        queue.stream().flatMap(each -> Stream.ofNullable(ifPredated.get(each))).forEach(gaps::add);
      } else if (notebooks.contains(first.location().file())
          && queue.stream().anyMatch(each -> each.verb() == Command.Verb.DROP)) {
        gaps.add(
            gap(
                first.subject(),
                "a notebook or program drops it, and no file declares it" + SkippedWrite.REVIEW,
                queue));
      } else if (first.verb() == Command.Verb.DROP
          || ifPredated.containsKey(first)
          || (first.optional() && first.verb() != Command.Verb.COPY)) {
        skipped.add(
            new Skipped("a statement on " + missing + ", which no file creates", first.location()));
      } else if (unread.contains(missing)
          || notebooks.contains(first.location().file())
          || copies.contains(missing)
          || missing.namespace().depth() < 3
          || !populated.contains(missing.container())) {
        gaps.add(
            gap(
                first.subject(),
                "a statement needs the definition of "
                    + missing
                    + ", which is not known; declare it",
                queue));
      } else if (problems.size() < FileInterpreter.MOST_PROBLEMS) {
        problems.add(
            new Problem(
                Problem.Code.MISSING_OBJECT,
                first.location(),
                "no file creates " + missing,
                "correct the name, or add its CREATE"));
      }
    }
  }

  private static boolean isDroppedLast(Deque<Command> queue) {
    return queue.getLast().verb() == Command.Verb.DROP;
  }

  private void edit(ObjectKey key) {
    List<Deque<Command>> runs = new ArrayList<>();
    List<Deque<Command>> editing =
        queues.get(key).stream()
            .filter(queue -> queue.getFirst().verb() == Command.Verb.EDIT)
            .toList();
    if (editing.isEmpty()
        || !(catalog.has(key) || editing.get(0).getFirst().kind().is(Kind.Trait.ASSUMED))) {
      return;
    }
    if (!catalog.has(key)) {
      Command first = editing.get(0).getFirst();
      catalog.put(
          SchemaObject.builder(first.kind(), key).partial(true).location(first.location()).build());
    }
    for (Deque<Command> queue : editing) {
      Deque<Command> run = new ArrayDeque<>();
      while (!queue.isEmpty() && queue.getFirst().verb() == Command.Verb.EDIT) {
        run.add(queue.removeFirst());
      }
      runs.add(run);
    }
    queues.get(key).removeIf(Deque::isEmpty);
    Map<String, Deque<Command>> distinct = new TreeMap<>();
    runs.forEach(
        run -> distinct.putIfAbsent(run.stream().map(Command::order).collect(joining(";")), run));
    List<Deque<Command>> sorted = List.copyOf(distinct.values());
    try {
      if (sorted.size() > 1) {
        requireAnyOrder(key, sorted);
      }
      apply(catalog, sorted);
    } catch (Unreadable e) {
      gaps.add(
          gap(
              key,
              requireNonNull(e.getMessage()),
              sorted.stream().flatMap(Deque::stream).toList()));
    }
  }

  /**
   * Fails if the result depends on the order of the files, as when two files set one attribute
   * differently.
   */
  private void requireAnyOrder(ObjectKey key, List<Deque<Command>> runs) {
    if (!outcome(key, runs).equals(outcome(key, Lists.reverse(runs)))) {
      throw new SchemaException(
          Problem.Code.DUPLICATE_OBJECT,
          runs.get(0).getFirst().location(),
          "the changes to "
              + key
              + " here and at "
              + runs.stream()
                  .skip(1)
                  .map(run -> run.getFirst().location().toString())
                  .collect(joining(", "))
              + " give different results in different orders, and files have no order",
          "put them in one file");
    }
  }

  private SchemaObject outcome(ObjectKey key, List<Deque<Command>> runs) {
    Catalog scratch = catalog.scratch(key);
    apply(scratch, runs);
    SchemaObject result = scratch.get(key);
    return result.toBuilder()
        .columns(ImmutableList.sortedCopyOf(Comparator.comparing(Column::name), result.columns()))
        .unknownClauses(
            ImmutableList.sortedCopyOf(
                Comparator.comparing(SqlText::canonical), result.unknownClauses()))
        .build();
  }

  /**
   * Applies the commands. One that needs a missing column is tried again after the other files'
   * commands.
   */
  private static void apply(Catalog target, List<Deque<Command>> runs) {
    List<Problem> failed = new ArrayList<>();
    List<Deque<Command>> left = runs.stream().<Deque<Command>>map(ArrayDeque::new).toList();
    while (true) {
      Map<Integer, SchemaException> stuck = new TreeMap<>();
      boolean progress = false;
      for (int i = 0; i < left.size(); i++) {
        try {
          for (Deque<Command> run = left.get(i); !run.isEmpty(); run.removeFirst()) {
            run.getFirst().action().accept(target);
            progress = true;
          }
        } catch (SchemaException e) {
          stuck.put(i, e);
        }
      }
      if (stuck.isEmpty()) {
        break;
      }
      if (!progress) {
        stuck.forEach(
            (run, e) -> {
              failed.addAll(e.problems());
              left.get(run).removeFirst();
            });
      }
    }
    if (!failed.isEmpty()) {
      throw new SchemaException(failed);
    }
  }

  private void advance(ObjectKey key) {
    List<Deque<Command>> waiting = new ArrayList<>(queues.removeAll(key));
    waiting.sort(
        Comparator.comparing((Deque<Command> queue) -> queue.getFirst().verb())
            .thenComparing(queue -> queue.getFirst().order()));
    for (Deque<Command> queue : waiting) {
      Command command = queue.getFirst();
      boolean present =
          catalog.has(key) || (key.namespace().isContainer() && !catalog.linkedTo(key).isEmpty());
      if (!present
          || command.verb() == Command.Verb.EDIT
          || (command.verb() == Command.Verb.SWAP && !catalog.has(command.needs()))) {
        queues.put(key, queue);
        continue;
      }
      Optional<SchemaObject> tornDown = tornDownBy(command);
      if (tornDown.isPresent() && notebooks.contains(command.location().file())) {
        gaps.add(
            gap(
                key,
                "a notebook or program drops it, though another file declares it; remove one of the two, or accept this gap",
                queue));
        continue;
      }
      queue.removeFirst();
      collecting(
          () -> {
            tornDown.ifPresent(declared -> rejectTeardown(command, declared));
            perform(command);
          });
      file(queue);
    }
    ready.addAll(Sets.intersection(catalog.takeNewKeys(), queues.keySet()));
  }

  /** An object that the command drops, and that another file declares. */
  private Optional<SchemaObject> tornDownBy(Command command) {
    ObjectKey key = command.subject();
    return command.verb() == Command.Verb.DROP
        ? Stream.concat(catalog.find(key).stream(), catalog.contents(key).stream())
            .filter(object -> !object.isPartial())
            .filter(object -> !object.location().file().equals(command.location().file()))
            .findFirst()
        : Optional.empty();
  }

  /** Files have no order, so it is unclear whether the object is wanted. */
  private static void rejectTeardown(Command command, SchemaObject declared) {
    throw new SchemaException(
        Problem.Code.DUPLICATE_OBJECT,
        command.location(),
        "this drops " + declared + ", which is declared at " + declared.location(),
        "remove one of the two, or list the file that tears down under the manifest's ignore");
  }

  private void perform(Command command) {
    ObjectKey subject = command.subject();
    Optional<SchemaObject> earlier =
        command.verb() == Command.Verb.COPY && catalog.has(subject)
            ? Optional.of(catalog.get(subject))
            : Optional.empty();
    try {
      earlier.ifPresent(object -> catalog.forget(subject));
      command.action().accept(catalog);
    } catch (Unreadable e) {
      gaps.add(gap(subject, requireNonNull(e.getMessage()), List.of(command)));
      return;
    }
    if (earlier.isPresent() && !earlier.get().equals(catalog.get(subject))) {
      throw Catalog.duplicate(earlier.get(), command.location());
    }
  }
}
