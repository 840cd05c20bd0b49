package dev.driftgate.git;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Joiner;
import com.google.common.io.ByteSource;
import com.google.common.net.PercentEscaper;
import dev.driftgate.model.Location;
import dev.driftgate.model.Problem;
import dev.driftgate.model.SchemaException;
import dev.driftgate.model.shared.RedactedCause;
import dev.driftgate.shared.io.ConfinedFileSystem;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.eclipse.jgit.errors.ConfigInvalidException;
import org.eclipse.jgit.errors.MissingObjectException;
import org.eclipse.jgit.lib.Constants;
import org.eclipse.jgit.lib.FileMode;
import org.eclipse.jgit.lib.ObjectId;
import org.eclipse.jgit.lib.ObjectLoader;
import org.eclipse.jgit.lib.ObjectReader;
import org.eclipse.jgit.lib.Ref;
import org.eclipse.jgit.lib.Repository;
import org.eclipse.jgit.storage.file.FileBasedConfig;
import org.eclipse.jgit.storage.file.FileRepositoryBuilder;
import org.eclipse.jgit.treewalk.CanonicalTreeParser;

/** A repository with a work tree, open for reading. Thread-safe. */
final class Clone implements AutoCloseable {
  /** A blob above this size is streamed, so that reading its start does not load it all. */
  private static final int MOST_IN_MEMORY = 4 << 20;

  private static final int LONGEST_LFS_POINTER = 1024;
  private static final Pattern NEVER_CHECKED_OUT = Pattern.compile("(?is)\\.{0,2}|\\.git|.*/.*");
  private static final Pattern LFS_POINTER =
      Pattern.compile(
          "version https://git-lfs\\S+\\noid sha256:((\\p{XDigit}{2})(\\p{XDigit}{2})\\p{XDigit}{60})\\n");

  /** An entry of a Git tree. */
  record Item(FileMode mode, ObjectId id) {}

  final Path workTree;
  final Repository repository;

  /** How the user named the base, for errors. */
  final String label;

  Clone(Path workTree, String label) {
    this.workTree = workTree;
    this.label = label;
    PassiveSystemReader.install();
    try {
      repository =
          new FileRepositoryBuilder().setWorkTree(workTree.toFile()).setMustExist(true).build();
    } catch (IOException | IllegalArgumentException e) {
      throw damaged(e);
    }
    if ("sha256".equals(repository.getConfig().getString("extensions", null, "objectformat"))) {
      close();
      throw error(
          "the repository uses SHA-256, which cannot be read",
          "check the base out with `git worktree add`, and compare with that folder");
    }
  }

  /** The nearest repository at or above a real path. */
  static Clone holding(Path path, String label) {
    return Stream.iterate(path, Objects::nonNull, Path::getParent)
        .filter(folder -> folder.getFileSystem().equals(FileSystems.getDefault()))
        .filter(Clone::isWorkTree)
        .findFirst()
        .map(folder -> new Clone(folder, label))
        .orElseThrow(
            () ->
                new SchemaException(
                    Problem.Code.UNREADABLE_SOURCE,
                    Location.of(label),
                    path + " is not in a Git repository",
                    "use a clone that has its .git folder, or compare with another folder or a snapshot"));
  }

  /** The branch that origin's HEAD names, else one with a usual name, else HEAD. */
  String defaultBranch() {
    try {
      for (String name : List.of("origin/HEAD", "origin/main", "origin/master", "main", "master")) {
        Ref ref = repository.findRef(name);
        if (ref != null && ref.getObjectId() != null) {
          return Repository.shortenRefName(ref.getTarget().getName());
        }
      }
      return Constants.HEAD;
    } catch (IOException e) {
      throw damaged(e);
    }
  }

  /**
   * Refuses a {@code .git} that leads to a repository outside the folder, unless that repository
   * names this work tree in turn, as it does for a linked worktree or a submodule.
   */
  void requireOwnRepository(ConfinedFileSystem limit) {
    try {
      Path own = repository.getDirectory().toPath().toRealPath();
      Path common = repository.getCommonDirectory().toPath().toRealPath();
      boolean allowed =
          limit.holds(own)
              ? limit.holds(common)
              : (own.equals(workTree.resolve(Constants.DOT_GIT)) || isNamedBy(own));
      if (!allowed) {
        throw ConfinedFileSystem.outside(workTree.resolve(Constants.DOT_GIT).toString());
      }
    } catch (IOException | InvalidPathException e) {
      throw damaged(e);
    }
  }

