package dev.driftgate.internal.extract;

import static com.google.common.collect.ImmutableSet.toImmutableSet;

import com.google.common.base.Ascii;
import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ImmutableListMultimap;
import com.google.common.collect.Iterables;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Lists;
import dev.driftgate.Dialect;
import dev.driftgate.diff.Action;
import dev.driftgate.diff.Change;
import dev.driftgate.diff.Diff;
import dev.driftgate.internal.extract.WrittenStatement.Span;
import dev.driftgate.model.Grant;
import dev.driftgate.model.Location;
import dev.driftgate.model.ObjectKey;
import dev.driftgate.model.ObjectName;
import dev.driftgate.model.SchemaModel;
import dev.driftgate.model.SchemaObject;
import dev.driftgate.sql.DdlWriter;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;

/**
 * Proposes the edit for each difference. A change leads from the source to the project, so a DROP
 * is what the project lacks, and a CREATE is what the source lacks.
 */
final class EditPlanner {
  /** The ways to write an edit, in the order in which they are tried. */
  enum Attempt {
    /** In the letter case of the statement beside it, and with bare names. */
    STYLED,
    /** With quoted names, as the writer has them. */
    QUOTED,
    /** As QUOTED, and a new object goes into a file that exists. */
    APPENDED
  }

  private final Dialect dialect;
  private final DdlWriter writer;
  private final ProjectFiles files;
  private final SchemaModel project;
  private final Diff diff;
  private final ProjectText text;
  private final Predicate<Path> ignored;
  private final Map<List<Object>, SchemaObject> likes = new HashMap<>();
  private final ListMultimap<Location, Grant> byStatement = ArrayListMultimap.create();
  private final Map<ObjectKey, Grant> lastOn = new HashMap<>();
  private final Map<ObjectKey, Grant> lastTo = new HashMap<>();
  private final Map<Grant, Grant> revocations = new HashMap<>();
  private final Map<ObjectKey, Grant> owners = new HashMap<>();
  private final Map<String, ObjectKey> newFiles = new HashMap<>();

  EditPlanner(
      Dialect dialect,
      ProjectFiles files,
      SchemaModel project,
      Diff diff,
      ProjectText text,
      Predicate<Path> ignored) {
    this.dialect = dialect;
    this.files = files;
    this.project = project;
    this.diff = diff;
    this.text = text;
    this.ignored = ignored;
    writer = dialect.writer();
    for (SchemaObject object : project.objects()) {
      if (!object.isPartial() && files.find(object.location()).isPresent()) {
        likeness(object).forEach(key -> likes.putIfAbsent(key, object));
      }
    }
    Iterables.concat(project.grants(), project.revocations())
        .forEach(grant -> byStatement.put(grant.location(), grant));
    project.revocations().forEach(grant -> revocations.put(grant.identity(), grant));
    Set<Location> blankets =
        project.blanketGrants().stream().map(Grant::location).collect(toImmutableSet());
    for (Grant grant : project.grants()) {
      if (!blankets.contains(grant.location())
          && files.find(grant.location()).filter(each -> each.is(0, "GRANT")).isPresent()) {
        lastOn.merge(
            grant.on(),
            grant,
            (one, other) -> one.location().line() > other.location().line() ? one : other);
        if (project
            .find(grant.on())
            .filter(object -> object.location().file().equals(grant.location().file()))
            .isEmpty()) {
          lastTo.put(grant.grantee(), grant);
        }
      }
    }
    diff.live().grants().stream()
        .filter(EditPlanner::ownsObject)
        .forEach(grant -> owners.put(grant.on(), grant));
  }

  static boolean ownsObject(Grant grant) {
    return grant.isOwnership() && grant.reach() == Grant.Reach.OBJECT;
  }

  /** What an object may have in common with another, from the most to the least. */
  private static List<List<Object>> likeness(SchemaObject object) {
    ObjectKey key = object.key();
    return List.of(
        List.of(object.kind(), key.container()),
        List.of(key.container()),
        List.of(object.kind()),
        List.of());
  }

