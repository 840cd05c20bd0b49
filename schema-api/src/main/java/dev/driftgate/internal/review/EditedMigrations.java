package dev.driftgate.internal.review;

import static com.google.common.collect.ImmutableSet.toImmutableSet;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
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
 * opening the gate for an edit would let any statement through.
 */
final class EditedMigrations {
  final List<Effect> effects = new ArrayList<>();
  final List<Gap> gaps = new ArrayList<>();
  private final Dialect dialect;

  /** {@code edits} has the new version of some of the base's migrations. */
  EditedMigrations(
      Dialect dialect, List<MigrationFile> base, Map<MigrationFile, MigrationFile> edits) {
    this.dialect = dialect;
    List<MigrationFile> once =
        base.stream().filter(each -> each.type() != MigrationFile.Type.REPEATABLE).toList();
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
