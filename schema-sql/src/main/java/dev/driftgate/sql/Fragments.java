package dev.driftgate.sql;

import static com.google.common.collect.ImmutableSet.toImmutableSet;

import com.google.common.collect.ImmutableSet;
import dev.driftgate.model.ColumnPath;
import dev.driftgate.model.Location;
import dev.driftgate.model.ObjectName;
import dev.driftgate.model.SqlText;
import dev.driftgate.model.shared.SecretPlaceholders;
import dev.driftgate.sql.shared.query.CaseSensitiveNames;
import dev.driftgate.sql.shared.query.MentionFinder;
import dev.driftgate.sql.shared.query.RelationFinder;
import dev.driftgate.sql.shared.query.SelectList;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.StringJoiner;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Makes and edits {@link SqlText}: expressions and queries that are compared but not parsed. */
public final class Fragments {
  /** Words that mean the same with and without empty parentheses. */
  private static final ImmutableSet<String> NILADIC =
      ImmutableSet.of(
          "CURRENT_DATE",
          "CURRENT_TIME",
          "CURRENT_TIMESTAMP",
          "CURRENT_USER",
          "LOCALTIME",
          "LOCALTIMESTAMP");

  /** Words that are values when bare, and columns when quoted. */
  private static final ImmutableSet<String> VALUE_WORDS =
      ImmutableSet.<String>builder()
          .addAll(NILADIC)
          .add("NULL", "TRUE", "FALSE", "DISTINCT", "ALL", "NOT")
          .build();

  private static final Pattern PLAIN = Pattern.compile("[\\p{L}_][\\p{L}\\p{N}_$]*");

  private final Lexicon lexicon;
  private final String defaultSchema;

  /**
   * Creates an instance for a dialect. {@code defaultSchema} is the middle part of {@code a..c}.
   */
  public Fragments(Lexicon lexicon, String defaultSchema) {
    this.lexicon = lexicon;
    this.defaultSchema = defaultSchema;
  }

  /**
   * Parses text that must be one fragment, with balanced brackets and no semicolon outside a
   * scripting block, so that it is safe to embed in a statement.
   */
  public SqlText parse(String sql, Location location) {
    Cursor cursor = Cursor.over(lexicon, sql, location);
    boolean block = StatementSplitter.isOneBlock(lexicon, cursor.source());
    for (int i = 0; i < cursor.size() && !block; i++) {
      if (cursor.token(i).is(";")) {
        throw cursor.error("a semicolon ends the statement inside this expression", "remove it");
      }
    }
    while (!cursor.atEnd()) {
      cursor.skipTerm();
    }
    return since(cursor, 0);
  }

  /** The tokens from {@code from} up to the cursor. */
  public SqlText since(Cursor cursor, int from) {
    if (from >= cursor.position()) {
      throw cursor.expected("an expression");
    }
    Cursor slice = cursor.slice(from, cursor.position());
    List<ObjectName> relations = relations(slice);
    return new SqlText(
        cursor.textFrom(from),
        canonical(slice),
        relations,
        MentionFinder.find(slice, defaultSchema));
  }

  /** The tables and views that the tokens read or write, as they name them. */
  public List<ObjectName> relations(Cursor tokens) {
    return RelationFinder.find(tokens, defaultSchema).stream()
        .map(RelationFinder.Use::name)
        .distinct()
        .toList();
  }

  /** Reads an expression up to the next comma or closing bracket. */
  public SqlText expression(Cursor cursor) {
    int from = cursor.position();
    cursor.skipUntil(() -> false);
    return since(cursor, from);
  }

  /** Reads an expression between parentheses. */
  public SqlText parenthesised(Cursor cursor) {
    cursor.expect("(");
    SqlText inner = expression(cursor);
    cursor.expect(")");
    return inner;
  }

  /** A cursor over the fragment's tokens. */
  public Cursor cursor(SqlText sql) {
    return Cursor.over(lexicon, sql.text(), Location.NONE);
  }

