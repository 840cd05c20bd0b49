package dev.driftgate.diff;

import static com.google.common.collect.ImmutableSet.toImmutableSet;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Maps;
import dev.driftgate.diff.shared.BackupNames;
import dev.driftgate.diff.shared.RecordTableNames;
import dev.driftgate.diff.shared.SecretPairing;
import dev.driftgate.model.Attribute;
import dev.driftgate.model.Column;
import dev.driftgate.model.Facts;
import dev.driftgate.model.Kind;
import dev.driftgate.model.ObjectKey;
import dev.driftgate.model.SchemaModel;
import dev.driftgate.model.SchemaObject;
import dev.driftgate.model.Unset;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Finds what still differs between the project and live's objects once every change is made.
 *
 * <p>A warehouse does not show what acted only at creation, and sets many attributes itself, so
 * most of this is looked for only where both sides are {@linkplain SchemaModel#isAsWritten as
 * written}.
 */
final class UnappliedDiff {
  private final SchemaModel project;
  private final SchemaModel live;
  private final RenamedLiveObjects renamedLive;
  private final Differ differ;
  private final ObjectAligner reverse;
  private final boolean bothWritten;
  private final List<Unapplied> found = new ArrayList<>();

  /** {@code differ} must already have run. */
  UnappliedDiff(
      SchemaModel project, SchemaModel live, RenamedLiveObjects renamedLive, Differ differ) {
    this.project = project;
    this.live = live;
    this.renamedLive = renamedLive;
    this.differ = differ;
    reverse = new ObjectAligner(project, project);
    bothWritten = project.isAsWritten() && live.isAsWritten();
  }

  /** The unapplied differences, sorted by name. */
  List<Unapplied> find() {
    if (project.isExact() || project.isObserved()) {
      return List.of();
    }
    differ.pairs.same().stream()
        .filter(object -> differ.managedScope.isExcluded(object.key()))
        .forEach(this::declared);
    differ.pairs.wanted().forEach(this::declared);
    if (bothWritten) {
      differ.pairs.onlyLive().forEach(this::undeclared);
    }
    return ImmutableList.sortedCopyOf(Comparator.comparing(each -> each.object().key()), found);
  }

  private void declared(SchemaObject wanted) {
    ObjectKey key = wanted.key();
    Optional<SchemaObject> current =
        renamedLive.find(key).filter(object -> object.kind().equals(wanted.kind()));
    if (differ.managedScope.isExcluded(key)) {
      found.add(Unapplied.of(wanted, "the manifest excludes it, so it is not compared"));
    } else if (ManagedScope.isReserved(key)) {
      // Any other declaration of such a name is a gap.
      if (project.isAsWritten() && current.equals(Optional.of(wanted))) {
        found.add(Unapplied.of(wanted, "its name is reserved, so it is never changed"));
      }
    } else if (wanted.isPartial() && !differ.managedScope.covers(key)) {
      found.add(Unapplied.of(wanted, "it is outside the manifest's scope, so it is not altered"));
    } else if (differ.isManaged(key) && differ.targets.containsKey(key)) {
      SchemaObject target = differ.targets.get(key);
      unsets(wanted, target);
      for (String constraint : wanted.fact(Facts.DISCARDED).orElse(List.of())) {
        found.add(
            Unapplied.of(
                wanted,
                "the platform accepts "
                    + constraint
                    + " and does not create it; remove its options to get the key"));
      }
      current.ifPresent(
          object ->
              compare(wanted, SecretPairing.pair(project.platform(), object, wanted), target));
    }
  }

  private void unsets(SchemaObject wanted, SchemaObject target) {
    List<Unset> unknown = differ.unsetUnknown(wanted);
    for (Unset unset : wanted.unsets()) {
      Optional<String> kept = unset.valueIn(target);
      Detail detail =
          new Detail.OfObject(
              Detail.OfObject.Part.UNSET, kept, Optional.of(unset.toString()), wanted.location());
      if (kept.isPresent()) {
        found.add(Unapplied.of(wanted, detail, "the platform does not take it off by UNSET"));
      } else if (unknown.contains(unset) && differ.isHarmless(unset, wanted.kind())) {
        found.add(Unapplied.of(wanted, detail, "the live side does not show that it is set"));
      }
    }
  }

  private void compare(SchemaObject wanted, SchemaObject current, SchemaObject target) {
    if (!live.isObserved() && !wanted.isPartial() && !current.isPartial()) {
      atCreation(wanted, current);
    }
    if (bothWritten && !target.equals(wanted)) {
      keptFromLive(wanted, target);
      columnOrder(wanted, current, target);
    }
  }

