package dev.driftgate.cli.deploy;

import static java.util.stream.Collectors.joining;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import dev.driftgate.cli.Main;
import dev.driftgate.cli.options.SourcePath;
import java.io.File;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParentCommand;
import picocli.CommandLine.Spec;

@Command(
    name = "demo",
    description =
        "Shows a refusal, an approval, a deploy, a rollback and a backfill, on temporary snapshots of the examples.")
@SuppressWarnings("NullAway.Init") // picocli fills the fields.
public final class DemoCommand implements Callable<Integer> {
  @Spec private CommandSpec command;
  @ParentCommand private Main main;

  @Option(
      names = "--examples",
      paramLabel = "FOLDER",
      converter = SourcePath.class,
      description = "Where the examples are, if not beside the launcher.")
  private Path examples = Path.of(System.getProperty("driftgate.home", ""), "examples");

  private Path folder;

  /** Thrown when a command's exit code is not the one that the demo expects. */
  private static final class UnexpectedOutcomeException extends Exception {}

  @Override
  public Integer call() throws IOException {
    folder = Files.createTempDirectory("driftgate-demo");
    try {
      runDemo();
      runBackfill();
      return 0;
    } catch (UnexpectedOutcomeException e) {
      command
          .commandLine()
          .getErr()
          .println(
              "The demo stops here, since that command gave an unexpected exit code; check "
                  + examples);
      return Main.BAD_INPUT;
    } finally {
      MoreFiles.deleteRecursively(folder, RecursiveDeleteOption.ALLOW_INSECURE);
    }
  }

  private void runDemo() throws IOException, UnexpectedOutcomeException {
    String before = examples.resolve("snowflake/live").toString();
    String project = examples.resolve("snowflake/cleanup").toString();
    String live = folder.resolve("live.json").toString();
    String plan = folder.resolve("plan.json").toString();
    String approval = folder.resolve("approval.json").toString();
    String column = "drop-column:shop.sales.customers.fax";

    say("A snapshot stands in for the warehouse. No account is used, and no rows are involved.");
    save(live, "snapshot", before);
    say("The project drops a column, so it is refused.");
    run(1, "plan", project, live, "--out", plan);
    say("With a waiver for that column, and the gate that its rollback needs, the plan is saved.");
    run(
        0,
        "plan",
        project,
        live,
        "--out",
        plan,
        "--allow",
        column,
        "--rollback-allow",
        "table-rebuild");
    say("It cannot be deployed without an approval.");
    run(1, "deploy", plan, live);
    say("An approval names the digest.");
    save(approval, "approve", plan, "--by", "demo", "--reason", "nobody sends faxes");
    say("Now it runs, is read back, and gets a receipt.");
    run(0, "deploy", plan, live, "--approval", approval);
    say("Deploying it again does nothing.");
    run(0, "deploy", plan, live, "--approval", approval);
    say("The rollback brings the column back from Time Travel.");
    run(0, "rollback", plan, live, "--approval", approval);
    run(0, "compare", before, live);
    say("The audit record has all of it.");
    run(0, "audit", live);
  }

  private void runBackfill() throws IOException, UnexpectedOutcomeException {
    String project = examples.resolve("move-data/split").toString();
    String live = folder.resolve("contacts.json").toString();
    String plan = folder.resolve("backfill.json").toString();
    String approval = folder.resolve("backfill-approval.json").toString();

    say("Another project splits a column. Its @fill hints say where the new values come from.");
    save(live, "snapshot", examples.resolve("move-data/live").toString());
    run(
        0,
        "plan",
        project,
        live,
        "--out",
        plan,
        "--allow",
        "drop-column",
        "--rollback-allow",
        "all");
    save(approval, "approve", plan, "--by", "demo", "--reason", "letters need the given name");
    say("The new columns are added, filled and tightened before the old one is dropped.");
    run(0, "deploy", plan, live, "--approval", approval);
    say("Once applied, the hints are silent.");
    run(0, "compare", project, live);
  }

  private void say(String text) {
    command.commandLine().getOut().printf("# %s%n", text);
  }

  private void run(int expected, String... arguments) throws UnexpectedOutcomeException {
    StringWriter shown = new StringWriter();
    show("", expected, shown, shown, arguments);
  }

  private void save(String file, String... arguments)
      throws IOException, UnexpectedOutcomeException {
    StringWriter saved = new StringWriter();
    show(" > " + file, 0, saved, new StringWriter(), arguments);
    Files.writeString(Path.of(file), saved.toString());
  }

  private void show(
      String redirection, int expected, StringWriter out, StringWriter shown, String[] arguments)
      throws UnexpectedOutcomeException {
    int code = Main.run(new PrintWriter(out), new PrintWriter(shown), main.isTerminal(), arguments);
    String line =
        Stream.of(arguments)
            .map(word -> word.contains(" ") ? "'" + word + "'" : word)
            .collect(joining(" "));
    command
        .commandLine()
        .getOut()
        .println(
            ("$ driftgate " + line + redirection + "\n" + shown)
                .replace(folder + File.separator, "")
                .replace(examples + File.separator, "examples" + File.separator));
    command.commandLine().getOut().flush();
    if (code != expected) {
      throw new UnexpectedOutcomeException();
    }
  }
}
