package dev.driftgate.internal.tools.liquibase;

import com.google.common.base.Suppliers;
import dev.driftgate.sql.Source;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Locates text that XML or YAML has unescaped and unindented, by finding its words in the file. */
final class DecodedText {
  private static final Pattern WORD = Pattern.compile("\\w++");

  private DecodedText() {}

  /** {@code text} was decoded from the part of the file between two offsets. */
  static Source of(String text, Source file, int from, int to) {
    Supplier<NavigableMap<Integer, Integer>> words =
        Suppliers.memoize(() -> align(text, file.text().substring(from, Math.max(from, to))));
    return Source.derived(
        text,
        offset -> {
          Map.Entry<Integer, Integer> word = words.get().floorEntry(offset);
          int written = word == null ? offset : word.getValue() + offset - word.getKey();
          return file.locate(Math.min(from + written, Math.max(from, to)));
        });
  }

  private static NavigableMap<Integer, Integer> align(String text, String written) {
    NavigableMap<Integer, Integer> offsets = new TreeMap<>();
    int at = 0;
    for (Matcher word = WORD.matcher(text); word.find(); at += word.group().length()) {
      at = written.indexOf(word.group(), at);
      if (at < 0) {
        break;
      }
      offsets.put(word.start(), at);
    }
    return offsets;
  }
}
