package dev.driftgate.diff;

import static com.google.common.collect.ImmutableSet.toImmutableSet;

import com.google.common.base.Suppliers;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import dev.driftgate.diff.shared.BackupNames;
import dev.driftgate.diff.shared.RowDiff;
import dev.driftgate.diff.shared.SecretPairing;
import dev.driftgate.model.Attachment;
import dev.driftgate.model.Attribute;
import dev.driftgate.model.Column;
import dev.driftgate.model.DataType;
import dev.driftgate.model.Facts;
import dev.driftgate.model.Grant;
import dev.driftgate.model.Kind;
import dev.driftgate.model.ObjectKey;
import dev.driftgate.model.ObjectName;
import dev.driftgate.model.SchemaModel;
import dev.driftgate.model.SchemaObject;
import dev.driftgate.model.Seed;
import dev.driftgate.model.Unset;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** Decides, object by object, what is created, dropped, altered or left alone. */
final class Differ {
  private final SchemaModel project;
  private final SchemaModel live;
  private final Predicate<ObjectKey> untouched;
  private final RenamedLiveObjects renamedLive;
  private final DiffNotices notices;
  private final ObjectAligner alignment;
  final ManagedScope managedScope;
  private final Supplier<UndefinedObjects> inProject;
  private final Supplier<UndefinedObjects> inLive;

  final ObjectPairs pairs;
  final Map<ObjectKey, SchemaObject> targets;
  final List<Change> changes = new ArrayList<>();

  Differ(
      SchemaModel project,
      SchemaModel live,
      Predicate<ObjectKey> untouched,
      RenamedLiveObjects renamedLive,
      ManagedScope managedScope,
      DiffNotices notices) {
    this.project = project;
    this.live = live;
    this.untouched = untouched;
    this.renamedLive = renamedLive;
    this.notices = notices;
    alignment = new ObjectAligner(project, live);
    pairs = ObjectPairs.of(project, renamedLive);
    targets = Maps.newHashMapWithExpectedSize(live.objects().size());
    this.managedScope = managedScope;
    inProject = Suppliers.memoize(() -> new UndefinedObjects(project, key -> key, key -> key));
    inLive =
        Suppliers.memoize(
            () ->
                new UndefinedObjects(
                    live,
                    renamedLive.objectRenames()::withContainers,
                    renamedLive.objectRenames()::after));
  }

  void run() {
    if (!project.isExact()) {
      withholdHalfQualified();
    }
    (managedScope.isUnlimited() ? pairs.wanted() : project.objects()).forEach(this::requireInScope);
    for (SchemaObject object : pairs.same()) {
      targets.put(
          object.key(),
          isManaged(object.key()) ? object : renamedLive.find(object.key()).orElseThrow());
    }
    pairs.current().forEach(object -> targets.put(object.key(), object));
    Set<ObjectKey> dropped = new HashSet<>();
    for (SchemaObject current : pairs.current()) {
      if (!BackupNames.isReserved(current.key()) && isDropped(current)) {
        drop(current.key());
        dropped.add(current.key());
      }
    }
    for (SchemaObject current : pairs.current()) {
      if (BackupNames.isReserved(current.key())
          && current.key().containers().stream().anyMatch(dropped::contains)) {
        drop(current.key());
      } else if (BackupNames.isLeftOver(current.key())) {
        notices.gap(
            current.key(),
            "a rebuild stopped halfway, and this may hold the only rows of the table that it is named after; check that table, then drop this one",
            current.location());
      }
    }
    for (SchemaObject wanted : pairs.wanted()) {
      if (isManaged(wanted.key()) && !BackupNames.isReserved(wanted.key())) {
        Optional<SchemaObject> current =
            renamedLive.find(wanted.key()).filter(object -> object.kind().equals(wanted.kind()));
        current.ifPresentOrElse(object -> compare(wanted, object), () -> absent(wanted));
      }
    }
    changes.sort(Comparator.comparing(Change::key));
  }

