package dev.driftgate.sql.shared.syntax;

import dev.driftgate.model.DataType;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Caches the words, quoted texts and types that a reader has seen recently, so that repeats share
 * one instance. Its size is bounded. Threads may share it: a race for a slot only loses a word.
 */
public final class WordCache {
  /** A word as written, and in upper case. */
  public record Word(String value, String keyword, int hash) {}

  private static final int MOST_TYPES = 1000;

  private final @Nullable Word[] words;
  private final @Nullable String[] quoted;
  private final int shift;
  private final Map<DataType.Scalar, DataType.Scalar> types = new ConcurrentHashMap<>();

  /** Creates a cache that is large enough for all the sources of a model. */
  public WordCache() {
    this(14);
  }

  private WordCache(int bits) {
    words = new Word[1 << bits];
    quoted = new String[1 << Math.max(0, bits - 2)];
    shift = Integer.SIZE - bits;
  }

  /** Creates a cache that is sized for a single text of this length. */
  public static WordCache forLength(int length) {
    return new WordCache(length < 1000 ? 1 : length < 100_000 ? 7 : 14);
  }

  /** This type, or an identical instance that was seen earlier. */
  public DataType shared(DataType type) {
    if (!(type instanceof DataType.Scalar scalar)) {
      return type;
    }
    DataType.Scalar known = types.get(scalar);
    if (known == null && types.size() < MOST_TYPES) {
      types.put(scalar, scalar);
    }
    return known != null && known.bare() == scalar.bare() ? known : scalar;
  }

  /**
   * As {@link #find}, for what stands between quotes. Many columns have the same name or comment.
   */
  public String quoted(String text, int start, int end, int hash) {
    int slot = (hash ^ (hash >>> 16)) & (quoted.length - 1);
    String known = quoted[slot];
    if (known == null || known.length() != end - start || !text.startsWith(known, start)) {
      known = text.substring(start, end);
      quoted[slot] = known;
    }
    return known;
  }

  /** The word in {@code text} from {@code start} up to {@code end}, whose hash is given. */
  public Word find(String text, int start, int end, int hash) {
    int slot = (hash * 0x9E3779B1) >>> shift;
    Word word = words[slot];
    if (word != null && word.hash != hash) {
      // Try the neighbouring slot, so that two colliding words do not keep evicting each other.
      slot ^= 1;
      word = words[slot];
    }
    if (word == null
        || word.hash != hash
        || word.value.length() != end - start
        || !text.startsWith(word.value, start)) {
      String value = text.substring(start, end);
      word = new Word(value, value.toUpperCase(Locale.ROOT), hash);
      words[slot] = word;
    }
    return word;
  }
}
