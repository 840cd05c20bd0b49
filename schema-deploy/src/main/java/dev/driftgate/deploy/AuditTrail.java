package dev.driftgate.deploy;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterables;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Lists;
import com.google.common.collect.Multimaps;
import com.google.common.collect.Streams;
import dev.driftgate.deploy.internal.format.DeployJson;
import dev.driftgate.deploy.internal.records.HashChain;
import dev.driftgate.deploy.internal.records.RecordStore;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * A target's audit record, with the faults that verifying it found.
 *
 * @param entries oldest first
 * @param faults each edit, removal or reordering that was found, in the audit record or in a
 *     journal whose hash one of its receipts holds
 */
public record AuditTrail(List<Entry> entries, List<String> faults) {
  /** The event that an entry records. */
  public enum Type {
    PLAN,
    APPROVAL,
    REHEARSAL,
    DEPLOY,
    ROLLBACK,
    /** The operator said whether a step that was in doubt had run. */
    ANSWER
  }

  /**
   * One event in the audit record.
   *
   * @param type the name of a {@link Type}, unless the entry is damaged
   * @param at an ISO 8601 instant, by the clock of the runner
   * @param json the whole entry, as it is hashed
   */
  public record Entry(
      String type, String at, String by, String digest, String summary, String hash, String json) {}

  public AuditTrail {
    entries = ImmutableList.copyOf(entries);
    faults = ImmutableList.copyOf(faults);
  }

  static AuditTrail read(RecordStore records) throws SQLException {
    HashChain audit = HashChain.audit(records);
    ListMultimap<String, ObjectNode> receipts =
        Multimaps.index(
            Iterables.filter(audit.entries(), entry -> entry.has("journal")),
            entry -> entry.path("digest").asText());
    ListMultimap<String, String> lines = records.read(receipts.keySet());
    List<String> faults = new ArrayList<>(audit.faults());
    for (String digest : receipts.keySet()) {
      HashChain journal = new HashChain(records, digest, lines.get(digest));
      Streams.findLast(receipts.get(digest).stream())
          .map(HashChain::journalHead)
          .ifPresent(journal::mustReach);
      faults.addAll(journal.faults());
    }
    return new AuditTrail(
        audit.entries().stream()
            .map(
                entry ->
                    new Entry(
                        entry.path("type").asText(),
                        entry.path("at").asText(),
                        entry.path("by").asText(),
                        entry.path("digest").asText(),
                        entry.path("summary").asText(),
                        entry.path("hash").asText(),
                        DeployJson.line(entry)))
            .toList(),
        faults);
  }

  /**
   * Returns this trail, with a fault added unless an entry has the {@link Receipt#auditHash} of a
   * receipt that was kept elsewhere. This detects a record whose whole hash chain was rewritten.
   */
  public AuditTrail against(String auditHash) {
    return entries.stream().anyMatch(entry -> entry.hash.equalsIgnoreCase(auditHash.strip()))
        ? this
        : new AuditTrail(
            entries,
            Stream.concat(faults.stream(), Stream.of("no entry has the hash " + auditHash))
                .toList());
  }

  /** Whether verification found no fault. */
  public boolean isIntact() {
    return faults.isEmpty();
  }

  /** The entries and the faults as JSON. */
  public String toJson() {
    ObjectNode document = DeployJson.versioned().put("intact", isIntact());
    faults.forEach(document.putArray("faults")::add);
    document
        .putArray("entries")
        .addAll(Lists.transform(entries, entry -> DeployJson.object(entry.json).orElseThrow()));
    return DeployJson.pretty(document);
  }
}