  /**
   * The edit for the changes to one object, or for the grants of one statement.
   *
   * @throws UnsafeEditException if there is none
   */
  Edit plan(List<Change> changes, Attempt attempt) {
    Proposal proposal = new Proposal(attempt);
    Change change = changes.get(0);
    if (change.grant().isPresent()) {
      proposal.grants(changes);
    } else if (changes.size() > 1) {
      proposal.replace(project.find(change.key()).orElseThrow(), change.object());
    } else if (change.action() == Action.DROP) {
      proposal.add(change.object());
    } else if (change.action() == Action.CREATE) {
      files.statementsOf(change.object()).forEach(proposal.editor::removeStatement);
    } else {
      SchemaObject written = project.find(change.key()).orElseThrow();
      new DefinitionEditor(
              new EditedDefinition(
                  dialect,
                  files,
                  proposal.editor,
                  proposal::styled,
                  written,
                  diff.current(change.key())
                      .orElseThrow(
                          () -> UnsafeEditException.byHand("the source does not define it"))))
          .edit(change.details());
    }
    return new Edit(
        changes.stream().map(Change::key).collect(toImmutableSet()), proposal.editor.splices());
  }

  /** One attempt at one edit. */
  private final class Proposal {
    private final Attempt attempt;
    private final NameVariables variables;
    private final TokenEditor editor;

    Proposal(Attempt attempt) {
      this.attempt = attempt;
      variables = files.variables();
      editor = new TokenEditor(variables);
    }

    SqlStyle styled(SqlStyle style) {
      return attempt == Attempt.STYLED ? style : style.quoted();
    }

    /** The object's statements, each without its semicolon. */
    List<String> definition(SchemaObject object, SqlStyle style) {
      List<String> statements = new ArrayList<>(text.statements(object));
      String body =
          object.kind().attributes().stream()
              .filter(EditedDefinition::isBody)
              .flatMap(attribute -> writer.attribute(object, attribute).stream())
              .findFirst()
              .orElse("");
      statements.replaceAll(
          sql -> {
            int start =
                body.isEmpty() || !sql.contains(body)
                    ? sql.length()
                    : sql.lastIndexOf(body) + body.split("\\s", 2)[0].length();
            return styled(style).apply(sql.substring(0, start)) + sql.substring(start);
          });
      return statements;
    }

    /** An object that became another kind takes the old one's place. */
    void replace(SchemaObject old, SchemaObject object) {
      List<WrittenStatement> statements = files.statementsOf(old);
      WrittenStatement first = statements.get(0);
      editor.rewrite(
          first.all(), String.join(";\n", definition(object, files.styleOf(first, old.name()))));
      statements.stream().skip(1).forEach(editor::removeStatement);
    }

    void add(SchemaObject object) {
      SchemaObject like =
          likeness(object).stream()
              .filter(likes::containsKey)
              .map(likes::get)
              .findFirst()
              .orElseThrow(
                  () ->
                      new UnsafeEditException(
                          "the project has no file of declarations to put it beside",
                          "write it as a new migration, or add it by hand"));
      WrittenStatement beside = files.at(like.location()).statement();
      SqlStyle style = files.styleOf(beside, like.name());
      if (attempt == Attempt.APPENDED) {
        editor.addStatement(
            Lists.reverse(files.statementsOf(like)).get(0),
            String.join(";\n", definition(object, style)));
        return;
      }
      Path file = newFile(object, like, beside.file().path());
      String sql = String.join(";\n\n", definition(object, style.in(files.session(file)))) + ";";
      String notes = files.blank(file).orElse("");
      String lead = notes.isEmpty() || notes.endsWith("\n") ? "" : "\n";
      editor
          .splices()
          .add(
              new Splice(
                  file, notes.length(), notes.length(), lead + variables.template(sql) + "\n"));
    }

    /** Where an extraction would put the object if its like lies so, else beside that one. */
    Path newFile(SchemaObject object, SchemaObject like, Path beside) {
      Path usual = files.layout().root().resolve(text.file(object));
      String name = String.valueOf(usual.getFileName());
      String likeName = String.valueOf(beside.getFileName());
      Path file =
          FileLayout.isFileOf(like, files.layout().relative(beside))
              ? usual
              : beside.resolveSibling(
                  likeName.equals(Ascii.toLowerCase(likeName)) ? Ascii.toLowerCase(name) : name);
      String stem = String.valueOf(file.getFileName()).replaceFirst("\\.sql$", "");
      for (int number = 2;
          isTaken(file)
              || (number == 2 && ignored.test(file))
              || !newFiles
                  .computeIfAbsent(Ascii.toLowerCase(file.toString()), any -> object.key())
                  .equals(object.key());
          number++) {
        file = file.resolveSibling(stem + "_" + number + ".sql");
      }
      if (ignored.test(file)) {
        throw UnsafeEditException.byHand("the manifest ignores the file that it would go to");
      }
      return file;
    }

    boolean isTaken(Path file) {
      return files.blank(file).isEmpty()
          && (Files.exists(file, LinkOption.NOFOLLOW_LINKS)
              || files.layout().find(file).isPresent());
    }

