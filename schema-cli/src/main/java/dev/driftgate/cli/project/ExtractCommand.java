package dev.driftgate.cli.project;

import dev.driftgate.Dialect;
import dev.driftgate.Extraction;
import dev.driftgate.Schemas;
import dev.driftgate.cli.options.PolicyOptions;
import dev.driftgate.cli.options.RemapOptions;
import dev.driftgate.cli.options.SourceArgument;
import dev.driftgate.cli.options.SourceOptions;
import dev.driftgate.cli.options.SourcePath;
import dev.driftgate.model.Location;
import dev.driftgate.model.Problem;
import dev.driftgate.model.SchemaException;
import dev.driftgate.model.SchemaModel;
import dev.driftgate.safety.Policy;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
    name = "extract",
    description = "Writes SOURCE as a project: a file for each object, and a manifest.")
@SuppressWarnings("NullAway.Init") // picocli fills the fields.
public final class ExtractCommand implements Callable<Integer> {
  @Spec private CommandSpec command;
  @Mixin private SourceOptions sources;
  @Mixin private RemapOptions names;
  @Mixin private PolicyOptions allowed;

  @Parameters(
      paramLabel = "SOURCE",
      converter = SourceArgument.Converter.class,
      description = "What to read: " + SourceArgument.FORMS + ".")
  private SourceArgument source;

  @Option(
      names = "--out",
      required = true,
      paramLabel = "DIR",
      converter = SourcePath.class,
      description = "The project's folder. A manifest that is there stays as it is.")
  private Path out;

  @Option(
      names = "--overwrite",
      description = "Edits the project that is in DIR, so that it says what SOURCE does.")
  private boolean overwrite;

  @Option(
      names = "--prune",
      description = "As --overwrite, and removes the objects and grants that SOURCE no longer has.")
  private boolean prune;

  @Option(
      names = "--as-variable",
      paramLabel = "NAME=VALUE",
      description =
          "In a new project, puts a variable where VALUE is all or part of the name of a database, role or warehouse. Repeatable.")
  private Map<String, String> variables = new LinkedHashMap<>();

  @Option(names = "--format", paramLabel = "FORMAT", description = "text (the default) or json.")
  private ImpactCommand.Format format = ImpactCommand.Format.TEXT;

  @Override
  public Integer call() {
    SourceArgument project = SourceArgument.files(out);
    SourceArgument[] both =
        Files.isDirectory(out)
            ? new SourceArgument[] {source, project}
            : new SourceArgument[] {source};
    Dialect dialect = sources.dialect(both);
    sources.checkTarget(both);
    Policy policy = allowed.addTo(sources.policy(dialect, source));
    SchemaModel model = names.apply(read(dialect));
    if (model.objects().isEmpty() && model.gaps().isEmpty()) {
      throw new SchemaException(
          Problem.Code.EMPTY_PROJECT,
          model.origin().or(Location.NONE),
          "the source has no objects",
          "check the path, or the scope and what the role may see");
    }
    Extraction extraction = Schemas.extract(model);
    for (Map.Entry<String, String> variable : variables.entrySet()) {
      extraction = extraction.withVariable(variable.getKey(), variable.getValue());
    }
    Extraction.Result result =
        extraction.writeTo(
            out,
            prune
                ? Extraction.Existing.PRUNE
                : overwrite ? Extraction.Existing.OVERWRITE : Extraction.Existing.KEEP,
            sources.options());
    PrintWriter err = command.commandLine().getErr();
    SnapshotCommand.list(result.gaps(), err);
    if (prune && !result.kept().isEmpty() && !extraction.gaps().isEmpty()) {
      err.println("Nothing was pruned, since a gap may hide what a file defines");
    }
    result.kept().forEach(each -> err.println(each + " is not in the source, and stays"));
    result.deleted().forEach(file -> err.println("Deleted " + file));
    result.others().forEach(file -> err.println("Not from this source, and kept: " + file));
    boolean complete = policy.accepted(dialect, result.gaps()).size() == result.gaps().size();
    PrintWriter printed = command.commandLine().getOut();
    if (format == ImpactCommand.Format.JSON) {
      printed.print(FileResults.extract(result, out, complete));
    } else {
      printed.printf("Files written to %s: %d%n", out, result.written().size());
    }
    if (complete) {
      return 0;
    }
    err.println(
        "INCOMPLETE: the files lack what the gaps name; write it by hand, or accept a gap with --allow gap:PATTERN");
    return 3;
  }

  /** A warehouse at a URL is read as far as the project that is to be edited reaches. */
  private SchemaModel read(Dialect dialect) {
    if (source.url().isPresent() && (overwrite || prune) && Files.isDirectory(out)) {
      SchemaModel project = sources.project(dialect, out).model();
      if (!project.objects().isEmpty() && names.isEmpty()) {
        return sources.readAsking(dialect, source, given -> project.scope().withAllDetails());
      }
    }
    return sources.readInFull(dialect, source);
  }
}