  /**
   * Whether the object may be changed: it is in scope, is not withheld, and has no accepted gap.
   */
  boolean isManaged(ObjectKey key) {
    return !untouched.test(key)
        && managedScope.covers(key)
        && (notices.withheld.isEmpty()
            || (!notices.withheld.contains(key)
                && key.containers().stream().noneMatch(notices.withheld::contains)));
  }

  boolean isLeftUntouched(Grant grant) {
    return !untouched.equals(Diff.NOTHING) && untouched.test(grant.key());
  }

  /** Whether this live object is out of scope, or is undeclared and may belong to someone else. */
  boolean isForeign(ObjectKey key) {
    return !managedScope.covers(key)
        || (project.find(key).isEmpty()
            && renamedLive.find(key).filter(this::mayBelongToOthers).isPresent());
  }

  /**
   * Reports a gap for a declaration that would be silently ignored, or would change an object that
   * the project does not manage.
   */
  private void requireInScope(SchemaObject wanted) {
    ObjectKey key = wanted.key();
    ObjectKey was = renamedLive.original(key).map(SchemaObject::key).orElse(key);
    if (untouched.test(key)) {
      return;
    }
    if (!was.equals(key) && !(managedScope.covers(was) && managedScope.covers(key))) {
      notices.withhold(
          key,
          was,
          "it is renamed into or out of what the manifest manages; widen the scope, or rename it by hand",
          wanted.location());
    } else if (!managedScope.covers(key) && !managedScope.excludes(key) && !wanted.isPartial()) {
      notices.gap(
          key,
          "it is outside the manifest's scope; add its schema there, or exclude it",
          wanted.location());
    } else if (takesReservedName(wanted)) {
      notices.gap(
          key,
          "its name is reserved for "
              + (BackupNames.isReserved(key)
                  ? "the backups that a rebuild leaves"
                  : "the records that a deploy keeps")
              + "; rename it, remove it or exclude it",
          wanted.location());
    } else if (key.namespace().isContainer()
        && !wanted.isPartial()
        && renamedLive
            .find(key)
            .filter(current -> !current.isPartial() && !current.kind().equals(wanted.kind()))
            .isPresent()) {
      notices.withhold(
          key,
          key,
          "it becomes another kind, which means dropping all that it holds; do that in a release of its own",
          wanted.location());
    }
  }

  /**
   * Whether the project wrongly declares a reserved name. A project that is a warehouse's state, or
   * a copy of live, may hold such a table.
   */
  private boolean takesReservedName(SchemaObject wanted) {
    return ManagedScope.isReserved(wanted.key())
        && !managedScope.isExcluded(wanted.key())
        && !project.isExact()
        && !project.isObserved()
        && project.history().isEmpty()
        && !renamedLive.find(wanted.key()).equals(Optional.of(wanted));
  }

  /** Whether the project relies on an object that it does not declare. */
  boolean isNamed(ObjectKey key) {
    return inProject.get().takesToExist(key);
  }

  /** Whether the project may declare this object in a form that could not be read. */
  boolean isUnreadInProject(ObjectKey key) {
    return !project.covers(key) || inProject.get().isUnread(key);
  }

  /** Whether the live read could not tell if this grant exists. */
  boolean isUnread(Grant grant) {
    return !live.gaps().isEmpty() && inLive.get().isUnread(grant);
  }

  /** Whether the project, itself read from a warehouse, could not tell if it has this grant. */
  boolean mayBeWanted(Grant grant) {
    return !project.gaps().isEmpty() && inProject.get().isUnread(grant);
  }

  /** Whether an object that neither side defines can still be there. */
  boolean mayExist(ObjectKey key) {
    return key.namespace().depth() < 3
        || inProject.get().isUnread(key)
        || inLive.get().isUnread(key)
        || isNamed(key)
        || !live.covers(key);
  }