    void grants(List<Change> changes) {
      List<Grant> grants = changes.stream().map(change -> change.grant().orElseThrow()).toList();
      Grant first = grants.get(0);
      if (changes.get(0).action() == Action.DROP) {
        Grant revoked = revocations.get(first.identity());
        if (revoked == null) {
          add(first);
        } else {
          withdraw(List.of(revoked), List.of(first));
        }
        return;
      }
      List<Grant> instead = new ArrayList<>();
      for (Change change : changes) {
        Grant grant = change.grant().orElseThrow();
        if (change.action() == Action.ALTER) {
          instead.add(grant.withGrantOption(!grant.grantOption()));
        } else if (ownsObject(grant) && owners.containsKey(grant.on())) {
          instead.add(owners.get(grant.on()));
        }
      }
      withdraw(grants, instead);
    }

    /** Takes some grants out of the statement that gives them, and writes others in their place. */
    void withdraw(List<Grant> grants, List<Grant> instead) {
      Grant first = grants.get(0);
      WrittenStatement statement = files.at(first.location()).statement();
      if (!statement.is(0, "GRANT") && !statement.is(0, "REVOKE")) {
        throw UnsafeEditException.byHand("no GRANT statement gives it");
      }
      SqlStyle style = styled(files.styleOf(statement, first.on().name()));
      int on = statement.all().find(at -> statement.is(at, "ON"));
      boolean blanket = statement.is(on, "ON ALL") && first.reach() == Grant.Reach.OBJECT;
      if (!blanket && Set.copyOf(grants).containsAll(byStatement.get(first.location()))) {
        if (instead.size() == 1 && grants.size() == 1) {
          editor.merge(statement.all(), style.apply(writer.grant(instead.get(0))));
          return;
        }
        if (instead.isEmpty()) {
          editor.removeStatement(statement);
        } else {
          editor.rewrite(
              statement.all(),
              style.apply(String.join(";\n", Lists.transform(instead, writer::grant))));
        }
        return;
      }
      List<Span> privileges = statement.span(1, on).items();
      Set<Integer> listed = new HashSet<>();
      for (Grant grant : grants) {
        int index =
            Iterables.indexOf(
                privileges,
                privilege ->
                    statement.is(privilege.from(), grant.privilege())
                        && privilege.to() - privilege.from()
                            == grant.privilege().split(" ", -1).length);
        if (index >= 0 && !blanket && privileges.size() > grants.size()) {
          listed.add(index);
        } else if (diff.current(grant.on()).isPresent() || project.find(grant.on()).isEmpty()) {
          editor.addStatement(statement, style.apply(writer.revoke(grant, false)));
        }
      }
      if (!listed.isEmpty()) {
        editor.editList(privileges, listed, ImmutableListMultimap.of());
      }
      instead.forEach(grant -> editor.addStatement(statement, style.apply(writer.grant(grant))));
    }

    /**
     * After the grants on its object, else among its grantee's, else after the object's definition.
     */
    void add(Grant grant) {
      Grant like = lastOn.getOrDefault(grant.on(), lastTo.get(grant.grantee()));
      Optional<SchemaObject> object =
          project.find(grant.on()).filter(each -> files.find(each.location()).isPresent());
      if (like != null) {
        add(grant, files.at(like.location()).statement(), like.on().name());
      } else if (object.isPresent()) {
        add(grant, Lists.reverse(files.statementsOf(object.get())).get(0), grant.on().name());
      } else {
        SchemaObject any =
            Optional.ofNullable(likes.get(List.of()))
                .orElseThrow(
                    () ->
                        new UnsafeEditException(
                            "the project has no file of declarations to put it in",
                            "write it as a new migration, or add it by hand"));
        Path file = files.layout().root().resolve(ProjectText.OTHER_GRANTS);
        Optional<WrittenStatement> last = files.lastIn(file);
        if (last.isPresent()) {
          add(grant, last.get(), grant.on().name());
        } else if (isTaken(file) || ignored.test(file)) {
          add(grant, files.at(any.location()).statement(), any.name());
        } else {
          SqlStyle style =
              files
                  .styleOf(files.at(any.location()).statement(), any.name())
                  .in(files.session(file));
          editor
              .splices()
              .add(
                  new Splice(
                      file,
                      0,
                      0,
                      variables.template(styled(style).apply(writer.grant(grant)) + ";") + "\n"));
        }
      }
    }

    void add(Grant grant, WrittenStatement after, ObjectName named) {
      editor.addStatement(after, styled(files.styleOf(after, named)).apply(writer.grant(grant)));
    }
  }
}
