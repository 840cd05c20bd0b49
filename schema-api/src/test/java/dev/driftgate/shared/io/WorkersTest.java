package dev.driftgate.shared.io;

import static com.google.common.base.Preconditions.checkElementIndex;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.driftgate.live.Progress;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Executor;
import java.util.concurrent.Phaser;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class WorkersTest {
  private static final List<Integer> ITEMS = IntStream.range(0, 1000).boxed().toList();

  static Stream<Named<Executor>> executors() {
    return Stream.of(
        Named.of("threads", work -> new Thread(work).start()),
        Named.of("direct", Runnable::run),
        Named.of("never runs", work -> {}),
        Named.of(
            "closed",
            work -> {
              throw new RejectedExecutionException();
            }));
  }

  @ParameterizedTest
  @MethodSource("executors")
  void eachItemIsWorkedOnOnceAndTheResultsKeepTheirOrder(Executor executor) {
    AtomicInteger calls = new AtomicInteger();
    List<Progress> seen = new ArrayList<>();

    List<Integer> results =
        new Workers(Optional.of(executor), seen::add)
            .map(
                "things",
                ITEMS,
                item -> {
                  calls.incrementAndGet();
                  return item;
                });

    assertThat(results).isEqualTo(ITEMS);
    assertThat(calls).hasValue(ITEMS.size());
    assertThat(seen).hasSize(1000).endsWith(new Progress("things", 1000, 1000, 0));
  }

  @ParameterizedTest
  @MethodSource("executors")
  void theFirstFailureIsThrownAfterTheResultsBeforeIt(Executor executor) {
    List<Integer> handed = new ArrayList<>();
    Workers workers = new Workers(Optional.of(executor), progress -> {});

    assertThatThrownBy(
            () ->
                workers.forEach(
                    ITEMS,
                    item -> checkElementIndex(item, 500),
                    (item, result) -> handed.add(result)))
        .hasMessageContaining("index (500)");
    assertThat(handed).isEqualTo(ITEMS.subList(0, 500));
  }

  @Test
  @Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
  void twoItemsAreWorkedOnAtOnce() {
    Phaser both = new Phaser(2);

    assertThat(
            new Workers(Optional.of(work -> new Thread(work).start()), progress -> {})
                .map(
                    "things",
                    List.of(1, 2),
                    item -> {
                      both.arriveAndAwaitAdvance();
                      return Thread.currentThread();
                    }))
        .doesNotHaveDuplicates();
  }
}
