package dev.driftgate.snowflake.internal.values;

import com.google.common.base.Splitter;
import dev.driftgate.model.Attribute;
import dev.driftgate.model.Location;
import dev.driftgate.model.Namespace;
import dev.driftgate.model.SqlText;
import dev.driftgate.sql.Fragments;
import dev.driftgate.sql.Lexicon;
import dev.driftgate.sql.Lexicon.Feature;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/**
 * Snowflake's lexical rules, and the namespaces that several kinds refer to.
 *
 * @see <a href="https://docs.snowflake.com/sql-reference/identifiers-syntax">Identifier
 *     requirements</a>
 */
public final class SnowflakeSql {
  public static final String PUBLIC = "PUBLIC";
  public static final Lexicon LEXICON =
      new Lexicon(
          '"',
          EnumSet.of(
              Feature.SLASH_COMMENTS,
              Feature.HEX_ESCAPES,
              Feature.STAGE_PATHS,
              Feature.CASE_SENSITIVE_PATHS,
              Feature.CLIENT_VARIABLES),
          Map.of('b', "\b", 'f', "\f", 'n', "\n", 'r', "\r", 't', "\t", '0', "\0"));
  public static final Fragments FRAGMENTS = new Fragments(LEXICON, PUBLIC);

  public static final Namespace WAREHOUSES = new Namespace("WAREHOUSE", 1);
  public static final Namespace INTEGRATIONS = new Namespace("INTEGRATION", 1);
  public static final Namespace FUNCTIONS = new Namespace("FUNCTION", 3);
  public static final Namespace TASKS = new Namespace("TASK", 3);
  public static final Namespace STAGES = new Namespace("STAGE", 3);
  public static final Namespace NETWORK_RULES = new Namespace("NETWORK RULE", 3);

  private SnowflakeSql() {}

  public static SqlText sql(String text) {
    return FRAGMENTS.parse(text, Location.NONE);
  }

  /** Declares one attribute for each of the space-separated names. */
  public static List<Attribute<?>> each(Function<String, Attribute<?>> declare, String names) {
    return Splitter.on(' ').splitToStream(names).<Attribute<?>>map(declare).toList();
  }
}
