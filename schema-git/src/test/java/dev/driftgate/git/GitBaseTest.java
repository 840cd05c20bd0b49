package dev.driftgate.git;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import com.google.common.base.Splitter;
import dev.driftgate.Comparison;
import dev.driftgate.ReadOptions;
import dev.driftgate.Schemas;
import dev.driftgate.model.Problem;
import dev.driftgate.model.SchemaException;
import dev.driftgate.safety.Policy;
import dev.driftgate.snowflake.Snowflake;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.ReadOnlyFileSystemException;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class GitBaseTest {
  private static final String DROPS_B = "DROP D.S.B";

  private final Path folder;
  private final TestRepository git;
  private List<String> notices = List.of();

  /** {@code repo} starts with the tables A and B in its folder {@code db}, on {@code main}. */
  GitBaseTest(@TempDir Path folder) throws Exception {
    this.folder = folder;
    git = new TestRepository(folder);
    git.run("git init -q repo; cd repo; table db/a.sql a; table db/tables/b.sql b; commit");
  }

  private void inRepo(String commands) throws Exception {
    git.run("cd repo; " + commands);
  }

  /** Branches {@code feature}, which drops B, and moves {@code main} on with a table of its own. */
  private void diverge() throws Exception {
    inRepo(
        """
        git tag -a v1 -m v1; git branch feature; table db/later.sql later; commit
        git checkout -q feature; rm db/tables/b.sql; commit; commit
        """);
  }

  /** Each change and gap of a review. */
  private List<String> review(String project, String ref) {
    try (GitBase base = GitBase.open(folder.resolve(project), ref)) {
      Comparison comparison = base.compare(Snowflake.DIALECT, ReadOptions.NONE);
      notices = base.notices();
      return Stream.concat(
              comparison.changes().stream().map(change -> change.action() + " " + change.key()),
              comparison.classify(Policy.strict()).gaps().stream()
                  .map(gap -> "gap " + gap.object()))
          .toList();
    }
  }

  private Problem problem(String project, String ref) {
    return catchThrowableOfType(SchemaException.class, () -> review(project, ref))
        .problems()
        .get(0);
  }

  /** Runs the first command that the error's remedy quotes. */
  private void followRemedy(String clone, String ref) throws Exception {
    String remedy = problem(clone + "/db", ref).remedy();
    git.run("cd " + clone + "; " + Splitter.on('`').splitToList(remedy).get(1));
  }

  @Test
  void theBlobOfAnUnchangedFileIsNeverOpened() throws Exception {
    diverge();
    inRepo("rm -f .git/objects/$(git rev-parse main:db/a.sql | sed 's,^..,&/,')");

    assertThat(review("repo/db", "main")).containsExactly(DROPS_B);
    inRepo("table db/a.sql a ', more INT'");
    assertThat(problem("repo/db", "main").location().file()).endsWith("a.sql");
  }

  @Test
  void anEditThatKeepsTheSizeAndTimeOfAFileIsSeen() throws Exception {
    inRepo(
        "git update-index --assume-unchanged db/a.sql; cp -p db/a.sql ../was; table db/a.sql z; touch -r ../was db/a.sql");

    assertThat(review("repo/db", "main")).containsExactly("DROP D.S.A", "CREATE D.S.Z");
  }

  @Test
  void aSeedIsReadAsTheBaseHasIt() throws Exception {
    Path project = folder.resolve("repo/db");
    Files.writeString(project.resolve("t.sql"), "CREATE TABLE d.s.t (id INT)");
    Files.writeString(project.resolve("t.csv"), "id\n1\n");
    Files.writeString(
        project.resolve("driftgate.yml"), "seeds: [{table: d.s.t, file: t.csv, key: id}]");
    inRepo("commit");
    assertThat(review("repo/db", "main")).isEmpty();
    Files.writeString(project.resolve("t.csv"), "id\n");
    assertThat(review("repo/db", "main")).containsExactly("ALTER D.S.T");
  }

  @Test
  void theBaseIsTheMergeBaseHoweverTheRevisionIsNamed() throws Exception {
    diverge();
    git.run(
        "git clone -q repo clone; cd clone; git checkout -q --detach; git rev-parse origin/main > ../id");
    String id = Files.readString(folder.resolve("id")).strip();

    for (String ref :
        List.of("main", "origin/main", "main~1", "v1", "HEAD~2", id, id.substring(0, 8))) {
      assertThat(review("clone/db", ref)).as(ref).containsExactly(DROPS_B);
    }
    assertThat(review("clone", "main")).containsExactly(DROPS_B);
    assertThat(notices).isEmpty();
  }

  @Test
  void againstHeadTheUncommittedEditsAreTheChange() throws Exception {
    assertThat(review("repo/db", "HEAD")).isEmpty();
    inRepo("rm db/tables/b.sql; table db/new/c.sql c");

    assertThat(review("repo/db/tables/..", "HEAD")).containsExactly(DROPS_B, "CREATE D.S.C");
  }

  @Test
  void locationsStartWithTheRevision() {
    Path relative = Path.of("").toAbsolutePath().relativize(folder.resolve("repo/db"));
    try (GitBase base = GitBase.open(relative, "main")) {
      assertThat(Schemas.read(Snowflake.DIALECT, base.path()).objects())
          .extracting(object -> object.location().toString())
          .containsExactly("git:main/a.sql:1:1", "git:main/tables/b.sql:1:1");
    }
  }

  @Test
  void aLinkedWorktreeHasItsOwnHead() throws Exception {
    diverge();
    inRepo("git checkout -q main; git worktree add -q ../linked feature; git gc -q");

    assertThat(review("linked/db", "main")).containsExactly(DROPS_B);
    assertThat(review("repo/db", "main")).isEmpty();
  }

  @Test
  void aSingleFileHasABase() throws Exception {
    inRepo("table db/a.sql a ', more INT'");

    assertThat(review("repo/db/a.sql", "main")).containsExactly("ALTER D.S.A");
  }

  @Test
  void aNewProjectHasAnEmptyBase() throws Exception {
    inRepo("table new/deep/c.sql c");

    for (String project : List.of("repo/new/deep", "repo/new/deep/c.sql")) {
      assertThat(review(project, "main")).contains("CREATE D.S.C");
      assertThat(notices).singleElement().asString().contains("did not exist at the base");
    }
  }

  @Test
  void aBaseWithNoManifestUsesTheProjects() throws Exception {
    inRepo(
        """
        echo 'CREATE TABLE {{ name }} (id INT);' > db/c.sql; commit
        printf 'database: d\\nschema: s\\nvariables: {name: c}\\nconsumers: new.yml' > db/driftgate.yml
        echo 'consumers: []' > db/new.yml
        """);

    assertThat(review("repo/db", "main")).isEmpty();
  }

  @Test
  void aFirstManifestCannotOpenAGateUnnoticed() throws Exception {
    inRepo("echo 'GRANT SELECT ON TABLE d.s.a TO ROLE r;' > db/g.sql; commit; rm db/g.sql");
    inRepo("echo 'gates: [all]' > db/driftgate.yml");

    try (GitBase base = GitBase.open(folder.resolve("repo/db"), "main")) {
      assertThat(
              base.compare(Snowflake.DIALECT, ReadOptions.NONE)
                  .classify(Policy.strict())
                  .relaxations())
          .map(Object::toString)
          .containsExactly("opens the gate all");
    }
  }

  @Test
  void aBaseKeepsItsOwnManifestWhoseFilesMayBeGone() throws Exception {
    inRepo(
        """
        echo 'CREATE TABLE {{ name }} (id INT);' > db/c.sql
        printf 'database: d\\nschema: s\\nvariables: {name: c}\\n' > db/driftgate.yml
        printf 'dbt_manifest: target/manifest.json\\nconsumers: ../../x.yml' >> db/driftgate.yml; commit
        printf 'database: d\\nschema: s\\nvariables: {name: e}' > db/driftgate.yml
        """);

    assertThat(review("repo/db", "main")).containsExactly("DROP D.S.C", "CREATE D.S.E");
  }

  @Test
  void linksLeadToTheBasesOwnFiles() throws Exception {
    inRepo(
        """
        table common/c.sql c; table other/e.sql e; ln -s ../common db/common
        ln -s "$(pwd -P)/other/e.sql" db/e.sql; ln -s nowhere db/dangling; ln -s loop db/loop; commit
        """);
    assertThat(review("repo/db", "main")).isEmpty();
    inRepo("table common/c.sql c ', more INT'; table other/e.sql e ', more INT'");

    assertThat(review("repo/db", "main")).containsExactly("ALTER D.S.C", "ALTER D.S.E");
  }

  @Test
  void aLinkOutOfTheRepositoryIsNotFollowedAndIsAGapOnceItChanges() throws Exception {
    inRepo("table ../outside/x.sql x; ln -s ../../outside db/out; commit");
    assertThat(review("repo/db", "main")).containsExactly("CREATE D.S.X");
    assertThat(notices).singleElement().asString().startsWith("git:main/out: this link leads out");
    inRepo("rm db/out; commit");

    assertThat(review("repo/db", "HEAD~1")).containsExactly("gap out");
  }

  @Test
  void aSubmoduleIsReadAtTheCommitThatTheBaseRecords() throws Exception {
    git.run(
        """
        git init -q lib; cd lib; table l.sql l; table m.sql m; commit
        cd ../repo; git submodule add -q ../lib db/lib; commit; git clone -q . ../without
        """);
    assertThat(review("repo/db", "main")).isEmpty();
    assertThat(review("without/db", "main")).isEmpty();
    inRepo("(cd db/lib; rm m.sql; commit); commit; cd ../without; git pull -q");

    assertThat(review("repo/db", "HEAD~1")).containsExactly("DROP D.S.M");
    assertThat(review("repo/db/lib", "HEAD~1")).containsExactly("DROP D.S.M");
    assertThat(review("without/db", "HEAD~1")).containsExactly("gap lib");
  }

  @ParameterizedTest
  @ValueSource(strings = {"--cone --sparse-index db/kept", "--no-cone a.sql db/kept/"})
  void whatASparseCheckoutLeavesOutIsNotDropped(String patterns) throws Exception {
    inRepo(
        "table db/kept/k.sql k; table db/tables/b.sql b ', more INT'; commit; git sparse-checkout set "
            + patterns
            + "; rm -r db/kept");

    assertThat(review("repo/db", "main")).containsExactly("DROP D.S.K");
    assertThat(problem("repo/db", "HEAD~1").toString())
        .startsWith("git:HEAD~1/tables/b.sql: this file has changed, and the sparse checkout");
  }

  @Test
  void lineEndingsThatGitConvertsAreNoChange() throws Exception {
    inRepo(
        """
        printf "CREATE VIEW d.s.v COMMENT = 'one\\ntwo' AS\\nSELECT 'a\\nb' x;\\n" > db/v.sql
        printf 'CREATE FUNCTION d.s.f() RETURNS INT AS $$\\n1\\n$$;\\n' >> db/v.sql; commit
        git clone -q -c core.autocrlf=true . ../windows
        """);

    assertThat(folder.resolve("windows/db/v.sql")).content().contains("\r\n");
    assertThat(review("windows/db", "main")).isEmpty();
  }

  @Test
  void anIgnoredFileIsTheSameOnBothSidesUnlessGitTracksIt() throws Exception {
    inRepo(
        """
        printf 'build/\\n*.gen.sql\\nb.sql' > .gitignore; commit
        table db/build/x.sql x; table db/new/y.gen.sql y; table db/tables/b.sql b ', more INT'
        table db/z.gen.sql z; git add -f db/z.gen.sql; commit
        """);

    assertThat(review("repo/db", "HEAD~1")).containsExactly("ALTER D.S.B", "CREATE D.S.Z");
    assertThat(notices)
        .singleElement()
        .asString()
        .contains("Git ignores build/x.sql, new/y.gen.sql.");
  }

  @Test
  void aProjectThatIsIgnoredAsAWholeHasNoBase() throws Exception {
    inRepo("echo build > .gitignore; table build/sql/x.sql x");

    assertThat(problem("repo/build/sql", "main").cause()).startsWith("Git ignores");
  }

  @Test
  void aNameOutsideAsciiIsFoundInAnyLocale() throws Exception {
    inRepo("table \"$(printf 'db/\\303\\244/\\303\\266.sql')\" c; commit");

    assertThat(review("repo/db", "main")).isEmpty();
  }

  @Test
  void aFileInGitLfsIsReadFromItsStore() throws Exception {
    String id = "abcd" + "0".repeat(60);
    inRepo(
        """
        printf 'version https://git-lfs.github.com/spec/v1\\noid sha256:ID\\nsize 30\\n' > db/l.sql; commit
        table .git/lfs/objects/ab/cd/ID l; table db/l.sql l
        """
            .replace("ID", id));

    assertThat(review("repo/db", "main")).isEmpty();
  }

  @Test
  void aPartialCloneNeedsOnlyTheFilesThatAreRead() throws Exception {
    inRepo(
        """
        echo 1 > db/rows.csv; commit; table db/a.sql a ', more INT'; commit; echo 2 > db/rows.csv; commit
        git clone -q --filter=blob:none "file://$PWD" ../partial
        """);

    assertThat(review("partial/db", "HEAD~1")).isEmpty();
    assertThat(problem("partial/db", "HEAD~2").location().file()).isEqualTo("git:HEAD~2/a.sql");
    followRemedy("partial", "HEAD~2");
    assertThat(review("partial/db", "HEAD~2")).containsExactly("ALTER D.S.A");
  }

  @ParameterizedTest
  @CsvSource({
    "--depth 1, main",
    "--depth 1, origin/main",
    "--depth 1, v1",
    "--depth 1, HEAD~2",
    "--depth 1 --no-single-branch, main",
    "--single-branch, main"
  })
  void aCloneThatLacksTheBaseSaysWhatToFetch(String options, String ref) throws Exception {
    diverge();
    git.run("git clone -q " + options + " file://$PWD/repo ci");

    followRemedy("ci", ref);

    assertThat(review("ci/db", ref)).containsExactly(DROPS_B);
  }

  @Test
  void eachWayToHaveNoBaseIsNamed() throws Exception {
    git.run(
        """
        table plain/a.sql a; git init -q empty; table broken/a.sql a; echo nonsense > broken/.git
        cd repo; git checkout -q --orphan other; git commit -qm other
        """);

    assertThat(problem("plain", "main").cause()).endsWith("is not in a Git repository");
    assertThat(problem("broken", "main").cause()).contains("cannot be read");
    assertThat(problem("empty", "main").cause()).contains("no commits");
    assertThat(problem("repo", "main").cause()).contains("no common ancestor");
    assertThat(problem("repo", "mian").cause()).endsWith("no branch, tag or commit named mian");
    assertThat(problem("repo", "HEAD~9").cause()).contains("has no such commit");
    assertThat(problem("repo", "main:db").cause()).contains("does not name a commit");
  }

  @Test
  void theBaseCannotBeWritten() {
    try (GitBase base = GitBase.open(folder.resolve("repo/db"), "main")) {
      assertThatThrownBy(() -> Files.writeString(base.path().resolve("a.sql"), ""))
          .isInstanceOf(ReadOnlyFileSystemException.class);
    }
  }

  @Test
  void aMovedProjectKeepsItsBase() throws Exception {
    inRepo("git checkout -qb feature; mv db wh");
    assertThat(review("repo/wh", "main")).contains("gap moved project");
    inRepo("commit");
    assertThat(review("repo/wh", "main")).isEmpty();
    assertThat(notices).singleElement().asString().endsWith("its base is db.");
    inRepo("rm wh/tables/b.sql; commit");
    assertThat(review("repo/wh", "main")).containsExactly(DROPS_B);
  }

  @Test
  void aProjectThatTakesPartOfAnotherIsAGapAndACopyIsNew() throws Exception {
    inRepo("git checkout -qb feature; cp -r db copy; commit");
    assertThat(review("repo/copy", "main")).containsExactly("CREATE D.S.A", "CREATE D.S.B");
    inRepo("rm -r copy; mkdir part; mv db/a.sql part; commit");
    assertThat(review("repo/part", "main")).contains("gap moved project");
  }
}
