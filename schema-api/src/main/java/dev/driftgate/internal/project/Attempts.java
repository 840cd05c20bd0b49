package dev.driftgate.internal.project;

import dev.driftgate.internal.project.UnchangedFiles.Read;
import dev.driftgate.model.Problem;
import dev.driftgate.shared.layout.SqlUnit;
import java.util.IdentityHashMap;
import java.util.LinkedHashSet;
import java.util.Optional;
import java.util.Set;

/**
 * What the earlier attempts to read one source have learned. A problem that shows only when the
 * files are merged takes another attempt, which need not parse the other files again.
 */
final class Attempts {
  /** The problems that were found once the files were merged. */
  final Set<Problem> late = new LinkedHashSet<>();

  /** The result of each file or series, by its first unit. Empty if it had an error. */
  final IdentityHashMap<SqlUnit, Optional<Read>> reads = new IdentityHashMap<>();
}
