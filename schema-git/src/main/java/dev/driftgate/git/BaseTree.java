package dev.driftgate.git;

import static com.google.common.collect.ImmutableSet.toImmutableSet;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.util.Objects.requireNonNull;

import com.google.common.base.Joiner;
import com.google.common.base.Suppliers;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterables;
import com.google.common.collect.Sets;
import com.google.common.io.ByteSource;
import dev.driftgate.git.Clone.Item;
import dev.driftgate.model.Gap;
import dev.driftgate.model.Location;
import dev.driftgate.model.Problem;
import dev.driftgate.model.SchemaException;
import dev.driftgate.model.shared.RedactedCause;
import dev.driftgate.shared.io.ConfinedFileSystem;
import dev.driftgate.shared.io.SourceFiles;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.stream.Stream;
import org.eclipse.jgit.errors.MissingObjectException;
import org.eclipse.jgit.lib.Constants;
import org.eclipse.jgit.lib.FileMode;
import org.eclipse.jgit.lib.ObjectId;
import org.eclipse.jgit.revwalk.RevWalk;

/**
 * Decides what the base has at each path of the work tree. What the work tree has or lacks for a
 * reason other than an edit is the same in the base: ignored files, the files that a sparse
 * checkout leaves out, and submodules that are not checked out. Thread-safe.
 */
final class BaseTree implements AutoCloseable {
  private static final int MOST_LINKS = 40;
  private static final int MOST_NAMED = 5;

  /** An entry, and its path with no links. */
  record Found(Path path, Entry entry) {}

  /** A work tree and its settings. Each submodule has its own. */
  private record Checkout(Clone repo, boolean hasLinks, Optional<PathRules> sparse) {}

  /** The folder that the caller is confined to, if any. */
  final Optional<ConfinedFileSystem> limit;

  private final Clone clone;
  private final MergeBase base;
  private final Path project;

  /** The folder that names are shown from. */
  private final Path folder;

  private final Entry root;
  private final Queue<Clone> submodules = new ConcurrentLinkedQueue<>();
  private final Set<String> ignoredSql = new ConcurrentSkipListSet<>();
  private final Set<String> notices = new ConcurrentSkipListSet<>();
  private final Map<Path, Gap> gaps = new ConcurrentSkipListMap<>();

  /** The folders found so far, by their paths with no links. */
  private final Map<Path, Entry.Folder> folders = new ConcurrentHashMap<>();

  private volatile boolean borrowsManifest;

  /** {@code now} is the real path of the project. */
  BaseTree(Clone clone, MergeBase base, Path now, Optional<ConfinedFileSystem> limit) {
    this.limit = limit;
    this.clone = clone;
    this.base = base;
    ProjectMove move = ProjectMove.find(clone, base, now);
    project = move.from().orElse(now);
    folder = Files.isDirectory(now) ? project : requireNonNull(project.getParent());
    root = top(clone, Optional.of(base.commit.getTree()), Optional.of(base.head.getTree()));
    move.from()
        .ifPresent(
            from ->
                notices.add(
                    clone.label
                        + ": the project has moved, so its base is "
                        + clone.nameOf(from)
                        + "."));
    move.trace()
        .ifPresent(
            file ->
                gaps.put(
                    now,
                    Gap.onText(
                        "moved project",
                        clone.nameOf(file),
                        "all of the project looks new, but "
                            + clone.nameOf(file)
                            + " seems to have moved into it; commit the move of the whole folder, or compare with a checkout of the old one",
                        Location.of(clone.label))));
  }

  /** The project's real path at the base. */
  Path project() {
    return project;
  }

  /** An absolute path as locations show it. */
  String nameOf(Path path) {
    return path.equals(folder) ? clone.label : clone.label + "/" + below(path);
  }

  private String below(Path path) {
    return Joiner.on('/')
        .join(Objects.equals(path.getRoot(), folder.getRoot()) ? folder.relativize(path) : path);
  }

