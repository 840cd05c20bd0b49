package dev.driftgate.deploy;

import com.google.common.collect.ConcurrentHashMultiset;
import com.google.common.collect.Multiset;
import dev.driftgate.shared.io.DiskView;
import dev.driftgate.shared.io.DiskViewProvider;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.FileChannel;
import java.nio.channels.SeekableByteChannel;
import java.nio.file.AccessMode;
import java.nio.file.CopyOption;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.OpenOption;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileAttribute;
import java.nio.file.spi.FileSystemProvider;
import java.util.Set;
import java.util.stream.Stream;

/** The disk, with counts of how often a file of each name is opened to be read, and is replaced. */
final class CountingDisk extends DiskView {
  final Multiset<String> reads = ConcurrentHashMultiset.create();
  final Multiset<String> replacements = ConcurrentHashMultiset.create();

  /** Runs when a file is opened to be locked. */
  Action beforeLock = () -> {};

  private final FileSystemProvider provider = new Provider();

  interface Action {
    void run() throws IOException;
  }

  CountingDisk() {
    super(FileSystems.getDefault());
  }

  @Override
  protected Path real(Path path, LinkOption... options) throws IOException {
    return twinOf(path).toRealPath(options);
  }

  @Override
  protected String nameOf(Path twin) {
    return twin.toString();
  }

  @Override
  public FileSystemProvider provider() {
    return provider;
  }

  private final class Provider extends DiskViewProvider {
    Provider() {
      super(CountingDisk.this);
    }

    @Override
    protected SeekableByteChannel open(Path path) throws IOException {
      reads.add(path.getFileName().toString());
      return Files.newByteChannel(twinOf(path));
    }

    @Override
    public void move(Path from, Path to, CopyOption... options) throws IOException {
      replacements.add(to.getFileName().toString());
      Files.move(twinOf(from), twinOf(to), options);
    }

    @Override
    public void copy(Path from, Path to, CopyOption... options) throws IOException {
      Files.copy(twinOf(from), twinOf(to), options);
    }

    @Override
    public void delete(Path path) throws IOException {
      Files.delete(twinOf(path));
    }

    @Override
    public OutputStream newOutputStream(Path path, OpenOption... options) throws IOException {
      return Files.newOutputStream(twinOf(path), options);
    }

    @Override
    public FileChannel newFileChannel(
        Path path, Set<? extends OpenOption> options, FileAttribute<?>... attributes)
        throws IOException {
      beforeLock.run();
      return FileChannel.open(twinOf(path), options, attributes);
    }

    @Override
    protected Iterable<Path> names(Path path) throws IOException {
      try (Stream<Path> entries = Files.list(twinOf(path))) {
        return entries.map(Path::getFileName).toList();
      }
    }

    @Override
    public void checkAccess(Path path, AccessMode... modes) throws IOException {
      FileSystems.getDefault().provider().checkAccess(twinOf(path), modes);
    }

    @Override
    public <A extends BasicFileAttributes> A readAttributes(
        Path path, Class<A> type, LinkOption... options) throws IOException {
      return Files.readAttributes(twinOf(path), type, options);
    }

    @Override
    public String getScheme() {
      return "counting";
    }
  }
}
