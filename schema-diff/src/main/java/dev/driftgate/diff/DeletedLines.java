package dev.driftgate.diff;

import static com.google.common.collect.ImmutableSet.toImmutableSet;

import com.google.common.collect.Streams;
import dev.driftgate.model.Attribute;
import dev.driftgate.model.Column;
import dev.driftgate.model.Grant;
import dev.driftgate.model.Kind;
import dev.driftgate.model.ObjectKey;
import dev.driftgate.model.Platform;
import dev.driftgate.model.SchemaModel;
import dev.driftgate.model.SchemaObject;
import dev.driftgate.model.SqlText;
import dev.driftgate.model.Unset;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Tells a deleted line from one that was never written. On its own, a project leaves alone the
 * grants of a grantee that it does not name, and the inherited settings that it does not state. The
 * project that came before it shows which of those it has given up.
 */
public final class DeletedLines {
  private DeletedLines() {}

  /**
   * The project, with a revocation for each grant and an unset for each setting that {@code
   * previous} wrote and it no longer writes. The result can be compared with any live side, where
   * whatever neither project wrote still stays. Ownership is never revoked.
   *
   * @param previous the project before the change, such as a Git base. A read of a warehouse has no
   *     lines, and so adds nothing.
   */
  public static SchemaModel addTo(SchemaModel project, SchemaModel previous) {
    if (project.isExact() || project.isObserved() || previous.isObserved()) {
      return project;
    }
    // A comparison resolves renames, and keeps what a gap hides or another line still gives.
    Diff diff = Diff.between(project, previous);
    List<SchemaObject> unsetting =
        diff.currentObjects().stream()
            .flatMap(before -> withUnsets(before, diff).stream())
            .toList();
    return project.withRemovals(unsetting, revocations(diff));
  }

  private static List<Grant> revocations(Diff diff) {
    Stream<Grant> revoked =
        diff.changes().stream()
            .filter(change -> change.action() == Action.DROP)
            .flatMap(change -> change.grant().stream());
    return Stream.concat(revoked, diff.unmanagedGrants().stream()).toList();
  }

  /** The project's object with unsets, if it would keep a setting that only {@code before} has. */
  private static Optional<SchemaObject> withUnsets(SchemaObject before, Diff diff) {
    ObjectKey key = before.key();
    SchemaModel project = diff.project();
    Optional<SchemaObject> kept =
        diff.target(key).filter(after -> after.kind().equals(before.kind()));
    if (kept.isEmpty() || !diff.isManaged(key) || project.find(key).equals(Optional.of(before))) {
      return Optional.empty();
    }
    return project
        .find(key)
        .or(() -> withNoLines(before, diff))
        .flatMap(
            wanted -> {
              List<Unset> unsets =
                  Stream.concat(settings(before, project.platform()), comments(before, wanted))
                      .filter(unset -> unset.valueIn(wanted).isEmpty() && !isStated(unset, wanted))
                      .filter(
                          unset -> unset.valueIn(kept.get()).isPresent() || isSecret(unset, before))
                      .filter(unset -> !project.platform().setsForDependents(unset, key, project))
                      .toList();
              SchemaObject.Builder more = wanted.toBuilder();
              unsets.forEach(more::unset);
              return unsets.isEmpty() ? Optional.empty() : Optional.of(more.build());
            });
  }

  /**
   * An object of which the project no longer states anything, but which is taken to exist: it was
   * only altered, or it is a container, role or the like that the project still names.
   */
  private static Optional<SchemaObject> withNoLines(SchemaObject before, Diff diff) {
    return diff.isUnreadInProject(before.key())
            || !(before.isPartial()
                || (before.kind().is(Kind.Trait.ASSUMED) && !diff.isForeign(before.key())))
        ? Optional.empty()
        : Optional.of(
            SchemaObject.builder(before.kind(), before.key())
                .partial(true)
                .location(before.location())
                .build());
  }

  /** An unset for each of the object's settings that a statement can take off. */
  private static Stream<Unset> settings(SchemaObject object, Platform platform) {
    return Streams.concat(
        object.kind().attributes().stream()
            .filter(attribute -> attribute.alteration() != Attribute.Alteration.REPLACE)
            .flatMap(attribute -> settings(attribute, object, platform)),
        object.attachments().stream()
            .filter(attachment -> attachment.column().isEmpty())
            .map(
                attachment ->
                    new Unset(
                        attachment.type().keyword(),
                        Optional.of(attachment.label()).filter(label -> !label.isEmpty()),
                        attachment.attached())),
        object.unknownClauses().stream()
            .map(SqlText::canonical)
            .filter(clause -> clause.contains(" ="))
            .map(clause -> Unset.of(clause.substring(0, clause.indexOf(" =")))));
  }

  private static Stream<Unset> settings(
      Attribute<?> attribute, SchemaObject object, Platform platform) {
    Optional<?> value = object.declared(attribute);
    if (value.orElse(null) instanceof Map<?, ?> properties) {
      return properties.keySet().stream()
          .map(String.class::cast)
          .filter(key -> !platform.setsProperty(key))
          .map(key -> Unset.of(attribute.name(), key));
    }
    return value.isEmpty()
            || (attribute.omission() == Attribute.Omission.CREATE_ONLY && !attribute.isSecret())
        ? Stream.empty()
        : Stream.of(Unset.of(attribute.name()));
  }

  /** An unset for each column comment, where the project's columns come from a query. */
  private static Stream<Unset> comments(SchemaObject before, SchemaObject wanted) {
    Set<String> stated =
        wanted.columns().stream()
            .filter(column -> column.type().isPresent() || !column.comment().isEmpty())
            .map(Column::name)
            .collect(toImmutableSet());
    return before.columns().stream()
        .filter(column -> !column.comment().isEmpty() && !stated.contains(column.name()))
        .map(Unset::commentOf);
  }

  /** Whether the object states the attribute, though only as its default. */
  private static boolean isStated(Unset unset, SchemaObject object) {
    return unset.key().isEmpty()
        && object.kind().attribute(unset.name()).flatMap(object::declared).isPresent();
  }

  /** A secret stays in the warehouse although a comparison's target lacks it. */
  private static boolean isSecret(Unset unset, SchemaObject object) {
    return object.kind().attribute(unset.name()).filter(Attribute::isSecret).isPresent();
  }
}
