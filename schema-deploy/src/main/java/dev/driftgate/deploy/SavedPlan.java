package dev.driftgate.deploy;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.ImmutableSet;
import dev.driftgate.Dialect;
import dev.driftgate.Review;
import dev.driftgate.deploy.internal.format.DeployJson;
import dev.driftgate.deploy.internal.plan.BaselineUpdate;
import dev.driftgate.deploy.internal.plan.PlanContent;
import dev.driftgate.deploy.internal.plan.PlanDetails;
import dev.driftgate.deploy.internal.upgrade.PlainTextSteps;
import dev.driftgate.deploy.internal.upgrade.PlanVersionOne;
import dev.driftgate.model.Internal;
import dev.driftgate.model.Location;
import dev.driftgate.model.ObjectKey;
import dev.driftgate.model.Problem;
import dev.driftgate.model.SchemaException;
import dev.driftgate.model.SchemaModel;
import dev.driftgate.model.Scope;
import dev.driftgate.model.shared.RedactedCause;
import dev.driftgate.safety.Probe;
import dev.driftgate.shared.io.FileLimit;
import dev.driftgate.shared.io.InputFiles;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;

/**
 * The exact statements that were reviewed, for one target in one state, under a digest. It holds no
 * time and no path of the project, so the same inputs give the same digest. Immutable and
 * thread-safe.
 */
public final class SavedPlan {
  private static final int FORMAT_VERSION = 2;
  private static final String DIGEST = "digest";
  private static final ImmutableSet<String> SNAPSHOTS =
      ImmutableSet.of("/before", "/baseline/written", "/baseline/printed");

  private final Dialect dialect;
  private final PlanContent content;
  private final ObjectNode document;
  private final Set<Path> inputs;
  private final PlanDetails details;

  private SavedPlan(
      Dialect dialect,
      PlanContent content,
      ObjectNode document,
      PlainTextSteps plainText,
      Set<Path> inputs) {
    this.inputs = inputs;

    this.dialect = dialect;
    this.content = content;
    this.document = document;
    details = new PlanDetails(dialect, content, isVersionOne(document), plainText);
  }

  private static boolean isVersionOne(ObjectNode document) {
    return document.path("formatVersion").asInt() == 1;
  }

  /**
   * Computes the digest of the content. {@code inputs} are the files that the plan was made from.
   */
  static SavedPlan seal(Dialect dialect, Set<Path> inputs, PlanContent content) {
    ObjectNode document = DeployJson.MAPPER.createObjectNode();
    document.put("formatVersion", FORMAT_VERSION).put(DIGEST, "");
    document.setAll(DeployJson.MAPPER.<ObjectNode>valueToTree(content));
    return new SavedPlan(
        dialect,
        content,
        document.put(DIGEST, DeployJson.hash(document, DIGEST)),
        PlainTextSteps.NONE,
        inputs);
  }

  /**
   * Starts a plan from a review, either of a comparison or of a script that {@link
   * dev.driftgate.Schemas#check} replayed.
   *
   * @param target the {@link Target#identity} of the warehouse that the review's live side was read
   *     from
   */
  public static PlanBuilder of(Review review, String target) {
    return new PlanBuilder(review, target);
  }

