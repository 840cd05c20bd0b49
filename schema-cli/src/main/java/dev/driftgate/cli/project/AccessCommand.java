package dev.driftgate.cli.project;

import dev.driftgate.Schemas;
import dev.driftgate.cli.options.SourceArgument;
import dev.driftgate.cli.options.SourceOptions;
import dev.driftgate.lineage.access.Access;
import dev.driftgate.report.Reports;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(name = "access", description = "Lists who can read an object or column, and how.")
@SuppressWarnings("NullAway.Init") // picocli fills the fields.
public final class AccessCommand implements Callable<Integer> {
  @Spec private CommandSpec command;
  @Mixin private SourceOptions sources;

  @Parameters(
      index = "0",
      paramLabel = "SOURCE",
      converter = SourceArgument.GitConverter.class,
      description = "Where to look: " + SourceArgument.FORMS_WITH_GIT + ".")
  private SourceArgument source;

  @Parameters(
      index = "1",
      paramLabel = "NAME",
      description = "An object or a column, such as customers or sales.customers.email.")
  private String name;

  @Option(names = "--format", paramLabel = "FORMAT", description = "text (the default) or json.")
  private ImpactCommand.Format format = ImpactCommand.Format.TEXT;

  @Override
  public Integer call() {
    source = sources.withBase(source);
    sources.checkTarget(source);
    Access access = Schemas.access(sources.read(sources.dialect(source), source), name);
    command
        .commandLine()
        .getOut()
        .print(format == ImpactCommand.Format.JSON ? Reports.json(access) : Reports.text(access));
    return 0;
  }
}
