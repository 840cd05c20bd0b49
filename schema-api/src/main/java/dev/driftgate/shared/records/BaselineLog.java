package dev.driftgate.shared.records;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Splitter;
import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Lists;
import com.google.common.hash.Hashing;
import com.google.common.io.ByteStreams;
import dev.driftgate.model.Location;
import dev.driftgate.model.Platform;
import dev.driftgate.model.Problem;
import dev.driftgate.model.SchemaException;
import dev.driftgate.model.SchemaModel;
import dev.driftgate.model.Snapshots;
import dev.driftgate.model.shared.DeployedProject;
import dev.driftgate.model.shared.DeployedProjects;
import dev.driftgate.model.shared.JsonTrees;
import dev.driftgate.model.shared.RedactedCause;
import dev.driftgate.sql.DdlWriter;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.OutputStreamWriter;
import java.io.PushbackReader;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.util.ArrayList;
import java.util.Base64;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;

/**
 * Every baseline that a target has had, as lines of JSON that are only appended. The log {@code
 * baseline} has one short entry for each, which names its content by hash. The content is two
 * snapshots, compressed and cut into the lines of a log of their own. It is written first, so a
 * baseline is either whole or absent. Not thread-safe.
 */
public final class BaselineLog {

  /** The name of the log of entries, with which the names of the contents' logs start. */
  public static final String NAME = "baseline";

  private static final int FORMAT_VERSION = 1;

  /**
   * Keeps an insert well below the 1 MB that Snowflake advises. See
   * https://docs.snowflake.com/en/user-guide/query-size-limits
   */
  private static final int LONGEST_PART = 250_000;

  private static final long LARGEST_CONTENT = 2000L << 20;

  /** Separates the two snapshots. JSON never holds it unescaped. */
  private static final char SEPARATOR = '\f';

  /** Gives the lines of a log, in order. */
  public interface Reader<E extends Exception> {
    List<String> lines(String log) throws E;
  }

  /**
   * One change of one project's baseline.
   *
   * @param digest that of the plan which was deployed or rolled back
   */
  public record Entry(int version, int project, String digest, boolean rollback, String content) {}

  /** A line to append to a log. */
  public record Line(String log, int number, String json) {}

  private final Platform platform;
  private final Location location;
  private final List<Entry> entries = new ArrayList<>();
  private final Map<Entry, DeployedProject> decoded = new HashMap<>();

  /**
   * Parses the lines of the log {@link #NAME}.
   *
   * @throws SchemaException if they are damaged, or of a newer format
   */
  public BaselineLog(Platform platform, List<String> lines, Location location) {
    this.platform = platform;
    this.location = location;
    for (String line : lines) {
      JsonNode json = parse(line, location);
      if (json.path("formatVersion").asInt() > FORMAT_VERSION) {
        throw new SchemaException(
            Problem.Code.INVALID_SNAPSHOT,
            location,
            "the last deploy's record was written by a newer release",
            "upgrade Driftgate");
      }
      Entry entry =
          new Entry(
              json.path("version").asInt(),
              json.path("project").asInt(),
              json.path("digest").asText(),
              json.path("rollback").asBoolean(),
              json.path("content").asText());
      if (entry.version != entries.size() + 1 || entry.project < 1) {
        throw damaged(location);
      }
      entries.add(entry);
    }
  }

  /** The latest baseline of each project, or a gap if one is damaged or of a newer format. */
  public static <E extends Exception> DeployedProjects read(
      Platform platform, Reader<E> reader, Location location) throws E {
    try {
      return new DeployedProjects(
          new BaselineLog(platform, reader.lines(NAME), location).latest(reader), Optional.empty());
    } catch (SchemaException e) {
      Problem problem = e.problems().get(0);
      return DeployedProjects.unreadable(problem.cause() + "; " + problem.remedy(), location);
    }
  }

  /** The log that a line belongs to, in a file that has the lines of all of them. */
  public static String logOfLine(String line, Location location) {
    return parse(line, location).path("log").asText();
  }

  /**
   * Goes through the lines of all logs, and keeps those that {@link #read} needs: the entries, and
   * each project's latest content.
   */
  public static Reader<RuntimeException> latestIn(Iterator<String> lines, Location location) {
    ListMultimap<String, String> logs = ArrayListMultimap.create();
    Map<Integer, String> latest = new HashMap<>();
    try {
      while (lines.hasNext()) {
        String line = lines.next();
        JsonNode json = parse(line, location);
        logs.put(json.path("log").asText(), line);
        String earlier =
            json.path("log").asText().equals(NAME)
                ? latest.put(json.path("project").asInt(), logOf(json.path("content").asText()))
                : null;
        if (earlier != null && !latest.containsValue(earlier)) {
          logs.removeAll(earlier);
        }
      }
    } catch (SchemaException damaged) {
      return log -> {
        throw damaged;
      };
    }
    return logs::get;
  }

  /** The query that gives the lines of these logs in its third column. */
  public static String query(DdlWriter writer, String table, Collection<String> logs) {
    // A driver that retries a request can insert a row twice.
    return "SELECT DISTINCT log, seq, entry FROM %s WHERE log IN (%s) ORDER BY seq"
        .formatted(table, logs.stream().map(writer::literal).collect(joining(", ")));
  }

