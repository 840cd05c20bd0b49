package dev.driftgate.databricks.internal.plan;

import static com.google.common.collect.ImmutableSet.toImmutableSet;
import static dev.driftgate.databricks.DatabricksKinds.CLUSTER_BY;
import static dev.driftgate.databricks.DatabricksKinds.CLUSTER_BY_AUTO;
import static dev.driftgate.databricks.DatabricksKinds.FORMAT;
import static dev.driftgate.databricks.DatabricksKinds.HIVE_CLAUSES;
import static dev.driftgate.databricks.DatabricksKinds.LOCATION;
import static dev.driftgate.databricks.DatabricksKinds.OPTIONS;
import static dev.driftgate.databricks.DatabricksKinds.PARTITIONED_BY;
import static dev.driftgate.databricks.DatabricksKinds.PROPERTIES;

import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Iterables;
import dev.driftgate.databricks.internal.delta.DeltaTables;
import dev.driftgate.databricks.internal.delta.TableProperties;
import dev.driftgate.databricks.internal.syntax.DatabricksWriter;
import dev.driftgate.diff.Action;
import dev.driftgate.diff.Change;
import dev.driftgate.diff.Detail;
import dev.driftgate.model.Column;
import dev.driftgate.model.ColumnPath;
import dev.driftgate.model.Constraint;
import dev.driftgate.model.DataType;
import dev.driftgate.model.SchemaObject;
import dev.driftgate.model.SqlText;
import dev.driftgate.plan.ChangePlan;
import dev.driftgate.plan.Effect;
import dev.driftgate.plan.Phase;
import dev.driftgate.plan.Recovery;
import dev.driftgate.sql.Fragments;
import dev.driftgate.sql.KeyColumns;
import dev.driftgate.sql.plan.ConstraintSteps;
import dev.driftgate.sql.plan.DeclaredSteps;
import dev.driftgate.sql.plan.FillSteps;
import dev.driftgate.sql.plan.RenameAliasSteps;
import dev.driftgate.sql.plan.SeedSteps;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Plans the changes to one table that ALTER TABLE can make in place, and enables the Delta features
 * that they need.
 *
 * @see <a
 *     href="https://docs.databricks.com/sql/language-manual/sql-ref-syntax-ddl-alter-table-manage-column.html">ALTER
 *     TABLE ... COLUMN</a>
 * @see <a href="https://docs.databricks.com/aws/en/tables/features/column-mapping">Column
 *     mapping</a>
 * @see <a href="https://docs.databricks.com/en/delta/type-widening.html">Type widening</a>
 */
final class TableAlteration {
  private final ChangePlan plan;
  private final DatabricksWriter writer;
  private final ConstraintSteps constraints;
  private final DeclaredSteps declared;
  private final GovernedTagSteps tags;
  private final Fragments fragments;
  private final SchemaObject live;
  private final SchemaObject table;
  private final List<Detail.OfColumn> columns;
  private final boolean hasDefaults;

  /** The target's columns whose positions are beyond the last live column. */
  private final Set<Column> trailing;

  /** The expressions of the generated columns that are not dropped. */
  private final List<SqlText> keptExpressions;

  TableAlteration(
      ChangePlan plan,
      DatabricksWriter writer,
      ConstraintSteps constraints,
      DeclaredSteps declared,
      GovernedTagSteps tags) {
    this.tags = tags;
    this.declared = declared;
    this.plan = plan;
    this.writer = writer;
    this.constraints = constraints;
    this.fragments = writer.grammar().fragments();
    this.live = plan.current();
    this.table = plan.target();
    this.columns = plan.change().details(Detail.OfColumn.class);
    this.trailing = ImmutableSet.copyOf(Iterables.skip(table.columns(), live.columns().size()));
    this.hasDefaults =
        live.columns().stream().anyMatch(column -> column.defaultValue().isPresent());
    Set<Column> dropped = whole(Action.DROP).map(Detail.OfColumn::from).collect(toImmutableSet());
    this.keptExpressions =
        live.columns().stream()
            .filter(column -> column.generated().isPresent() && !dropped.contains(column))
            .map(column -> column.generated().orElseThrow())
            .toList();
  }

  /** Why ALTER cannot make the change, if it cannot. */
  Optional<String> obstacle() {
    return Optional.ofNullable(tableObstacle())
        .or(
            () ->
                columns.stream()
                    .flatMap(
                        detail ->
                            Optional.ofNullable(obstacle(detail))
                                .map(what -> what + " (" + detail.column() + ")")
                                .stream())
                    .findFirst())
        .map(what -> "ALTER cannot " + what);
  }

