package dev.driftgate.shared.io;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Throwables;
import com.google.common.collect.Lists;
import com.google.common.primitives.Ints;
import com.google.common.util.concurrent.Uninterruptibles;
import dev.driftgate.live.Progress;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import java.util.concurrent.FutureTask;
import java.util.concurrent.RejectedExecutionException;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * Spreads independent work over an executor, and hands the results over in order, so that no output
 * depends on the threads. The calling thread works too, and never waits for a task that has not
 * started. A busy or closed executor therefore only makes the work slower.
 */
public record Workers(Optional<Executor> executor, Consumer<Progress> listener) {
  /** The calling thread alone. */
  public static final Workers NONE = new Workers(Optional.empty(), progress -> {});

  private static final int LARGEST_BATCH = 64;

  /** Work that is under way or still to do. */
  public static final class Job<T> {
    private final FutureTask<T> task;

    private Job(Callable<T> work) {
      task = new FutureTask<>(work);
    }

    /** The result. This thread does the work if no other has started it. */
    public T join() {
      task.run();
      try {
        return requireNonNull(Uninterruptibles.getUninterruptibly(task));
      } catch (ExecutionException e) {
        Throwables.throwIfUnchecked(requireNonNull(e.getCause()));
        throw new IllegalStateException(e);
      }
    }
  }

  /** The same threads, with no listener. */
  public Workers silent() {
    return new Workers(executor, NONE.listener);
  }

  /** Starts work on another thread, if there is one. Otherwise it waits for {@link Job#join}. */
  public <T> Job<T> start(Supplier<T> work) {
    Job<T> job = new Job<>(work::get);
    Thread caller = Thread.currentThread();
    try {
      executor.ifPresent(
          pool ->
              pool.execute(
                  () -> {
                    if (!Thread.currentThread().equals(caller)) {
                      job.task.run();
                    }
                  }));
      return job;
    } catch (RejectedExecutionException busy) {
      return job;
    }
  }

  /** The result for each item, in order. The stage is reported to the listener. */
  public <T, R> List<R> map(String stage, List<T> items, Function<T, R> work) {
    List<R> results = new ArrayList<>(items.size());
    forEach(
        items,
        work,
        (item, result) -> {
          results.add(result);
          report(stage, results.size(), items.size());
        });
    return results;
  }

  /** Tells the listener how many of a stage's parts are done. */
  public void report(String stage, int done, int total) {
    listener.accept(new Progress(stage, done, total, 0));
  }

  /**
   * Gives each item and its result to {@code next}, in order and on the calling thread. If the work
   * fails, the first failure in that order is thrown.
   */
  public <T, R> void forEach(List<T> items, Function<T, R> work, BiConsumer<T, R> next) {
    if (executor.isEmpty() || items.size() < 2) {
      items.forEach(item -> next.accept(item, work.apply(item)));
      return;
    }
    int ahead = 4 * Runtime.getRuntime().availableProcessors();
    Iterator<List<T>> batches =
        Lists.partition(items, Ints.constrainToRange(items.size() / (2 * ahead), 1, LARGEST_BATCH))
            .iterator();
    Deque<Job<List<Runnable>>> started = new ArrayDeque<>();
    try {
      while (batches.hasNext() || !started.isEmpty()) {
        while (batches.hasNext() && started.size() < ahead) {
          List<T> batch = batches.next();
          started.add(start(() -> handovers(batch, work, next)));
        }
        // While another thread has the first batch, take on a later one.
        for (Job<?> later : started) {
          if (started.element().task.isDone()) {
            break;
          }
          later.task.run();
        }
        started.remove().join().forEach(Runnable::run);
      }
    } finally {
      started.forEach(job -> job.task.cancel(false));
    }
  }

  private static <T, R> List<Runnable> handovers(
      List<T> batch, Function<T, R> work, BiConsumer<T, R> next) {
    List<Runnable> handovers = new ArrayList<>(batch.size());
    try {
      for (T item : batch) {
        R result = work.apply(item);
        handovers.add(() -> next.accept(item, result));
      }
    } catch (RuntimeException e) {
      handovers.add(
          () -> {
            throw e;
          });
    }
    return handovers;
  }
}
