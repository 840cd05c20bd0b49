package dev.driftgate.internal.extract;

import dev.driftgate.model.ObjectKey;
import java.util.List;
import java.util.Set;

/**
 * A proposed edit, and the objects or grants that no longer differ from the source if it is right.
 */
record Edit(Set<ObjectKey> subjects, List<Splice> splices) {}