  /**
   * Looks up an absolute path. Nothing exists outside the repository.
   *
   * @param follow whether a link at the end of the path is followed
   */
  Found find(Path path, boolean follow) throws NoSuchFileException {
    Entry.Folder parent = path.getParent() == null ? null : folders.get(path.getParent());
    if (parent != null
        && parent.entries().get().get(path.getFileName()) instanceof Entry.File file) {
      return new Found(path, file);
    }
    Found found = walkTo(path, follow);
    if (found.entry instanceof Entry.Folder entry) {
      folders.put(found.path, entry);
    }
    return found;
  }

  private Found walkTo(Path path, boolean follow) throws NoSuchFileException {
    Deque<Path> rest = new ArrayDeque<>(ImmutableList.copyOf(path));
    Deque<Found> open = new ArrayDeque<>();
    Path at = requireNonNull(path.getRoot());
    Found lastLink = null;
    for (int links = 0; links <= MOST_LINKS; ) {
      if (open.isEmpty() && at.equals(clone.workTree)) {
        open.push(new Found(at, root));
      }
      if (rest.isEmpty() || !(at.startsWith(clone.workTree) || clone.workTree.startsWith(at))) {
        if (!open.isEmpty()) {
          return open.element();
        }
        Optional.ofNullable(lastLink).ifPresent(this::leavesRepository);
        break;
      }
      Path name = rest.remove();
      at = at.resolve(name).normalize();
      if (name.toString().equals("..")) {
        open.poll();
      } else if (!open.isEmpty() && !name.toString().isEmpty() && !name.toString().equals(".")) {
        Entry entry =
            open.element().entry instanceof Entry.Folder parent
                ? parent.entries().get().get(name)
                : null;
        if (entry == null) {
          break;
        }
        if (entry instanceof Entry.Link link && (follow || !rest.isEmpty())) {
          links++;
          lastLink = new Found(at, link);
          Path target = link.target().get();
          ImmutableList.copyOf(target).reverse().forEach(rest::push);
          at = requireNonNull(target.isAbsolute() ? target.getRoot() : at.getParent());
          if (target.isAbsolute()) {
            open.clear();
          }
        } else {
          open.push(new Found(at, entry));
        }
      }
    }
    throw new NoSuchFileException(nameOf(path));
  }

  private void leavesRepository(Found link) {
    String what = "this link leads out of the repository, so the base has nothing behind it";
    if (link.entry instanceof Entry.Link target && target.changed()) {
      gap(link.path, what + ", and the link has changed");
    } else {
      notices.add(nameOf(link.path) + ": " + what + ".");
    }
  }

  private void gap(Path path, String what) {
    gaps.put(
        path,
        Gap.named(
            below(path),
            what + "; review it by hand, and accept this gap",
            Location.of(nameOf(path))));
  }

  /** The root of the repository or of a submodule, from its trees at the base and at HEAD. */
  private Entry top(Clone repo, Optional<ObjectId> then, Optional<ObjectId> now) {
    try {
      Path patterns = repo.repository.getDirectory().toPath().resolve("info/sparse-checkout");
      Checkout checkout =
          new Checkout(
              repo,
              repo.isOn("symlinks", true),
              repo.isOn("sparseCheckout", false)
                  ? Optional.of(PathRules.in(patterns, repo.workTree))
                  : Optional.empty());
      PathRules excluded = PathRules.in(repo.sharedFile(Constants.INFO_EXCLUDE), repo.workTree);
      return folder(repo.workTree, () -> list(checkout, repo.workTree, then, now, excluded, false));
    } catch (IOException e) {
      throw repo.damaged(e);
    }
  }

  private Entry folder(Path path, Listing listing) {
    return new Entry.Folder(
        Suppliers.memoize(
            () -> {
              try {
                return listing.get();
              } catch (MissingObjectException e) {
                throw RedactedCause.attach(e, missing(path));
              } catch (IOException e) {
                throw SourceFiles.unreadable(nameOf(path), e);
              }
            }));
  }

  private interface Listing {
    Map<Path, Entry> get() throws IOException;
  }