  private boolean isNamedBy(Path gitFolder) throws IOException {
    Path link = gitFolder.resolve("gitdir");
    String named =
        Files.exists(link)
            ? Files.readString(link).strip() + "/.."
            : repository.getConfig().getString("core", null, "worktree");
    return named != null && gitFolder.resolve(named).normalize().toRealPath().equals(workTree);
  }

  /** A path in the work tree, as Git writes it. */
  String nameOf(Path path) {
    return Joiner.on('/').join(workTree.relativize(path));
  }

  static boolean isWorkTree(Path folder) {
    return Files.exists(folder.resolve(Constants.DOT_GIT));
  }

  /** A tree's entries, by name. */
  Map<Path, Item> list(ObjectId tree) throws IOException {
    Map<Path, Item> items = new HashMap<>();
    try (ObjectReader reader = repository.newObjectReader()) {
      for (CanonicalTreeParser entry = new CanonicalTreeParser(null, reader, tree);
          !entry.eof();
          entry.next(1)) {
        String name = entry.getEntryPathString();
        if (!NEVER_CHECKED_OUT.matcher(name).matches()) {
          items.put(pathOf(name), new Item(entry.getEntryFileMode(), entry.getEntryObjectId()));
        }
      }
    }
    return items;
  }

  /** A relative path that Git spells in UTF-8, whatever the locale's encoding of file names. */
  static Path pathOf(String name) {
    try {
      return Path.of(name);
    } catch (InvalidPathException unmappable) {
      Path absolute =
          Path.of(URI.create("file:///" + new PercentEscaper("./", false).escape(name)));
      return absolute.subpath(0, absolute.getNameCount());
    }
  }

  /** A blob's bytes. {@code missing} is thrown on reading, if a partial clone lacks them. */
  ByteSource blob(ObjectId id, Supplier<SchemaException> missing) {
    return new ByteSource() {
      @Override
      public InputStream openStream() throws IOException {
        Optional<Path> large = inLfs();
        return large.isPresent() ? Files.newInputStream(large.get()) : load().openStream();
      }

      @Override
      public long size() throws IOException {
        Optional<Path> large = inLfs();
        return large.isPresent() ? Files.size(large.get()) : storedSize();
      }

      /** The file that the blob points to, if Git LFS has downloaded it. */
      private Optional<Path> inLfs() throws IOException {
        Matcher pointer =
            LFS_POINTER.matcher(
                storedSize() > LONGEST_LFS_POINTER ? "" : new String(load().getBytes(), UTF_8));
        return pointer.lookingAt()
            ? Optional.of(
                    sharedFile(
                        String.join(
                            "/",
                            "lfs/objects",
                            pointer.group(2),
                            pointer.group(3),
                            pointer.group(1))))
                .filter(Files::exists)
            : Optional.empty();
      }

      private long storedSize() throws IOException {
        try (ObjectReader reader = repository.newObjectReader()) {
          return reader.getObjectSize(id, Constants.OBJ_BLOB);
        } catch (MissingObjectException e) {
          throw RedactedCause.attach(e, missing.get());
        }
      }

      private ObjectLoader load() throws IOException {
        try (ObjectReader reader = repository.newObjectReader()) {
          reader.setStreamFileThreshold(MOST_IN_MEMORY);
          return reader.open(id, Constants.OBJ_BLOB);
        }
      }
    };
  }

  /** A file of the Git folder that all linked worktrees share. */
  Path sharedFile(String name) {
    return repository.getCommonDirectory().toPath().resolve(name);
  }

  /** A setting of the {@code core} section, as this worktree has it. */
  boolean isOn(String setting, boolean fallback) {
    FileBasedConfig own =
        new FileBasedConfig(
            repository.getConfig(),
            new File(repository.getDirectory(), "config.worktree"),
            repository.getFS());
    try {
      own.load();
      return own.getBoolean("core", setting, fallback);
    } catch (IOException | ConfigInvalidException | IllegalArgumentException e) {
      throw damaged(e);
    }
  }

  SchemaException error(String cause, String remedy) {
    return new SchemaException(Problem.Code.UNREADABLE_SOURCE, Location.of(label), cause, remedy);
  }

  /** JGit's message is left out, since it may quote a setting that holds a token. */
  SchemaException damaged(Exception e) {
    return RedactedCause.attach(
        e,
        error(
            "the repository at "
                + workTree
                + " cannot be read ("
                + e.getClass().getSimpleName()
                + ")",
            "check it with `git status` and `git fsck`, or clone it again"));
  }

  /** {@link Repository#close} would also start the thread of JGit's repository cache. */
  @Override
  public void close() {
    repository.getObjectDatabase().close();
    repository.getRefDatabase().close();
  }
}
