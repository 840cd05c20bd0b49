package dev.driftgate.internal.tools.support;

import dev.driftgate.model.Location;
import dev.driftgate.sql.Source;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.IntFunction;

/** Joins parts of files and generated text into one source that locates each. Not thread-safe. */
public final class SplicedSource {
  private final StringBuilder text = new StringBuilder();
  private final TreeMap<Integer, IntFunction<Location>> origins = new TreeMap<>();
  private final Location start;

  /** {@code start} locates an empty result. */
  public SplicedSource(Location start) {
    this.start = start;
  }

  public SplicedSource add(Source part) {
    return add(part, 0, part.text().length());
  }

  public SplicedSource add(Source part, int from, int to) {
    return add(part.text().substring(from, to), offset -> part.locate(from + offset));
  }

  /** Adds generated text, all of which stands for one place. */
  public SplicedSource add(String generated, Location location) {
    return add(generated, offset -> location);
  }

  private SplicedSource add(String part, IntFunction<Location> origin) {
    if (!part.isEmpty()) {
      origins.put(text.length(), origin);
      text.append(part);
    }
    return this;
  }

  public Source build() {
    return Source.derived(
        text.toString(),
        offset -> {
          Map.Entry<Integer, IntFunction<Location>> part = origins.floorEntry(offset);
          return part == null ? start : part.getValue().apply(offset - part.getKey());
        });
  }
}
