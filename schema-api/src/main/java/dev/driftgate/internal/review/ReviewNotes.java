package dev.driftgate.internal.review;

import com.google.common.collect.ImmutableList;
import dev.driftgate.model.Gap;
import java.util.List;

/**
 * What a review lists without judging it.
 *
 * @param notSeen the gaps that hold nothing up
 * @param migrations the names of the migrations that were replayed
 */
public record ReviewNotes(List<Gap> notSeen, List<String> migrations) {
  static final ReviewNotes NONE = new ReviewNotes(List.of(), List.of());

  public ReviewNotes {
    notSeen = ImmutableList.copyOf(notSeen);
    migrations = ImmutableList.copyOf(migrations);
  }
}