  /**
   * Lists a folder, from its trees at the base and at HEAD.
   *
   * @param inIgnored whether Git ignores the folder itself
   */
  private Map<Path, Entry> list(
      Checkout checkout,
      Path parent,
      Optional<ObjectId> thenTree,
      Optional<ObjectId> nowTree,
      PathRules outer,
      boolean inIgnored)
      throws IOException {
    Map<Path, Item> then = thenTree.isEmpty() ? Map.of() : checkout.repo.list(thenTree.get());
    Map<Path, Item> now = nowTree.isEmpty() ? Map.of() : checkout.repo.list(nowTree.get());
    PathRules ignore = outer.enter(parent);
    boolean lacksManifest =
        parent.equals(project) && then.keySet().stream().noneMatch(BaseTree::isManifest);
    if (lacksManifest) {
      borrowsManifest = true;
    }
    Map<Path, Entry> entries = new TreeMap<>();
    for (Path name : Sets.union(Sets.union(then.keySet(), now.keySet()), namesOnDisk(parent))) {
      Path path = parent.resolve(name);
      Optional<Item> was = Optional.ofNullable(then.get(name));
      Optional<Item> is = Optional.ofNullable(now.get(name));
      boolean isFolder =
          was.or(() -> is)
              .map(item -> item.mode() == FileMode.TREE)
              .orElseGet(() -> Files.isDirectory(path, NOFOLLOW_LINKS));
      // Git never ignores a file that it has recorded.
      boolean ignored =
          (isFolder || was.isEmpty()) && (inIgnored || ignore.match(path, isFolder).orElse(false));
      if (was.isEmpty() && path.equals(project)) {
        if (ignored && is.isEmpty()) {
          throw clone.error(
              "Git ignores " + project + ", so it has no base",
              "commit the project, or compare with a snapshot");
        }
        notices.add(clone.label + ": the project did not exist at the base, so all of it is new.");
      }
      if (isFolder) {
        entries.put(
            name,
            folder(
                path,
                () ->
                    list(
                        checkout,
                        path,
                        idOf(was, FileMode.TREE),
                        idOf(is, FileMode.TREE),
                        ignore,
                        ignored)));
      } else if (idOf(was, FileMode.GITLINK).isPresent()) {
        entries.put(name, folder(path, () -> submodule(path, was.orElseThrow(), is)));
      } else if (checkout.sparse.filter(rules -> !rules.checksOut(path)).isPresent()
          && !Files.exists(path, NOFOLLOW_LINKS)) {
        if (!was.equals(is)) {
          entries.put(name, new Entry.File(notCheckedOut(path)));
        }
      } else if (was.isPresent()) {
        entries.put(name, recorded(checkout, path, was.get(), !was.equals(is)));
      } else if ((ignored && is.isEmpty())
          || (lacksManifest && isManifest(name) && Files.exists(path))) {
        entries.put(name, fromWorkTree(path));
      } else if (path.equals(project)) {
        entries.put(name, new Entry.File(ByteSource.empty()));
      }
    }
    return entries;
  }

  private static Optional<ObjectId> idOf(Optional<Item> item, FileMode mode) {
    return item.filter(found -> found.mode() == mode).map(Item::id);
  }

  /** Known once the project's folder has been listed. */
  boolean borrowsManifest() {
    return borrowsManifest;
  }

  private static boolean isManifest(Path name) {
    return SourceFiles.isYaml(name, "driftgate");
  }

  private static Set<Path> namesOnDisk(Path folder) throws IOException {
    if (!Files.isDirectory(folder, NOFOLLOW_LINKS)) {
      return Set.of();
    }
    try (Stream<Path> files = Files.list(folder)) {
      return files
          .map(Path::getFileName)
          .filter(name -> !name.toString().equals(Constants.DOT_GIT))
          .collect(toImmutableSet());
    }
  }

