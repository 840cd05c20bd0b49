package dev.driftgate.internal.init;

import com.fasterxml.jackson.core.io.JsonStringEncoder;
import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import dev.driftgate.Dialect;
import dev.driftgate.ReadOptions;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Pattern;

/** The settings of a manifest that is being drafted, and their text. Not thread-safe. */
public final class DraftSettings {
  private static final Pattern PLAIN = Pattern.compile("[A-Za-z_][\\w./-]*");
  private static final Pattern GLOB_SIGN = Pattern.compile("[*?\\[\\]{}\\\\]");
  private static final int LONGEST_REASON = 160;

  final Dialect dialect;
  Optional<String> target = Optional.empty();
  final Map<String, String> standIns = new TreeMap<>();
  final Set<String> migrationFolders = new TreeSet<>();
  final Set<String> orderedFolders = new TreeSet<>();

  /** The files and folders that are read although their tool does not run them. */
  final Set<String> declarations = new TreeSet<>();

  /** The first error of each file that is read although it has some. */
  final Map<String, String> partlyRead = new TreeMap<>();

  /** The variable that gives each of these folders a schema of its own. */
  final Map<String, String> ownSchemas = new TreeMap<>();

  /** The reason for each path that is ignored. A folder's path ends in a slash. */
  final NavigableMap<String, String> ignored = new TreeMap<>();

  private final ReadOptions given;

  DraftSettings(Dialect dialect, ReadOptions given) {
    this.dialect = dialect;
    this.given = given;
  }

  public Map<String, String> standIns() {
    return standIns;
  }

  public Map<String, String> partlyRead() {
    return partlyRead;
  }

  public Map<String, String> ignored() {
    return ignored;
  }

  void ignore(String path, String reason) {
    if (path.endsWith("/")) {
      ignored.keySet().removeIf(other -> other.startsWith(path));
    }
    ignored.putIfAbsent(path, oneLine(reason));
    partlyRead.remove(path);
  }

  void readPartly(String path, String reason) {
    if (!ignored.containsKey(path)) {
      partlyRead.putIfAbsent(path, oneLine(reason));
    }
  }

  /** A number that grows with each file or folder that gets a setting. */
  int progress() {
    return 2 * ignored.size() + partlyRead.size() + ownSchemas.size() + orderedFolders.size();
  }

  private static String oneLine(String reason) {
    return Ascii.truncate(
        CharMatcher.javaIsoControl().or(CharMatcher.whitespace()).collapseFrom(reason, ' '),
        LONGEST_REASON,
        "...");
  }

  /** The manifest. It has the target and default names that were given, but no given variable. */
  public String text() {
    StringBuilder out = new StringBuilder("# Driftgate's manifest. Every key is optional.\n");
    out.append("dialect: ").append(dialect.name()).append('\n');
    given.database().ifPresent(name -> out.append("database: ").append(quoted(name)).append('\n'));
    given.schema().ifPresent(name -> out.append("schema: ").append(quoted(name)).append('\n'));
    target.ifPresent(name -> out.append("default_target: ").append(quoted(name)).append('\n'));
    if (!standIns.isEmpty()) {
      out.append(
          """

          # Nothing in the folder gives these variables a value. A stand-in will do for a review.
          # Before `plan`, give each its real value under `variables:`, or with --var.
          stand_ins:
          """);
      nested(out, standIns, "  ");
    }
    Set<String> roots = new TreeSet<>(migrationFolders);
    roots.addAll(orderedFolders);
    roots.addAll(declarations);
    roots.addAll(ownSchemas.keySet());
    if (!roots.isEmpty()) {
      out.append("\n# Folders and files that are read in a way of their own.\nroots:\n");
      for (String path : roots) {
        out.append("  - path: ").append(quoted(path.isEmpty() ? "." : path)).append('\n');
        if (migrationFolders.contains(path)) {
          out.append("    migrations: true\n");
        }
        if (declarations.contains(path)) {
          out.append("    declarations: true  # its tool does not run it, and `plan` would\n");
        }
        if (orderedFolders.contains(path)) {
          out.append("    in_order: true\n");
        }
        if (ownSchemas.containsKey(path)) {
          out.append("    schema: ${").append(ownSchemas.get(path)).append("}\n");
        }
      }
    }
    list(
        out,
        "ignore_errors",
        "These are read, and each statement that is in error is a gap.",
        partlyRead);
    list(
        out,
        "ignore",
        "These are not read. A review lists a change to one, and does not judge it.",
        ignored);
    return out.toString();
  }

  private static void list(
      StringBuilder out, String key, String comment, Map<String, String> reasons) {
    if (!reasons.isEmpty()) {
      out.append("\n# %s\n%s:\n".formatted(comment, key));
      reasons.forEach(
          (path, reason) -> out.append("  - %s  # %s\n".formatted(quoted(glob(path)), reason)));
    }
  }

  /** Writes dotted names as mappings, which is how Jinja reaches them. */
  private static void nested(StringBuilder out, Map<String, String> values, String indent) {
    Map<String, Map<String, String>> inner = new TreeMap<>();
    values.forEach(
        (name, value) -> {
          int dot = name.indexOf('.');
          if (dot > 0 && dot < name.length() - 1) {
            inner
                .computeIfAbsent(name.substring(0, dot), any -> new TreeMap<>())
                .put(name.substring(dot + 1), value);
          }
        });
    values.forEach(
        (name, value) -> {
          if (!inner.containsKey(Splitter.on('.').splitToList(name).get(0))) {
            out.append(indent).append(quoted(name)).append(": ").append(value).append('\n');
          }
        });
    inner.forEach(
        (name, entries) -> {
          out.append(indent).append(quoted(name)).append(":\n");
          nested(out, entries, indent + "  ");
        });
  }

  private static String glob(String path) {
    return GLOB_SIGN.matcher(path).replaceAll("\\\\$0") + (path.endsWith("/") ? "**" : "");
  }

  private static String quoted(String text) {
    return PLAIN.matcher(text).matches()
        ? text
        : '"' + new String(JsonStringEncoder.getInstance().quoteAsString(text)) + '"';
  }
}
