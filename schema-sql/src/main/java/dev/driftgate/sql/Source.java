package dev.driftgate.sql;

import com.google.common.collect.ImmutableMap;
import dev.driftgate.model.Gap;
import dev.driftgate.model.Internal;
import dev.driftgate.model.Location;
import dev.driftgate.model.Problem;
import dev.driftgate.model.SchemaException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.IntFunction;

/** SQL text, with a mapping from its offsets to locations in the user's file. */
public final class Source {
  private final String text;
  private final IntFunction<Location> origin;
  private final ImmutableMap<String, String> secrets;
  private final Optional<List<Gap>> unreadCode;

  private final Optional<String> manager;

  private Source(
      String text,
      IntFunction<Location> origin,
      Map<String, String> secrets,
      Optional<List<Gap>> unreadCode,
      Optional<String> manager) {
    this.unreadCode = unreadCode;
    this.manager = manager;
    this.secrets = ImmutableMap.copyOf(secrets);
    this.text = text;
    this.origin = origin;
  }

  /**
   * A file's text. Line endings become LF, also inside literals, and a leading byte order mark is
   * removed.
   */
  public static Source of(String file, String content) {
    String bare = content.startsWith("\uFEFF") ? content.substring(1) : content;
    String text = bare.indexOf('\r') < 0 ? bare : bare.replace("\r\n", "\n");
    return new Source(
        text, new LineIndex(file, text), Map.of(), Optional.empty(), Optional.empty());
  }

  /**
   * Text made from something else, such as a template or a string, which {@code origin} locates.
   */
  public static Source derived(String text, IntFunction<Location> origin) {
    return new Source(text, origin, Map.of(), Optional.empty(), Optional.empty());
  }

  /**
   * A copy that knows the secrets which template variables put in the text. {@code values} maps
   * each secret to its variable's name.
   */
  public Source withSecrets(Map<String, String> values) {
    return new Source(text, origin, values, unreadCode, manager);
  }

  /** A copy that is the SQL of a notebook or program, whose other code has these gaps. */
  @Internal
  public Source ofNotebook(List<Gap> gaps) {
    return new Source(text, origin, secrets, Optional.of(List.copyOf(gaps)), manager);
  }

  /** The gaps of the code around the SQL. Empty if the SQL is not a notebook's or a program's. */
  @Internal
  public Optional<List<Gap>> unreadCode() {
    return unreadCode;
  }

  /** A copy whose objects another tool makes, such as {@code pipeline sales}. */
  @Internal
  public Source managedBy(String tool) {
    return new Source(text, origin, secrets, unreadCode, Optional.of(tool));
  }

  /** See {@link #managedBy}. */
  @Internal
  public Optional<String> manager() {
    return manager;
  }

  /** The secrets that template variables put in the text, each with its variable's name. */
  public Map<String, String> secrets() {
    return secrets;
  }

  /** The SQL text. */
  public String text() {
    return text;
  }

  /** The location in the user's file of an offset in the text. */
  public Location locate(int offset) {
    return origin.apply(offset);
  }

  SchemaException syntaxError(int offset, String cause, String remedy) {
    return new SchemaException(Problem.Code.SYNTAX, locate(offset), cause, remedy);
  }
}
