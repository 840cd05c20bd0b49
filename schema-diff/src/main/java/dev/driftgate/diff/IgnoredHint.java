package dev.driftgate.diff;

import dev.driftgate.model.ColumnPath;
import dev.driftgate.model.Location;
import dev.driftgate.model.SchemaObject;
import java.util.Optional;

/** A {@code @renamed-from} hint that does not apply, so that no rename happens. */
public record IgnoredHint(
    SchemaObject object, Optional<ColumnPath> path, String reason, Location location) {}
