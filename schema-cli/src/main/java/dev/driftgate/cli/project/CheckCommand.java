package dev.driftgate.cli.project;

import com.google.common.collect.Iterables;
import dev.driftgate.Dialect;
import dev.driftgate.Migration;
import dev.driftgate.Review;
import dev.driftgate.cli.Main;
import dev.driftgate.cli.options.FreezeOptions;
import dev.driftgate.cli.options.PolicyOptions;
import dev.driftgate.cli.options.ReportOptions;
import dev.driftgate.cli.options.SourceArgument;
import dev.driftgate.cli.options.SourceOptions;
import dev.driftgate.cli.options.SourcePath;
import dev.driftgate.model.SchemaModel;
import dev.driftgate.model.Snapshots;
import dev.driftgate.safety.Finding;
import dev.driftgate.safety.Policy;
import dev.driftgate.shared.io.AtomicFiles;
import dev.driftgate.shared.io.InputFiles;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.ParentCommand;
import picocli.CommandLine.Spec;

@Command(
    name = "check",
    description = "Replays SCRIPT on a source, and shows what it does and whether that is allowed.")
@SuppressWarnings("NullAway.Init") // picocli fills the fields.
public final class CheckCommand implements Callable<Integer> {
  @Spec private CommandSpec command;
  @ParentCommand private Main main;
  @Mixin private SourceOptions sources;
  @Mixin private PolicyOptions gates;
  @Mixin private ReportOptions report;
  @Mixin private FreezeOptions freezing;

  @Parameters(
      paramLabel = "SCRIPT",
      converter = SourcePath.class,
      arity = "1..*",
      description =
          "Files of SQL, run in this order. They are templates, as a project's files are.")
  private List<Path> scripts;

  @Option(
      names = "--against",
      required = true,
      paramLabel = "SOURCE",
      converter = SourceArgument.GitConverter.class,
      description = "The schema before the script runs: " + SourceArgument.FORMS_WITH_GIT + ".")
  private SourceArgument against;

  @Option(
      names = "--out",
      paramLabel = "FILE",
      converter = SourcePath.class,
      description = "Saves the resulting snapshot, unless a statement would be refused.")
  private @Nullable Path out;

  @Override
  public Integer call() {
    against = sources.withBase(against);
    Dialect dialect = sources.dialect(against);
    sources.checkTarget(against);
    Policy policy =
        gates.addTo(
            sources.scriptPolicy(dialect, against.path().filter(folder -> against.isLive())));
    Migration migration = sources.check(dialect, scripts, against);
    Review review = migration.classify(policy);
    if (out != null) {
      SchemaModel result = migration.result(policy);
      new InputFiles(
              Iterables.concat(scripts, result.files(), sources.filesBehind(dialect, against)))
          .requireApart(out);
      if (review.findings().stream().noneMatch(Finding::isRefusal)) {
        AtomicFiles.writeText(out, text -> Snapshots.write(result, text));
      }
    }
    return freezing.isGiven()
        ? report.printNew(review, freezing::apply, command)
        : report.print(review, command.commandLine(), main.isTerminal());
  }
}
