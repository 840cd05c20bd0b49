package dev.driftgate.contracts;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Enums;
import com.google.common.collect.Iterables;
import com.google.common.collect.Streams;
import com.google.common.net.UrlEscapers;
import dev.driftgate.Inspection;
import dev.driftgate.contracts.internal.JsonFile;
import dev.driftgate.live.Credentials;
import dev.driftgate.model.SchemaException;
import java.net.URI;
import java.net.http.HttpClient;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Reads subjects and versions from a Kafka Schema Registry by its REST API. It only reads, and
 * judges compatibility itself. Immutable and thread-safe; {@code toString} shows no secret.
 *
 * <p>Every method throws {@link SchemaException} if the registry cannot be reached, refuses the
 * request or lacks the subject.
 */
public final class SchemaRegistry {
  private static final int MOST_REFERENCES = 1000;
  private static final int MOST_MEGABYTES_TOGETHER = 64;

  /** The start of a subject that is qualified by a context, as {@code :.staging:orders} is. */
  private static final Pattern CONTEXT = Pattern.compile(":\\.[^:]*+:");

  private record SubjectVersion(String subject, String number) {
    @Override
    public String toString() {
      return subject + " version " + number;
    }
  }

  private final RegistryClient client;

  private SchemaRegistry(RegistryClient client) {
    this.client = client;
  }

  /** The registry at this URL. Redirects are not followed. */
  public static SchemaRegistry at(URI url) {
    return new SchemaRegistry(RegistryClient.of(url, RegistryClient.newSender()));
  }

  /** As {@link #at(URI)}, through your own client: for a proxy, or a client certificate. */
  public static SchemaRegistry at(URI url, HttpClient http) {
    return new SchemaRegistry(RegistryClient.of(url, RegistryClient.newSender().through(http)));
  }

  /**
   * Returns a copy that logs in with a password, such as an API key and its secret, or with a
   * token. The URL must be HTTPS or loopback.
   */
  public SchemaRegistry with(Credentials login) {
    return new SchemaRegistry(client.with(login));
  }

  /**
   * Returns a copy that adds a header to every request, such as the cluster and pool that an OAuth
   * token is for.
   */
  public SchemaRegistry withHeader(String name, String value) {
    return new SchemaRegistry(client.withHeader(name, value, List.of(value)));
  }

  /** The names of the registry's subjects, sorted. */
  public List<String> subjects() {
    return Streams.stream(client.get("/subjects", JsonNode::isArray))
        .map(JsonNode::asText)
        .sorted()
        .toList();
  }

  /** The numbers of a subject's versions, oldest first. Deleted ones are left out. */
  public List<Integer> versions(String subject) {
    return Streams.stream(
            client.get(
                "/subjects/" + escape(subject) + "/versions",
                json -> json.isArray() && !json.isEmpty() && Iterables.all(json, JsonNode::isInt)))
        .map(JsonNode::asInt)
        .sorted()
        .toList();
  }

  /** One version, with the schemas that it references. */
  public Contract version(String subject, int number) {
    return contract(new SubjectVersion(subject, Integer.toString(number)), new Answers());
  }

  /** A subject's latest version, with the schemas that it references. */
  public Contract latest(String subject) {
    return contract(new SubjectVersion(subject, "latest"), new Answers());
  }

  /** The level that the registry enforces on a subject; empty if that is NONE. */
  public Optional<Mode> mode(String subject) {
    String level =
        client
            .get(
                "/config/" + escape(subject) + "?defaultToGlobal=true",
                json -> json.path("compatibilityLevel").isTextual())
            .get("compatibilityLevel")
            .asText();
    Optional<Mode> mode = Enums.getIfPresent(Mode.class, level).toJavaUtil();
    if (mode.isEmpty() && !level.equals("NONE")) {
      throw client.failure(
          "the compatibility level of " + subject + " is not understood", "give a mode");
    }
    return mode;
  }

  /**
   * Checks a proposed version against the subject's latest version, or all its versions if the mode
   * is transitive.
   */
  public Inspection check(String subject, Contract proposed, Mode mode) {
    Answers fetched = new Answers();
    return proposed.check(
        mode,
        mode.relevant(versions(subject)).stream()
            .map(number -> contract(new SubjectVersion(subject, number.toString()), fetched))
            .toList());
  }