  private @Nullable String tableObstacle() {
    Change change = plan.change();
    String mapping = TableProperties.mapping(live.get(PROPERTIES));
    String newMapping = TableProperties.mapping(table.get(PROPERTIES));
    if (change.alters(FORMAT)
        || change.alters(OPTIONS)
        || HIVE_CLAUSES.stream().anyMatch(change::alters)) {
      return "change a table's format or options";
    }
    if (change.alters(PARTITIONED_BY) && !turnsPartitionsIntoClusters()) {
      return "change the partitioning";
    }
    if (change.alters(LOCATION)
        && !DeltaTables.wasAt(live, table)
        && (!DeltaTables.isExternal(live)
            || (!DeltaTables.isExternal(table) && !DeltaTables.isDelta(live)))) {
      return "move a table between managed and external storage";
    }
    if (!DeltaTables.isDelta(live)
        && !DeltaTables.isManagedIceberg(live)
        && (change.alters(CLUSTER_BY) || change.alters(CLUSTER_BY_AUTO))) {
      return "cluster a table that is not Delta";
    }
    return !mapping.equals(newMapping) && (mapping.equals("id") || newMapping.equals("id"))
        ? "change column mapping to or from id"
        : null;
  }

  private boolean turnsPartitionsIntoClusters() {
    return DeltaTables.isDelta(live)
        && !dropsGeneratedKey()
        && table.get(PARTITIONED_BY).isEmpty()
        && (table.get(CLUSTER_BY_AUTO) || !table.get(CLUSTER_BY).isEmpty());
  }

  private @Nullable String obstacle(Detail.OfColumn detail) {
    Column from = detail.from();
    Column to = detail.to();
    if (DeltaTables.isManagedIceberg(live)) {
      return icebergObstacle(detail);
    }
    if (!DeltaTables.isDelta(live)) {
      boolean appended =
          detail.is(Action.CREATE)
              && !detail.column().isNested()
              && to.nullable()
              && to.defaultValue().isEmpty()
              && trailing.contains(to);
      return appended || (detail.aspect() == Detail.Aspect.COMMENT && !detail.column().isNested())
          ? null
          : "change a column of a table that is not Delta";
    }
    if (dropsRenamesOrRetypes(detail) && isReadByGeneratedColumn(detail.column())) {
      return "change a column that a generated column reads";
    }
    return switch (detail.aspect()) {
      case COLUMN ->
          detail.is(Action.CREATE) && (to.generated().isPresent() || to.identity().isPresent())
              ? "add a generated or identity column"
              : null;
      case TYPE ->
          from.identity().isEmpty()
                  && from.generated().isEmpty()
                  && (lengthensText(detail) || widens(detail))
              ? null
              : "turn " + detail.before().orElseThrow() + " into " + detail.after().orElseThrow();
      case COLLATION -> "change a collation";
      case GENERATED -> "change a generated column's expression";
      case IDENTITY -> "change an identity";
      case NULLABLE, DEFAULT -> from.identity().isPresent() ? "change an identity column" : null;
      // A type is widened only after the fill, whose values may need it.
      case FILL ->
          detail.action() == Action.ALTER || !from.type().equals(to.type())
              ? "convert a column and apply its @fill"
              : null;
      case COMMENT, POSITION, UNKNOWN_CLAUSE -> null;
    };
  }

  /** Iceberg finds columns by id, so it needs no feature to drop, rename, move or promote them. */
  private @Nullable String icebergObstacle(Detail.OfColumn detail) {
    Column to = detail.to();
    boolean possible =
        switch (detail.aspect()) {
          case COLUMN ->
              !detail.is(Action.CREATE)
                  || (to.nullable()
                      && to.defaultValue().isEmpty()
                      && to.generated().isEmpty()
                      && to.identity().isEmpty());
          case TYPE -> widens(detail);
          case NULLABLE -> to.nullable();
          case COMMENT, POSITION, UNKNOWN_CLAUSE -> true;
          case FILL -> detail.action() != Action.ALTER && detail.from().type().equals(to.type());
          case COLLATION, DEFAULT, GENERATED, IDENTITY -> false;
        };
    return possible ? null : "make that change to a column of an Iceberg table";
  }

