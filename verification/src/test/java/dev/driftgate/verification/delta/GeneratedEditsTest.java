package dev.driftgate.verification.delta;

import static java.util.concurrent.CompletableFuture.supplyAsync;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import com.google.common.collect.Multiset;
import com.google.common.collect.TreeMultiset;
import dev.driftgate.Review;
import dev.driftgate.safety.Policy;
import dev.driftgate.safety.Verdict;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.TestFactory;

/** Generated edits keep every value on real Delta tables, and so do their rollbacks. */
@Tag("delta")
class GeneratedEditsTest {
  private static final int EDITS = Integer.getInteger("delta.edits", 6);

  /** {@code -Ddelta.seed=N -Ddelta.edits=1} repeats one edit. */
  private static final long FIRST_SEED = Long.getLong("delta.seed", 1);

  private final ExecutorService threads = Executors.newFixedThreadPool(2);
  private final Multiset<String> counts = TreeMultiset.create();

  @TestFactory
  List<DynamicTest> forwardAndBack() {
    List<DynamicTest> tests = new ArrayList<>();
    for (long seed = FIRST_SEED;
        tests.size() < EDITS && counts.count("declined") <= EDITS;
        seed++) {
      TableEdit edit = TableEdit.generate(seed);
      Review review = edit.compare("s").classify(Policy.allowAll());
      if (review.verdict() == Verdict.PASS) {
        CompletableFuture<Set<String>> run = supplyAsync(() -> EditRun.verify(edit), threads);
        tests.add(dynamicTest(edit.toString(), () -> record(edit, run)));
      } else {
        System.out.println(edit + " declined: " + review.gaps());
        counts.add("declined");
      }
    }
    return tests;
  }

  private void record(TableEdit edit, CompletableFuture<Set<String>> run) {
    counts.add("ran");
    Set<String> traits =
        run.whenComplete(
                (passed, failure) ->
                    System.out.println(edit + " " + (failure == null ? passed : failure)))
            .join();
    counts.add("passed");
    counts.addAll(traits);
  }

  @AfterEach
  void report() {
    threads.shutdownNow();
    System.out.println("Edits on Delta: " + counts);
    assertThat(counts.count("declined")).as("edits with a gap").isLessThanOrEqualTo(EDITS / 20);
    if (counts.count("passed") >= 6) {
      assertThat(counts).as("what the edits covered").contains("nested", "rebuild", "restore");
    }
  }
}