  /**
   * Withholds objects whose names differ only in qualification: {@code S.T} on one side and {@code
   * D.S.T} on the other may be one table, or two.
   */
  private void withholdHalfQualified() {
    withholdHalfQualified(pairs.onlyProject(), pairs.onlyLive());
    withholdHalfQualified(pairs.onlyLive(), pairs.onlyProject());
  }

  private void withholdHalfQualified(List<SchemaObject> shorter, List<SchemaObject> longer) {
    Map<ObjectKey, SchemaObject> candidates = Maps.uniqueIndex(shorter, SchemaObject::key);
    for (SchemaObject object : longer) {
      List<String> parts = object.name().parts();
      for (int from = 1; from < parts.size(); from++) {
        SchemaObject match =
            candidates.get(
                object.key().withName(new ObjectName(parts.subList(from, parts.size()))));
        if (match != null) {
          notices.withhold(
              match.key(),
              object.key(),
              "it may be "
                  + object.name()
                  + " on the other side; qualify the name, or give a default database and schema",
              match.location());
        }
      }
    }
  }

  private boolean isDropped(SchemaObject current) {
    ObjectKey key = current.key();
    if (!isManaged(key) || current.isPartial() || !project.lists(current.kind())) {
      return false;
    }
    if (project.find(key).isEmpty() && mayBelongToOthers(current)) {
      return false;
    }
    return project
        .find(key)
        .map(wanted -> !wanted.kind().equals(current.kind()) && !wanted.isPartial())
        .orElseGet(
            () ->
                !isUnreadInProject(key)
                    && (project.isExact()
                        || current.fact(Facts.MANAGED_BY).isPresent()
                        || !isNamed(key)));
  }

  /** Whether an object that the project does not declare may belong to someone else. */
  private boolean mayBelongToOthers(SchemaObject object) {
    ObjectKey key = object.key();
    return managedScope.leavesToOthers(key, object.kind().keyword())
        || (!project.isExact()
            && !project.isObserved()
            && project.platform().isDefinedElsewhere(object))
        || managedScope.guardsOthersToo(object)
        || managedScope.shares(renamedLive.original(key).orElse(object).key())
        || key.containers().stream()
            .flatMap(container -> renamedLive.find(container).stream())
            .anyMatch(project.platform()::isMirror);
  }

  private void drop(ObjectKey key) {
    targets.remove(key);
    changes.add(
        new Change(Action.DROP, key, renamedLive.original(key), Optional.empty(), List.of()));
  }

  private void absent(SchemaObject wanted) {
    ObjectKey key = wanted.key();
    boolean free = renamedLive.find(key).isEmpty();
    if (free && inLive.get().isUnread(key)) {
      return;
    }
    if (free && !live.covers(key)) {
      notices.gap(
          key,
          "it is outside what the live side covers; read live again with this schema in scope",
          wanted.location());
    } else if (free && !live.lists(wanted.kind())) {
      notices.gap(
          key,
          "the live side was read without any "
              + wanted.kind()
              + "; read live again for this project",
          wanted.location());
    } else if (free && live.isObserved() && !project.platform().isListed(wanted)) {
      notices.gap(
          key,
          "no query shows whether it exists; exclude it, or accept this gap",
          wanted.location());
    } else if (wanted.isPartial()
        || (free && !project.isExact() && inLive.get().takesToExist(key))) {
      if (wanted.kind().is(Kind.Trait.ASSUMED)) {
        compare(wanted, implied(wanted));
      } else {
        notices.gap(
            key,
            "the live side uses it but does not define it; add its definition to the live side",
            wanted.location());
      }
    } else {
      SchemaObject target =
          wanted.constraints().isEmpty()
              ? wanted
              : wanted.toBuilder()
                  .constraints(
                      Lists.transform(
                          wanted.constraints(),
                          constraint -> alignment.spelledAsLive(constraint, wanted)))
                  .build();
      targets.put(key, target);
      changes.add(
          new Change(
              Action.CREATE,
              key,
              Optional.empty(),
              Optional.of(target),
              rows(target, Optional.empty())));
    }
  }