  /**
   * Whether the detail is a drop, rename or retype, which Delta refuses while an expression reads
   * the column.
   */
  private static boolean dropsRenamesOrRetypes(Detail.OfColumn detail) {
    return detail.is(Action.DROP)
        || detail.is(Action.RENAME)
        || detail.aspect() == Detail.Aspect.TYPE;
  }

  private boolean isReadByGeneratedColumn(ColumnPath path) {
    return keptExpressions.stream().anyMatch(expression -> fragments.mentions(expression, path));
  }

  private static boolean lengthensText(Detail.OfColumn detail) {
    // Delta treats nested text as STRING, and refuses to give it a length.
    boolean bounded =
        detail
            .to()
            .type()
            .filter(type -> type instanceof DataType.Scalar text && !text.arguments().isEmpty())
            .isPresent();
    return !(detail.column().isNested() && bounded)
        && TypeChanges.lengthensText(
            detail.from().type().orElseThrow(), detail.to().type().orElseThrow());
  }

  private boolean widens(Detail.OfColumn detail) {
    boolean iceberg =
        DeltaTables.isManagedIceberg(live)
            || live.get(PROPERTIES).entrySet().stream()
                .anyMatch(
                    entry ->
                        entry.getKey().startsWith("delta.enableIcebergCompat")
                            && entry.getValue().equals("true"));
    return TypeChanges.widens(
        detail.from().type().orElseThrow(), detail.to().type().orElseThrow(), iceberg);
  }

  void plan() {
    PropertySteps properties = new PropertySteps(plan, writer);
    if (DeltaTables.isDelta(live)) {
      columns.forEach(detail -> requireFeatures(detail, properties));
    }
    // New columns take the default collation that is in force when they are added.
    declared.set(plan, Phase.EXPAND);
    ColumnPlacement placement = new ColumnPlacement(plan, writer);
    whole(Action.CREATE).forEach(detail -> add(detail, placement));
    fill();
    Set<String> seeded = SeedSteps.tightened(plan);
    columns.stream()
        .filter(detail -> !seeded.contains(detail.column().column()))
        .filter(
            detail ->
                (detail.is(Action.CREATE) || detail.aspect() == Detail.Aspect.NULLABLE)
                    && !detail.to().nullable())
        .forEach(
            detail ->
                step(
                    Phase.EXPAND,
                    "ALTER COLUMN "
                        + writer.path(plan.livePath(detail.column()))
                        + " SET NOT NULL"));
    constraints.alter(
        plan, plan.change().details(Detail.OfConstraint.class), this::mustBeAddedAgain);
    if (table.constraints().stream().anyMatch(check -> check.condition().isPresent())) {
      // A mask or filter that is removed anyway would block the CHECK.
      plan.change().details(Detail.OfAttachment.class).stream()
          .filter(detail -> detail.to().isEmpty() && detail.attachment().protects())
          .forEach(detail -> declared.release(plan, detail.attachment()));
    }
    tags.untagDropped(plan, false);
    location();

    // A clustering column cannot be dropped. A new one needs statistics, which depend on its
    // position and the table's properties.
    boolean reclustered = plan.change().alters(CLUSTER_BY) || plan.change().alters(CLUSTER_BY_AUTO);
    boolean partitioned = plan.change().alters(PARTITIONED_BY);
    if (reclustered
        && !live.get(CLUSTER_BY).isEmpty()
        && (columns.stream()
                .anyMatch(
                    detail -> detail.is(Action.DROP) || detail.aspect() == Detail.Aspect.POSITION)
            || plan.change().alters(PROPERTIES))) {
      step(Phase.ALTER, "CLUSTER BY NONE");
      reclustered = !writer.clustering(table).endsWith(" NONE");
    }
    whole(Action.DROP).filter(detail -> detail.from().generated().isPresent()).forEach(this::drop);
    RenameAliasSteps.renameColumns(plan, writer, action -> step(Phase.ALTER, action));
    columns.forEach(this::alterColumn);
    SeedSteps.planBeforeDrops(plan, writer, action -> step(Phase.ALTER, action));
    if (partitioned) {
      step(Phase.ALTER, "REPLACE PARTITIONED BY WITH " + writer.clustering(table));
      plan.change().details(PARTITIONED_BY).forEach(plan::safe);
    }
    whole(Action.DROP).filter(detail -> detail.from().generated().isEmpty()).forEach(this::drop);
    columns.stream()
        .filter(detail -> detail.aspect() == Detail.Aspect.POSITION)
        .forEach(
            detail ->
                step(
                    Phase.ALTER,
                    "ALTER COLUMN "
                        + writer.path(detail.column())
                        + " "
                        + placement.whenMoved(detail.column())));
    properties.setDeclared(Phase.ALTER);
    if (reclustered && !partitioned) {
      allowIcebergClustering();
      step(Phase.ALTER, writer.clustering(table));
    }
  }

