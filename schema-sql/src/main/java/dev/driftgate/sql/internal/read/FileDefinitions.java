package dev.driftgate.sql.internal.read;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Iterables;
import com.google.common.collect.Multimaps;
import dev.driftgate.model.Gap;
import dev.driftgate.model.OutsideConsumer;
import dev.driftgate.model.Problem;
import dev.driftgate.model.SchemaException;
import dev.driftgate.model.SchemaObject;
import dev.driftgate.model.Skipped;
import dev.driftgate.sql.internal.catalog.Command;
import dev.driftgate.sql.internal.catalog.GrantLog;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/** What one file, or a whole series of migrations, contributes to a model. */
public record FileDefinitions(
    List<Definition> objects,
    GrantLog grants,
    List<Collection<Command>> commands,
    Map<List<Object>, SchemaObject> asSelected,
    List<Gap> gaps,
    List<Skipped> skipped,
    List<OutsideConsumer> statements,
    Set<String> notebooks,
    List<Problem> problems) {
  /**
   * An object as the file leaves it, and as its CREATE made it.
   *
   * @param precaution whether it is a container that is only made sure of, with no settings
   * @param conditional whether it is created only if it does not exist
   * @param normalized the object as a model of it alone has it, if that was worked out
   */
  record Definition(
      SchemaObject object,
      SchemaObject created,
      boolean precaution,
      boolean conditional,
      Optional<SchemaObject> normalized) {}

  /** The result of a file that has been read to its end. */
  public static FileDefinitions of(FileInterpreter file) {
    return of(file, object -> Optional.empty());
  }

  /**
   * As {@link #of(FileInterpreter)}, and normalises each object whose form no other table decides.
   */
  public static FileDefinitions normalizing(
      FileInterpreter file, UnaryOperator<SchemaObject> normalizer) {
    return of(
        file,
        object -> {
          try {
            return object.constraints().stream().anyMatch(key -> key.parent().isPresent())
                ? Optional.empty()
                : Optional.of(normalizer.apply(object));
          } catch (SchemaException e) {
            // Another file may yet mend it. If none does, the model reports it.
            return Optional.empty();
          }
        });
  }

  private static FileDefinitions of(
      FileInterpreter file, Function<SchemaObject, Optional<SchemaObject>> normalize) {
    List<Definition> objects = new ArrayList<>(file.catalog.objects().size());
    for (SchemaObject object : file.catalog.objects()) {
      SchemaObject created = file.asCreated.getOrDefault(object.key(), object);
      objects.add(
          new Definition(
              object,
              created,
              file.precautions.contains(object.key())
                  && object.equals(created)
                  && object.unsets().isEmpty(),
              file.conditional.contains(object.key()),
              normalize.apply(object)));
    }
    return new FileDefinitions(
        objects,
        file.catalog.log(),
        file.waiting.isEmpty() && file.unordered.isEmpty()
            ? List.of()
            : ImmutableList.copyOf(
                Iterables.concat(
                    file.waiting.asMap().values(),
                    Multimaps.index(file.unordered, Command::subject).asMap().values())),
        Map.copyOf(file.asSelected),
        List.copyOf(file.gaps),
        List.copyOf(file.skipped.finish()),
        List.copyOf(file.consumers.finish()),
        ImmutableSet.copyOf(file.notebooks),
        List.copyOf(file.problems));
  }

  /** Whether several models can take it. A command holds its parser, which only one may use. */
  public boolean isReusable() {
    return commands.isEmpty() && notebooks.isEmpty();
  }
}
