package dev.driftgate.verification.delta;

import static java.util.stream.Collectors.joining;

import dev.driftgate.Schemas;
import dev.driftgate.databricks.Databricks;
import dev.driftgate.model.SchemaModel;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * A generated definition of the table {@code t}.
 *
 * @param row a struct of the columns, whose comment is the table's
 * @param partitioned whether its keys are partition columns rather than clustering keys
 */
record Table(Field row, boolean partitioned, Map<String, String> properties) {
  static final String NAME = "t";

  /** The column that tells rows apart. No edit touches it. */
  static final String ID = "id";

  Table copy() {
    return new Table(row.copy(), partitioned, new TreeMap<>(properties));
  }

  List<Field> keys() {
    return row.children.stream().filter(column -> column.key).toList();
  }

  /** Conditions by name. Each reads one field, and holds for every row. */
  Map<String, String> checks() {
    Map<String, String> checks = new TreeMap<>();
    addChecks(row, "", checks);
    return checks;
  }

  private static void addChecks(Field struct, String prefix, Map<String, String> checks) {
    for (Field field : struct.children) {
      String path = prefix + field.quotedName();
      if (!field.check.isEmpty()) {
        checks.put(field.check, ID + " >= 0 OR " + path + " IS NULL");
      }
      addChecks(field, path + ".", checks);
    }
  }

  /** The properties, with those that Delta needs before it takes the columns. */
  Map<String, String> declaredProperties() {
    Map<String, String> declared = new TreeMap<>(properties);
    if (row.andDescendants().anyMatch(field -> field.name.contains(" "))) {
      declared.put("delta.columnMapping.mode", "name");
    }
    if (row.andDescendants().anyMatch(field -> field.defaulted)) {
      declared.put("delta.feature.allowColumnDefaults", "supported");
    }
    return declared;
  }

  List<String> statements(String schema) {
    String name = schema + "." + NAME;
    String create = "CREATE TABLE " + name + " (\n" + row.members() + ") USING DELTA";
    if (!keys().isEmpty()) {
      create += partitioned ? " PARTITIONED BY " : " CLUSTER BY ";
      create += keys().stream().map(Field::quotedName).collect(joining(", ", "(", ")"));
    }
    if (!row.comment.isEmpty()) {
      create += " COMMENT " + Scalar.quoted(row.comment);
    }
    if (!declaredProperties().isEmpty()) {
      create +=
          declaredProperties().entrySet().stream()
              .map(entry -> Scalar.quoted(entry.getKey()) + " = " + Scalar.quoted(entry.getValue()))
              .collect(joining(", ", " TBLPROPERTIES (", ")"));
    }
    List<String> statements = new ArrayList<>(List.of(create));
    checks()
        .forEach(
            (check, condition) ->
                statements.add(
                    "ALTER TABLE %s ADD CONSTRAINT %s CHECK (%s)"
                        .formatted(name, check, condition)));
    return statements;
  }

  String sql(String schema) {
    return String.join(";\n", statements(schema)) + ";\n";
  }

  SchemaModel model(String schema) {
    return Schemas.parse(Databricks.DIALECT, sql(schema));
  }
}
