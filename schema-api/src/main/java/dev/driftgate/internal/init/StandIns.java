package dev.driftgate.internal.init;

import static com.google.common.collect.ImmutableSet.toImmutableSet;
import static java.util.Objects.requireNonNull;

import com.google.common.base.Ascii;
import com.google.common.base.Splitter;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.Multimaps;
import dev.driftgate.internal.project.Reading;
import dev.driftgate.internal.template.text.Variables;
import dev.driftgate.model.Problem;
import dev.driftgate.shared.io.SourceFiles;
import dev.driftgate.shared.layout.SqlUnit;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Gives each undefined variable a value under which its files read. */
record StandIns(TrialReader reader, DraftSettings draft) {
  /** What a variable may stand for if a name does not read: a number, a flag, a list, nothing. */
  private static final ImmutableList<String> OTHER_VALUES =
      ImmutableList.of("1", "true", "[]", "''");

  private static final Pattern DOTTED =
      Pattern.compile("(?<=\\{\\{-?\\s{0,9})(\\w++)(?:\\.\\w++(?!\\())++");

  /** The most variables for which other values are tried, since each try reads the folder. */
  private static final int MOST_TRIED = 12;

  /** Adds stand-ins until no variable is undefined, and gives the last reading. */
  Reading complete() {
    while (true) {
      Reading reading = reader.read(draft);
      int known = draft.standIns.size();
      reading.problems().stream()
          .flatMap(
              problem ->
                  Variables.undefinedName(problem)
                      .map(Stream::of)
                      .orElseGet(() -> entries(problem)))
          .map(name -> name.replaceFirst("^ctx\\.env\\.", ""))
          .toList()
          .forEach(name -> draft.standIns.putIfAbsent(name, nameFor(name)));
      if (draft.standIns.size() == known) {
        return reading;
      }
    }
  }

  /** The entries of stand-ins that a file reads, as in {@code sizes.etl}, if one is undefined. */
  private Stream<String> entries(Problem problem) {
    return problem.code() != Problem.Code.UNDEFINED_VARIABLE
        ? Stream.empty()
        : DOTTED
            .matcher(String.join("\n", lines(problem.location().file())))
            .results()
            .filter(path -> draft.standIns.containsKey(path.group(1)))
            .map(MatchResult::group);
  }

  private List<String> lines(String file) {
    return SourceFiles.leniently(reader.folder().getFileSystem().getPath(file)).lines().toList();
  }

  /** A value that is a name on every platform, and no keyword. */
  static String nameFor(String variable) {
    return "my_" + Ascii.toLowerCase(variable).replaceAll("[^a-z0-9]+", "_");
  }

  /** Tries other values for the variables on the lines that are in error. */
  Reading improve(Reading start) {
    List<String> suspects = suspects(start);
    if (suspects.isEmpty()) {
      return start;
    }
    // Only the files that are in error are read for each try.
    Set<String> inError =
        wrongValues(start).map(each -> each.location().file()).collect(toImmutableSet());
    Set<Path> others =
        start.project().layout().units().stream()
            .map(SqlUnit::file)
            .filter(file -> !inError.contains(file.toString()))
            .collect(toImmutableSet());
    Reading best = reader.read(draft, others);
    for (String name : suspects) {
      String kept = requireNonNull(draft.standIns.get(name));
      for (String value : OTHER_VALUES) {
        draft.standIns.put(name, value);
        Reading trial = reader.read(draft, others);
        if (trial.errors().size() < best.errors().size()
            && trial.model().objects().size() >= best.model().objects().size()) {
          best = trial;
          kept = value;
          break;
        }
      }
      draft.standIns.put(name, kept);
    }
    return complete();
  }

  /** The problems that the wrong sort of value could cause. */
  private static Stream<Problem> wrongValues(Reading reading) {
    return reading.problems().stream()
        .filter(
            each ->
                each.code() == Problem.Code.SYNTAX || each.code() == Problem.Code.INVALID_TEMPLATE);
  }

  private List<String> suspects(Reading reading) {
    Set<String> words = new HashSet<>();
    Multimaps.index(wrongValues(reading).toList(), problem -> problem.location().file())
        .asMap()
        .forEach(
            (file, problems) -> {
              List<String> lines = lines(file);
              problems.stream()
                  .map(problem -> problem.location().line() - 1)
                  .filter(line -> line >= 0 && line < lines.size())
                  .forEach(
                      line ->
                          Splitter.onPattern("\\W+").split(lines.get(line)).forEach(words::add));
            });
    return draft.standIns.keySet().stream()
        .filter(name -> words.contains(name.replaceFirst(".*\\W", "")))
        .limit(MOST_TRIED)
        .toList();
  }
}
