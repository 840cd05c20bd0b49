package dev.driftgate.shared.io;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.BufferedInputStream;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * A UTF-8 file that may be too large to hold, or may be a pipe. It is opened once. Its start can be
 * looked at several times before it is read. A byte order mark is left out.
 */
public final class TextStream {
  private static final byte[] BYTE_ORDER_MARK = "\uFEFF".getBytes(UTF_8);

  private final InputStream in;

  /** What is done with the file while it is open. */
  @FunctionalInterface
  public interface Use<T> {
    T apply(TextStream stream) throws IOException;
  }

  private TextStream(InputStream file) throws IOException {
    in =
        new BufferedInputStream(file) {
          @Override
          public void close() {}
        };
    in.mark(Integer.MAX_VALUE);
    if (Arrays.equals(in.readNBytes(BYTE_ORDER_MARK.length), BYTE_ORDER_MARK)) {
      in.mark(Integer.MAX_VALUE);
    }
  }

  /**
   * Opens the file, uses it and closes it.
   *
   * @throws dev.driftgate.model.SchemaException if it cannot be read, or exceeds the limit
   */
  public static <T> T open(Path file, FileLimit limit, Use<T> use) {
    SourceFiles.checkSize(file, limit);
    try (InputStream in = Files.newInputStream(file)) {
      return use.apply(new TextStream(limited(in, file, limit)));
    } catch (IOException e) {
      throw SourceFiles.unreadable(file.toString(), e);
    }
  }

  /** As {@link #open}, for a file that is read line by line. Blank lines are left out. */
  public static <T> T lines(Path file, FileLimit limit, Function<Stream<String>, T> use) {
    return open(
        file,
        limit,
        text -> {
          Stream<String> lines =
              new BufferedReader(decoded(text.bytes())).lines().filter(line -> !line.isBlank());
          try {
            return use.apply(lines);
          } catch (UncheckedIOException e) {
            throw requireNonNull(e.getCause());
          }
        });
  }

  /** A pipe has no size until it ends, and may never end. */
  private static InputStream limited(InputStream in, Path file, FileLimit limit) {
    return new InputStream() {
      private long size;

      @Override
      public int read() throws IOException {
        byte[] one = new byte[1];
        return read(one, 0, 1) < 0 ? -1 : Byte.toUnsignedInt(one[0]);
      }

      @Override
      public int read(byte[] into, int offset, int length) throws IOException {
        int count = in.read(into, offset, length);
        size += Math.max(count, 0);
        limit.check(file, size);
        return count;
      }
    };
  }

  /** The bytes from the start. What is read of them is kept, to be read again. */
  public InputStream peek() throws IOException {
    in.reset();
    return in;
  }

  /** The bytes from the start, for the last time. */
  public InputStream bytes() throws IOException {
    in.reset();
    in.mark(0);
    return in;
  }

  /** Decodes bytes, and fails on any that are not UTF-8. */
  public static Reader decoded(InputStream bytes) {
    return new InputStreamReader(bytes, UTF_8.newDecoder());
  }
}
