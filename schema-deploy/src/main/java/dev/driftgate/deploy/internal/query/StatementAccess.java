package dev.driftgate.deploy.internal.query;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Lists;
import dev.driftgate.Dialect;
import dev.driftgate.model.Location;
import dev.driftgate.model.ObjectName;
import dev.driftgate.model.SchemaException;
import dev.driftgate.model.shared.SecretPlaceholders;
import dev.driftgate.sql.Cursor;
import dev.driftgate.sql.Token;
import dev.driftgate.sql.plan.RowSql;
import dev.driftgate.sql.shared.query.RelationFinder;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/**
 * Finds every object that one statement can write or read, as far as its text proves. Only the
 * statements that change plain tables are understood; any other throws {@link Unproven}.
 */
public final class StatementAccess {
  /** What a statement does with a name. */
  public enum Role {
    /** The statement creates the table from a list of columns. */
    DEFINES,
    /** The statement creates the view. */
    DEFINES_VIEW,
    /** The statement writes rows, and so evaluates the table's defaults. */
    FILLS,
    /** The statement drops, renames or swaps the table, or creates it without a list of columns. */
    REBINDS,
    /** The statement alters or updates the table. */
    CHANGES,
    /** The statement takes values from the sequence. */
    ADVANCES,
    /** The statement clones the table, or copies its column definitions. */
    COPIES,
    READS;

    public boolean writes() {
      return this != COPIES && this != READS;
    }
  }

  /** A name between two offsets of the text. */
  public record Use(Role role, ObjectName name, int start, int end) {}

  /** Thrown when the text does not prove which objects a statement reads and writes. */
  public static final class Unproven extends Exception {
    public Unproven(String reason) {
      super(reason, null, false, false);
    }
  }

  private static final ImmutableList<String> ACTIONS =
      ImmutableList.of(
          "ADD COLUMN",
          "ALTER COLUMN",
          "MODIFY COLUMN",
          "RENAME COLUMN",
          "DROP COLUMN",
          "ADD CONSTRAINT",
          "ALTER CONSTRAINT",
          "RENAME CONSTRAINT",
          "DROP CONSTRAINT",
          "ADD CHECK",
          "ADD PRIMARY KEY",
          "ADD UNIQUE",
          "DROP PRIMARY KEY",
          "DROP UNIQUE",
          "DROP FOREIGN KEY");

  /**
   * Phrases that start another statement, or name an object in a way that this class cannot follow.
   */
  private static final ImmutableList<String> ESCAPES =
      ImmutableList.of(
          ";",
          "- > >",
          "INTO",
          "INSERT OVERWRITE",
          "UPDATE",
          "DELETE",
          "PROCEDURE",
          "EXECUTE IMMEDIATE",
          "IDENTIFIER (",
          "( FROM");

  private final RowSql rows;
  private final Cursor cursor;
  private final String defaultSchema;
  private final Predicate<String> isUsersFunction;
  private final List<Use> uses = new ArrayList<>();

  /**
   * The offsets at which the query names a relation. {@link #qualifiers} holds the names by which
   * its columns may be qualified.
   */
  private final Set<Integer> starts = new HashSet<>();

  private final Set<List<String>> qualifiers = new HashSet<>();

  private StatementAccess(Dialect dialect, String sql, Predicate<String> isUsersFunction) {
    rows = dialect.rows();
    cursor = Cursor.over(dialect.grammar().lexicon(), sql, Location.NONE);
    defaultSchema = dialect.grammar().defaultSchema();
    this.isUsersFunction = isUsersFunction;
  }

  /**
   * The statement's names, in order.
   *
   * @param isUsersFunction whether a bare name is a user-defined function, which may have any side
   *     effect
   */
  public static List<Use> of(Dialect dialect, String sql, Predicate<String> isUsersFunction)
      throws Unproven {
    if (!SecretPlaceholders.in(sql).isEmpty()) {
      throw new Unproven("it has a parameter");
    }
    try {
      StatementAccess access = new StatementAccess(dialect, sql, isUsersFunction);
      access.statement();
      return ImmutableList.sortedCopyOf(Comparator.comparingInt(Use::start), access.uses);
    } catch (SchemaException e) {
      throw new Unproven(e.problems().get(0).cause());
    }
  }