  /**
   * Reads a file as a subject's next version. Types that it names and does not define are taken
   * from the references of the subject's latest version.
   */
  public Contract proposal(String subject, Path file) {
    Answers fetched = new Answers();
    return Contract.read(
        file, JsonFile.read(file), references(new SubjectVersion(subject, "latest"), fetched));
  }

  private Contract contract(SubjectVersion version, Answers fetched) {
    JsonNode entry = fetched.get(version);
    Contract.Format format =
        switch (entry.path("schemaType").asText("AVRO")) {
          case "AVRO" -> Contract.Format.AVRO;
          case "JSON" -> Contract.Format.JSON_SCHEMA;
          default ->
              throw client.failure(
                  version + " is neither Avro nor JSON Schema",
                  "check it with a tool for its format");
        };
    return new Contract(
        format,
        document(version, entry),
        Optional.empty(),
        references(version, fetched),
        version.subject());
  }

  /** The schemas that a version references, by name, each after those that it needs. */
  private Map<String, JsonFile> references(SubjectVersion version, Answers fetched) {
    Map<String, JsonFile> documents = new LinkedHashMap<>();
    gather(version, new HashMap<>(), documents, fetched);
    return documents;
  }

  private void gather(
      SubjectVersion parent,
      Map<String, SubjectVersion> seen,
      Map<String, JsonFile> documents,
      Answers fetched) {
    JsonNode entry = fetched.get(parent);
    // A registry may answer for a plain subject from another context, which it then names.
    String context =
        context(parent.subject()).or(() -> context(entry.path("subject").asText())).orElse("");
    for (JsonNode reference : entry.path("references")) {
      String subject = reference.path("subject").asText();
      String name = reference.path("name").asText();
      int number = reference.path("version").asInt();
      SubjectVersion version =
          new SubjectVersion(
              context(subject).isPresent() ? subject : context + subject,
              number == -1 ? "latest" : Integer.toString(number));
      SubjectVersion earlier = seen.putIfAbsent(name, version);
      if (seen.size() > MOST_REFERENCES) {
        throw client.failure(
            "a schema has more than " + MOST_REFERENCES + " references",
            "check its parts one by one");
      }
      if (earlier == null) {
        gather(version, seen, documents, fetched);
        documents.put(name, document(version, fetched.get(version)));
      } else if (!fetched.get(earlier).get("schema").equals(fetched.get(version).get("schema"))) {
        throw client.failure(
            "the reference " + name + " means both " + earlier + " and " + version,
            "make the schemas agree on one");
      }
    }
  }

  private static Optional<String> context(String subject) {
    Matcher context = CONTEXT.matcher(subject);
    return context.lookingAt() ? Optional.of(context.group()) : Optional.empty();
  }

  /** The versions that one call has fetched. */
  private final class Answers {
    private final Map<SubjectVersion, JsonNode> entries = new HashMap<>();
    private long characters;

    JsonNode get(SubjectVersion version) {
      return entries.computeIfAbsent(version, this::fetch);
    }

    private JsonNode fetch(SubjectVersion version) {
      JsonNode entry =
          client.get(
              "/subjects/" + escape(version.subject()) + "/versions/" + version.number(),
              json -> json.path("schema").isTextual());
      client.requireFewTokens(version.toString(), entry.get("schema").asText());
      characters += entry.toString().length();
      if (characters > MOST_MEGABYTES_TOGETHER << 20) {
        throw client.pastLimit(
            "the versions and references to read are larger than "
                + MOST_MEGABYTES_TOGETHER
                + " MB together",
            "check its parts one by one, or use a mode that is not transitive");
      }
      return entry;
    }
  }

  private static JsonFile document(SubjectVersion version, JsonNode entry) {
    return new JsonFile(
        new SubjectVersion(version.subject(), entry.path("version").asText(version.number()))
            .toString(),
        entry.get("schema").asText());
  }

  /**
   * Escapes a subject for a path. A space becomes %20, since servers differ on what a plus means
   * there.
   */
  private static String escape(String subject) {
    return UrlEscapers.urlFormParameterEscaper().escape(subject).replace("+", "%20");
  }

  @Override
  public String toString() {
    return client.toString();
  }
}