  private Entry recorded(Checkout checkout, Path path, Item item, boolean changed) {
    ByteSource content = checkout.repo.blob(item.id(), () -> missing(path));
    return item.mode() == FileMode.SYMLINK && checkout.hasLinks
        ? link(path, changed, () -> Clone.pathOf(content.asCharSource(UTF_8).read()))
        : new Entry.File(content, Optional.of(item.id()));
  }

  private Entry fromWorkTree(Path path) {
    if (Files.isSymbolicLink(path) && !isManifest(path)) {
      return link(path, false, () -> Files.readSymbolicLink(path));
    }
    Path file = limit.map(confined -> confined.path(path)).orElse(path);
    return new Entry.File(
        new ByteSource() {
          @Override
          public InputStream openStream() throws IOException {
            if (SourceFiles.isSql(path)) {
              ignoredSql.add(below(path));
            }
            // Opening a pipe or a socket could wait for ever.
            return Files.isRegularFile(file)
                ? Files.newInputStream(file)
                : InputStream.nullInputStream();
          }

          @Override
          public long size() throws IOException {
            return Files.size(file);
          }
        });
  }

  private Entry link(Path path, boolean changed, LinkTarget target) {
    return new Entry.Link(
        Suppliers.memoize(
            () -> {
              try {
                return target.get();
              } catch (IOException e) {
                throw SourceFiles.unreadable(nameOf(path), e);
              }
            }),
        changed);
  }

  private interface LinkTarget {
    Path get() throws IOException;
  }

  /** A submodule's files, at the commit that the base records. */
  private Map<Path, Entry> submodule(Path path, Item was, Optional<Item> is) throws IOException {
    if (!Clone.isWorkTree(path)) {
      if (!is.equals(Optional.of(was))) {
        gap(path, "this submodule has changed or is removed, and it is not checked out");
      }
      return Map.of();
    }
    Clone inner = new Clone(path, nameOf(path));
    submodules.add(inner);
    limit.ifPresent(inner::requireOwnRepository);
    try (RevWalk walk = new RevWalk(inner.repository)) {
      Optional<ObjectId> now = Optional.ofNullable(inner.repository.resolve("HEAD^{tree}"));
      Entry top = top(inner, Optional.of(walk.parseCommit(was.id()).getTree()), now);
      return ((Entry.Folder) top).entries().get();
    } catch (MissingObjectException e) {
      throw RedactedCause.attach(
          e,
          inner.error(
              "this submodule lacks the commit that the base records",
              "run `git fetch origin " + was.id().name() + "` in " + path));
    }
  }

  private ByteSource notCheckedOut(Path path) {
    return new ByteSource() {
      @Override
      public InputStream openStream() {
        throw error(
            path,
            "this file has changed, and the sparse checkout leaves it out",
            "add it with `git sparse-checkout add`, or run `git sparse-checkout disable`");
      }
    };
  }

  private SchemaException missing(Path path) {
    return error(
        path,
        "this partial clone lacks it as it was at the base",
        "run `git diff --shortstat %s HEAD`, which fetches the changed files, or clone with no --filter"
            .formatted(base.commit.name()));
  }

  private SchemaException error(Path path, String cause, String remedy) {
    return new SchemaException(
        Problem.Code.UNREADABLE_SOURCE, Location.of(nameOf(path)), cause, remedy);
  }

  List<Gap> gaps() {
    return ImmutableList.copyOf(gaps.values());
  }

  List<String> notices() {
    ImmutableList.Builder<String> all = ImmutableList.<String>builder().addAll(notices);
    int more = ignoredSql.size() - MOST_NAMED;
    if (!ignoredSql.isEmpty()) {
      all.add(
          "%s: Git ignores %s%s. Both sides use the work tree's copy, so no change there is seen."
              .formatted(
                  clone.label,
                  String.join(", ", Iterables.limit(ignoredSql, MOST_NAMED)),
                  more > 0 ? " and " + more + " more" : ""));
    }
    return all.build();
  }

  @Override
  public void close() {
    submodules.forEach(Clone::close);
    clone.close();
  }

  String label() {
    return clone.label;
  }

  String commit() {
    return base.commit.name();
  }
}
