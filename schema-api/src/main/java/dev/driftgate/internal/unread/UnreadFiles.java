package dev.driftgate.internal.unread;

import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import com.google.common.base.Suppliers;
import com.google.common.hash.Hashing;
import com.google.common.io.MoreFiles;
import dev.driftgate.model.Gap;
import dev.driftgate.model.Location;
import dev.driftgate.model.Platform;
import dev.driftgate.shared.io.FileLimit;
import dev.driftgate.sql.shared.secrets.KnownSecrets;
import dev.driftgate.sql.shared.secrets.SecretFinder;
import dev.driftgate.sql.shared.secrets.TextKind;
import dev.driftgate.sql.shared.secrets.TextLanguage;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Decides which of the files that a project does not read are gaps. */
public final class UnreadFiles {
  private static final String REMEDY =
      ", and this file is not read; write it as SQL, list it under the manifest's ignore, or accept this gap";

  private static final String CODE_REMEDY =
      ", and no code is run; write this as plain SQL, list the file under the manifest's ignore, or accept this gap";

  /** The most bytes that are read of a program or of SQL. */
  private static final int MOST_CODE = FileLimit.PROGRAM.bytes();

  /** The most bytes that are read of any other file, which is more likely to be data. */
  private static final int MOST_OTHER = 256 << 10;

  private static final int GLANCE = 1024;

  /** How a file is scanned, by its path in the project. The first match applies. */
  private enum Type {
    LIBRARY("(?:^|/)(?:node_modules|site-packages|__pycache__|dbt_packages)/"),
    BACKUP("(?:~|\\.bak|\\.orig|\\.rej)$"),
    ARCHIVE("\\.(?:dbc|sql\\.(?:gz|zip|bz2|xz|zst))$"),
    NOTEBOOK("\\.ipynb$"),
    SQL("\\.(?:sql|ddl|dml|hql|psql|pgsql|plsql|tsql|snowsql|sparksql|dbsql)$"),
    TEMPLATE("\\.(?:j2|jinja2?|tpl|tmpl|template|sqlx|sql\\.\\w+)$"),
    PROGRAM(
        "\\.(?:py|scala|sc|r|rmd|qmd|java|kts?|groovy|[cm]?js|ts|go|cs|rb|php|pl|rs|sh|bash|zsh|ps1|bat|cmd)$"),
    TEXT("\\.txt$"),
    PROSE_OR_DATA(
        "\\.(?:md|markdown|mdx|rst|adoc|html?|tex|pdf|docx?|xlsx?|pptx?|csv|tsv|jsonl|ndjson|parquet|avro|orc|log|lock|svg|png|jpe?g|gif|patch|diff|sarif|jar|whl)$"
            + "|(?:^|/)(?:readme|license|notice|changes|changelog|contributing)$"),
    OTHER("");

    private final Pattern path;

    Type(String path) {
      this.path = Pattern.compile(path, Pattern.CASE_INSENSITIVE);
    }

    static Type of(String name) {
      return Stream.of(values())
          .filter(type -> type.path.matcher(name).find())
          .findFirst()
          .orElseThrow();
    }
  }

  /** A snapshot, plan, report or record of Driftgate's, or what dbt writes. They only quote SQL. */
  private static final Pattern GENERATED =
      Pattern.compile("(?s)\\s*+\\{.*?\"(?:formatVersion|acceptedGaps|dbt_schema_version)\\\\?\"");

  /**
   * Marks a Liquibase changelog that makes changes. One that only includes files beside it is
   * harmless, since those are scanned themselves.
   */
  private static final Pattern CHANGE_SET = Pattern.compile("\\bchangeSet\\b|\\.\\./");

  private static final Pattern STARTS_AS_SQL =
      Pattern.compile(
          "(?:\\s++|--.*+){0,200}+(?:/\\*|(?:CREATE|ALTER|DROP|TRUNCATE|DELETE|UPDATE|MERGE|INSERT|GRANT|REVOKE|USE|SET|CALL)\\s)",
          Pattern.CASE_INSENSITIVE);

  private static final String SECURABLES = "(?:catalog|database|schema|table|view|volume|grant)s?";

  private final Supplier<SqlScanner> sql;
  private final Supplier<CodeScanner> code;
  private final Supplier<Pattern> terraform;

  public UnreadFiles(Platform platform) {
    sql = Suppliers.memoize(() -> new SqlScanner(platform));
    code = Suppliers.memoize(() -> new CodeScanner(platform, sql.get()));
    terraform =
        Suppliers.memoize(
            () ->
                Pattern.compile(
                    "(?m)^\\h*+resource\\h++\""
                        + Pattern.quote(platform.name())
                        + "_(?:\\w+_)?"
                        + SECURABLES
                        + "(?:_\\w+)?\""));
  }

  /** Whether this gap is about an unread file. */
  public static boolean isAboutFile(Gap gap) {
    return gap.reason().endsWith(REMEDY) || gap.reason().endsWith(CODE_REMEDY);
  }

  /**
   * A gap on some code in a file whose SQL is read.
   *
   * @param what goes on from "it", as in "holds a DROP statement"
   */
  public static Gap inCode(String name, String text, String what, Location location) {
    return Gap.onText(name, text, "it " + what + CODE_REMEDY, location);
  }

  /** Whether a file of this name belongs to an installed library. */
  public static boolean isLibrary(String name) {
    return Type.of(name) == Type.LIBRARY;
  }

  /** Whether this gap is about a file of SQL that the project's own tool does not run. */
  public static boolean isAboutSqlFile(Gap gap) {
    return isAboutFile(gap) && Ascii.toLowerCase(gap.object()).endsWith(".sql");
  }

