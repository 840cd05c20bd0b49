package dev.driftgate.sql.shared.replay;

import dev.driftgate.model.Gap;
import dev.driftgate.model.Grant;
import dev.driftgate.model.Internal;
import dev.driftgate.model.Location;
import dev.driftgate.model.ObjectKey;
import dev.driftgate.model.SchemaModel;
import dev.driftgate.model.SchemaObject;
import dev.driftgate.model.shared.PastVersion;
import dev.driftgate.model.shared.ScriptIdentities;
import dev.driftgate.plan.Effect;
import dev.driftgate.plan.Step;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** The end state and effects of a replayed script. */
public interface Outcome {
  List<Refusal> refusals();

  /**
   * What was lost or exposed, however the schema looks in the end. Each is located at its
   * statement.
   */
  List<Effect> effects();

  /** The statements whose result is not known. */
  List<Gap> gaps();

  /** The script's statements, with their secrets masked. */
  List<Step> steps();

  /** What each of the {@link #steps} does; empty for a planned script. */
  List<ReplayedStatement> statements();

  /** The location of the first literal secret in each statement that has one. */
  List<Location> secrets();

  /** The keys of the objects that a statement created, changed or dropped. */
  Set<ObjectKey> touched();

  /** Which names have come to stand for something else. */
  @Internal
  ScriptIdentities identities();

  /** The location of the last applied statement about each object. */
  LastStatements lastStatements();

  Optional<SchemaObject> find(ObjectKey key);

  List<Grant> grantsOn(ObjectKey key);

  /** The past versions that this script, and no earlier one, has left for a rollback. */
  List<PastVersion> recentHistory();

  /**
   * The whole model, with each rename as a hint. Unlike the other methods, this takes time in
   * proportion to the model's size. It has only those of the script's gaps that leave a definition
   * unknown.
   */
  SchemaModel model();
}
