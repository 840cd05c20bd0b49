package dev.driftgate.internal.tools.support;

import dev.driftgate.Dialect;
import dev.driftgate.model.Namespace;
import dev.driftgate.model.ObjectName;
import dev.driftgate.shared.layout.FileSettings;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * The default database and schema of a tool's connection, as its settings write them. A value that
 * is no name, such as {@code <your-schema>}, counts as absent.
 */
public record DefaultNames(Dialect dialect, Optional<String> database, Optional<String> schema) {
  private static final Pattern NAME =
      Pattern.compile("[\\p{L}\\w][\\p{L}\\w$-]*+|\"[^\"]++\"|`[^`]++`");

  /** The names that are given, else those in the URL. Nothing else of the URL is kept. */
  public static DefaultNames of(
      Dialect dialect, Optional<String> database, Optional<String> schema, Optional<String> url) {
    return new DefaultNames(
        dialect,
        database.filter(NAME.asMatchPredicate()).or(() -> inUrl(dialect, Namespace.DATABASE, url)),
        schema.filter(NAME.asMatchPredicate()).or(() -> inUrl(dialect, Namespace.SCHEMA, url)));
  }

  private static Optional<String> inUrl(
      Dialect dialect, Namespace namespace, Optional<String> url) {
    return dialect.toolDialect().urlParameters(namespace).stream()
        .map(name -> Pattern.compile("(?i)[?&;]" + name + "=([^&;]++)"))
        .flatMap(parameter -> parameter.matcher(url.orElse("")).results())
        .map(found -> found.group(1).replace("%22", "\"").strip())
        .filter(NAME.asMatchPredicate())
        .findFirst();
  }

  public FileSettings applyTo(FileSettings settings) {
    FileSettings inDatabase =
        database
            .map(name -> settings.withDefault(Namespace.DATABASE, stored(name)))
            .orElse(settings);
    return schema
        .map(name -> inDatabase.withDefault(Namespace.SCHEMA, stored(name)))
        .orElse(inDatabase);
  }

  private ObjectName stored(String name) {
    return ObjectName.of(
        name.startsWith("\"") || name.startsWith("`")
            ? dialect.columnKey(name.substring(1, name.length() - 1))
            : dialect.fold(name));
  }
}
