package dev.driftgate.verification.bench;

import com.google.common.base.Splitter;
import com.google.common.collect.Iterables;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** The statements of a project and of its live side, which H2 can run too but for the grants. */
record Estate(List<String> project, List<String> live, int schemas) {
  /** The name of the real project: the OMOP Common Data Model 5.4, against its version 5.3. */
  static final String OMOP = "OMOP";

  private static final Path CORPUS = Path.of("../shared/corpus/projects/omop-cdm-snowflake");

  /**
   * {@link #OMOP}, or a generated one such as {@code 1000/1}: its tables, and the percent changed.
   */
  static Estate named(String name) throws IOException {
    if (name.equals(OMOP)) {
      return new Estate(omop("after"), omop("before"), 1);
    }
    List<String> parts = Splitter.on('/').splitToList(name);
    GeneratedWarehouse generated =
        new GeneratedWarehouse(Integer.parseInt(parts.get(0)), Integer.parseInt(parts.get(1)));
    return new Estate(generated.statements(), generated.live().statements(), generated.schemas());
  }

  /** The names, without {@link #OMOP} if the corpus is absent. */
  static List<String> present(String... names) {
    if (Files.isDirectory(CORPUS)) {
      return List.of(names);
    }
    System.err.println("The corpus is not at ../shared/corpus, so OMOP is left out.");
    return Stream.of(names).filter(name -> !name.equals(OMOP)).toList();
  }

  private static List<String> omop(String state) throws IOException {
    List<String> statements = new ArrayList<>();
    for (String part : List.of("ddl", "primary_keys", "constraints")) {
      try (DirectoryStream<Path> files =
          Files.newDirectoryStream(CORPUS.resolve(state), "*_" + part + ".sql")) {
        String sql = Files.readString(Iterables.getOnlyElement(files));
        Splitter.on(';')
            .trimResults()
            .omitEmptyStrings()
            .split(sql.replaceAll("--.*", "").replace("@cdmDatabaseSchema", "db.s0"))
            .forEach(statements::add);
      }
    }
    return statements;
  }

  static String sql(List<String> statements) {
    return String.join(";\n", statements);
  }
}
