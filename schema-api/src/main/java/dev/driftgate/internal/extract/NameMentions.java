package dev.driftgate.internal.extract;

import static java.util.stream.Collectors.joining;

import com.google.common.base.Ascii;
import dev.driftgate.Dialect;
import dev.driftgate.model.Location;
import dev.driftgate.model.Namespace;
import dev.driftgate.model.SchemaModel;
import dev.driftgate.model.SchemaObject;
import dev.driftgate.sql.Cursor;
import dev.driftgate.sql.Lexicon;
import dev.driftgate.sql.Token;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Finds where SQL names what differs between environments: a database, a schema, or an object of
 * the account such as a role. A column, an alias or a comment with the same name is no mention.
 */
final class NameMentions {
  private static final Pattern WORD = Pattern.compile("\\w[\\w$]*+");
  private static final int REACH = 60;

  enum Sort {
    DATABASE,
    SCHEMA,
    ACCOUNT
  }

  /**
   * The range includes a quoted name's quotes. {@code text} is the name as spelled, without them.
   */
  record Mention(Sort sort, int start, int end, String text, String stored, boolean inString) {}

  private final Lexicon lexicon;
  private final Set<String> schemas = new HashSet<>(Set.of("information_schema"));
  private final Pattern nextParts;
  private final Pattern afterDatabase;
  private final Pattern afterSchema = after("SCHEMA|DATABASE\\s+ROLE");
  private final Pattern afterRelation = after("FROM|JOIN|INTO|UPDATE|TABLE|VIEW|REFERENCES");
  private final Pattern afterAccount;

  NameMentions(Dialect dialect, SchemaModel model) {
    lexicon = dialect.grammar().lexicon();
    String part = "\\.(?:Q([^Q]{1,255})Q|([\\w$]*+))".replace('Q', lexicon.nameQuote());
    nextParts = Pattern.compile(part + "(\\.)?");
    afterDatabase = after("DATABASE|USE" + keywords(dialect, Namespace.DATABASE::equals));
    afterAccount =
        after("TO|ROLE|EXCEPT" + keywords(dialect, in -> in.depth() == 1 && !in.isContainer()));
    for (SchemaObject object : model.objects()) {
      Stream.concat(Stream.of(object.key()), object.references().stream())
          .filter(key -> key.name().parts().size() > 1)
          .forEach(key -> schemas.add(Ascii.toLowerCase(key.name().parts().get(1))));
    }
  }

  private static String keywords(Dialect dialect, Predicate<Namespace> wanted) {
    return dialect.kinds().stream()
        .filter(kind -> wanted.test(kind.namespace()))
        .map(kind -> "|" + kind.keyword().replaceFirst(".* ", ""))
        .distinct()
        .collect(joining());
  }

  private static Pattern after(String keywords) {
    return Pattern.compile(
        "(?i)(?<![a-z])(?:" + keywords + ")(?:\\s*=\\s*|\\s+)(?:IF\\s+(?:NOT\\s+)?EXISTS\\s+)?\\z");
  }

  List<Mention> in(String sql) {
    Cursor tokens = Cursor.over(lexicon, sql, Location.NONE);
    return in(sql, IntStream.range(0, tokens.size()).mapToObj(tokens::token).toList());
  }

  /** The mentions among some tokens of a text, in their order. */
  List<Mention> in(String sql, List<Token> tokens) {
    List<Mention> found = new ArrayList<>();
    for (int i = 0; i < tokens.size(); i++) {
      Token token = tokens.get(i);
      if (token.isName()) {
        sort(sql, token.start(), token.end(), false)
            .ifPresent(
                sort ->
                    found.add(
                        new Mention(
                            sort,
                            token.start(),
                            token.end(),
                            token.value(),
                            lexicon.objectName(token),
                            false)));
      } else if (token.type() == Token.Type.PATH
          || (token.type() == Token.Type.STRING && !isComment(tokens, i))) {
        inString(sql, token, found);
      }
    }
    return found;
  }

  private static boolean isComment(List<Token> tokens, int at) {
    int before = at > 1 && tokens.get(at - 1).is("=") ? at - 2 : at - 1;
    return before >= 0 && tokens.get(before).is("COMMENT");
  }

  private void inString(String sql, Token token, List<Mention> found) {
    if (token.end() - token.start() == token.value().length() + 2
        && token.value().matches("[\\w$-]+")) {
      found.add(inString(Sort.ACCOUNT, sql, token.start() + 1, token.end() - 1));
      return;
    }
    for (Matcher word = WORD.matcher(sql).region(token.start(), token.end()); word.find(); ) {
      int start = word.start();
      int end = word.end();
      char before = start == 0 ? ' ' : sql.charAt(start - 1);
      boolean enclosed = end < sql.length() && sql.charAt(end) == before;
      int quotes = enclosed && before == lexicon.nameQuote() ? 1 : 0;
      sort(sql, start - quotes, end + quotes, true)
          .or(() -> Optional.of(Sort.ACCOUNT).filter(any -> enclosed && before == '\''))
          .ifPresent(sort -> found.add(inString(sort, sql, start, end)));
    }
  }

  private Mention inString(Sort sort, String sql, int start, int end) {
    String text = sql.substring(start, end);
    return new Mention(sort, start, end, text, lexicon.fold(text), true);
  }

  private Optional<Sort> sort(String sql, int start, int end, boolean inString) {
    Predicate<Pattern> follows =
        before -> before.matcher(sql).region(Math.max(0, start - REACH), start).find();
    Matcher next = nextParts.matcher(sql).region(end, sql.length());
    boolean qualifies = next.lookingAt();
    if (start > 0 && (sql.charAt(start - 1) == '.' || sql.charAt(start - 1) == '/')) {
      return Optional.of(Sort.SCHEMA)
          .filter(
              any ->
                  qualifies && !inString && next.group(3) == null && sql.charAt(start - 1) == '.');
    }
    if (!qualifies) {
      return follows.test(afterDatabase)
          ? Optional.of(Sort.DATABASE)
          : follows.test(afterSchema)
              ? Optional.of(Sort.SCHEMA)
              : Optional.of(Sort.ACCOUNT).filter(any -> follows.test(afterAccount));
    }
    String second = Ascii.toLowerCase(next.group(1) == null ? next.group(2) : next.group(1));
    // In a string, dev.example.com must be left alone.
    boolean isPath =
        next.group(3) != null && (!inString || second.isEmpty() || schemas.contains(second));
    return isPath || follows.test(afterSchema)
        ? Optional.of(Sort.DATABASE)
        : Optional.of(Sort.SCHEMA).filter(any -> follows.test(afterRelation));
  }
}