  public static boolean isReadOnly(Dialect dialect, String sql) {
    try {
      return of(dialect, sql, name -> false).stream().noneMatch(use -> use.role().writes());
    } catch (Unproven e) {
      return false;
    }
  }

  private void statement() throws Unproven {
    if (cursor.at("SELECT")) {
      query();
    } else if (cursor.accept("CREATE VIEW")) {
      // A view's options are not accepted, because CHANGE_TRACKING would alter the tables under it.
      name(Role.DEFINES_VIEW);
      columnList();
      cursor.expect("AS");
      query();
    } else if (cursor.accept("CREATE")) {
      createTable();
    } else if (cursor.accept("ALTER TABLE")) {
      alterTable();
    } else if (cursor.acceptAny("INSERT INTO", "INSERT OVERWRITE INTO", "INSERT OVERWRITE")) {
      cursor.skip("TABLE");
      name(Role.FILLS);
      columnList();
      query();
    } else if (cursor.accept("UPDATE")) {
      boolean fills =
          IntStream.range(0, cursor.size()).anyMatch(i -> cursor.token(i).is("DEFAULT"));
      write(fills ? Role.FILLS : Role.CHANGES);
    } else if (cursor.accept("MERGE INTO")) {
      write(Role.FILLS);
    } else if (cursor.acceptAny(
        "DELETE FROM", "TRUNCATE TABLE IF EXISTS", "TRUNCATE TABLE", "TRUNCATE")) {
      write(Role.CHANGES);
    } else if (cursor.acceptAny("DROP TABLE IF EXISTS", "DROP TABLE")) {
      name(Role.REBINDS);
      cursor.expectEnd();
    } else if (cursor.accept("COMMENT ON TABLE")) {
      name(Role.CHANGES);
      clauses(false);
    } else if (cursor.accept("COMMENT ON COLUMN")) {
      int from = cursor.position();
      int parts = cursor.columnPath().parts().size();
      Cursor table = cursor.slice(from, cursor.position() - (parts > 1 ? 2 : 0));
      uses.add(
          new Use(
              Role.CHANGES,
              table.dottedName(defaultSchema),
              cursor.token(from).start(),
              table.peek(-1).end()));
      clauses(false);
    } else {
      throw new Unproven("it is not a statement that changes only a table");
    }
  }

  /** Reads an UPDATE, MERGE, DELETE or TRUNCATE from its table's name on. */
  private void write(Role role) throws Unproven {
    int target = cursor.peek().start();
    name(role);
    reads(cursor.slice(0, cursor.size()));
    uses.removeIf(use -> use.role() == Role.READS && use.start() == target);
    while (!cursor.atEnd()) {
      if (!cursor.acceptAny("THEN UPDATE", "THEN DELETE")) {
        term();
      }
    }
  }

  private void createTable() throws Unproven {
    cursor.skip("OR REPLACE");
    cursor.skip("TRANSIENT");
    if (!cursor.accept("TABLE")) {
      throw new Unproven("it creates something other than a plain table");
    }
    cursor.skip("IF NOT EXISTS");
    name(afterName("(") ? Role.DEFINES : Role.REBINDS);
    if (cursor.acceptAny("LIKE", "CLONE", "SHALLOW CLONE", "DEEP CLONE")) {
      name(Role.COPIES);
    }
    clauses(true);
  }

  private void alterTable() throws Unproven {
    cursor.skip("IF EXISTS");
    name(afterName("RENAME TO", "SWAP WITH") ? Role.REBINDS : Role.CHANGES);
    if (cursor.acceptAny("RENAME TO", "SWAP WITH")) {
      name(Role.REBINDS);
      cursor.expectEnd();
    } else if (cursor.atAny(ACTIONS) || cursor.atAny(rows.confinedActions())) {
      clauses(false);
    } else {
      throw new Unproven("its action is not known to stay within the table");
    }
  }

  private boolean afterName(String... phrases) {
    Cursor ahead = cursor.slice(cursor.position(), cursor.size());
    ahead.dottedName(defaultSchema);
    return ahead.acceptAny(phrases);
  }