  /** The tokens without comments, spacing or insignificant letter case. */
  public String canonical(Cursor tokens) {
    int wrapped = wrappingParentheses(tokens);
    StringJoiner text = new StringJoiner(" ");
    BitSet exact = CaseSensitiveNames.in(tokens);
    for (int i = wrapped; i < tokens.size() - wrapped; i++) {
      Token token = tokens.token(i);
      if (token.isName()) {
        text.add(exact.get(i) ? lexicon.quote(token.value()) : canonicalName(token));
        i +=
            NILADIC.contains(token.keyword())
                    && tokens.token(i + 1).is("(")
                    && tokens.token(i + 2).is(")")
                ? 2
                : 0;
      } else if (token.is("!") && tokens.token(i + 1).is("=")) {
        text.add("< >");
        i++;
      } else if (token.type() == Token.Type.STRING) {
        text.add("'" + SecretPlaceholders.anonymous(token.value()).replace("'", "''") + "'");
      } else {
        text.add(
            token.type() == Token.Type.PATH
                ? canonicalPath(token.value())
                : token.value().toUpperCase(Locale.ROOT));
      }
    }
    return text.toString();
  }

  /** Upper-cases a stage's name, but not the folders after it, which are case-sensitive. */
  private static String canonicalPath(String path) {
    int slash = path.contains("/") ? path.indexOf('/') : path.length();
    return path.contains("\"")
        ? path
        : path.substring(0, slash).toUpperCase(Locale.ROOT) + path.substring(slash);
  }

  private String canonicalName(Token token) {
    if (token.type() == Token.Type.WORD) {
      return token.keyword();
    }
    String stored = lexicon.objectName(token);
    String upper = stored.toUpperCase(Locale.ROOT);
    boolean sameAsBare =
        lexicon.fold(upper).equals(stored)
            && PLAIN.matcher(stored).matches()
            && !VALUE_WORDS.contains(upper);
    return sameAsBare ? upper : lexicon.quote(stored);
  }

  /** Whether a bare word, given in upper case, is a value such as NULL and not a column. */
  public static boolean isValueWord(String keyword) {
    return VALUE_WORDS.contains(keyword);
  }

  /** How many pairs of parentheses enclose all the tokens. */
  public static int wrappingParentheses(Cursor tokens) {
    int leading = 0;
    while (tokens.token(leading).is("(")) {
      leading++;
    }
    int last = tokens.size() - 1;
    while (last >= leading && tokens.token(last).is(")")) {
      last--;
    }
    int depth = leading;
    int least = last < leading ? 0 : leading;
    for (int i = leading; i <= last && least > 0; i++) {
      depth += tokens.token(i).is("(") ? 1 : tokens.token(i).is(")") ? -1 : 0;
      least = Math.min(least, depth);
    }
    return least;
  }

  /** Whether the expression reads this column or field, one that holds it, or one inside it. */
  public boolean mentions(SqlText expression, ColumnPath path) {
    Cursor tokens = cursor(expression);
    for (int i = 0; i < tokens.size(); i++) {
      int matched = matchedParts(tokens, i, path);
      if (matched == path.parts().size()
          || (matched > 0 && !tokens.token(i + 2 * matched - 1).is("."))) {
        return true;
      }
    }
    return false;
  }

  /** Whether the expression names exactly this column or field, or one inside it. */
  public boolean names(SqlText expression, ColumnPath path) {
    Cursor tokens = cursor(expression);
    return IntStream.range(0, tokens.size())
        .anyMatch(i -> matchedParts(tokens, i, path) == path.parts().size());
  }

  /** Whether any name in the text, qualified or not, is this column's. */
  public boolean hasWord(SqlText sql, String column) {
    return words(sql).contains(lexicon.columnKey(column));
  }

  /** Every name in the text, qualified or not, in the form of a {@link Lexicon#columnKey}. */
  public Set<String> words(SqlText sql) {
    Cursor tokens = cursor(sql);
    return IntStream.range(0, tokens.size())
        .mapToObj(tokens::token)
        .filter(Token::isName)
        .map(lexicon::objectName)
        .collect(toImmutableSet());
  }

