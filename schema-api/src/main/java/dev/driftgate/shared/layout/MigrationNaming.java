package dev.driftgate.shared.layout;

import com.google.common.base.Ascii;
import com.google.common.base.Strings;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/** How a tool reads a migration's type, version and description from its file's name. */
public final class MigrationNaming {
  private static final Pattern DIGITS = Pattern.compile("0*(\\d+)");
  private static final Pattern VERSION_PART = Pattern.compile("\\d++|\\p{L}++");
  private static final Pattern NUMBERS = Pattern.compile("\\d++(?:[._]\\d++)*+");

  /** Only schemachange takes more than numbers. A digit tells a version from vw__orders.sql. */
  private static final Pattern ANY_VERSION = Pattern.compile("[._-]?\\d[\\w.+-]*+");

  /** Flyway's and schemachange's defaults. */
  public static final MigrationNaming DEFAULT =
      new MigrationNaming(
          ImmutableMap.of('V', "V", 'U', "U", 'B', "B", 'R', "R", 'A', "A"),
          "__",
          List.of(".sql", ".sql.jinja"),
          false);

  private final ImmutableMap<Character, String> prefixes;
  private final String separator;
  private final ImmutableList<String> suffixes;
  private final boolean naturalOrder;

  /** {@code prefixes} are keyed by the {@link MigrationOrder.Entry#type} that each stands for. */
  public MigrationNaming(Map<Character, String> prefixes, String separator, List<String> suffixes) {
    this(prefixes, separator, suffixes, false);
  }

  private MigrationNaming(
      Map<Character, String> prefixes,
      String separator,
      List<String> suffixes,
      boolean naturalOrder) {
    this.prefixes = ImmutableMap.copyOf(prefixes);
    this.separator = separator;
    this.suffixes = ImmutableList.copyOf(suffixes);
    this.naturalOrder = naturalOrder;
  }

  /** A copy under which descriptions sort as {@link #naturalKey} does, as in schemachange. */
  public MigrationNaming inNaturalOrder() {
    return new MigrationNaming(prefixes, separator, suffixes, true);
  }

  /** What a file's name says of its place, if it is named as a migration. */
  public Optional<MigrationOrder.Entry> entry(Path file) {
    return parse(String.valueOf(file.getFileName()), file);
  }

  Optional<MigrationOrder.Entry> parse(String name, Path file) {
    if (prefixes.values().stream()
        .noneMatch(prefix -> name.regionMatches(true, 0, prefix, 0, prefix.length()))) {
      return Optional.empty();
    }
    return suffixes.stream()
        .filter(suffix -> Ascii.toLowerCase(name).endsWith(Ascii.toLowerCase(suffix)))
        .map(suffix -> name.substring(0, name.length() - suffix.length()))
        .flatMap(
            stem ->
                prefixes.entrySet().stream()
                    .flatMap(
                        prefix -> parse(stem, prefix.getKey(), prefix.getValue(), file).stream()))
        .findFirst();
  }

  private Optional<MigrationOrder.Entry> parse(String stem, char type, String prefix, Path file) {
    if (!stem.regionMatches(true, 0, prefix, 0, prefix.length())) {
      return Optional.empty();
    }
    int end = stem.indexOf(separator, prefix.length());
    String version = stem.substring(prefix.length(), end < 0 ? stem.length() : end);
    boolean fits =
        switch (type) {
          // Flyway needs no description.
          case 'V' ->
              end < 0
                  ? stem.startsWith(prefix) && NUMBERS.matcher(version).matches()
                  : ANY_VERSION.matcher(version).matches();
          case 'U', 'B' -> end >= 0 && NUMBERS.matcher(version).matches();
          default -> end >= 0 && version.isEmpty();
        };
    if (!fits) {
      return Optional.empty();
    }
    String description = end < 0 ? "" : stem.substring(end + separator.length());
    return Optional.of(
        new MigrationOrder.Entry(
            file,
            type,
            version(version),
            naturalOrder ? naturalKey(description) : description.replace('_', ' ')));
  }

  /** The numbers and words of a version, as keys. 1, 1.0 and 01 are equal. */
  static List<String> version(String text) {
    List<String> parts =
        VERSION_PART.matcher(text).results().map(part -> naturalKey(part.group())).toList();
    int length = parts.size();
    while (length > 1 && parts.get(length - 1).equals(naturalKey("0"))) {
      length--;
    }
    return parts.subList(0, length);
  }

  /** A key under which letter case does not count, and 2 sorts before 10. */
  public static String naturalKey(String text) {
    return DIGITS
        .matcher(Ascii.toLowerCase(text))
        .replaceAll(
            number -> Strings.padStart(String.valueOf(number.group(1).length()), 3, '0') + "$1");
  }
}
