package dev.driftgate.internal.extract;

import com.google.common.base.Ascii;
import com.google.common.base.Splitter;
import com.google.common.collect.ImmutableSet;
import dev.driftgate.internal.extract.WrittenStatement.Span;
import dev.driftgate.model.Location;
import dev.driftgate.model.ObjectName;
import dev.driftgate.sql.Cursor;
import dev.driftgate.sql.Lexicon;
import dev.driftgate.sql.Token;
import java.util.List;

/**
 * How a statement is written, so that new SQL beside it looks the same.
 *
 * @param session the database and schema that names leave out
 */
record SqlStyle(
    Lexicon lexicon,
    List<String> session,
    boolean lowerKeywords,
    boolean bareNames,
    boolean lowerNames) {
  /** Words that SQL engines commonly reserve, and that stay quoted. */
  private static final ImmutableSet<String> RESERVED =
      ImmutableSet.copyOf(
          Splitter.on(' ')
              .split(
                  "ACCOUNT ALL ALTER AND ANTI ANY AS ASOF BETWEEN BY CASE CAST CHECK COLUMN CONNECT CONNECTION "
                      + "CONSTRAINT CREATE CROSS CURRENT DATABASE DEFAULT DELETE DISTINCT DROP ELSE END EXCEPT EXISTS FALSE "
                      + "FOLLOWING FOR FOREIGN FROM FULL GRANT GROUP HAVING ILIKE IN INCREMENT INDEX INNER INSERT INTERSECT "
                      + "INTO IS ISSUE JOIN LATERAL LEFT LIKE LOCALTIME LOCALTIMESTAMP MINUS NATURAL NOT NULL OF ON OR ORDER "
                      + "ORGANIZATION PRIMARY QUALIFY REFERENCES REGEXP REVOKE RIGHT RLIKE ROW ROWS SAMPLE SCHEMA SELECT SEMI SET "
                      + "SOME START TABLE TABLESAMPLE THEN TO TRIGGER TRUE TRY_CAST UNION UNIQUE UPDATE USING VALUES VIEW "
                      + "WHEN WHENEVER WHERE WINDOW WITH"));

  /** The writer's own letter case and quotes. */
  SqlStyle quoted() {
    return new SqlStyle(lexicon, session, false, false, false);
  }

  /** The style of a statement about the named object. */
  static SqlStyle of(WrittenStatement statement, ObjectName name) {
    Token last = statement.tokens().get(statement.nameOf(name).map(Span::to).orElse(1) - 1);
    return new SqlStyle(
        statement.grammar().lexicon(),
        statement.session(name),
        isLower(statement.tokens().get(0).value()),
        last.type() != Token.Type.QUOTED_NAME,
        isLower(last.value()));
  }

  private static boolean isLower(String word) {
    return word.equals(Ascii.toLowerCase(word));
  }

  SqlStyle in(List<String> other) {
    return new SqlStyle(lexicon, other, lowerKeywords, bareNames, lowerNames);
  }

  /** Restyles what the writer wrote. A query must not be passed, since it stays as it is. */
  String apply(String sql) {
    Cursor tokens = Cursor.over(lexicon, sql, Location.NONE);
    StringBuilder styled = new StringBuilder();
    int done = 0;
    for (int at = 0; at < tokens.size(); at++) {
      styled.append(sql, done, tokens.token(at).start());
      at += 2 * omitted(tokens, at);
      Token token = tokens.token(at);
      String text = sql.substring(token.start(), token.end());
      boolean inPath = token.start() > 0 && ":.".indexOf(sql.charAt(token.start() - 1)) >= 0;
      if (token.type() == Token.Type.QUOTED_NAME && bareNames && canBeBare(token.value())) {
        text =
            lowerNames && !lexicon.has(Lexicon.Feature.CASELESS_NAMES)
                ? Ascii.toLowerCase(token.value())
                : token.value();
      } else if (lowerKeywords && token.is(text) && !inPath) {
        text = Ascii.toLowerCase(text);
      }
      styled.append(text);
      done = token.end();
    }
    return styled.append(sql, done, sql.length()).toString();
  }

  /** How many leading parts of the name at a position the session supplies. */
  private int omitted(Cursor tokens, int at) {
    int count = 0;
    while (count < session.size()
        && !tokens.token(at - 1).is(".")
        && tokens.token(at + 2 * count).type() == Token.Type.QUOTED_NAME
        && tokens.token(at + 2 * count).value().equals(session.get(count))
        && tokens.token(at + 2 * count + 1).is(".")) {
      count++;
    }
    return count;
  }

  private boolean canBeBare(String name) {
    String upper = Ascii.toUpperCase(name);
    return name.matches("[A-Za-z_]\\w*")
        && lexicon.fold(name).equals(lexicon.columnKey(name))
        && !RESERVED.contains(upper)
        && !upper.startsWith("CURRENT_");
  }
}
