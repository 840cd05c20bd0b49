package dev.driftgate.diff.shared;

import static com.google.common.collect.ImmutableSet.toImmutableSet;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import dev.driftgate.model.Facts;
import dev.driftgate.model.Kind;
import dev.driftgate.model.ObjectKey;
import dev.driftgate.model.SchemaModel;
import dev.driftgate.model.SchemaObject;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** Finds the tables in which Flyway, schemachange and Liquibase record what they have run. */
public final class HistoryTables {
  /** The default names that no user's table has by chance. */
  private static final ImmutableList<String> NAMES =
      ImmutableList.of(
          "flyway_schema_history",
          "databasechangelog",
          "databasechangeloglock",
          "databasechangeloghistory",
          "schemachange.change_history");

  /** Columns that tell such a table under any name, which a command line often gives. */
  private static final ImmutableList<Set<String>> COLUMNS =
      ImmutableList.of(
          Set.of("installed_rank", "version", "script", "checksum"),
          Set.of("version", "script", "script_type", "checksum"),
          Set.of("md5sum", "orderexecuted", "exectype"),
          Set.of("locked", "lockgranted", "lockedby"));

  /**
   * Default names that a user's table may have too, each with a column that only the tool's has.
   */
  private static final ImmutableMap<String, String> COMMON_NAMES =
      ImmutableMap.of("schema_version", "installed_rank", "change_history", "script_type");

  private HistoryTables() {}

  /** The history tables of {@code model}, with those that the project's settings name. */
  public static Set<ObjectKey> in(SchemaModel model, SchemaModel project) {
    List<String> endings =
        Stream.concat(NAMES.stream(), project.fact(Facts.HISTORY_TABLES).orElse(List.of()).stream())
            .map(name -> "." + Ascii.toLowerCase(CharMatcher.anyOf("\"`").removeFrom(name)))
            .toList();
    return model.objects().stream()
        .filter(object -> object.kind().is(Kind.Trait.BASE_TABLE))
        .filter(table -> isNamed(table, endings) || hasColumns(table))
        .map(SchemaObject::key)
        .collect(toImmutableSet());
  }

  private static boolean isNamed(SchemaObject table, List<String> endings) {
    String name = "." + Ascii.toLowerCase(String.join(".", table.name().parts()));
    return endings.stream().anyMatch(name::endsWith);
  }

  private static boolean hasColumns(SchemaObject table) {
    String telling = COMMON_NAMES.get(Ascii.toLowerCase(table.name().simple()));
    return (telling != null && has(table, telling))
        || COLUMNS.stream().anyMatch(names -> names.stream().allMatch(name -> has(table, name)));
  }

  private static boolean has(SchemaObject table, String column) {
    return table.columns().stream().anyMatch(each -> column.equalsIgnoreCase(each.name()));
  }
}
