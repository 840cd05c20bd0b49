package dev.driftgate.deploy;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Iterables;
import dev.driftgate.Dialect;
import dev.driftgate.model.Location;
import dev.driftgate.sql.Cursor;
import dev.driftgate.sql.Token;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * The three tables of a deploy's records, in memory. It knows their statements by their shape, runs
 * one at a time, and enforces no key.
 */
public final class FakeRecords {
  private static final Pattern ANY =
      Pattern.compile(
          "(?i)DRIFTGATE_(LOCK|JOURNAL|AUDIT)|^CREATE SCHEMA IF NOT EXISTS .*DRIFTGATE");

  /** One row of the journal or of the audit table. */
  public record Entry(String log, int seq, String text) {}

  private final Dialect dialect;
  private boolean created;
  private String holder = "";
  private long expires;
  private List<String> head = List.of("0", "");
  public final List<Entry> entries = new ArrayList<>();

  /** The warehouse's clock, which moves only when a test moves it. */
  long now = 1_000_000;

  public FakeRecords(Dialect dialect) {
    this.dialect = dialect;
  }

  public static boolean isFor(String sql) {
    return ANY.matcher(sql).find();
  }

  List<String> lines(String log) {
    return entries.stream().filter(entry -> entry.log.equals(log)).map(Entry::text).toList();
  }

  boolean exist() {
    return created;
  }

  String holder() {
    return holder;
  }

  long expires() {
    return expires;
  }

  List<List<String>> run(String sql) throws SQLException {
    List<String> strings = tokens(sql, Token.Type.STRING);
    List<String> numbers = tokens(sql, Token.Type.NUMBER);
    if (sql.startsWith("CREATE")) {
      created |= sql.contains(" AS SELECT");
      return List.of();
    }
    if (!created) {
      boolean spark = dialect.name().equals("databricks");
      throw new SQLException(
          "Object does not exist or not authorized.", spark ? "42P01" : "42S02", 2003);
    }
    if (sql.contains(" OR expires < ") && sql.startsWith("UPDATE")) {
      if (holder.isEmpty() || expires < now) {
        holder = strings.get(0);
        expires = now + Long.parseLong(numbers.get(0));
      }
      return List.of();
    }
    if (sql.contains(" WHERE holder = ") && !holder.equals(Iterables.getLast(strings))) {
      return List.of();
    }
    return sql.startsWith("SELECT") ? select(sql, strings) : write(sql, strings, numbers);
  }

  private List<List<String>> select(String sql, List<String> strings) {
    if (sql.startsWith("SELECT DISTINCT")) {
      return entries.stream()
          .filter(entry -> strings.contains(entry.log))
          .distinct()
          .sorted(Comparator.comparingInt(Entry::seq))
          .map(entry -> List.of(entry.log, "" + entry.seq, entry.text))
          .toList();
    }
    String left = "" + (expires - now);
    return List.of(
        sql.startsWith("SELECT audit_length")
            ? head
            : sql.startsWith("SELECT expires") ? List.of(left) : List.of(holder, left));
  }

  private List<List<String>> write(String sql, List<String> strings, List<String> numbers) {
    if (sql.startsWith("INSERT")) {
      entries.add(new Entry(strings.get(0), Integer.parseInt(numbers.get(0)), strings.get(1)));
    } else if (sql.contains(" SET audit_length")) {
      head = List.of(numbers.get(0), strings.get(0));
    } else if (sql.contains(" SET expires")) {
      expires = now + Long.parseLong(numbers.get(0));
    } else {
      assertThat(sql).contains(" SET holder = '', expires = 0 ");
      holder = "";
      expires = 0;
    }
    return List.of();
  }

  private List<String> tokens(String sql, Token.Type type) {
    Cursor words = Cursor.over(dialect.grammar().lexicon(), sql, Location.NONE);
    return IntStream.range(0, words.size())
        .mapToObj(words::token)
        .filter(token -> token.type() == type)
        .map(Token::value)
        .toList();
  }
}
