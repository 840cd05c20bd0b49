package dev.driftgate.snowflake.internal.live;

import com.google.common.collect.Lists;
import com.google.common.graph.Traverser;
import dev.driftgate.diff.Action;
import dev.driftgate.diff.Change;
import dev.driftgate.diff.Detail;
import dev.driftgate.diff.Diff;
import dev.driftgate.model.Attribute;
import dev.driftgate.model.Column;
import dev.driftgate.model.Kind;
import dev.driftgate.model.ObjectKey;
import dev.driftgate.model.SchemaObject;
import dev.driftgate.model.Strategy;
import dev.driftgate.snowflake.SnowflakeKinds;
import dev.driftgate.snowflake.internal.describe.UnseenAttributes;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * Picks the objects with parameters that a plan, or its rollback, may rebuild or replace. It errs
 * towards too many: an extra object costs a query, but a missed one causes a gap.
 */
final class RecreateCandidates {
  private RecreateCandidates() {}

  /** Returns the candidates, each under both its live name and its new name. */
  static Set<ObjectKey> in(Diff diff) {
    Set<ObjectKey> candidates = new HashSet<>();
    List<Change> alterations =
        diff.changes().stream()
            .filter(change -> change.key().namespace().depth() == 3 && !change.details().isEmpty())
            .toList();
    for (Change change : alterations) {
      if (diff.project().strategyFor(change.name()) != Strategy.IN_PLACE
          || !change.details().stream().allMatch(detail -> isInPlace(detail, change.kind()))) {
        add(diff, change.key(), candidates);
      }
    }
    // A view may be replaced when its sources change. Its only parameter schedules its metrics.
    Traverser<ObjectKey> readers =
        Traverser.forGraph(key -> Lists.transform(diff.dependents(key), SchemaObject::key));
    for (ObjectKey key : readers.breadthFirst(Lists.transform(alterations, Change::key))) {
      if (diff.current(key)
          .filter(
              view -> !view.kind().is(Kind.Trait.HOLDS_DATA) && UnseenAttributes.isMeasured(view))
          .isPresent()) {
        add(diff, key, candidates);
      }
    }
    return candidates;
  }

  private static void add(Diff diff, ObjectKey key, Set<ObjectKey> candidates) {
    diff.original(key)
        .filter(live -> UnseenAttributes.hasParameters(live.kind()))
        .ifPresent(live -> candidates.addAll(List.of(key, live.key())));
  }

  /** Whether ALTER can certainly both make this change and undo it. */
  private static boolean isInPlace(Detail detail, Kind kind) {
    if (detail instanceof Detail.OfColumn column) {
      return column.aspect() == Detail.Aspect.COMMENT
          || (column.aspect() == Detail.Aspect.FILL && column.action() == Action.CREATE)
          || (column.is(Action.CREATE)
              && isPlain(column.to())
              && !column.column().isNested()
              && kind.equals(SnowflakeKinds.TABLE));
    }
    if (detail instanceof Detail.OfAttribute value) {
      return value.declaration().alteration() != Attribute.Alteration.REPLACE;
    }
    return detail instanceof Detail.OfAttachment
        || detail instanceof Detail.OfRows
        || detail.action() == Action.RENAME
        || (detail instanceof Detail.OfConstraint && kind.equals(SnowflakeKinds.TABLE));
  }

  private static boolean isPlain(Column column) {
    return column.nullable()
        && column.defaultValue().isEmpty()
        && column.generated().isEmpty()
        && column.identity().isEmpty();
  }
}
