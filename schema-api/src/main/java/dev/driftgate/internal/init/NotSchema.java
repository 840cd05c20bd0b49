package dev.driftgate.internal.init;

import static com.google.common.collect.ImmutableSet.toImmutableSet;

import com.google.common.base.Ascii;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Multimaps;
import com.google.common.collect.Multiset;
import com.google.common.collect.Multisets;
import dev.driftgate.internal.project.Reading;
import dev.driftgate.internal.unread.CodeScanner;
import dev.driftgate.shared.io.SourceFiles;
import dev.driftgate.shared.layout.Layout;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;

/**
 * Tells, by their names and by what they declare, the folders and files that are not the schema.
 */
record NotSchema(TrialReader reader, DraftSettings draft) {
  private static final ImmutableMap<Pattern, String> FOLDERS =
      ImmutableMap.of(
          Pattern.compile("(?i)_*(?:archives?|archived|backups?|deprecated|obsolete|old|attic)"),
          "an archive",
          Pattern.compile("(?i)vendor(?:ed)?|third.?party|node_modules|site-packages|venv"),
          "vendored code",
          Pattern.compile("(?i)(?:examples?|samples?)"),
          "examples",
          Pattern.compile("(?i)tests|fixtures|test.?data"),
          "tests");
  private static final Pattern TEARDOWN =
      Pattern.compile(
          "(?i)tear.?down|clean.?up|destroy|uninstall|(?<![a-z])(?:reset|drop.?all|down|undo|roll.?back)(?![a-z])");

  /** The words that mark the less important of two files that define one object. */
  private static final Pattern COPY =
      Pattern.compile(
          "(?i)(?<![a-z])(?:archive|backup|bak|copy|demo|deprecated|draft|example|legacy|old|sample|scratch|solution|te?mp|test)s?(?![a-z])");

  static boolean looksLikeCopy(String path) {
    return COPY.matcher(path).find();
  }

  /** Ignores them, and says whether there were any. */
  boolean ignore(Reading reading) {
    int known = draft.ignored.size();
    Layout layout = reading.project().layout();
    Set<String> migrations = reader.migrations(reading);
    Multiset<String> declaring = reader.declaring(reading);
    Set<String> containers =
        reading.model().objects().stream()
            .flatMap(object -> object.key().containers().stream())
            .map(key -> Ascii.toLowerCase(key.name().simple()))
            .collect(toImmutableSet());
    Set<String> files =
        layout.units().stream().map(unit -> reader.relative(unit.file())).collect(toImmutableSet());
    for (String folder : folders(files)) {
      String name = folder.replaceFirst(".*/(?=.)", "").replace("/", "");
      Optional<String> sort =
          FOLDERS.entrySet().stream()
              .filter(each -> each.getKey().matcher(name).matches())
              .map(Map.Entry::getValue)
              .findFirst();
      // A schema may be called archive, and archived migrations have still run.
      if (sort.isPresent()
          && !containers.contains(Ascii.toLowerCase(name))
          && !isIgnored(folder)
          && !(sort.get().equals("an archive")
              && migrations.stream().anyMatch(file -> file.startsWith(folder)))
          && holdsLessThanAll(folder, sort.get(), declaring)) {
        draft.ignore(folder, sort.get());
      }
    }
    files.stream()
        .filter(file -> TEARDOWN.matcher(file).find())
        .filter(file -> !migrations.contains(file) && !declaring.contains(file) && !isIgnored(file))
        .filter(file -> dropsSomething(reader.folder().resolve(file)))
        .forEach(file -> draft.ignore(file, "a teardown: it drops objects, and declares none"));
    ignoreJobs(reading, declaring);
    return draft.ignored.size() > known;
  }

  /** A program that only writes rows is a user of the schema. A notebook may be its source. */
  private void ignoreJobs(Reading reading, Multiset<String> declaring) {
    Multimaps.index(reading.model().gaps(), gap -> reader.pathOf(gap.location()))
        .asMap()
        .forEach(
            (file, gaps) -> {
              if (gaps.stream().allMatch(CodeScanner::isRowWrite)
                  && !declaring.contains(file)
                  && !isIgnored(file)
                  && !file.endsWith(".ipynb")
                  && !SourceFiles.leniently(reader.folder().resolve(file))
                      .contains("notebook source")) {
                draft.ignore(file, "a program that writes rows, and holds no DDL");
              }
            });
  }

  /** Examples that are most of a repository are its schema. */
  private static boolean holdsLessThanAll(String folder, String sort, Multiset<String> declaring) {
    int inside = Multisets.filter(declaring, file -> file.startsWith(folder)).size();
    return sort.equals("examples") ? inside * 2 <= declaring.size() : inside < declaring.size();
  }

  private static boolean dropsSomething(Path file) {
    return Pattern.compile("(?i)\\bDROP\\s").matcher(SourceFiles.leniently(file)).find();
  }

  private boolean isIgnored(String path) {
    String nearest = draft.ignored.floorKey(path);
    return nearest != null && nearest.endsWith("/") && path.startsWith(nearest);
  }

  /** Every folder that holds one of the files, with its last slash, outer ones first. */
  private static Set<String> folders(Set<String> files) {
    Set<String> folders = new TreeSet<>();
    for (String file : files) {
      for (int slash = file.indexOf('/'); slash >= 0; slash = file.indexOf('/', slash + 1)) {
        folders.add(file.substring(0, slash + 1));
      }
    }
    return folders;
  }
}
