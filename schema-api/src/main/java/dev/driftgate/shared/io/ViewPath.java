package dev.driftgate.shared.io;

import java.io.IOException;
import java.net.URI;
import java.nio.file.FileSystem;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.WatchEvent;
import java.nio.file.WatchKey;
import java.nio.file.WatchService;
import org.jspecify.annotations.Nullable;

/** A path in a {@link DiskView}. It is spelled as {@code twin}, the same path on the disk. */
final class ViewPath implements Path {
  private final DiskView files;
  private final Path twin;

  /** Worked out when first needed. Threads that race get equal names. */
  private @Nullable String name;

  ViewPath(DiskView files, Path twin) {
    this.files = files;
    this.twin = twin;
  }

  /** The path on the disk that a path of either sort stands for. */
  static Path twinOf(Path path) {
    return path instanceof ViewPath view ? view.twin : path;
  }

  private @Nullable Path orNull(@Nullable Path other) {
    return other == null ? null : files.path(other);
  }

  @Override
  public FileSystem getFileSystem() {
    return files;
  }

  @Override
  public boolean isAbsolute() {
    return twin.isAbsolute();
  }

  @Override
  public @Nullable Path getRoot() {
    return orNull(twin.getRoot());
  }

  @Override
  public @Nullable Path getFileName() {
    return orNull(twin.getFileName());
  }

  @Override
  public @Nullable Path getParent() {
    return orNull(twin.getParent());
  }

  @Override
  public int getNameCount() {
    return twin.getNameCount();
  }

  @Override
  public Path getName(int index) {
    return files.path(twin.getName(index));
  }

  @Override
  public Path subpath(int from, int to) {
    return files.path(twin.subpath(from, to));
  }

  @Override
  public boolean startsWith(Path other) {
    return other.getFileSystem().equals(files) && twin.startsWith(twinOf(other));
  }

  @Override
  public boolean endsWith(Path other) {
    return other.getFileSystem().equals(files) && twin.endsWith(twinOf(other));
  }

  @Override
  public Path normalize() {
    return files.path(twin.normalize());
  }

  @Override
  public Path resolve(Path other) {
    return files.path(twin.resolve(twinOf(other)));
  }

  @Override
  public Path relativize(Path other) {
    return files.path(twin.relativize(twinOf(other)));
  }

  @Override
  public URI toUri() {
    return URI.create(
        files.provider().getScheme() + ":" + files.absolute(this).toUri().getRawPath());
  }

  @Override
  public Path toAbsolutePath() {
    return files.path(files.absolute(this));
  }

  @Override
  public Path toRealPath(LinkOption... options) throws IOException {
    return files.path(files.real(this, options));
  }

  @Override
  public WatchKey register(
      WatchService watcher, WatchEvent.Kind<?>[] events, WatchEvent.Modifier... modifiers) {
    throw new UnsupportedOperationException("a view is not watched");
  }

  @Override
  public int compareTo(Path other) {
    return twin.compareTo(twinOf(other));
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof ViewPath that && files.equals(that.files) && twin.equals(that.twin);
  }

  @Override
  public int hashCode() {
    return twin.hashCode();
  }

  @Override
  public String toString() {
    String known = name == null ? files.nameOf(twin) : name;
    name = known;
    return known;
  }
}