  private void columnList() {
    if (cursor.at("(")) {
      cursor.list(cursor::columnName);
    }
  }

  private void name(Role role) {
    int start = cursor.peek().start();
    uses.add(new Use(role, cursor.dottedName(defaultSchema), start, cursor.peek(-1).end()));
    if (cursor.peek(-1).is("IDENTIFIER") || cursor.peek(-1).is("IF")) {
      throw cursor.expected("a plain name");
    }
  }

  /** Reads the rest of a statement, which may read a relation only in a final {@code AS query}. */
  private void clauses(boolean mayEndInQuery) throws Unproven {
    int depth = 0;
    while (!cursor.atEnd()) {
      Token token = cursor.peek();
      boolean clause = depth == 0 && token.type() == Token.Type.WORD;
      boolean property = token.type() == Token.Type.STRING && cursor.peek(1).is("=");
      if ((clause || property) && rows.isOutwardClause(token.value().toUpperCase(Locale.ROOT))) {
        throw new Unproven("it names a " + token.value() + ", which is not isolated");
      }
      if (clause && mayEndInQuery && cursor.accept("AS")) {
        query();
      } else if (token.is("SELECT") || (clause && (token.is("FROM") || token.is("CLONE")))) {
        throw new Unproven("it reads something in a place where that is not followed");
      } else if (token.is("REFERENCES")) {
        throw new Unproven("a foreign key would tie it to another table");
      } else {
        depth += token.opens() ? 1 : token.closes() ? -1 : 0;
        term();
      }
    }
  }

  private void query() throws Unproven {
    if (!cursor.atAny(List.of("SELECT", "WITH", "VALUES", "("))) {
      throw new Unproven("its body is not a plain query");
    }
    reads(cursor.slice(cursor.position(), cursor.size()));
    while (!cursor.atEnd()) {
      term();
    }
  }

  private void reads(Cursor tokens) {
    for (RelationFinder.Use use : RelationFinder.find(tokens, defaultSchema)) {
      uses.add(new Use(Role.READS, use.name(), use.start(), use.end()));
      starts.add(use.start());
      List<String> parts = use.name().parts();
      qualifiers.addAll(List.of(parts, parts.subList(Math.max(parts.size() - 2, 0), parts.size())));
    }
  }

  /**
   * Consumes a token or a dotted name. Throws if it could affect an object that the statement does
   * not name.
   */
  private void term() throws Unproven {
    Token first = cursor.peek();
    Token next = cursor.peek(1);
    boolean field = cursor.peek(-1).is(":") && !cursor.peek(-2).is(":");
    boolean script = first.is("USING") && next.type() == Token.Type.STRING;
    boolean computed = first.is("TABLE") && !(cursor.peek(2).isName() && cursor.peek(3).is("("));
    if (!field && (cursor.atAny(ESCAPES) || script || computed)) {
      throw new Unproven("it has " + first + ", so what it reads and writes is not known");
    }
    cursor.next();
    if (!first.isName()) {
      return;
    }
    List<Token> parts = new ArrayList<>(List.of(first));
    while (cursor.at(".") && (cursor.peek(1).isName() || cursor.at(". ."))) {
      cursor.next();
      if (cursor.peek().isName()) {
        parts.add(cursor.next());
      }
    }
    String last = cursor.peek(-1).value().toUpperCase(Locale.ROOT);
    if (cursor.at("(")
        && (parts.size() > 1
            || rows.hasSideEffects(last)
            || isUsersFunction.test(cursor.lexicon().objectName(first)))) {
      throw new Unproven("it calls " + cursor.peek(-1).value() + ", which may have side effects");
    }
    List<String> names = Lists.transform(parts, cursor.lexicon()::objectName);
    boolean draws = last.equals("NEXTVAL");
    for (int size = parts.size() - 1; size > 0 && !starts.contains(first.start()); size--) {
      if (draws || (size > 1 && qualifiers.contains(names.subList(0, size)))) {
        uses.add(
            new Use(
                draws ? Role.ADVANCES : Role.READS,
                new ObjectName(names.subList(0, size)),
                first.start(),
                parts.get(size - 1).end()));
        return;
      }
    }
  }
}