  /** Whether the query selects all columns of any relation, by {@code *} or as {@code TABLE t}. */
  public boolean readsAllColumns(SqlText query) {
    Cursor tokens = cursor(query);
    return tokens.at("TABLE")
        || IntStream.range(0, tokens.size())
            .anyMatch(
                i ->
                    tokens.token(i).is("*")
                        && !tokens.token(i - 2).is("COUNT")
                        && List.of("SELECT", "DISTINCT", "ALL", ",", ".", "(")
                            .contains(tokens.token(i - 1).keyword()));
  }

  /** The expression with each reference to a column or field renamed to {@code newName}. */
  public SqlText renameColumn(SqlText expression, ColumnPath path, String newName) {
    Cursor tokens = cursor(expression);
    List<Edit> edits = new ArrayList<>();
    for (int i = 0; i < tokens.size(); i++) {
      if (matchedParts(tokens, i, path) == path.parts().size()) {
        Token last = tokens.token(i + 2 * (path.parts().size() - 1));
        edits.add(new Edit(last.start(), last.end(), lexicon.quote(newName)));
      }
    }
    return edited(expression, edits);
  }

  private int matchedParts(Cursor tokens, int at, ColumnPath path) {
    Token previous = tokens.token(at - 1);
    if (previous.is(".")
        || previous.is(":")
        || previous.is("::")
        || previous.is("AS")
        || tokens.token(at + 1).is("(")
        || tokens.token(at + 1).type() == Token.Type.STRING
        || VALUE_WORDS.contains(tokens.token(at).keyword())) {
      return 0;
    }
    int matched = 0;
    for (String part : path.parts()) {
      Token token = tokens.token(at + 2 * matched);
      boolean joined = matched == 0 || tokens.token(at + 2 * matched - 1).is(".");
      if (!joined
          || !token.isName()
          || !lexicon.objectName(token).equals(lexicon.columnKey(part))) {
        break;
      }
      matched++;
    }
    return matched;
  }

  /** The query with the relations that it reads qualified, so that it means the same anywhere. */
  public SqlText qualifyRelations(SqlText query, UnaryOperator<ObjectName> qualify) {
    List<Edit> edits = new ArrayList<>();
    if (query.relations().stream().anyMatch(name -> !qualify.apply(name).equals(name))) {
      for (RelationFinder.Use use : RelationFinder.find(cursor(query), defaultSchema)) {
        ObjectName full = qualify.apply(use.name());
        if (!full.equals(use.name())) {
          edits.add(new Edit(use.start(), use.end(), lexicon.quote(full)));
        }
      }
    }
    return edited(query, edits);
  }

  /** The relations whose columns all become the query's own through {@code *}. */
  public Set<ObjectName> starredRelations(SqlText query) {
    Cursor tokens = cursor(query);
    return SelectList.items(tokens).stream().noneMatch(SelectList::isStar)
        ? Set.of()
        : RelationFinder.find(tokens, defaultSchema).stream()
            .filter(RelationFinder.Use::starred)
            .map(RelationFinder.Use::name)
            .collect(toImmutableSet());
  }

  /** Replaces the text between two offsets. */
  public record Edit(int start, int end, String replacement) {}

  /** Applies edits that are in order and do not overlap. */
  public SqlText edited(SqlText sql, List<Edit> edits) {
    if (edits.isEmpty()) {
      return sql;
    }
    StringBuilder text = new StringBuilder();
    int from = 0;
    for (Edit edit : edits) {
      text.append(sql.text(), from, edit.start()).append(edit.replacement());
      from = edit.end();
    }
    return parse(text.append(sql.text(), from, sql.text().length()).toString(), Location.NONE);
  }

  /** The expression without the parentheses around the whole of it. */
  public SqlText unwrapped(SqlText sql) {
    Cursor tokens = cursor(sql);
    int wrapped = wrappingParentheses(tokens);
    tokens.seek(tokens.size() - wrapped);
    return since(tokens, wrapped);
  }
}
