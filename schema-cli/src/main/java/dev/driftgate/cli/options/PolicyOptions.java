package dev.driftgate.cli.options;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Splitter;
import com.google.common.collect.Streams;
import dev.driftgate.safety.Gate;
import dev.driftgate.safety.Policy;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** The options that open gates and accept gaps. */
public final class PolicyOptions {
  private static final String REASON = "given on the command line";

  @Spec(Spec.Target.MIXEE)
  private @Nullable CommandSpec command;

  @Option(
      names = "--allow",
      paramLabel = "GATE[:PATTERN]",
      completionCandidates = GateNames.class,
      description = {
        "Opens a gate, for every object or for the names that match; * stands for any text. Repeatable. Gates: ${COMPLETION-CANDIDATES}.",
        "gap:PATTERN accepts the gaps that match, and leaves their objects untouched."
      })
  private List<String> allowed = new ArrayList<>();

  /** The manifest's policy, with what the command line allows added. */
  public Policy addTo(Policy manifest) {
    return addTo(manifest, allowed);
  }

  public boolean isGiven() {
    return !allowed.isEmpty();
  }

  public Policy addTo(Policy manifest, List<String> allowances) {
    Policy policy = manifest;
    for (String allowance : allowances) {
      List<String> parts = Splitter.on(':').limit(2).splitToList(allowance);
      boolean gap = parts.get(0).equalsIgnoreCase("gap");
      if (parts.size() == 2 ? parts.get(1).isBlank() : gap) {
        throw usage("--allow " + allowance + " needs a name pattern after a colon");
      }
      if (gap) {
        policy = policy.acceptGap(parts.get(1), REASON);
      } else {
        policy =
            parts.size() == 1
                ? policy.allow(gate(parts.get(0)))
                : policy.waive(gate(parts.get(0)), parts.get(1), REASON);
      }
    }
    return policy;
  }

  private Gate gate(String name) {
    return gate(requireNonNull(command), name);
  }

  /** The built-in gate of this name, or the one that stands for all. */
  public static Gate gate(CommandSpec command, String name) {
    return Streams.stream(new GateNames())
        .filter(name::equalsIgnoreCase)
        .findFirst()
        .map(Gate::new)
        .orElseThrow(
            () ->
                new ParameterException(
                    command.commandLine(),
                    "Unknown gate '"
                        + name
                        + "'; use one of: "
                        + String.join(", ", new GateNames())));
  }

  private ParameterException usage(String message) {
    return new ParameterException(requireNonNull(command).commandLine(), message);
  }

  static final class GateNames implements Iterable<String> {
    @Override
    public Iterator<String> iterator() {
      return Stream.concat(Gate.builtIn().stream(), Stream.of(Gate.ALL)).map(Gate::name).iterator();
    }
  }
}