  /** Whether a file of this name is a program, a notebook or a template. */
  public static boolean isProgram(String name) {
    return List.of(Type.PROGRAM, Type.NOTEBOOK, Type.TEMPLATE).contains(Type.of(name));
  }

  /** Whether a file of this name is SQL, a template of SQL or an editor's copy of either. */
  public static boolean isSqlOrItsCopy(String name) {
    Type type = Type.of(name);
    return type == Type.SQL
        || (type != Type.LIBRARY && Ascii.toLowerCase(name).matches(".*\\.sql[.~][^/]*"));
  }

  /**
   * A gap if the file may change a schema or lose rows.
   *
   * @param name its path in the project, with slashes
   */
  public Optional<Gap> gap(Path file, String name) {
    Type type = Type.of(name);
    if (type == Type.LIBRARY
        || type == Type.BACKUP
        || type == Type.PROSE_OR_DATA
        || !Files.isRegularFile(file)) {
      return Optional.empty();
    }
    Location whole = Location.of(file.toString());
    try {
      if (type == Type.NOTEBOOK) {
        // A notebook that can be opened is read, and does not come here.
        return Optional.of(head(file, FileLimit.SQL.bytes()))
            .filter(text -> !text.isBlank())
            .map(
                text ->
                    Gap.onText(name, withoutSecrets(name, text), "it is damaged" + REMEDY, whole));
      }
      boolean isCode = type == Type.SQL || type == Type.TEMPLATE || type == Type.PROGRAM;
      int most = isCode ? MOST_CODE : MOST_OTHER;
      boolean cut = Files.size(file) > most;
      if (type == Type.ARCHIVE || (cut && isCode)) {
        String what =
            type == Type.ARCHIVE
                ? "it is an archive of notebooks or SQL"
                : "it is too large to look through";
        return Optional.of(Gap.onText(name, hash(file), what + REMEDY, whole));
      }
      // Most binary files show it at once.
      if (type == Type.OTHER && isBinary(head(file, GLANCE))) {
        return Optional.empty();
      }
      String text = head(file, most);
      Optional<DdlEvidence> found = evidence(type, text);
      if (found.isEmpty()) {
        return Optional.empty();
      }
      int line = CharMatcher.is('\n').countIn(text.substring(0, found.get().offset())) + 1;
      return Optional.of(
          Gap.onText(
              name,
              cut ? hash(file) : withoutSecrets(name, text),
              "it " + found.get().what() + REMEDY,
              new Location(file.toString(), line, 1)));
    } catch (IOException e) {
      return type == Type.OTHER || type == Type.TEXT
          ? Optional.empty()
          : Optional.of(Gap.named(name, "it is damaged or cannot be opened" + REMEDY, whole));
    }
  }

  /**
   * Redacts a text before it is hashed, since a secret could be guessed from the digest if the rest
   * is known.
   */
  private static String withoutSecrets(String name, String text) {
    TextLanguage language = TextLanguage.named(name.substring(name.lastIndexOf('.') + 1));
    return SecretFinder.redact(text, TextKind.CODE, language, KnownSecrets.NONE);
  }

  private Optional<DdlEvidence> evidence(Type type, String text) {
    return switch (type) {
      case SQL -> sql.get().inSql(text);
      case TEMPLATE -> sql.get().inText(text, true);
      case PROGRAM -> changelog(text).or(() -> code.get().in(text));
      case TEXT ->
          STARTS_AS_SQL.matcher(text).lookingAt() ? sql.get().inText(text, true) : Optional.empty();
      case OTHER -> inOther(text);
      case LIBRARY, BACKUP, ARCHIVE, NOTEBOOK, PROSE_OR_DATA -> Optional.empty();
    };
  }

  private Optional<DdlEvidence> inOther(String text) {
    if (isBinary(text) || GENERATED.matcher(text).lookingAt()) {
      return Optional.empty();
    }
    if (text.startsWith("#!")) {
      return code.get().in(text);
    }
    return changelog(text)
        .or(() -> first(terraform.get(), text, "declares a Terraform resource"))
        .or(() -> sql.get().inText(text, STARTS_AS_SQL.matcher(text).lookingAt()));
  }

  private static boolean isBinary(String text) {
    return text.indexOf('\0') >= 0;
  }

  private static Optional<DdlEvidence> changelog(String text) {
    return text.contains("databaseChangeLog")
        ? first(CHANGE_SET, text, "is a Liquibase changelog")
        : Optional.empty();
  }

  private static Optional<DdlEvidence> first(Pattern pattern, String text, String what) {
    return pattern
        .matcher(text)
        .results()
        .findFirst()
        .map(found -> new DdlEvidence(what, found.end() - 1));
  }

  /**
   * Reads the start of a file leniently. A file in another encoding still shows its keywords, and
   * so becomes a gap and not an error.
   */
  private static String head(Path file, int most) throws IOException {
    try (InputStream in = Files.newInputStream(file)) {
      byte[] bytes = in.readNBytes(most);
      boolean wide = bytes.length > 1 && (bytes[0] == (byte) 0xFF || bytes[0] == (byte) 0xFE);
      return CharMatcher.is('\uFEFF')
          .trimLeadingFrom(new String(bytes, wide ? UTF_16 : UTF_8))
          .replace("\r\n", "\n");
    }
  }

  private static String hash(Path file) throws IOException {
    return MoreFiles.asByteSource(file).hash(Hashing.sha256()).toString();
  }
}
