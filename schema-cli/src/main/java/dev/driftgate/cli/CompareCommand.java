package dev.driftgate.cli;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Throwables;
import dev.driftgate.Comparison;
import dev.driftgate.Dialect;
import dev.driftgate.Schemas;
import dev.driftgate.model.SchemaModel;
import dev.driftgate.safety.Policy;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.ParentCommand;
import picocli.CommandLine.Spec;

@Command(
    name = "compare",
    description = "Shows what would turn LIVE into PROJECT, and whether that is allowed.")
@SuppressWarnings("NullAway.Init") // picocli fills the fields.
final class CompareCommand implements Callable<Integer> {

  @Spec private CommandSpec command;
  @ParentCommand private Main main;
  @Mixin private SourceOptions sources;
  @Mixin private PolicyOptions gates;
  @Mixin private ReportOptions report;

  @Parameters(
      index = "0",
      paramLabel = "PROJECT",
      converter = SourcePath.class,
      description = "What you want: a folder, a .sql file or a snapshot.")
  private Path project;

  @Parameters(
      index = "1",
      paramLabel = "LIVE",
      converter = SourcePath.class,
      description = "What there is, in any of the same forms.")
  private Path live;

  @Option(
      names = "--rollback",
      description = "Shows the way back instead: from where that script ends, to LIVE.")
  private boolean rollback;

  @Override
  public Integer call() {
    Dialect dialect = sources.dialect(project, live);
    sources.checkTarget(project, live);
    Policy policy = gates.addTo(sources.policy(dialect, project));
    Comparison forward = compare(dialect);
    return report.print(
        (rollback ? forward.rollback() : forward).classify(policy),
        command.commandLine(),
        main.isTerminal());
  }

  /** The two sides are read at once. The project's problems are reported first. */
  private Comparison compare(Dialect dialect) {
    CompletableFuture<SchemaModel> liveModel =
        CompletableFuture.supplyAsync(() -> sources.read(dialect, live));
    SchemaModel projectModel = sources.read(dialect, project);
    try {
      return Schemas.compare(projectModel, liveModel.join());
    } catch (CompletionException e) {
      Throwables.throwIfUnchecked(requireNonNull(e.getCause()));
      throw e;
    }
  }
}
