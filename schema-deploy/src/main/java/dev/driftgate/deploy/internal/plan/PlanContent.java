package dev.driftgate.deploy.internal.plan;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.databind.JsonNode;
import dev.driftgate.deploy.Requirements;
import dev.driftgate.deploy.SavedRollback;
import dev.driftgate.deploy.SavedStep;
import dev.driftgate.deploy.internal.format.PackedSnapshot;
import dev.driftgate.deploy.internal.format.SavedPolicy;
import dev.driftgate.deploy.internal.query.TableChecksums;
import dev.driftgate.deploy.internal.state.AffectedObjects;
import dev.driftgate.safety.Probe;
import java.util.List;
import java.util.Map;

/**
 * Everything that a saved plan's digest covers.
 *
 * @param script one for each step of a hand-written script; empty for a project's plan
 * @param before a snapshot of the objects that have fingerprints, and of what they refer to
 */
public record PlanContent(
    String dialect,
    String target,
    String recordsIn,
    Requirements requirements,
    SavedPolicy policy,
    String verdict,
    JsonNode changes,
    JsonNode findings,
    JsonNode acceptedGaps,
    Map<String, String> strategies,
    List<Probe> probes,
    List<TableChecksums> tables,
    List<SavedStep> steps,
    @JsonInclude(JsonInclude.Include.NON_EMPTY) List<ScriptStep> script,
    SavedRollback rollback,
    List<String> effects,
    List<AffectedObjects.Entry> fingerprints,
    PackedSnapshot before,
    BaselineUpdate baseline) {}
