package dev.driftgate.databricks.internal.values;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import dev.driftgate.model.Namespace;
import dev.driftgate.model.ObjectKey;
import dev.driftgate.model.ObjectName;
import dev.driftgate.sql.Fragments;
import dev.driftgate.sql.Lexicon;
import dev.driftgate.sql.Lexicon.Feature;
import java.util.EnumSet;
import java.util.Locale;
import java.util.Map;

/**
 * Databricks' lexical rules, and the names of its principals.
 *
 * @see <a
 *     href="https://docs.databricks.com/aws/en/sql/language-manual/data-types/string-type">STRING
 *     type</a>
 */
public final class DatabricksSql {
  public static final Lexicon LEXICON =
      new Lexicon(
          '`',
          EnumSet.of(
              Feature.CASELESS_NAMES,
              Feature.DIGIT_NAMES,
              Feature.NESTED_COMMENTS,
              Feature.CONTINUED_COMMENTS,
              Feature.SPARK_STRINGS,
              Feature.STREAM_READS,
              Feature.FILE_RELATIONS,
              Feature.OPTIONAL_CTE_AS,
              Feature.CASE_SENSITIVE_PATHS,
              Feature.NOTEBOOK_CELLS,
              Feature.NAMED_PARAMETERS),
          Map.of(
              '0', "\0", 'b', "\b", 'n', "\n", 'r', "\r", 't', "\t", 'Z', "\u001A", '%', "\\%", '_',
              "\\_"));

  public static final Fragments FRAGMENTS = new Fragments(LEXICON, "default");

  /**
   * Users, groups and service principals. Their names keep their case, apart from a user's address.
   */
  public static final Namespace PRINCIPALS = new Namespace("PRINCIPAL", 1);

  private DatabricksSql() {}

  public static ObjectKey principal(String name) {
    return new ObjectKey(
        PRINCIPALS, ObjectName.of(name.contains("@") ? name.toLowerCase(Locale.ROOT) : name));
  }

  /** Parses a dotted name as listings print it. No part of a name can contain a dot. */
  public static ObjectName dotted(String name) {
    return new ObjectName(
        Splitter.on('.').trimResults(CharMatcher.is('`')).splitToList(LEXICON.fold(name)));
  }
}
