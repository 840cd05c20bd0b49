package dev.driftgate.internal.init;

import com.google.common.base.Ascii;
import com.google.common.base.Splitter;
import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import dev.driftgate.internal.project.Reading;
import dev.driftgate.model.Location;
import dev.driftgate.model.Problem;
import dev.driftgate.model.SchemaObject;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/**
 * Settles the errors between two files: both define an object, or one drops what the other does.
 */
final class Conflicts {
  private static final Pattern OTHER = Pattern.compile("(?s)^(.*?) at (.+?):\\d+:\\d+");

  private final TrialReader reader;
  private final DraftSettings draft;
  private final Multiset<String> declaring = HashMultiset.create();

  /** The names, as messages give them, of the objects that are in no schema. */
  private final Set<String> unqualified = new HashSet<>();

  Conflicts(TrialReader reader, DraftSettings draft, Reading reading) {
    this.reader = reader;
    this.draft = draft;
    for (SchemaObject object : reading.model().objects()) {
      declaring.add(reader.pathOf(object.location()));
      if (object.key().namespace().depth() == 3 && object.name().parts().size() == 1) {
        unqualified.add(object.name() + " is already defined differently");
      }
    }
    TrialReader.problems(reading).forEach(each -> declaring.add(reader.pathOf(each.location())));
  }

  /** Changes the draft to settle some of them, and says whether it could. */
  boolean resolve(List<Problem> problems) {
    List<Problem> conflicts =
        problems.stream().filter(each -> each.code() == Problem.Code.DUPLICATE_OBJECT).toList();
    int schemas = draft.ownSchemas.size();
    conflicts.forEach(this::separate);
    if (draft.ownSchemas.size() > schemas) {
      return true;
    }
    int known = draft.ignored.size();
    conflicts.forEach(this::ignoreOne);
    return draft.ignored.size() > known;
  }

  private Optional<MatchResult> parse(Problem conflict) {
    return OTHER.matcher(conflict.cause()).results().findFirst();
  }

  /** Two folders that leave the schema to their session may well run in different ones. */
  private void separate(Problem conflict) {
    Optional<MatchResult> parts =
        parse(conflict).filter(found -> unqualified.contains(found.group(1)));
    if (parts.isEmpty()) {
      return;
    }
    List<String> files =
        List.of(
            reader.pathOf(conflict.location()), reader.pathOf(Location.of(parts.get().group(2))));
    if (files.stream().anyMatch(NotSchema::looksLikeCopy)
        != files.stream().allMatch(NotSchema::looksLikeCopy)) {
      return;
    }
    List<String> one = Splitter.on('/').splitToList(files.get(0));
    List<String> other = Splitter.on('/').splitToList(files.get(1));
    int shared = 0;
    while (shared < Math.min(one.size(), other.size()) - 1
        && one.get(shared).equals(other.get(shared))) {
      shared++;
    }
    for (List<String> file : List.of(one, other)) {
      if (shared < file.size() - 1) {
        String folder = String.join("/", file.subList(0, shared + 1));
        String variable = Ascii.toLowerCase(folder).replaceAll("[^a-z0-9]+", "_") + "_schema";
        draft.ownSchemas.put(folder, variable);
        draft.standIns.put(variable, StandIns.nameFor(variable));
      }
    }
  }

  private void ignoreOne(Problem conflict) {
    String file = reader.pathOf(conflict.location());
    Optional<MatchResult> parts = parse(conflict);
    String other = parts.map(found -> reader.pathOf(Location.of(found.group(2)))).orElse(file);
    if (draft.ignored.containsKey(file) || draft.ignored.containsKey(other)) {
      return;
    }
    String name = conflict.cause().replaceFirst("(?s) is already defined.*", "");
    if (conflict.cause().startsWith("this drops ")) {
      draft.ignore(file, "a teardown: it drops what " + other + " declares");
    } else if (file.equals(other)) {
      draft.ignore(file, "line " + conflict.location().line() + ": it defines " + name + " twice");
    } else if (name.equals(conflict.cause())) {
      draft.ignore(
          file, "it changes an object otherwise than " + other + " does, and files have no order");
    } else {
      Comparator<String> weight =
          Comparator.comparing((String each) -> !NotSchema.looksLikeCopy(each))
              .thenComparing(declaring::count);
      boolean keepsThis = weight.compare(file, other) > 0;
      draft.ignore(
          keepsThis ? other : file,
          "it defines " + name + " otherwise than " + (keepsThis ? file : other) + " does");
    }
  }
}
