package dev.driftgate.diff;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import com.google.common.collect.LinkedListMultimap;
import com.google.common.collect.ListMultimap;
import dev.driftgate.model.Gap;
import dev.driftgate.model.Internal;
import dev.driftgate.model.Namespace;
import dev.driftgate.model.ObjectKey;
import dev.driftgate.model.SchemaModel;
import dev.driftgate.model.SchemaObject;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;

/**
 * Finds the gaps that two versions of a project's files both have, for the very same text. They are
 * no part of the change, unless it edits what they are about.
 */
@Internal
public final class UnchangedGaps {
  /** The project's gaps that the base has too. */
  private final Set<Gap> inProject = new LinkedHashSet<>();

  private final Set<Gap> inBase = new HashSet<>();

  /** Pairs the gaps. There are no pairs unless both models were read from files. */
  public UnchangedGaps(SchemaModel project, SchemaModel base) {
    if (project.provenance().isEmpty() || base.provenance().isEmpty()) {
      return;
    }
    ListMultimap<List<Object>, Gap> unpaired = LinkedListMultimap.create();
    base.gaps().stream()
        .filter(gap -> gap.digest().isPresent())
        .forEach(gap -> unpaired.put(identity(gap), gap));
    for (Gap gap : project.gaps()) {
      List<Gap> same = unpaired.get(identity(gap));
      if (!same.isEmpty()) {
        inBase.add(same.remove(0));
        inProject.add(gap);
      }
    }
  }

  private static List<Object> identity(Gap gap) {
    return List.of(gap.digest(), gap.key());
  }

  /** The project's gaps that the base has too. */
  public Set<Gap> inProject() {
    return Collections.unmodifiableSet(inProject);
  }

  /** Whether this gap, of either side, has its like on the other. */
  public boolean contains(Gap gap) {
    return inProject.contains(gap) || inBase.contains(gap);
  }

  /**
   * The project's unchanged gaps, less those about an object that is changed, and those that run a
   * routine or task that is.
   */
  List<Gap> apartFrom(List<Change> changes) {
    if (inProject.isEmpty()) {
      return List.of();
    }
    Set<ObjectKey> changed = new HashSet<>();
    Set<String> runnable = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    for (Change change : changes) {
      changed.add(change.key());
      change.before().map(SchemaObject::key).ifPresent(changed::add);
      Namespace namespace = change.key().namespace();
      if (namespace.depth() == 3 && !namespace.equals(Namespace.RELATION)) {
        runnable.add(change.name().simple());
      }
    }
    return inProject.stream()
        .filter(
            gap ->
                gap.key().map(key -> !changed.contains(key)).orElseGet(() -> !runs(gap, runnable)))
        .toList();
  }

  private static boolean runs(Gap gap, Set<String> names) {
    return Splitter.on(CharMatcher.anyOf(" ."))
        .splitToStream(gap.object())
        .skip(1)
        .anyMatch(names::contains);
  }
}
