package dev.driftgate.sql.read;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import dev.driftgate.diff.Backups;
import dev.driftgate.model.Former;
import dev.driftgate.model.Grant;
import dev.driftgate.model.Kind;
import dev.driftgate.model.ObjectKey;
import dev.driftgate.model.SchemaObject;
import dev.driftgate.model.internal.Renaming;
import dev.driftgate.sql.replay.Referee;
import dev.driftgate.sql.replay.RenameHints;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** What UNDROP, Time Travel and RESTORE can reach while a script is replayed, oldest first. */
final class History {
  private final List<Former> entries;

  /** How many of the entries are from earlier scripts. */
  private int inherited;

  History(List<Former> earlier) {
    entries = new ArrayList<>(earlier);
    inherited = earlier.size();
  }

  void dropped(Life life, SchemaObject object, List<Grant> grants) {
    ObjectKey key = object.key();
    forgetVersionsOf(key);
    life.retention
        .undrop()
        .ifPresentOrElse(
            window ->
                entries.add(
                    new Former(
                        Former.Fate.DROPPED,
                        life.origin.orElse(object).key(),
                        object,
                        grants,
                        window)),
            () -> {
              if (key.namespace().isContainer()) {
                forget(entry -> entry.object().key().containers().contains(key));
              }
            });
  }

  /** Records the earlier state of a table that is still there when the script ends. */
  void kept(Life life, SchemaObject origin, SchemaObject now, Referee.Retention retention) {
    boolean aside = Backups.isReserved(life.key);
    if (!origin.kind().is(Kind.Trait.HOLDS_DATA) || !(aside || life.altered || life.rewritten)) {
      return;
    }
    forgetVersionsOf(life.key);
    if (aside) {
      entries.add(
          new Former(
              Former.Fate.SET_ASIDE,
              origin.key(),
              now,
              List.of(),
              "until " + life.key + " is dropped"));
    } else if (life.retention.versions().isPresent()) {
      retention
          .versions()
          .ifPresent(
              window ->
                  entries.add(
                      new Former(
                          life.rewritten ? Former.Fate.REWRITTEN : Former.Fate.ALTERED,
                          origin.key(),
                          RenameHints.without(origin).toBuilder().name(life.key.name()).build(),
                          List.of(),
                          window)));
    }
  }

  private void forgetVersionsOf(ObjectKey table) {
    List<Former> earlier = entries.subList(0, inherited);
    earlier.removeIf(
        entry -> entry.fate() != Former.Fate.DROPPED && entry.object().key().equals(table));
    inherited = earlier.size();
  }

  private void forget(Predicate<Former> gone) {
    inherited -= (int) entries.subList(0, inherited).stream().filter(gone).count();
    entries.removeIf(gone);
  }

  /** A dropped object follows its container, but not what has since taken its name. */
  void moved(ObjectKey from, ObjectKey to) {
    UnaryOperator<ObjectKey> follow = Grants.following(from, to);
    entries.replaceAll(
        entry ->
            renamed(
                entry,
                entry.fate() == Former.Fate.DROPPED && entry.object().key().equals(from)
                    ? UnaryOperator.identity()
                    : follow,
                follow));
  }

  void swapped(ObjectKey one, ObjectKey other) {
    entries.replaceAll(
        entry ->
            entry.fate() == Former.Fate.DROPPED
                ? entry
                : renamed(
                    entry,
                    key -> key.equals(one) ? other : key.equals(other) ? one : key,
                    UnaryOperator.identity()));
  }

  private static Former renamed(
      Former entry, UnaryOperator<ObjectKey> itself, UnaryOperator<ObjectKey> others) {
    ObjectKey key = entry.object().key();
    return new Former(
        entry.fate(),
        entry.original(),
        Renaming.references(entry.object(), others).toBuilder()
            .name(itself.apply(key).name())
            .build(),
        Lists.transform(
            entry.grants(),
            grant -> grant.renamed(its -> its.equals(key) ? itself.apply(its) : others.apply(its))),
        entry.window());
  }

  /**
   * Takes out the last object that was dropped under this name, and on request what went with it.
   */
  List<Former> undrop(ObjectKey key, Kind kind, boolean withContents) {
    int first =
        entries.size()
            - 1
            - Iterables.indexOf(
                Lists.reverse(entries),
                entry ->
                    entry.fate() == Former.Fate.DROPPED
                        && entry.object().key().equals(key)
                        && entry.object().kind().addressedAs().equals(kind.addressedAs()));
    if (first == entries.size()) {
      return List.of();
    }
    List<Former> back =
        Stream.concat(
                Stream.of(entries.get(first)),
                entries.stream()
                    .skip(first + 1L)
                    .takeWhile(
                        entry ->
                            withContents
                                && entry.fate() == Former.Fate.DROPPED
                                && entry.object().key().containers().contains(key)))
            .toList();
    inherited -= first < inherited ? back.size() : 0;
    entries.subList(first, first + back.size()).clear();
    return back;
  }

  /** A table as it was before the last script that changed it. */
  Optional<SchemaObject> version(ObjectKey table) {
    return entries.stream()
        .filter(
            entry ->
                entry.object().key().equals(table)
                    && (entry.fate() == Former.Fate.ALTERED
                        || entry.fate() == Former.Fate.REWRITTEN))
        .map(Former::object)
        .findFirst();
  }

  List<Former> all() {
    return entries;
  }

  List<Former> recent() {
    return List.copyOf(entries.subList(inherited, entries.size()));
  }
}
