package dev.driftgate.cli.deploy;

import dev.driftgate.cli.options.PolicyOptions;
import dev.driftgate.deploy.Approval;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** The option that makes an approval a further one, which opens gates for a rollback. */
@SuppressWarnings("NullAway.Init") // picocli fills the fields.
final class RollbackGates {

  @Spec(Spec.Target.MIXEE)
  private CommandSpec command;

  @Option(
      names = "--rollback-allow",
      paramLabel = "GATE",
      description =
          "Approves the rollback with this gate open, although it was closed at plan. Repeatable.")
  private List<String> names = new ArrayList<>();

  boolean isGiven() {
    return !names.isEmpty();
  }

  Approval addTo(Approval approval) {
    Approval further = approval;
    for (String name : names) {
      further = further.allowingInRollback(PolicyOptions.gate(command, name));
    }
    return further;
  }
}