  /** Iceberg v2 has neither deletion vectors nor row tracking, which clustering would switch on. */
  private void allowIcebergClustering() {
    Map<String, String> stated = table.get(PROPERTIES);
    Map<String, String> off =
        Stream.of(TableProperties.DELETION_VECTORS, TableProperties.ROW_TRACKING)
            .filter(key -> !stated.containsKey(key))
            .collect(Collectors.toMap(key -> key, key -> "false"));
    if (DeltaTables.isManagedIceberg(live)
        && live.get(CLUSTER_BY).isEmpty()
        && !live.get(CLUSTER_BY_AUTO)
        && stated.getOrDefault("format-version", "2").equals("2")
        && !off.isEmpty()) {
      plan.step(Phase.ALTER, writer.setProperties(table, PROPERTIES, off));
    }
  }

  private void requireFeatures(Detail.OfColumn detail, PropertySteps properties) {
    boolean added = detail.is(Action.CREATE);
    boolean retyped = detail.aspect() == Detail.Aspect.TYPE;
    if (detail.is(Action.DROP)
        || detail.is(Action.RENAME)
        || (added && DeltaTables.needsMapping(detail.to()))) {
      properties.require(
          TableProperties.COLUMN_MAPPING,
          "name",
          added ? "allow a column's name" : "drop or rename a column");
    }
    if (retyped && !lengthensText(detail)) {
      properties.require(TableProperties.TYPE_WIDENING, "true", "widen a type");
    }
    if ((added || detail.aspect() == Detail.Aspect.DEFAULT)
        && detail.to().defaultValue().isPresent()
        && !hasDefaults) {
      properties.require(TableProperties.COLUMN_DEFAULTS, "supported", "give a column a default");
    }
    if (added || retyped) {
      properties.requireTypes(detail.to());
    }
  }

  /** ADD COLUMNS takes neither NOT NULL nor a default, and leaves existing rows NULL. */
  private void add(Detail.OfColumn detail, ColumnPlacement placement) {
    Column column = detail.to();
    if (DeltaTables.hasRequiredField(column)) {
      plan.gap(
          "the new column "
              + detail.column()
              + " has a NOT NULL field, which cannot be added; add it nullable, fill it, and tighten it in a later release");
    }
    boolean takesDefault = !column.nullable() && column.fill().isEmpty();
    if (takesDefault
        && column.defaultValue().isPresent()
        && (DeltaTables.isFiltered(live)
            || !tags.cover().now(plan).isEmpty()
            || DeltaTables.isAppendOnly(live))) {
      plan.gap(
          "its rows cannot all be updated to the default of "
              + detail.column()
              + ", since it is filtered or append-only; add the column nullable");
    }
    ColumnPath path = plan.livePath(detail.column());
    String parent = path.isNested() ? writer.path(path.parent()) + "." : "";
    step(
        Phase.EXPAND,
        "ADD COLUMNS ("
            + parent
            + writer.column(column.toBuilder().nullable(true).defaultValue(null).build())
            + placement.whenAdded(detail.column())
            + ")");
    column
        .defaultValue()
        .ifPresent(
            value -> {
              step(Phase.EXPAND, "ALTER COLUMN " + writer.path(path) + " SET DEFAULT " + value);
              if (takesDefault) {
                plan.step(
                    Phase.EXPAND,
                    "UPDATE "
                        + writer.name(table.name())
                        + " SET "
                        + writer.path(path)
                        + " = "
                        + value
                        + " WHERE "
                        + writer.path(path)
                        + " IS NULL");
                plan.effect(
                    detail,
                    Effect.Type.DATA_REWRITTEN,
                    "every row is updated to the new column's default, which append-only streaming readers refuse",
                    tags.cover().restore(plan));
              }
            });
  }