  /** An exact project is a state that a script has reached, and may no longer know its rows. */
  private List<Detail> rows(SchemaObject target, Optional<SchemaObject> current) {
    if (project.isExact()
        && Stream.concat(Stream.of(target), current.stream())
            .anyMatch(table -> table.seed().flatMap(Seed::unread).isPresent())) {
      return List.of();
    }
    RowDiff rows = RowDiff.between(project.platform(), target, current, live.isObserved());
    rows.obstacle().ifPresent(reason -> notices.gap(target.key(), reason, target.location()));
    return List.copyOf(rows.details());
  }

  /**
   * The assumed live form of an object that is named but not defined. It has default attributes,
   * except that those fixed at creation are the project's.
   */
  private static SchemaObject implied(SchemaObject wanted) {
    SchemaObject.Builder implied =
        SchemaObject.builder(wanted.kind(), wanted.name())
            .unknownClauses(wanted.isPartial() ? List.of() : wanted.unknownClauses());
    wanted.kind().attributes().stream()
        .filter(attribute -> attribute.alteration() == Attribute.Alteration.REPLACE)
        .forEach(attribute -> implied.copy(attribute, wanted));
    return implied.build();
  }

  /**
   * The settings that the project unsets, where live's files do not define the object and so cannot
   * tell if it has them.
   */
  List<Unset> unsetUnknown(SchemaObject wanted) {
    Optional<SchemaObject> current = renamedLive.find(wanted.key());
    if (!live.isAsWritten()
        || !wanted.isPartial()
        || !current.map(SchemaObject::isPartial).orElse(true)) {
      return List.of();
    }
    return wanted.unsets().stream()
        .filter(unset -> current.flatMap(unset::valueIn).isEmpty())
        .filter(unset -> current.filter(object -> object.unsets().contains(unset)).isEmpty())
        .toList();
  }

  /** Whether removing this setting loses and exposes nothing. */
  boolean isHarmless(Unset unset, Kind kind) {
    return kind.attribute(unset.name())
        .map(Attribute::isHarmless)
        .orElseGet(
            () ->
                project.platform().attachmentTypes().stream()
                    .filter(type -> type.keyword().equals(unset.name()))
                    .map(Attachment.Type::role)
                    .anyMatch(
                        role ->
                            role == Attachment.Role.LABELLED || role == Attachment.Role.REPEATED));
  }

