package dev.driftgate.internal.project;

import dev.driftgate.model.Gap;
import dev.driftgate.model.Problem;
import dev.driftgate.model.SchemaModel;
import java.util.List;
import java.util.Map;

/**
 * A model of as much of a source as could be read.
 *
 * @param errors the model's gaps that stand for errors, each with its problems
 */
public record Reading(SchemaModel model, Map<Gap, List<Problem>> errors, Project project) {}
