package dev.driftgate.cli.project;

import dev.driftgate.Dialect;
import dev.driftgate.Schemas;
import dev.driftgate.cli.options.ComparisonOptions;
import dev.driftgate.cli.options.RowOptions;
import dev.driftgate.cli.options.SourceArgument;
import dev.driftgate.cli.options.SourceOptions;
import dev.driftgate.cli.options.SourcePath;
import dev.driftgate.lineage.impact.Fixes;
import dev.driftgate.report.Reports;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
    name = "fix",
    description =
        "Prints a patch that moves consumers to renamed columns, and a deprecation plan for each drop. Applies nothing.")
@SuppressWarnings("NullAway.Init") // picocli fills the fields.
public final class FixCommand implements Callable<Integer> {
  @Spec private CommandSpec command;
  @Mixin private SourceOptions sources;

  @Parameters(
      index = "0",
      paramLabel = "PROJECT",
      converter = SourcePath.class,
      description = "The folder or .sql file that has the change.")
  private Path project;

  @Parameters(
      index = "1",
      paramLabel = "LIVE",
      converter = SourceArgument.GitConverter.class,
      description = "The schema that exists: " + SourceArgument.FORMS_WITH_GIT + ".")
  private SourceArgument live;

  @Option(names = "--format", paramLabel = "FORMAT", description = "text (the default) or json.")
  private ImpactCommand.Format format = ImpactCommand.Format.TEXT;

  @Override
  public Integer call() {
    live = sources.withBase(live, SourceArgument.files(project));
    SourceArgument wanted = SourceArgument.files(project);
    Dialect dialect = sources.dialect(wanted, live);
    sources.checkTarget(wanted, live);
    Fixes fixes =
        Schemas.fixes(
            new ComparisonOptions()
                .compare(sources, dialect, wanted, live, new RowOptions())
                .classify(sources.policy(dialect, wanted)),
            Path.of(""));
    command
        .commandLine()
        .getOut()
        .print(format == ImpactCommand.Format.JSON ? Reports.json(fixes) : Reports.text(fixes));
    command
        .commandLine()
        .getErr()
        .printf(
            "%s. Consumers to edit by hand: %d. Deprecation plans: %d.%n",
            fixes.patch().isEmpty()
                ? "No patch"
                : "Apply the patch with `git apply` in " + fixes.folder(),
            fixes.manual().size(),
            fixes.deprecations().size());
    return 0;
  }
}
