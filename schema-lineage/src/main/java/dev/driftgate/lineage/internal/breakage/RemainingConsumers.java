package dev.driftgate.lineage.internal.breakage;

import static com.google.common.collect.ImmutableSet.toImmutableSet;

import com.google.common.base.Suppliers;
import com.google.common.collect.ImmutableSet;
import dev.driftgate.diff.Diff;
import dev.driftgate.lineage.QueryLanguage;
import dev.driftgate.lineage.QueryRules;
import dev.driftgate.lineage.internal.graph.ConsumerNode;
import dev.driftgate.lineage.internal.trace.QueryBinder;
import dev.driftgate.model.Consumers;
import dev.driftgate.model.Location;
import dev.driftgate.model.ObjectKey;
import dev.driftgate.model.OutsideConsumer;
import dev.driftgate.model.SchemaObject;
import dev.driftgate.sql.Cursor;
import dev.driftgate.sql.Grammar;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** The objects and outside consumers that will exist after a plan. */
final class RemainingConsumers {
  private final Diff diff;
  private final Consumers known;
  private final Supplier<Consumers> outside = Suppliers.memoize(this::withShares);
  private final Supplier<Set<String>> liveStatements;

  /** {@code script} says that the plan is a hand-written script, which edits no file. */
  RemainingConsumers(Diff diff, Consumers known, boolean script) {
    this.diff = diff;
    // Use the project's own file statements. A rollback restores earlier files, whose statements
    // are not known.
    this.known =
        script
            ? known
            : known.with(
                Consumers.Origin.FILES,
                Consumers.Listing.of(statements(diff.project().consumers()).toList()));
    liveStatements =
        Suppliers.memoize(
            () ->
                statements(script ? known : diff.live().consumers())
                    .map(this::tokens)
                    .collect(toImmutableSet()));
  }

  /** False only if there is certainly no consumer. This builds no index. */
  boolean mayExist() {
    QueryRules rules = ((QueryLanguage) diff.project().platform()).queries();
    return !outside().all().isEmpty()
        || Stream.concat(diff.project().objects().stream(), diff.currentObjects().stream())
            .anyMatch(
                object ->
                    !object.references().isEmpty()
                        || !object.mentions().isEmpty()
                        || !object.dependsOn().isEmpty()
                        || !rules.bodies(object).isEmpty());
  }

  /**
   * The remaining objects. Live objects that dbt builds are left out, since its next run replaces
   * them.
   */
  List<SchemaObject> objects() {
    Set<ObjectKey> owned = ImmutableSet.copyOf(known.ownedKeys());
    List<SchemaObject> remaining = new ArrayList<>();
    diff.project().objects().forEach(object -> diff.target(object.key()).ifPresent(remaining::add));
    for (SchemaObject object : diff.undeclaredObjects()) {
      if (!owned.contains(object.key()) && !owned.contains(object.key().withoutSignature())) {
        diff.target(object.key()).ifPresent(remaining::add);
      }
    }
    return remaining;
  }

  Consumers outside() {
    return outside.get();
  }

  /** The recipients of a share may read any column of what it holds today. */
  private Consumers withShares() {
    List<OutsideConsumer> shares = new ArrayList<>();
    ((QueryLanguage) diff.live().platform())
        .queries()
        .sharedRelations(diff.live())
        .forEach(
            (share, relations) -> {
              Optional<SchemaObject> after = diff.target(diff.keyAfterRenames(share));
              if (after.isPresent() || diff.live().find(share).isEmpty()) {
                shares.add(
                    OutsideConsumer.reading(
                        "SHARE",
                        share.name().toString(),
                        Optional.empty(),
                        relations.stream().map(OutsideConsumer.Read::anyColumn).toList(),
                        after.map(SchemaObject::location).orElse(Location.NONE)));
              }
            });
    return known.with(Consumers.Origin.SHARES, Consumers.Listing.of(shares));
  }

  /**
   * Whether the reader is a file statement that is new or edited. This is false if live is a
   * warehouse or snapshot, which has no statements to compare with.
   */
  boolean isEdited(ConsumerNode reader) {
    return reader
        .outside
        .filter(consumer -> consumer.isStatement() && !liveStatements.get().isEmpty())
        .filter(statement -> !liveStatements.get().contains(tokens(statement)))
        .isPresent();
  }

  private static Stream<OutsideConsumer> statements(Consumers consumers) {
    return consumers.from(Consumers.Origin.FILES).stream()
        .flatMap(listing -> listing.consumers().stream());
  }

  private String tokens(OutsideConsumer statement) {
    Grammar grammar = ((QueryLanguage) diff.project().platform()).grammar();
    return QueryBinder.text(
        Cursor.over(grammar.lexicon(), statement.query().orElseThrow(), Location.NONE));
  }
}
