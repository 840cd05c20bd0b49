package dev.driftgate.verification.bench;

import static com.google.common.base.Preconditions.checkState;
import static dev.driftgate.snowflake.Snowflake.DIALECT;
import static dev.driftgate.verification.bench.Timer.heading;
import static dev.driftgate.verification.bench.Timer.row;

import com.google.common.collect.Lists;
import com.google.common.jimfs.Jimfs;
import dev.driftgate.ReadOptions;
import dev.driftgate.Schemas;
import dev.driftgate.model.SchemaModel;
import java.io.IOException;
import java.nio.file.FileSystem;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import net.sf.jsqlparser.parser.CCJSqlParserUtil;
import net.sf.jsqlparser.parser.ParseException;
import net.sf.jsqlparser.statement.Statement;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.annotations.Warmup;

/** Reading statements into a model, beside JSqlParser's syntax trees of the same statements. */
@State(Scope.Benchmark)
@BenchmarkMode(Mode.AverageTime)
@Warmup(iterations = 12, time = 1)
@Measurement(iterations = 3, time = 1)
@Fork(jvmArgs = {"-Xms2g", "-Xmx2g", "-XX:+UseParallelGC"})
public class ReadingBenchmark {
  private static final int FILES = 20;

  @Param("1000/1")
  public String input;

  private List<String> statements;
  private String sql;
  private FileSystem memory;
  private ExecutorService second;

  static void run() throws Exception {
    heading("Tables/percent changed", "Reader", "Time", "Against JSqlParser");
    for (String estate : Estate.present("1000/1", Estate.OMOP)) {
      Map<String, Figure> time = Jmh.run(ReadingBenchmark.class, estate);
      Figure peer = time.get("jsqlparser");
      row(estate, "JSqlParser", peer, "");
      row(estate, "Driftgate, one thread", time.get("oneThread"), peer.over(time.get("oneThread")));
      row(
          estate,
          "Driftgate, two threads",
          time.get("twoThreads"),
          peer.over(time.get("twoThreads")));
    }
  }

  @Setup
  public void write() throws Exception {
    statements = Estate.named(input).project();
    sql = Estate.sql(statements);
    memory = Jimfs.newFileSystem();
    Path folder = Files.createDirectory(memory.getPath("project"));
    List<List<String>> parts = Lists.partition(statements, statements.size() / FILES + 1);
    for (int i = 0; i < parts.size(); i++) {
      Files.writeString(folder.resolve("part" + i + ".sql"), Estate.sql(parts.get(i)));
    }
    second = Executors.newSingleThreadExecutor();
    checkState(
        oneThread().gaps().isEmpty() && twoThreads().equals(oneThread()), "the reads differ");
  }

  @TearDown
  public void close() throws IOException {
    second.shutdown();
    memory.close();
  }

  @Benchmark
  public SchemaModel oneThread() {
    return Schemas.parse(DIALECT, sql);
  }

  /** Threads share the files of a project, and never one text. */
  @Benchmark
  public SchemaModel twoThreads() {
    return Schemas.read(DIALECT, memory.getPath("project"), ReadOptions.NONE.withExecutor(second));
  }

  /** With its faster setting, and without the thread that its usual entry point starts. */
  @Benchmark
  public List<Statement> jsqlparser() throws ParseException {
    List<Statement> trees = new ArrayList<>();
    for (String statement : statements) {
      trees.add(CCJSqlParserUtil.newParser(statement).withAllowComplexParsing(false).Statement());
    }
    return trees;
  }
}
