package dev.driftgate.sql.internal.read;

import dev.driftgate.model.Attribute;
import dev.driftgate.model.Kind;
import dev.driftgate.model.ObjectKey;
import dev.driftgate.model.SchemaObject;
import dev.driftgate.sql.AttributeReader;
import dev.driftgate.sql.Grammar;
import dev.driftgate.sql.Unreadable;
import dev.driftgate.sql.internal.catalog.Catalog;
import java.util.Optional;
import java.util.function.Consumer;

/**
 * What LIKE or CLONE does to a catalog.
 *
 * @param stated the new object with only the settings that the statement itself gives
 * @param role the role that the statement runs in, if that is known
 */
public record CopyCommand(
    Grammar grammar,
    ObjectKey original,
    SchemaObject stated,
    boolean isClone,
    CreateReader.Mode mode,
    Optional<ObjectKey> role)
    implements Consumer<Catalog> {
  @Override
  public void accept(Catalog catalog) {
    if (original.namespace().isContainer()) {
      container(catalog);
      return;
    }
    SchemaObject from = catalog.get(original);
    if (stated.kind().is(Kind.Trait.HOLDS_DATA)
        ? from.columns().isEmpty()
            || from.columns().stream()
                .anyMatch(column -> column.type().isEmpty() && column.generated().isEmpty())
        : !from.kind().equals(stated.kind())) {
      throw tooLittleKnown();
    }
    FileInterpreter.define(catalog, copyOf(from), mode, role);
  }

  private SchemaObject copyOf(SchemaObject from) {
    SchemaObject.Builder inherited = stated.toBuilder().columns(from.columns());
    inherited.seed(isClone ? from.seed().orElse(null) : null);
    grammar.copy(from, inherited, isClone);
    SchemaObject copy = inherited.build();
    for (Attribute<?> attribute : stated.kind().attributes()) {
      if (stated.declared(attribute).isPresent()) {
        copy = AttributeReader.assign(copy, attribute, stated.get(attribute));
      }
    }
    return copy;
  }

  /**
   * Clones a container. References among its contents point at the clones, as after a rename.
   * Queries stay as they are.
   *
   * @see <a href="https://docs.snowflake.com/en/user-guide/object-clone">Snowflake: Cloning
   *     considerations</a>
   */
  private void container(Catalog catalog) {
    if (mode == CreateReader.Mode.IF_NOT_EXISTS && catalog.has(stated.key())) {
      return;
    }
    if (!catalog.has(original)
        || catalog.contents(original).isEmpty()
        || original.equals(stated.key())) {
      throw tooLittleKnown();
    }
    Catalog clones = new Catalog(catalog.platform());
    catalog
        .contents(original)
        .forEach(content -> grammar.clonedWithContainer(content).ifPresent(clones::put));
    clones.rename(original, stated.name(), stated.location());
    FileInterpreter.define(catalog, copyOf(catalog.get(original)), mode, role);
    clones
        .objects()
        .forEach(
            clone ->
                FileInterpreter.define(catalog, clone, CreateReader.Mode.PLAIN, Optional.empty()));
    catalog.grants().cloned(original, stated.name(), clones::has);
  }

  private Unreadable tooLittleKnown() {
    return new Unreadable(
        "it copies " + original + ", whose definition does not say enough; declare it in full");
  }
}
