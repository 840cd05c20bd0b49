package dev.driftgate.internal.seed;

import dev.driftgate.Dialect;
import dev.driftgate.model.Attachment;
import dev.driftgate.model.SchemaModel;
import dev.driftgate.model.SchemaObject;
import dev.driftgate.model.shared.ValueType;
import dev.driftgate.sql.shared.secrets.SecretNames;
import java.util.List;
import java.util.Set;

/** Decides which values may not be in a seed, since snapshots, reports and plans show them. */
public final class SeedPrivacy {
  public static final String PROTECTED =
      "a mask or row filter may cover what its seed names; leave the masked columns out, or remove the seed";

  private SeedPrivacy() {}

  /** Whether a policy may hide some of the table's rows, or values in these columns. */
  public static boolean isProtected(SchemaObject table, Set<String> columns, SchemaModel model) {
    Dialect dialect = Dialect.of(model);
    List<Attachment> relevant =
        table.attachments().stream()
            .filter(
                each -> each.column().map(dialect::columnKey).map(columns::contains).orElse(true))
            .toList();
    return dialect.rows().mayHideData(table.toBuilder().attachments(relevant).build(), model);
  }

  static boolean isSecret(String column, ValueType type, String value) {
    return type.isText() && SecretNames.isSecretInColumn(column, value);
  }
}
