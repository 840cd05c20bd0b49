package dev.driftgate.sql.internal.replay;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Suppliers;
import com.google.common.collect.HashMultiset;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterables;
import com.google.common.collect.Iterators;
import com.google.common.collect.Maps;
import com.google.common.collect.Multiset;
import dev.driftgate.model.Gap;
import dev.driftgate.model.Grant;
import dev.driftgate.model.Location;
import dev.driftgate.model.ObjectKey;
import dev.driftgate.model.ObjectName;
import dev.driftgate.model.SchemaModel;
import dev.driftgate.model.SchemaObject;
import dev.driftgate.model.Skipped;
import dev.driftgate.model.shared.PastVersion;
import dev.driftgate.model.shared.ScriptIdentities;
import dev.driftgate.plan.Effect;
import dev.driftgate.plan.Phase;
import dev.driftgate.plan.Step;
import dev.driftgate.sql.Grammar;
import dev.driftgate.sql.Parser;
import dev.driftgate.sql.internal.catalog.Catalog;
import dev.driftgate.sql.internal.read.MigrationRenames;
import dev.driftgate.sql.shared.rename.RenameHints;
import dev.driftgate.sql.shared.replay.LastStatements;
import dev.driftgate.sql.shared.replay.Outcome;
import dev.driftgate.sql.shared.replay.Refusal;
import dev.driftgate.sql.shared.replay.ReplayedStatement;
import dev.driftgate.sql.shared.secrets.KnownSecrets;
import dev.driftgate.sql.shared.secrets.ObjectSecrets;
import dev.driftgate.sql.shared.secrets.ScriptSecrets;
import dev.driftgate.sql.shared.syntax.BareStatement;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.regex.Matcher;

/** The outcome of a finished script, computed from its interpreter on demand. */
public final class ReplayOutcome implements Outcome {
  private final Grammar grammar;
  private final SchemaModel live;

  /** The secrets that template variables put in the script, each with its variable's name. */
  private final Map<String, String> ofVariables = new HashMap<>();

  private final ScriptInterpreter interpreter;
  private final List<String> parameters;
  private final List<Effect> effects;
  private final Supplier<Map<Parser, ScriptSecrets.Masked>> masked;

  /** Ends the script. {@code parameters} are the placeholders that its text had, in order. */
  public ReplayOutcome(
      Grammar grammar, SchemaModel live, ScriptInterpreter interpreter, List<String> parameters) {
    this.live = live;
    this.interpreter = interpreter;
    this.parameters = parameters;
    this.grammar = grammar;
    interpreter.statements.stream()
        .map(Parser::source)
        .distinct()
        .forEach(source -> ofVariables.putAll(source.secrets()));
    effects = interpreter.tracker.close();
    masked =
        Suppliers.memoize(
            () -> {
              ScriptSecrets secrets =
                  new ScriptSecrets(
                      grammar,
                      interpreter.statements,
                      KnownSecrets.declaredBy(live.objects()).withValues(ofVariables));
              // Statements on the same line, of one file or of two, must not share a placeholder.
              Multiset<String> owners = HashMultiset.create();
              return Maps.toMap(
                  interpreter.statements,
                  each -> {
                    String line = BareStatement.keyOf(each).name().toString();
                    int earlier = owners.count(line);
                    ScriptSecrets.Masked text =
                        secrets.mask(each, earlier == 0 ? line : line + " " + (earlier + 1));
                    owners.add(line, text.removed().isEmpty() ? 0 : 1);
                    return text;
                  });
            });
  }

  @Override
  public List<Refusal> refusals() {
    return ImmutableList.sortedCopyOf(
        Comparator.comparing(refusal -> refusal.location().line()), interpreter.refusals);
  }

  @Override
  public List<Effect> effects() {
    return effects;
  }

  @Override
  public List<Gap> gaps() {
    return ImmutableList.copyOf(Iterables.concat(interpreter.gaps(), unreadable()));
  }

  private List<Gap> unreadable() {
    return interpreter.problems().stream()
        .map(
            problem -> Gap.named(BareStatement.KIND.keyword(), problem.cause(), problem.location()))
        .toList();
  }

  @Override
  public List<Step> steps() {
    Iterator<String> unfilled = parameters.iterator();
    return interpreter.statements.stream()
        .map(
            statement ->
                new Step(
                    RestoreStatements.FILLED
                        .matcher(requireNonNull(masked.get().get(statement)).sql())
                        .replaceAll(
                            found ->
                                Matcher.quoteReplacement(
                                    Iterators.getNext(unfilled, found.group()))),
                    BareStatement.KIND,
                    BareStatement.keyOf(statement),
                    Phase.ALTER,
                    List.of()))
        .toList();
  }

  @Override
  public List<ReplayedStatement> statements() {
    return interpreter.log.map(StatementLog::statements).orElse(List.of());
  }

  @Override
  public List<Location> secrets() {
    return masked.get().entrySet().stream()
        .flatMap(
            each ->
                each.getValue().removed().stream()
                    .filter(
                        secret ->
                            !ofVariables.containsKey(secret.in(each.getKey().source().text())))
                    .limit(1)
                    .map(secret -> each.getKey().source().locate(secret.start())))
        .toList();
  }

  @Override
  public Set<ObjectKey> touched() {
    return interpreter.catalog.touched();
  }

  @Override
  public ScriptIdentities identities() {
    return new ScriptIdentities(
        touched(),
        interpreter.tracker.reassigned(),
        interpreter.tracker.displaced(),
        interpreter.copies());
  }

  @Override
  public LastStatements lastStatements() {
    return new LastStatements(interpreter.applied);
  }

  @Override
  public Optional<SchemaObject> find(ObjectKey key) {
    return interpreter.catalog.find(key);
  }

  @Override
  public List<Grant> grantsOn(ObjectKey key) {
    return interpreter.grants.on(key);
  }

  @Override
  public List<PastVersion> recentHistory() {
    return interpreter.tracker.history.recent();
  }

  @Override
  public SchemaModel model() {
    Catalog catalog = interpreter.catalog;
    Set<ObjectKey> touched = touched();
    Map<ObjectKey, ObjectName> formerNames = interpreter.tracker.formerNames();
    SchemaModel.Builder model = live.emptyBuilder().origin(live.origin()).coverage(live.coverage());
    live.objects().stream()
        .filter(object -> !touched.contains(object.key()))
        .map(RenameHints::without)
        .forEach(model::add);
    KnownSecrets known = KnownSecrets.NONE.withValues(ofVariables);
    for (SchemaObject stated : catalog.objects()) {
      SchemaObject object = known.isEmpty() ? stated : ObjectSecrets.mask(grammar, stated, known);
      model.add(
          MigrationRenames.settle(
              object.toBuilder().renamedFrom(formerNames.get(object.key())).build(), catalog));
    }
    interpreter.grants.all().forEach(model::grant);
    interpreter.tracker.history.all().forEach(model::former);
    Iterables.concat(live.gaps(), interpreter.doubts, unreadable()).forEach(model::gap);
    interpreter.skipped.finish().stream()
        .map(each -> new Skipped(each.statement(), each.location()))
        .forEach(model::skipped);
    model.facts(live.facts());
    return model.build();
  }
}