  /** Oldest first. */
  public List<Entry> entries() {
    return Collections.unmodifiableList(entries);
  }

  /** The latest baseline of each project, in the order of their first deploys. */
  public <E extends Exception> List<DeployedProject> latest(Reader<E> reader) throws E {
    List<DeployedProject> latest = new ArrayList<>();
    for (int project : ImmutableSet.copyOf(Lists.transform(entries, Entry::project))) {
      latest.add(load(project, entries.size(), reader));
    }
    return latest;
  }

  /** A project's baseline as it was when the log had so many entries. */
  public <E extends Exception> DeployedProject load(int project, int version, Reader<E> reader)
      throws E {
    Entry entry =
        Lists.reverse(entries).stream()
            .filter(each -> each.project == project && each.version <= version)
            .findFirst()
            .orElse(null);
    if (entry == null) {
      return DeployedProject.none(platform);
    }
    DeployedProject state = decoded.get(entry);
    if (state == null) {
      state = decode(entry, reader.lines(logOf(entry.content)));
      decoded.put(entry, state);
    }
    return state;
  }

  private DeployedProject decode(Entry entry, List<String> lines) {
    Map<Integer, String> parts = new TreeMap<>();
    for (String line : lines) {
      JsonNode json = parse(line, location);
      parts.put(json.path("part").asInt(), json.path("data").asText());
    }
    String data = String.join("", parts.values());
    if (!hash(data).equals(entry.content)) {
      throw damaged(location);
    }
    try (TwoTexts texts =
        new TwoTexts(
            ByteStreams.limit(
                new GZIPInputStream(new ByteArrayInputStream(Base64.getDecoder().decode(data))),
                LARGEST_CONTENT))) {
      SchemaModel written = Snapshots.read(platform, texts, location.file());
      texts.startSecond();
      return new DeployedProject(
          entry.project, entry.version, written, Snapshots.read(platform, texts, location.file()));
    } catch (IOException | IllegalArgumentException e) {
      throw RedactedCause.attach(e, damaged(location));
    }
  }

  /** The lines that make this state its project's baseline. They must be appended in order. */
  public List<Line> linesFor(DeployedProject state, String digest, boolean rollback) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (Writer out = new OutputStreamWriter(new GZIPOutputStream(bytes), UTF_8)) {
      Snapshots.write(state.written(), out);
      out.write(SEPARATOR);
      Snapshots.write(state.printed(), out);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    String data = Base64.getEncoder().encodeToString(bytes.toByteArray());
    String content = hash(data);
    List<Line> lines = new ArrayList<>();
    for (String part : Splitter.fixedLength(LONGEST_PART).split(data)) {
      int number = lines.size() + 1;
      lines.add(
          new Line(
              logOf(content),
              number,
              line(logOf(content)).put("part", number).put("data", part).toString()));
    }
    int version = entries.size() + 1;
    lines.add(
        new Line(
            NAME,
            version,
            line(NAME)
                .put("formatVersion", FORMAT_VERSION)
                .put("version", version)
                .put("project", state.id() == 0 ? version : state.id())
                .put("digest", digest)
                .put("rollback", rollback)
                .put("content", content)
                .toString()));
    return lines;
  }

  private static ObjectNode line(String log) {
    return JsonNodeFactory.instance.objectNode().put("log", log);
  }

  private static String logOf(String content) {
    return NAME + " " + content;
  }

  private static String hash(String data) {
    return Hashing.sha256().hashString(data, UTF_8).toString();
  }

  private static JsonNode parse(String line, Location location) {
    try {
      JsonNode json = JsonTrees.LENIENT.readTree(line);
      if (json.path("log").asText().startsWith(NAME)) {
        return json;
      }
      throw damaged(location);
    } catch (JsonProcessingException e) {
      throw RedactedCause.attach(e, damaged(location));
    }
  }

  private static SchemaException damaged(Location location) {
    return new SchemaException(
        Problem.Code.INVALID_SNAPSHOT,
        location,
        "the last deploy's record is damaged",
        "restore it, or delete "
            + (location.file().endsWith("." + NAME)
                ? "the file " + location.file()
                : "the log '" + NAME + "'")
            + " so that the next deploy starts a new one");
  }

  /** Ends at the {@link #SEPARATOR}, until it is told to go on. */
  private static final class TwoTexts extends PushbackReader {
    private static final int CHUNK = 4096;

    private boolean between;

    TwoTexts(InputStream in) {
      super(new InputStreamReader(in, UTF_8), CHUNK);
    }

    void startSecond() {
      between = false;
    }

    @Override
    public int read(char[] into, int offset, int length) throws IOException {
      int count = between ? -1 : super.read(into, offset, Math.min(length, CHUNK));
      for (int i = 0; i < count; i++) {
        if (into[offset + i] == SEPARATOR) {
          unread(into, offset + i + 1, count - i - 1);
          between = true;
          return i == 0 ? -1 : i;
        }
      }
      return count;
    }
  }
}
