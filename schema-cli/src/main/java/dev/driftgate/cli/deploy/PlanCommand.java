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
import dev.driftgate.deploy.Deployer;
import dev.driftgate.deploy.PlanBuilder;
import dev.driftgate.deploy.SavedPlan;
import dev.driftgate.deploy.SavedRollback;
import dev.driftgate.deploy.Target;
import dev.driftgate.model.SchemaModel;
import dev.driftgate.model.shared.SecretPlaceholders;
import dev.driftgate.safety.Policy;
import dev.driftgate.safety.Verdict;
import dev.driftgate.shared.io.InputFiles;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.ParentCommand;
import picocli.CommandLine.Spec;
import picocli.CommandLine.TypeConversionException;

@Command(
    name = "plan",
    customSynopsis = {
      "driftgate plan [OPTIONS] PROJECT LIVE --out=FILE",
      "       driftgate plan [OPTIONS] --script=FILE LIVE --out=FILE"
    },
    description =
        "Compares, or checks a script, and if the verdict is PASS saves the exact statements under a digest.")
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
      arity = "1..2",
      paramLabel = "[PROJECT] LIVE",
      hideParamSyntax = true,
      description = {
        "PROJECT is the schema that you want: "
            + SourceArgument.FORMS
            + ". Leave it out with --script.",
        "LIVE is the target to deploy to: " + DeployTarget.FORMS + "."
      })
  private List<String> arguments;

  @Option(
      names = "--script",
      paramLabel = "FILE",
      converter = SourcePath.class,
      description =
          "A hand-written script to save as the plan, once it passes as in check. Repeatable.")
  private List<Path> scripts = new ArrayList<>();

  @Option(
      names = "--project",
      paramLabel = "FOLDER",
      converter = SourcePath.class,
      description =
          "Gives a script this manifest's variables, default names and deploy settings. live:FOLDER implies it.")
  private @Nullable Path folder;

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
    if (arguments.size() != (scripts.isEmpty() ? 2 : 1)) {
      throw new ParameterException(
          command.commandLine(), "give PROJECT and LIVE, or --script FILE and LIVE");
    }
    return scripts.isEmpty() ? planProject(source(0), source(1)) : planScript(source(0));
  }

  /** Picocli would report a second value that it cannot convert only as unmatched. */
  private SourceArgument source(int index) {
    try {
      return new SourceArgument.Converter().convert(arguments.get(index));
    } catch (TypeConversionException e) {
      throw new ParameterException(command.commandLine(), e.getMessage(), e);
    }
  }

  private int planProject(SourceArgument project, SourceArgument live) throws SQLException {
    refuse("is only for --script", "--project");
    Dialect dialect = sources.dialect(project, live);
    sources.checkTarget(project, live);
    Policy policy = gates.addTo(sources.policy(dialect, project));
    Optional<DeploySettings> settings =
        project.files().map(files -> sources.project(dialect, files).deploySettings());
    Policy rollback = rollbackPolicy(settings, policy);
    Review review =
        rows.probed(
            comparing.compare(sources, dialect, project, live, rows).classify(policy),
            sources,
            dialect,
            live);
    return save(
        review,
        live,
        sources.filesBehind(dialect, project),
        builder -> builder.rollbackPolicy(rollback));
  }

  private int planScript(SourceArgument live) throws SQLException {
    refuse(
        "does not apply to a script",
        "--probe",
        "--strategy",
        "--baseline",
        "--map-database",
        "--only",
        "--except",
        "--only-kind",
        "--except-kind");
    Optional<Path> behind = live.path().filter(any -> live.isLive());
    if (folder != null && (behind.isPresent() || !Files.isDirectory(folder))) {
      throw new ParameterException(
          command.commandLine(),
          behind.isPresent()
              ? "live:FOLDER names the project, so leave --project out"
              : folder + " is not a project's folder");
    }
    Optional<Path> named = Optional.ofNullable(folder).or(() -> behind);
    SourceArgument project = named.map(SourceArgument::files).orElse(live);
    Dialect dialect = sources.dialect(project, live);
    sources.checkTarget(project, live);
    Optional<DeploySettings> settings =
        named.map(files -> sources.project(dialect, files).deploySettings());
    Policy policy = gates.addTo(sources.scriptPolicy(dialect, named));
    Policy rollback = rollbackPolicy(settings, policy);
    Optional<SchemaModel> declared = named.map(any -> sources.read(dialect, project));
    Review review = sources.check(dialect, scripts, live, named).classify(policy);
    return save(
        review,
        live,
        declared.map(SchemaModel::files).orElse(Set.of()),
        builder -> {
          // The project's records hold its lock and its standing requirements.
          declared
              .flatMap(Deployer::defaultRecords)
              .filter(schema -> !schema.qualifier().isEmpty())
              .ifPresent(builder::recordsIn);
          settings.ifPresent(builder::settings);
          builder.rollbackPolicy(rollback);
        });
  }

  private void refuse(String why, String... options) {
    for (String option : options) {
      if (command.commandLine().getParseResult().hasMatchedOption(option)) {
        throw new ParameterException(command.commandLine(), option + " " + why);
      }
    }
  }

  private Policy rollbackPolicy(Optional<DeploySettings> settings, Policy forward) {
    return gates.addTo(
        settings
            .map(DeploySettings::rollbackPolicy)
            .orElse(Policy.strict())
            .withSettingsOf(forward),
        rollbackAllowed);
  }

  private int save(
      Review review, SourceArgument live, Set<Path> inputs, Consumer<PlanBuilder> settings)
      throws SQLException {
    Dialect dialect = Dialect.of(review.live());
    new InputFiles(
            Iterables.concat(
                review.project().files(),
                review.live().files(),
                inputs,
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
    settings.accept(builder);
    SavedPlan plan = builder.build();
    plan.write(out);
    int code = report.print(review, command.commandLine(), main.isTerminal());
    describe(
        plan,
        live,
        report.isText() ? command.commandLine().getOut() : command.commandLine().getErr());
    return code;
  }

  private void describe(SavedPlan plan, SourceArgument live, PrintWriter to) {
    SavedRollback back = plan.rollback();
    to.printf("%nRollback: %s%n", back.verdict());
    (back.verdict() == Verdict.PASS ? back.findings() : back.obstacles())
        .forEach(line -> to.println("  " + line));
    if (!back.closedGates().isEmpty()) {
      to.println("  To roll back, give --rollback-allow now, or in a further approval later.");
    }
    if (!scripts.isEmpty()) {
      plan.steps().stream()
          .flatMap(step -> SecretPlaceholders.in(step.sql()).stream())
          .distinct()
          .forEach(
              name ->
                  to.println("The deploy needs " + name.replace("secret:", "DRIFTGATE_SECRET_")));
    }
    to.printf(
        "Saved %s to %s%nDigest: %s%n",
        ReceiptPrinter.steps(plan.steps().size()), out, plan.digest());
    if (!DeployTarget.accepts(sources, live)) {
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
