package dev.driftgate.cli.project;

import dev.driftgate.cli.options.RemapOptions;
import dev.driftgate.cli.options.SourceArgument;
import dev.driftgate.cli.options.SourceOptions;
import dev.driftgate.model.Gap;
import dev.driftgate.model.SchemaModel;
import dev.driftgate.model.Snapshots;
import java.io.IOException;
import java.io.PrintWriter;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
    name = "snapshot",
    description = "Prints SOURCE as JSON, which any command can read as a source.")
@SuppressWarnings("NullAway.Init") // picocli fills the fields.
public final class SnapshotCommand implements Callable<Integer> {
  enum Format {
    JSON
  }

  @Spec private CommandSpec command;
  @Mixin private SourceOptions sources;
  @Mixin private RemapOptions names;

  @Parameters(
      paramLabel = "SOURCE",
      converter = SourceArgument.GitConverter.class,
      description = "What to read: " + SourceArgument.FORMS_WITH_GIT + ".")
  private SourceArgument source;

  @Option(names = "--format", paramLabel = "FORMAT", description = "json, the only format.")
  private Format format = Format.JSON;

  @Option(
      names = "--parameters",
      description =
          "Reads the parameters of every object in a Snowflake account, at a query or two each.")
  private boolean parameters;

  @Override
  public Integer call() throws IOException {
    source = sources.withBase(source);
    sources.checkTarget(source);
    SchemaModel model =
        names.apply(
            sources.readAsking(
                sources.dialect(source),
                source,
                scope -> parameters ? scope.withAllParameters() : scope));
    switch (format) {
      case JSON -> Snapshots.write(model, command.commandLine().getOut());
    }
    list(model.gaps(), command.commandLine().getErr());
    return 0;
  }

  static void list(List<Gap> gaps, PrintWriter err) {
    gaps.forEach(
        gap -> err.println(gap.location() + ": gap on " + gap.name() + ": " + gap.reason()));
  }
}