  private void fill() {
    if (plan.change().fills().isEmpty()) {
      return;
    }
    if (DeltaTables.isAppendOnly(live)) {
      plan.gap(
          "an append-only table refuses the UPDATE of a @fill; switch delta.appendOnly off in an earlier release");
    }
    if (tags.cover().mayHideFromFill(plan)) {
      plan.gap(
          "a @fill would store only what a mask or row filter lets the deployer see; remove the hint, and fill the column by hand");
    }
    FillSteps.update(plan, writer, new DeltaRows(writer));
    if ("true".equals(live.get(PROPERTIES).get(TableProperties.CHANGE_FEED))) {
      plan.effect(
          Effect.Type.READERS_DISTURBED,
          "its change feed shows each row that a @fill writes as an update",
          Recovery.by("have the feed's readers skip that version, or apply it"));
    }
  }

  /**
   * Whether a constraint must be dropped and added again. A CHECK blocks changes to its columns,
   * and renaming a column silently drops the keys that use it.
   */
  private boolean mustBeAddedAgain(Constraint constraint) {
    return columns.stream()
        .filter(
            detail ->
                constraint.condition().isPresent()
                    ? dropsRenamesOrRetypes(detail)
                    : detail.is(Action.RENAME))
        .anyMatch(
            detail ->
                KeyColumns.uses(
                    constraint, detail.column(), writer.grammar().lexicon(), fragments));
  }

  private void alterColumn(Detail.OfColumn detail) {
    Column to = detail.to();
    String action =
        switch (detail.aspect()) {
          case TYPE -> "TYPE " + writer.type(to.type().orElseThrow());
          case NULLABLE -> to.nullable() ? "DROP NOT NULL" : "";
          case DEFAULT -> writer.setOrDropDefault(to);
          case COMMENT -> "COMMENT " + writer.comment(to.comment());
          case COLUMN, COLLATION, GENERATED, IDENTITY, POSITION, UNKNOWN_CLAUSE, FILL -> "";
        };
    if (!action.isEmpty()) {
      step(Phase.ALTER, "ALTER COLUMN " + writer.path(detail.column()) + " " + action);
    }
  }

  /**
   * Whether a generated partition column is dropped. That drop precedes the renames, so it would
   * come before the partitioning is replaced.
   */
  private boolean dropsGeneratedKey() {
    return whole(Action.DROP)
        .filter(detail -> detail.from().generated().isPresent())
        .anyMatch(
            detail ->
                live.get(PARTITIONED_BY).stream()
                    .anyMatch(key -> fragments.mentions(key, detail.column())));
  }

  private void drop(Detail.OfColumn detail) {
    step(Phase.ALTER, "DROP COLUMN " + writer.path(detail.column()));
  }

  private void location() {
    for (Detail detail : plan.change().details(LOCATION)) {
      if (DeltaTables.wasAt(live, table)) {
        step(Phase.ALTER, "UNSET MANAGED");
        plan.effect(
            detail,
            Effect.Type.MAY_BE_REFUSED,
            "it goes back to its former location, which works only within 14 days of SET MANAGED",
            Recovery.by("after that, declare a new location"));
      } else if (DeltaTables.isExternal(table)) {
        if (plan.change().details().size() > 1) {
          plan.gap(
              "its location changes together with its definition, and the files at the new location decide the schema; make one change per release");
        }
        plan.step(Phase.ALTER, writer.set(table, LOCATION));
        plan.effect(
            detail,
            Effect.Type.LOCATION_CHANGED,
            "the table reads other files",
            Recovery.by("the old files stay; set the earlier location again"));
      } else {
        boolean uniform =
            live.get(PROPERTIES)
                .getOrDefault("delta.universalFormat.enabledFormats", "")
                .contains("iceberg");
        step(Phase.ALTER, "SET MANAGED" + (uniform ? " TRUNCATE UNIFORM HISTORY" : ""));
        plan.effect(
            detail,
            Effect.Type.DATA_REWRITTEN,
            "its files are copied into managed storage",
            Recovery.by(
                "ALTER TABLE ... UNSET MANAGED within 14 days, after which the old files are deleted"));
        plan.effect(
            detail,
            Effect.Type.READERS_DISTURBED,
            "readers of the old path stop seeing new rows",
            Recovery.by("read the table by name"));
      }
    }
  }

  private Stream<Detail.OfColumn> whole(Action action) {
    return columns.stream().filter(detail -> detail.is(action));
  }

  private void step(Phase phase, String action) {
    plan.step(phase, writer.alter(table, action));
  }
}
