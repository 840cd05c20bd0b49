package dev.driftgate.internal.extract;

import com.google.common.collect.ImmutableSet;
import dev.driftgate.Dialect;
import dev.driftgate.internal.template.Templates;
import dev.driftgate.internal.template.text.Variables;
import dev.driftgate.model.Location;
import dev.driftgate.model.ObjectKey;
import dev.driftgate.model.SchemaException;
import dev.driftgate.model.SchemaModel;
import dev.driftgate.model.SchemaObject;
import dev.driftgate.shared.io.SourceFiles;
import dev.driftgate.sql.Source;
import dev.driftgate.sql.Statement;
import dev.driftgate.sql.StatementSplitter;
import dev.driftgate.sql.shared.interpreter.Interpreter;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;

/**
 * Recognises a file that an extraction could have written, as opposed to a seed, script or
 * migration.
 */
public final class ExtractedFile {
  private static final ImmutableSet<String> DEFINING =
      ImmutableSet.of("CREATE", "ALTER", "COMMENT", "GRANT", "REVOKE");

  private ExtractedFile() {}

  /** A renderer with no variables and no includes, since an extracted file needs neither. */
  public static Templates templates(Dialect dialect) {
    return new Templates(
        dialect.grammar().lexicon(), new Variables(Map.of()), false, name -> Optional.empty());
  }

  /**
   * The object whose file this is. Empty unless it does nothing but define one object, and lies at
   * that object's place.
   *
   * @param path where it lies in its project, with slashes
   */
  public static Optional<ObjectKey> objectOf(Dialect dialect, Path file, String path) {
    try {
      Source source = templates(dialect).render(SourceFiles.source(file));
      StatementSplitter splitter = new StatementSplitter(dialect.grammar(), source);
      for (Optional<Statement> next = splitter.next(); next.isPresent(); next = splitter.next()) {
        if (!DEFINING.contains(next.get().tokens().get(0).keyword())) {
          return Optional.empty();
        }
      }
      Interpreter interpreter = new Interpreter(dialect, dialect.grammar());
      interpreter.read(source);
      SchemaModel model = interpreter.finish(Location.NONE);
      return model.objects().stream()
          .findFirst()
          .filter(object -> model.objects().size() == 1 && model.gaps().isEmpty())
          .filter(object -> !object.isPartial() && FileLayout.isFileOf(object, path))
          .map(SchemaObject::key);
    } catch (SchemaException notOurs) {
      return Optional.empty();
    }
  }
}
