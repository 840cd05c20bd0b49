package dev.driftgate.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Ticker;
import com.google.common.collect.ImmutableList;
import com.google.common.io.Closer;
import com.google.common.io.Resources;
import dev.driftgate.cli.contracts.ContractCommand;
import dev.driftgate.cli.contracts.FeedCommand;
import dev.driftgate.cli.contracts.HistoryCommand;
import dev.driftgate.cli.contracts.UpstreamCommand;
import dev.driftgate.cli.deploy.ApproveCommand;
import dev.driftgate.cli.deploy.AuditCommand;
import dev.driftgate.cli.deploy.DemoCommand;
import dev.driftgate.cli.deploy.DeployCommand;
import dev.driftgate.cli.deploy.DoctorCommand;
import dev.driftgate.cli.deploy.PlanCommand;
import dev.driftgate.cli.deploy.RehearseCommand;
import dev.driftgate.cli.deploy.RollbackCommand;
import dev.driftgate.cli.options.Cancellation;
import dev.driftgate.cli.project.AccessCommand;
import dev.driftgate.cli.project.CheckCommand;
import dev.driftgate.cli.project.CompareCommand;
import dev.driftgate.cli.project.ExtractCommand;
import dev.driftgate.cli.project.FixCommand;
import dev.driftgate.cli.project.FormatCommand;
import dev.driftgate.cli.project.GraphCommand;
import dev.driftgate.cli.project.ImpactCommand;
import dev.driftgate.cli.project.InitCommand;
import dev.driftgate.cli.project.LintCommand;
import dev.driftgate.cli.project.LspCommand;
import dev.driftgate.cli.project.McpCommand;
import dev.driftgate.cli.project.SnapshotCommand;
import dev.driftgate.git.GitBase;
import dev.driftgate.live.Progress;
import dev.driftgate.model.DriftgateException;
import java.io.BufferedWriter;
import java.io.Closeable;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStreamWriter;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.logging.LogManager;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.ScopeType;

/** The {@code driftgate} command. */
@Command(
    name = "driftgate",
    description =
        "Compares warehouse schemas, refuses dangerous changes and writes SQL for the rest.",
    mixinStandardHelpOptions = true,
    scope = ScopeType.INHERIT,
    versionProvider = Main.VersionProvider.class,
    exitCodeListHeading = "%nExit codes:%n",
    exitCodeList = {
      "0:PASS",
      "1:BLOCKED: a finding lacks its gate, or a statement or deploy is refused",
      "2:Bad input, or a failure",
      "3:INCOMPLETE: there is a gap, or a deploy waits for an external step",
      "4:Drift, under --fail-on-drift"
    })
public final class Main {
  public static final int REFUSED = 1;
  public static final int BAD_INPUT = 2;

  private static final ImmutableList<Class<?>> COMMANDS =
      ImmutableList.of(
          InitCommand.class,
          DoctorCommand.class,
          CompareCommand.class,
          CheckCommand.class,
          SnapshotCommand.class,
          ExtractCommand.class,
          LintCommand.class,
          FormatCommand.class,
          LspCommand.class,
          ImpactCommand.class,
          AccessCommand.class,
          FixCommand.class,
          GraphCommand.Dependencies.class,
          GraphCommand.Entities.class,
          PlanCommand.class,
          RehearseCommand.class,
          ApproveCommand.class,
          DeployCommand.class,
          RollbackCommand.class,
          AuditCommand.class,
          DemoCommand.class,
          ContractCommand.class,
          UpstreamCommand.class,
          FeedCommand.class,
          HistoryCommand.class,
          McpCommand.class);

  private final boolean terminal;

  private final Map<String, String> environment;
  private final List<GitBase> bases = new ArrayList<>();
  private final Closer opened = Closer.create();
  private final List<Cancellation> cancellations = new ArrayList<>();

  private final Optional<StatusLine> status;

  private Main(boolean terminal, Optional<StatusLine> status, Map<String, String> environment) {
    this.status = status;
    this.environment = environment;
    this.terminal = terminal;
  }

  public static void main(String[] arguments) {
    // Drivers log stack traces to standard error, and their logs bypass the masking of secrets.
    if (System.getProperty("java.util.logging.config.file") == null) {
      LogManager.getLogManager().reset();
    }
    // Standard output is for the result, so what a driver or a rule prints goes elsewhere.
    System.setOut(System.err);
    boolean colours =
        isTerminal("driftgate.terminal") && System.getenv().getOrDefault("NO_COLOR", "").isEmpty();
    PrintWriter err = writer(FileDescriptor.err);
    Main main =
        new Main(colours, statusLine(err, isTerminal("driftgate.progress")), System.getenv());
    System.exit(run(main, writer(FileDescriptor.out), err, arguments));
  }

  /** The launcher says which streams are terminals, since Java 17 cannot tell for one stream. */
  private static boolean isTerminal(String property) {
    String told = System.getProperty(property);
    return (told == null ? CommandLine.Help.Ansi.AUTO.enabled() : told.equals("true"))
        && !"dumb".equals(System.getenv("TERM"));
  }

  private static Optional<StatusLine> statusLine(PrintWriter err, boolean terminal) {
    return terminal ? Optional.of(new StatusLine(err, Ticker.systemTicker())) : Optional.empty();
  }

