package dev.driftgate.verification.properties;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import dev.driftgate.Extraction;
import dev.driftgate.Schemas;
import dev.driftgate.model.SchemaModel;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import net.jqwik.api.AfterFailureMode;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.PropertyDefaults;
import net.jqwik.api.Provide;

@PropertyDefaults(tries = 60, afterFailure = AfterFailureMode.RANDOM_SEED)
class ExtractPropertyTest {
  @Provide
  Arbitrary<SchemaPair> pairs() {
    return SchemaPair.arbitrary();
  }

  @Property(seed = "1")
  void editsAreTakenBackIntoTheProjectsOwnFiles(@ForAll("pairs") SchemaPair pair)
      throws IOException {
    Path folder = Files.createTempDirectory("driftgate");
    try {
      List<String> files = pair.liveFiles();
      for (int i = 0; i < files.size(); i++) {
        Files.writeString(
            folder.resolve("part" + i + ".sql"),
            "-- Kept\n" + "{% raw %}\n" + files.get(i) + "{% endraw %}\n");
      }
      SchemaModel source = pair.parse(pair.unhintedFiles());

      Extraction.Result result = Schemas.extract(source).writeTo(folder, Extraction.Existing.PRUNE);

      assertThat(result.gaps()).isEmpty();
      assertThat(Schemas.compare(Schemas.read(pair.dialect(), folder), source).changes())
          .hasSameSizeAs(result.kept());
      assertThat(result.written())
          .filteredOn(file -> file.toString().matches(".*part\\d+\\.sql"))
          .allSatisfy(file -> assertThat(file).content().startsWith("-- Kept\n"));
      assertThat(Schemas.extract(source).writeTo(folder, Extraction.Existing.PRUNE).written())
          .isEmpty();
    } finally {
      MoreFiles.deleteRecursively(folder, RecursiveDeleteOption.ALLOW_INSECURE);
    }
  }
}