  /**
   * Opens a plan of this version or an earlier one. Layout, line ends and the order of keys do not
   * matter.
   *
   * @throws DeployRefusedException if it was edited
   * @throws SchemaException if it is missing or is not a plan
   */
  public static SavedPlan read(Path file) {
    ObjectNode document =
        DeployJson.open(file, FileLimit.PLAN, FORMAT_VERSION, SNAPSHOTS, SavedPlan::invalid);
    if (!DeployJson.hash(document, DIGEST).equals(document.path(DIGEST).asText())) {
      throw new DeployRefusedException(
          DeployRefusedException.Reason.EDITED,
          file
              + " does not match its digest, so it was edited; use the file that was reviewed, or plan again");
    }
    if (!document.path("dialect").isTextual()) {
      throw misshapen(file);
    }
    String name = document.path("dialect").asText();
    Dialect dialect =
        Dialect.named(name)
            .orElseThrow(
                () ->
                    new SchemaException(
                        Problem.Code.DIALECT_MISMATCH,
                        Location.of(file.toString()),
                        "the plan's dialect, " + name + ", is not available",
                        "add that dialect to the class path"));
    try {
      ObjectNode fields = document.objectNode().setAll(document);
      fields.remove(List.of("formatVersion", DIGEST));
      if (document.has("rollback")) {
        fields.set("rollback", document.path("rollback").deepCopy());
      }
      fields.putIfAbsent("baseline", DeployJson.MAPPER.valueToTree(BaselineUpdate.NONE));
      fields.putIfAbsent("script", fields.arrayNode());
      PlainTextSteps plainText = PlainTextSteps.NONE;
      for (JsonNode script : List.of(fields, fields.path("rollback"))) {
        if (script instanceof ObjectNode owner && owner.has("steps")) {
          owner.set("steps", PlanVersionOne.withRoles(dialect, owner.path("steps")));
          if (isVersionOne(document)) {
            plainText = plainText.masking(dialect, owner.path("steps"));
          }
        }
      }
      if (fields.path("rollback") instanceof ObjectNode rollback) {
        rollback.putIfAbsent("gatedSteps", rollback.arrayNode());
      }
      PlanContent content = DeployJson.MAPPER.treeToValue(fields, PlanContent.class);
      // Otherwise a bad gate or waiver would show only when a rollback needs it.
      content.rollback().policy();
      content.rollback().closedGates();
      if (!content.script().isEmpty() && content.script().size() != content.steps().size()) {
        throw misshapen(file);
      }
      return new SavedPlan(dialect, content, document, plainText, Set.of());
    } catch (JsonProcessingException | IllegalArgumentException | SchemaException e) {
      throw RedactedCause.attach(e, misshapen(file));
    }
  }

  private static SchemaException misshapen(Path file) {
    return invalid(Location.of(file.toString()), "a field is missing, unknown or malformed");
  }

  private static SchemaException invalid(Location location, String cause) {
    return new SchemaException(
        Problem.Code.INVALID_PLAN,
        location,
        "this is not a saved plan: " + cause,
        "give the file that `plan --out` wrote");
  }

  /**
   * Saves the plan. The file is replaced whole or not at all.
   *
   * @throws SchemaException if it cannot be written, or is one of the files that the plan was made
   *     from
   */
  public void write(Path file) {
    new InputFiles(inputs).requireApart(file);
    DeployJson.write(file, document);
  }

  /** The plan as JSON, as {@link #write} saves it. */
  public String toJson() {
    return DeployJson.pretty(document);
  }

  /** The SHA-256 of the rest of the plan, in hexadecimal. An approval names this digest. */
  public String digest() {
    return document.path(DIGEST).asText();
  }

  /** The dialect of the plan's statements. */
  public Dialect dialect() {
    return dialect;
  }

  /** The {@link Target#identity} of the one warehouse that it can be deployed to. */
  public String target() {
    return content.target();
  }

  /** The schema of the target's records, spelled as in SQL; empty for the evaluation warehouse. */
  public String recordsIn() {
    return content.recordsIn();
  }

  /** The statements to run, in order. */
  public List<SavedStep> steps() {
    return List.copyOf(content.steps());
  }

  /** The rollback that applies once all the steps have run. */
  public SavedRollback rollback() {
    return content.rollback();
  }

  /**
   * The probes that a deploy repeats before its first change, with the review's answers, if any.
   */
  public List<Probe> probes() {
    return List.copyOf(content.probes());
  }

  /** The approvers and the rehearsal that the plan itself requires. */
  public Requirements requirements() {
    return content.requirements();
  }

  /** The schemas that are read to check the plan. */
  public Scope scope() {
    return before().coverage();
  }

  /** The objects that the steps create, change or drop, under their old and their new names. */
  public Set<ObjectKey> touched() {
    return details.affected().touched();
  }

  /**
   * The touched objects, their dependents and what those refer to, as they were when the plan was
   * made.
   */
  public SchemaModel before() {
    return details.before();
  }

  @Internal
  public PlanDetails details() {
    return details;
  }

  @Override
  public String toString() {
    return "plan %s for %s (steps: %s)".formatted(digest(), target(), steps().size());
  }
}