  private void compare(SchemaObject declared, SchemaObject counterpart) {
    SchemaObject current = SecretPairing.pair(project.platform(), counterpart, declared);
    // An exact project is a complete state, so its UNSET statements add nothing to compare.
    SchemaObject wanted =
        project.isExact() && !declared.unsets().isEmpty()
            ? declared.toBuilder().unsets(List.of()).build()
            : declared;
    ObjectKey key = wanted.key();
    SchemaObject original = renamedLive.original(key).orElse(counterpart);
    requireSameManager(wanted, current);
    List<String> unseen = project.platform().unseen(wanted, current);
    if (!unseen.isEmpty()) {
      notices.gap(
          key,
          "the live side does not show its "
              + String.join(", ", unseen)
              + "; read it for this project with a role and warehouse that can, or leave that out",
          wanted.location());
    }
    for (Unset unset : unsetUnknown(wanted)) {
      if (!isHarmless(unset, wanted.kind())) {
        notices.gap(
            key,
            "the project unsets its "
                + unset
                + ", and the live side does not show whether it has one; declare the object there, or compare with the warehouse",
            wanted.location());
      }
    }
    if (wanted.columns().isEmpty() && PendingWrites.areFilledDifferently(wanted, current)) {
      notices.gap(
          key,
          "its query is edited, and does not name the columns that it gives; name each one, or accept this gap",
          wanted.location());
    }
    boolean moved = !original.name().equals(current.name());
    SchemaObject target =
        alignment.align(
            wanted, moved ? current.toBuilder().name(original.name()).build() : current);
    // Alignment may have copied a text from live that holds the marker of a changed secret.
    UnaryOperator<SchemaObject> unmarked =
        object ->
            counterpart.maskedValues().isEmpty()
                ? object
                : SecretPairing.unmarked(project.platform(), object);
    targets.put(key, unmarked.apply(target));
    ColumnRenames renames = renamedLive.columnRenames(key);
    List<Detail> rows = rows(target, Optional.of(current));
    if (!moved && renames.isEmpty() && target.equals(current)) {
      return;
    }
    List<Detail> details = new ArrayList<>();
    boolean renamed = !renamedLive.objectRenames().withContainers(original.key()).equals(key);
    if (renamed) {
      details.add(
          new Detail.OfObject(
              Detail.OfObject.Part.NAME,
              Optional.of(original.name().toString()),
              Optional.of(key.toString()),
              wanted.location()));
    }
    if (hasUnknownColumns(current, target)) {
      notices.gap(
          key,
          "the live side does not say what its columns are; use a source that lists them",
          wanted.location());
      target = target.toBuilder().columns(current.columns()).build();
    }
    details.addAll(ObjectDiff.between(project.platform(), current, target, renames));
    // An exact project is a state that a script has reached, and its hints are only comments.
    if (!project.isExact()
        && target.kind().is(Kind.Trait.HOLDS_DATA)
        && wanted.columns().stream().anyMatch(column -> column.fill().isPresent())) {
      details.addAll(
          new FillHints(project.platform(), original, renames, details)
              .of(wanted, current, target));
    }
    details.addAll(rows);
    details.addAll(ObjectDiff.secrets(current, target, live.isAsWritten(), project.isExact()));
    for (Detail detail : details) {
      if (isUnknown(detail)) {
        notices.gap(
            key,
            "a clause or type that Driftgate does not understand differs"
                + detail.path().map(path -> " on " + path).orElse("")
                + "; make that change by hand, then compare again",
            detail.location().or(wanted.location()));
      }
    }
    if (!details.isEmpty()) {
      changes.add(
          new Change(
              renamed ? Action.RENAME : Action.ALTER,
              key,
              Optional.of(original),
              Optional.of(unmarked.apply(target)),
              details));
    }
  }

  /**
   * A tool drops what its settings no longer declare, even if another file now does. One that is
   * known only by its syntax, and so has no name, may be any of its sort.
   */
  private void requireSameManager(SchemaObject wanted, SchemaObject current) {
    String now = wanted.fact(Facts.MANAGED_BY).orElse("");
    current
        .fact(Facts.MANAGED_BY)
        .filter(tool -> project.isAsWritten() && tool.contains(" ") && !tool.equals(now))
        .ifPresent(
            tool ->
                notices.gap(
                    wanted.key(),
                    "the "
                        + tool
                        + " no longer declares it, and may drop it when it is deployed; hand it over in the workspace, then accept this gap",
                    wanted.location()));
  }

  private static boolean hasUnknownColumns(SchemaObject current, SchemaObject target) {
    if (!target.kind().is(Kind.Trait.HOLDS_DATA)
        || current.columns().stream().anyMatch(column -> column.type().isPresent())) {
      return false;
    }
    Set<String> named = current.columns().stream().map(Column::name).collect(toImmutableSet());
    return target.columns().stream()
        .anyMatch(
            column ->
                column.type().isPresent() && (named.isEmpty() || named.contains(column.name())));
  }

  private static boolean isUnknown(Detail detail) {
    if (detail instanceof Detail.OfColumn column) {
      return column.aspect() == Detail.Aspect.UNKNOWN_CLAUSE
          || (column.aspect() == Detail.Aspect.TYPE
              && Stream.of(column.from(), column.to())
                  .anyMatch(side -> side.type().orElseThrow() instanceof DataType.Opaque));
    }
    return detail instanceof Detail.OfObject object
        && object.part() == Detail.OfObject.Part.UNKNOWN_CLAUSE;
  }
}
