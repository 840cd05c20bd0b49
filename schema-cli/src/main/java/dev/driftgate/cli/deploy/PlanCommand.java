package dev.driftgate.cli.deploy;

import com.google.common.collect.Iterables;
import dev.driftgate.DeploySettings;
import dev.driftgate.Dialect;
import dev.driftgate.Review;
import dev.driftgate.cli.Main;
import dev.driftgate.cli.options.ComparisonOptions;
import dev.driftgate.cli.options.PolicyOptions;
import dev.driftgate.cli.options.ReportOptions;
import dev.driftgate.cli.options.RowOptions;
import dev.driftgate.cli.options.SourceArgument;
import dev.driftgate.cli.options.SourceOptions;
import dev.driftgate.cli.options.SourcePath;
import dev.driftgate.deploy.PlanBuilder;
import dev.driftgate.deploy.SavedPlan;
import dev.driftgate.deploy.SavedRollback;
import dev.driftgate.deploy.Target;
import dev.driftgate.safety.Policy;
import dev.driftgate.safety.Verdict;
import dev.driftgate.shared.io.InputFiles;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.ParentCommand;
import picocli.CommandLine.Spec;

@Command(
    name = "plan",
    description = "Compares, and if the verdict is PASS saves the exact statements under a digest.")
@SuppressWarnings("NullAway.Init") // picocli fills the fields.
public final class PlanCommand implements Callable<Integer> {
  @Spec private CommandSpec command;
  @ParentCommand private Main main;
  @Mixin private SourceOptions sources;
  @Mixin private ComparisonOptions comparing;
  @Mixin private PolicyOptions gates;
  @Mixin private RowOptions rows;
  @Mixin private ReportOptions report;

  @Parameters(
      index = "0",
      paramLabel = "PROJECT",
      converter = SourceArgument.Converter.class,
      description = "The schema that you want: " + SourceArgument.FORMS + ".")
  private SourceArgument project;

  @Parameters(
      index = "1",
      paramLabel = "LIVE",
      converter = SourceArgument.Converter.class,
      description = "The target to deploy to: " + DeployTarget.FORMS + ".")
  private SourceArgument live;

  @Option(
      names = "--out",
      required = true,
      paramLabel = "FILE",
      converter = SourcePath.class,
      description = "Where to save the plan.")
  private Path out;

  @Option(
      names = "--rollback-allow",
      paramLabel = "GATE[:PATTERN]",
      description = "As --allow, for the rollback that is approved with the plan. Repeatable.")
  private List<String> rollbackAllowed = new ArrayList<>();

  @Override
  public Integer call() throws SQLException {
    Dialect dialect = sources.dialect(project, live);
    sources.checkTarget(project, live);
    Policy policy = gates.addTo(sources.policy(dialect, project));
    Optional<DeploySettings> settings =
        project.files().map(files -> sources.deploySettings(dialect, files));
    Policy rollback =
        gates.addTo(
            settings.map(DeploySettings::rollbackPolicy).orElse(Policy.strict()), rollbackAllowed);
    Review review =
        rows.probed(
            comparing.compare(sources, dialect, project, live, rows).classify(policy),
            sources,
            dialect,
            live);
    new InputFiles(
            Iterables.concat(
                review.project().files(),
                review.live().files(),
                sources.filesBehind(dialect, project),
                sources.filesBehind(dialect, live)))
        .requireApart(out);
    if (review.verdict() != Verdict.PASS) {
      int code = report.print(review, command.commandLine(), main.isTerminal());
      command.commandLine().getErr().println("No plan was saved.");
      return code;
    }
    PlanBuilder builder;
    try (Target target = sources.open(dialect, live)) {
      builder = SavedPlan.of(review, target.identity());
    }
    settings.ifPresent(builder::settings);
    SavedPlan plan = builder.rollbackPolicy(rollback).build();
    plan.write(out);
    int code = report.print(review, command.commandLine(), main.isTerminal());
    describe(
        plan, report.isText() ? command.commandLine().getOut() : command.commandLine().getErr());
    return code;
  }

  private void describe(SavedPlan plan, PrintWriter to) {
    SavedRollback back = plan.rollback();
    to.printf("%nRollback: %s%n", back.verdict());
    (back.verdict() == Verdict.PASS ? back.findings() : back.obstacles())
        .forEach(line -> to.println("  " + line));
    if (!back.closedGates().isEmpty()) {
      to.println("  To roll back, give --rollback-allow now, or in a further approval later.");
    }
    to.printf(
        "Saved %s to %s%nDigest: %s%n",
        ReceiptPrinter.steps(plan.steps().size()), out, plan.digest());
    if (!DeployTarget.accepts(live)) {
      command
          .commandLine()
          .getErr()
          .println(
              "LIVE is SQL files, so this plan cannot be deployed; plan against "
                  + DeployTarget.FORMS
                  + ".");
    }
  }
}
