package dev.driftgate.verification;

import static com.google.common.collect.ImmutableList.toImmutableList;

import com.google.common.collect.ImmutableList;
import dev.driftgate.Dialect;
import dev.driftgate.model.Attribute;
import dev.driftgate.model.Kind;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.stream.Stream;

/**
 * One object before and after an edit of {@code attribute}, generated from the declarations.
 *
 * @param formerName another quoted name for the object, which fits on a hint's line
 */
record AttributeEdit(Attribute<?> attribute, Specimen live, Specimen project, String formerName) {
  private enum Way {
    ADD,
    CHANGE,
    REMOVE,
    /** Other attributes are present too, and some of them are edited. */
    AMONG_OTHERS,
    /** Every other attribute is present, and must survive the edit. */
    AMONG_ALL
  }

  /** {@code -Ddriftgate.seed=N} draws other values. */
  private static final long SEED = Long.getLong("driftgate.seed", 1);

  /** Each way of editing each attribute of each kind of each dialect. */
  static final ImmutableList<AttributeEdit> ALL =
      Fixtures.dialects().stream()
          .flatMap(dialect -> dialect.kinds().stream().flatMap(kind -> editsOf(dialect, kind)))
          .collect(toImmutableList());

  private static Stream<AttributeEdit> editsOf(Dialect dialect, Kind kind) {
    return kind.attributes().stream()
        .flatMap(
            attribute -> Stream.of(Way.values()).map(way -> draw(dialect, kind, attribute, way)));
  }

  private static AttributeEdit draw(Dialect dialect, Kind kind, Attribute<?> edited, Way way) {
    // Seeded by names, so that a new declaration leaves the other cases as they are.
    Random random = new Random(SEED * 1_000_003 + (kind + "/" + edited + way).hashCode());
    Clauses clauses = new Clauses(dialect, kind, random);
    boolean alone = SyntaxNote.of(dialect, kind, edited).says("alone");
    boolean mixed = way == Way.AMONG_OTHERS && !alone;
    Map<Attribute<?>, Clause> live = new HashMap<>();
    Map<Attribute<?>, Clause> project = new HashMap<>();
    for (Attribute<?> attribute : kind.attributes()) {
      SyntaxNote note = SyntaxNote.of(dialect, kind, attribute);
      boolean required = note.says("required");
      boolean joins =
          !alone
              && !note.says("alone")
              && (way == Way.AMONG_ALL || (mixed && random.nextInt(kind.attributes().size()) < 4));
      if (!attribute.equals(edited) && !required && !joins) {
        continue;
      }
      Optional<Clause> first = clauses.drawOtherThan(attribute, attribute.defaultValue());
      List<Optional<Clause>> sides = List.of(first, first);
      if (attribute.equals(edited) || (joins && mixed && random.nextBoolean())) {
        Way chosen = required ? Way.CHANGE : mixed ? Way.values()[random.nextInt(3)] : way;
        sides =
            switch (chosen) {
              case ADD -> List.of(Optional.empty(), first);
              case REMOVE -> List.of(first, Optional.empty());
              case CHANGE, AMONG_OTHERS, AMONG_ALL ->
                  List.of(first, clauses.drawOtherThan(attribute, first.map(Clause::meaning)));
            };
      }
      sides.get(0).ifPresent(clause -> live.put(attribute, clause));
      sides.get(1).ifPresent(clause -> project.put(attribute, clause));
    }
    String name = clauses.quote(clauses.name(kind.namespace(), "s"));
    String columns = clauses.columns();
    return new AttributeEdit(
        edited,
        new Specimen(dialect, kind, name, columns, live),
        new Specimen(dialect, kind, name, columns, project),
        Stream.generate(() -> clauses.quote(clauses.name(kind.namespace(), "s")))
            .filter(other -> !other.contains("\n"))
            .findFirst()
            .orElseThrow());
  }

  Dialect dialect() {
    return live.dialect();
  }

  Kind kind() {
    return live.kind();
  }

  /** The side that states the attribute. */
  Specimen specimen() {
    return project.clause(attribute).isPresent() ? project : live;
  }

  /** Whether, by the declaration, the project asks for another value than live has. */
  boolean matters() {
    boolean leftToThePlatform =
        project.clause(attribute).isEmpty()
            && (attribute.omission() == Attribute.Omission.INHERITED
                || live.isAccount()
                || SyntaxNote.of(dialect(), kind(), attribute).says("open"));
    return attribute.omission() != Attribute.Omission.CREATE_ONLY
        && !leftToThePlatform
        && !meaning(live).equals(meaning(project));
  }

  private Optional<Object> meaning(Specimen side) {
    return side.clause(attribute).map(Clause::meaning).or(attribute::defaultValue);
  }

  @Override
  public String toString() {
    return "%s %s/%s\n-- live\n%s-- project\n%s-- former name %s"
        .formatted(dialect().name(), kind(), attribute, live, project, formerName);
  }
}
