package dev.driftgate.snowflake.projects;

import static org.assertj.core.api.Assertions.assertThat;

import dev.driftgate.ReadOptions;
import dev.driftgate.Revisions;
import dev.driftgate.model.SchemaModel;
import dev.driftgate.snowflake.Snowflake;
import dev.driftgate.testkit.shared.TestFiles;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LateErrorsTest {
  @TempDir Path root;

  @Test
  void anIncludedStatementThatFailsOnlyOnceFilesAreMergedIsSetAsideAlone() throws IOException {
    TestFiles.write(root, "a.sql", "CREATE TABLE d.s.t (a INT);");
    TestFiles.write(root, "b.sql", "{% include 'part.j2' %}");
    TestFiles.write(root, "part.j2", "CREATE TABLE d.s.u (a INT);\nCREATE TABLE d.s.t (b INT);");

    SchemaModel model = Revisions.read(Snowflake.DIALECT, root, root, ReadOptions.NONE).project();

    assertThat(model.objects())
        .extracting(object -> object.name().toString())
        .containsExactly("D.S.T", "D.S.U");
    assertThat(model.gaps())
        .singleElement()
        .satisfies(gap -> assertThat(gap.location().line()).isEqualTo(2));
  }
}
