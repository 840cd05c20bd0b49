package dev.driftgate.sql.shared.replay;

import dev.driftgate.model.SchemaModel;
import java.util.List;

/**
 * A hand-written script, as a plan needs it.
 *
 * @param source the model that it was replayed on
 * @param statements one for each of the review's steps
 */
public record CheckedScript(SchemaModel source, List<ReplayedStatement> statements) {}