  /**
   * Reports differences in attributes that act only at creation. On a side that is not as written,
   * a missing value is unknown, and not the default.
   */
  private void atCreation(SchemaObject wanted, SchemaObject current) {
    for (Attribute<?> attribute : wanted.kind().attributes()) {
      if (attribute.omission() == Attribute.Omission.CREATE_ONLY
          && !attribute.isSecret()
          && (project.isAsWritten() || wanted.declared(attribute).isPresent())
          && (live.isAsWritten() || current.declared(attribute).isPresent())) {
        add(
            wanted,
            ObjectDiff.between(attribute, current, wanted),
            "it takes effect only when the object is created");
      } else if (attribute.isSecret()
          && bothWritten
          && wanted.declared(attribute).isEmpty()
          && !ObjectDiff.isUnset(attribute, wanted)) {
        ObjectDiff.between(attribute, current, wanted)
            .forEach(detail -> found.add(Unapplied.of(wanted, detail, whyKept(detail))));
      }
    }
  }

  /**
   * Reports the values that are kept because the project leaves them out. Alignment copies both
   * those and equivalent spellings from live. Aligning in the other direction undoes only the
   * spellings, so the kept values remain as differences.
   */
  private void keptFromLive(SchemaObject wanted, SchemaObject target) {
    for (Detail detail :
        ObjectDiff.between(
            project.platform(), reverse.align(target, wanted), wanted, ColumnRenames.NONE)) {
      if (!isSetByPlatform(detail)) {
        found.add(Unapplied.of(wanted, detail, whyKept(detail)));
      }
    }
  }

  /**
   * Whether the detail is a property that the platform added. A file copied from a warehouse states
   * such properties.
   */
  private boolean isSetByPlatform(Detail detail) {
    return detail.after().isEmpty()
        && detail instanceof Detail.OfAttribute setting
        && setting.property().filter(project.platform()::setsProperty).isPresent();
  }

  private static String whyKept(Detail detail) {
    return detail.after().isEmpty()
        ? "the project leaves it out, which keeps it as it is live"
        : "what is live already meets it, and is kept";
  }

  /**
   * Reports column order that no statement can change. New columns are left out, since the change
   * already lists them.
   */
  private void columnOrder(SchemaObject wanted, SchemaObject current, SchemaObject target) {
    if (!wanted.kind().is(Kind.Trait.HOLDS_DATA) || wanted.kind().is(Kind.Trait.ORDERED_COLUMNS)) {
      return;
    }
    Set<String> declared = names(wanted);
    Set<String> present = names(current);
    List<Column> shared =
        target.columns().stream()
            .filter(column -> declared.contains(column.name()) && present.contains(column.name()))
            .toList();
    Map<String, Column> byName = Maps.uniqueIndex(shared, Column::name);
    List<Column> reordered =
        declared.stream().flatMap(name -> Optional.ofNullable(byName.get(name)).stream()).toList();
    add(
        wanted,
        new ColumnDiff(project.platform(), ColumnRenames.NONE)
            .between(
                target.toBuilder().columns(shared).build(),
                target.toBuilder().columns(reordered).build()),
        "no statement moves a column of this kind of table");
  }

  private static Set<String> names(SchemaObject table) {
    return table.columns().stream().map(Column::name).collect(toImmutableSet());
  }

  /** Reports a live object that the project does not declare, and that is not dropped. */
  private void undeclared(SchemaObject current) {
    ObjectKey key = current.key();
    if (!differ.targets.containsKey(key)
        || !differ.isManaged(key)
        || differ.isUnreadInProject(key)
        || BackupNames.isReserved(key)
        || RecordTableNames.isSchema(key)
        || differ.managedScope.keepsHistory(key)
        || differ.managedScope.isBuiltByOthers(key)) {
      return;
    }
    if (current.kind().is(Kind.Trait.ASSUMED) && (current.isPartial() || differ.isNamed(key))) {
      // Naming the object is the same as declaring it with no clauses.
      SchemaObject named = SchemaObject.builder(current.kind(), key).build();
      add(
          current,
          ObjectDiff.between(
              project.platform(), reverse.align(current, named), named, ColumnRenames.NONE),
          "the project does not declare the object, which keeps it as it is live");
    } else {
      found.add(
          Unapplied.of(
              current,
              differ.isNamed(key)
                  ? "only live declares it, but the project uses it, so it is not dropped"
                  : "only live declares it, but it may belong to others, so it is not dropped"));
    }
  }

  private void add(SchemaObject object, List<Detail> details, String reason) {
    details.forEach(detail -> found.add(Unapplied.of(object, detail, reason)));
  }
}