  private static PrintWriter writer(FileDescriptor stream) {
    return new PrintWriter(
        new BufferedWriter(new OutputStreamWriter(new FileOutputStream(stream), UTF_8), 1 << 16));
  }

  /**
   * Runs one command, and gives its exit code.
   *
   * @param terminal whether {@code out} shows colours
   */
  public static int run(PrintWriter out, PrintWriter err, boolean terminal, String... arguments) {
    return run(out, err, terminal, System.getenv(), arguments);
  }

  /** As {@link #run(PrintWriter, PrintWriter, boolean, String...)}, with secrets from this map. */
  public static int run(
      PrintWriter out,
      PrintWriter err,
      boolean terminal,
      Map<String, String> environment,
      String... arguments) {
    return run(new Main(terminal, Optional.empty(), environment), out, err, arguments);
  }

  private static int run(Main main, PrintWriter out, PrintWriter err, String... arguments) {
    JsonOutput json = JsonOutput.isAskedFor(arguments) ? new JsonOutput() : null;
    CommandLine commandLine =
        withCommands(main, arguments)
            .setOut(json == null ? out : new PrintWriter(json))
            .setErr(err)
            .setExpandAtFiles(false)
            .setCaseInsensitiveEnumValuesAllowed(true)
            .setColorScheme(
                CommandLine.Help.defaultColorScheme(
                    main.terminal ? CommandLine.Help.Ansi.ON : CommandLine.Help.Ansi.OFF))
            .setParameterExceptionHandler((e, given) -> fail(e, given, err, json))
            .setExecutionExceptionHandler(
                (e, command, parsed) -> {
                  main.status.ifPresent(StatusLine::stop);
                  // A receipt says what ran, which matters most when something then fails.
                  Object ran = command.getCommand();
                  if (json != null
                      && !(ran instanceof DeployCommand || ran instanceof RollbackCommand)) {
                    json.discard();
                  }
                  return fail(e, arguments, err, json);
                });
    int code;
    try {
      code = commandLine.execute(arguments);
    } catch (Error e) {
      main.status.ifPresent(StatusLine::stop);
      if (json != null) {
        json.discard();
      }
      code = fail(e, arguments, err, json);
    }
    if (json != null) {
      json.printTo(out);
    }
    for (GitBase base : main.bases) {
      base.notices().forEach(err::println);
      base.close();
    }
    try {
      main.opened.close();
    } catch (IOException e) {
      err.println("warning: a jar could not be closed");
    }
    if (out.checkError()) {
      err.println("the output could not be written in full; check where it goes");
      code = BAD_INPUT;
    }
    err.flush();
    main.cancellations.forEach(Cancellation::close);
    return code;
  }

  private static int fail(
      Throwable e, String[] arguments, PrintWriter err, @Nullable JsonOutput json) {
    CommandFailure failure =
        e instanceof CommandLine.ParameterException usage
            ? CommandFailure.usage(usage, arguments)
            : CommandFailure.of(e);
    failure.text().lines().forEach(err::println);
    if (json != null) {
      json.add(failure, e instanceof DriftgateException known && known.isRetryable());
    }
    return failure.exitCode();
  }

  /**
   * Registers only the named command, since setting up all of them takes longer than a small
   * comparison.
   */
  private static CommandLine withCommands(Main main, String[] arguments) {
    CommandLine commandLine = new CommandLine(main);
    COMMANDS.stream()
        .filter(
            command ->
                arguments.length > 0
                    && command.getAnnotation(Command.class).name().equals(arguments[0]))
        .findFirst()
        .ifPresentOrElse(
            commandLine::addSubcommand, () -> COMMANDS.forEach(commandLine::addSubcommand));
    return commandLine;
  }

  static CommandLine withAllCommands() {
    return withCommands(new Main(false, Optional.empty(), Map.of()), new String[0]);
  }

  /** A project's Git base. Its notices are printed, and it is closed, when the command ends. */
  public Path openBase(Path project, String ref) {
    GitBase base = GitBase.open(project, ref);
    bases.add(base);
    return base.path();
  }

  /** Tells of Ctrl-C or SIGTERM, and keeps the process alive until its output is written. */
  public static BooleanSupplier cancellation(CommandSpec command) {
    Cancellation cancellation = new Cancellation();
    ((Main) command.root().userObject()).cancellations.add(cancellation);
    return cancellation;
  }

  public boolean isTerminal() {
    return terminal;
  }

  /** Shows the progress of work on files, if standard error is a terminal. */
  public Optional<Consumer<Progress>> progress() {
    return status.map(line -> line);
  }

  public Map<String, String> environment() {
    return environment;
  }

  /** Reads the version that the build wrote. */
  static final class VersionProvider implements CommandLine.IVersionProvider {
    @Override
    public String[] getVersion() throws IOException {
      return new String[] {
        "driftgate "
            + Resources.toString(Resources.getResource(Main.class, "version.txt"), UTF_8).strip()
      };
    }
  }

  /** Keeps a resource open until the command ends. */
  public <C extends Closeable> C closeAtEnd(C resource) {
    return opened.register(resource);
  }
}
