package dev.driftgate.internal.review;

import static com.google.common.collect.ImmutableSet.toImmutableSet;

import com.google.common.collect.Iterables;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Lists;
import com.google.common.collect.Multimaps;
import dev.driftgate.Dialect;
import dev.driftgate.model.Gap;
import dev.driftgate.model.SchemaModel;
import dev.driftgate.model.shared.MigrationFile;
import dev.driftgate.plan.Effect;
import dev.driftgate.sql.shared.interpreter.Replayer;
import dev.driftgate.sql.shared.replay.Outcome;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;

/**
 * Finds what edits to old migrations add, for a warehouse that has not run them yet. Without this,
 * opening the gate for an edit would let any statement through. It does the same for one that may
 * now run where it did not.
 */
final class EditedMigrations {

  /** Each set of conditions costs a replay of the whole history. */
  private static final int MOST_CONDITIONS = 20;

  final List<Effect> effects = new ArrayList<>();
  final List<Gap> gaps = new ArrayList<>();
  private final Dialect dialect;

  EditedMigrations(Dialect dialect, List<MigrationFile> base, MigrationHistory history) {
    this.dialect = dialect;
    List<MigrationFile> once =
        base.stream().filter(each -> each.type() != MigrationFile.Type.REPEATABLE).toList();
    addEdits(once, history.edited());
    addWidened(once, history.widened());
  }

  /** {@code edits} has the new version of some of the base's migrations. */
  private void addEdits(List<MigrationFile> once, Map<MigrationFile, MigrationFile> edits) {
    int first = Iterables.indexOf(once, edits::containsKey);
    if (first < 0) {
      return;
    }
    SchemaModel before =
        replay(SchemaModel.builder(dialect).build(), once.subList(0, first)).model();
    List<MigrationFile> rest = once.subList(first, once.size());
    Outcome old = replay(before, rest);
    Outcome now = replay(before, Lists.transform(rest, each -> edits.getOrDefault(each, each)));
    Function<Effect, List<Object>> identity =
        effect -> List.of(effect.type(), effect.object().key(), effect.path());
    Set<List<Object>> known = old.effects().stream().map(identity).collect(toImmutableSet());
    now.effects().stream()
        .filter(each -> !known.contains(identity.apply(each)))
        .forEach(effects::add);
    Set<String> names = old.gaps().stream().map(Gap::name).collect(toImmutableSet());
    now.gaps().stream().filter(gap -> !names.contains(gap.name())).forEach(gaps::add);
  }

  /** Replays those that had the same conditions on a warehouse that has run all the others. */
  private void addWidened(List<MigrationFile> once, Map<MigrationFile, MigrationFile> widened) {
    ListMultimap<MigrationFile.RunConditions, MigrationFile> groups =
        Multimaps.index(
            widened.keySet(), each -> each.text().orElseThrow().identity().conditions());
    if (groups.keySet().size() > MOST_CONDITIONS) {
      gaps.add(
          Gap.onText(
              "changesets",
              widened.values().stream().map(MigrationFile::id).toList().toString(),
              "too many may now run where they did not, each under other conditions; review them, and accept this gap",
              widened.values().iterator().next().text().orElseThrow().locate(0)));
      return;
    }
    for (List<MigrationFile> group : Multimaps.asMap(groups).values()) {
      Set<MigrationFile> skipped = Set.copyOf(group);
      SchemaModel without =
          replay(
                  SchemaModel.builder(dialect).build(),
                  once.stream().filter(each -> !skipped.contains(each)).toList())
              .model();
      Outcome late =
          replay(without, group.stream().map(each -> widened.getOrDefault(each, each)).toList());
      // What a later migration uses is taken to exist, so creating it is refused only here.
      late.effects().stream()
          .filter(each -> each.type() != Effect.Type.REFUSED)
          .forEach(effects::add);
      late.gaps().stream().filter(gap -> !without.gaps().contains(gap)).forEach(gaps::add);
    }
  }

  private Outcome replay(SchemaModel start, List<MigrationFile> migrations) {
    List<MigrationFile.Text> texts = Lists.transform(migrations, each -> each.text().orElseThrow());
    Replayer replayer =
        Replayer.ofMigrations(
            dialect.grammar(),
            dialect.referee(),
            Replayer.withAssumedObjects(dialect.grammar(), dialect.referee(), start, texts));
    texts.forEach(replayer::run);
    return replayer.finish();
  }
}
