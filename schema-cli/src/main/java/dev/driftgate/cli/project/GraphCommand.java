package dev.driftgate.cli.project;

import dev.driftgate.Dialect;
import dev.driftgate.cli.options.SourceArgument;
import dev.driftgate.cli.options.SourceOptions;
import dev.driftgate.lineage.impact.DependencyGraph;
import dev.driftgate.lineage.impact.EntityDiagram;
import dev.driftgate.model.SchemaModel;
import dev.driftgate.report.Diagrams;
import java.io.PrintWriter;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** The commands that draw a source, or the part of it around a name. */
@SuppressWarnings("NullAway.Init") // picocli fills the fields.
public abstract class GraphCommand implements Callable<Integer> {
  enum Format {
    MERMAID,
    JSON
  }

  @Spec private CommandSpec command;
  @Mixin private SourceOptions sources;

  @Parameters(
      index = "0",
      paramLabel = "SOURCE",
      converter = SourceArgument.GitConverter.class,
      description = "What to draw: " + SourceArgument.FORMS_WITH_GIT + ".")
  private SourceArgument source;

  @Parameters(
      index = "1",
      arity = "0..1",
      paramLabel = "NAME",
      description = "Draws only what is connected to this schema, object or column.")
  private @Nullable String name;

  @Option(names = "--format", paramLabel = "FORMAT", description = "mermaid (the default) or json.")
  private Format format = Format.MERMAID;

  abstract String draw(SchemaModel model, Optional<String> around, Format as, PrintWriter notices);

  @Override
  public Integer call() {
    source = sources.withBase(source);
    sources.checkTarget(source);
    Dialect dialect = sources.dialect(source);
    SchemaModel model =
        this instanceof Dependencies
            ? sources.readOrDbt(dialect, source)
            : sources.read(dialect, source);
    PrintWriter err = command.commandLine().getErr();
    command.commandLine().getOut().print(draw(model, Optional.ofNullable(name), format, err));
    SnapshotCommand.list(model.gaps(), err);
    return 0;
  }

  @Command(name = "lineage", description = "Draws what feeds what, by object or by column.")
  public static final class Dependencies extends GraphCommand {
    @Option(names = "--columns", description = "Draws columns in Mermaid; JSON always has them.")
    private boolean columns;

    @Override
    String draw(SchemaModel model, Optional<String> around, Format as, PrintWriter notices) {
      DependencyGraph graph =
          around
              .map(name -> DependencyGraph.of(model, name))
              .orElseGet(() -> DependencyGraph.of(model));
      long unparsed = graph.nodes().stream().filter(node -> node.fallBack().isPresent()).count();
      if (unparsed > 0) {
        notices.println(
            "Definitions that were not parsed, and may use any column that they name: "
                + unparsed
                + ". The JSON says why.");
      }
      if (as == Format.JSON) {
        return Diagrams.json(graph);
      }
      return columns ? Diagrams.mermaidColumns(graph) : Diagrams.mermaid(graph);
    }
  }

  @Command(name = "diagram", description = "Draws tables and the foreign keys between them.")
  public static final class Entities extends GraphCommand {
    @Override
    String draw(SchemaModel model, Optional<String> around, Format as, PrintWriter notices) {
      EntityDiagram diagram =
          around
              .map(name -> EntityDiagram.of(model, name))
              .orElseGet(() -> EntityDiagram.of(model));
      return as == Format.JSON ? Diagrams.json(diagram) : Diagrams.mermaid(diagram);
    }
  }
}
