package dev.driftgate.git;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.driftgate.model.Gap;
import dev.driftgate.shared.io.ConfinedFileSystem;
import dev.driftgate.shared.io.DiskView;
import dev.driftgate.shared.io.PastRevision;
import java.io.IOException;
import java.nio.file.FileSystems;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.spi.FileSystemProvider;
import java.util.List;
import org.eclipse.jgit.lib.Constants;
import org.eclipse.jgit.lib.ObjectId;
import org.eclipse.jgit.lib.ObjectInserter;

/** A {@link BaseTree} as a read-only file system. */
final class BaseFileSystem extends DiskView implements PastRevision {
  private final BaseTree tree;
  private final FileSystemProvider provider = new BaseFileSystemProvider(this);

  BaseFileSystem(BaseTree tree) {
    super(FileSystems.getDefault());
    this.tree = tree;
  }

  BaseTree.Found find(Path path, LinkOption... options) throws IOException {
    BaseTree.Found found = tree.find(absolute(path), options.length == 0);
    if (tree.limit.filter(folder -> !folder.holds(found.path())).isPresent()) {
      throw ConfinedFileSystem.refuse(path, found.entry() instanceof Entry.Folder);
    }
    return found;
  }

  @Override
  protected Path real(Path path, LinkOption... options) throws IOException {
    return find(path, options).path();
  }

  @Override
  protected String nameOf(Path twin) {
    return twin.isAbsolute() ? tree.nameOf(twin) : twin.toString();
  }

  @Override
  public boolean holds(Path file, String text) {
    try {
      return find(file).entry() instanceof Entry.File found
          && found.blob().filter(id -> id.equals(idOf(text))).isPresent();
    } catch (IOException absent) {
      return false;
    }
  }

  private static ObjectId idOf(String text) {
    return new ObjectInserter.Formatter().idFor(Constants.OBJ_BLOB, text.getBytes(UTF_8));
  }

  @Override
  public List<Gap> gaps() {
    return tree.gaps();
  }

  @Override
  public FileSystemProvider provider() {
    return provider;
  }

  @Override
  public boolean borrowsManifest() {
    return tree.borrowsManifest();
  }
}
