package dev.driftgate.cli.project;

import dev.driftgate.Dialect;
import dev.driftgate.Schemas;
import dev.driftgate.cli.options.SourceArgument;
import dev.driftgate.cli.options.SourceOptions;
import dev.driftgate.lineage.impact.Impact;
import dev.driftgate.report.Reports;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
    name = "impact",
    description = "Lists what depends on an object or column, and who owns it.")
@SuppressWarnings("NullAway.Init") // picocli fills the fields.
public final class ImpactCommand implements Callable<Integer> {
  enum Format {
    TEXT,
    JSON
  }

  @Spec private CommandSpec command;
  @Mixin private SourceOptions sources;

  @Parameters(
      index = "0",
      paramLabel = "SOURCE",
      converter = SourceArgument.GitConverter.class,
      description = "Where to look: " + SourceArgument.FORMS_WITH_GIT + "; or a dbt manifest.")
  private SourceArgument source;

  @Parameters(
      index = "1",
      paramLabel = "NAME",
      description = "An object or a column, such as orders or sales.orders.status.")
  private String name;

  @Option(names = "--format", paramLabel = "FORMAT", description = "text (the default) or json.")
  private Format format = Format.TEXT;

  @Override
  public Integer call() {
    source = sources.withBase(source);
    sources.checkTarget(source);
    Dialect dialect = sources.dialect(source);
    Impact impact =
        Schemas.impact(
            sources.withLineageTable(sources.readOrDbt(dialect, source), dialect, source), name);
    command
        .commandLine()
        .getOut()
        .print(format == Format.JSON ? Reports.json(impact) : Reports.text(impact));
    return 0;
  }
}
