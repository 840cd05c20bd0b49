package dev.driftgate.contracts;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.CharMatcher;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Iterables;
import dev.driftgate.contracts.internal.JsonFile;
import dev.driftgate.live.Credentials;
import dev.driftgate.model.Location;
import dev.driftgate.model.Problem;
import dev.driftgate.model.SchemaException;
import dev.driftgate.model.shared.RedactedCause;
import dev.driftgate.shared.net.HttpSender;
import dev.driftgate.shared.net.Redactor;
import java.net.URI;
import java.net.http.HttpRequest;
import java.time.Duration;
import java.util.Base64;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;

/**
 * Makes GET requests of a schema registry, and turns each failure into a {@link SchemaException}.
 */
final class RegistryClient {
  private static final Duration TIMEOUT = Duration.ofSeconds(30);

  private static final int MOST_MEGABYTES = 16;

  /** A tree takes far more memory than its text, so short tokens need a limit of their own. */
  private static final int MOST_TOKENS = 1_000_000;

  private final String base;
  private final HttpSender http;
  private final Map<String, String> headers;
  private final List<String> secrets;

  private RegistryClient(
      String base, HttpSender http, Map<String, String> headers, List<String> secrets) {
    this.base = base;
    this.http = http;
    this.headers = ImmutableMap.copyOf(headers);
    this.secrets = ImmutableList.copyOf(secrets);
  }

  /** A sender for one registry. */
  static HttpSender newSender() {
    return new HttpSender(TIMEOUT, MOST_MEGABYTES << 20);
  }

  static RegistryClient of(URI url, HttpSender http) {
    if (!HttpSender.isHttp(url)
        || url.getRawUserInfo() != null
        || url.getRawQuery() != null
        || url.getRawFragment() != null) {
      // The URL may hold a password, so it is not shown.
      throw new SchemaException(
          Problem.Code.UNREADABLE_SOURCE,
          Location.NONE,
          "the registry's URL cannot be used",
          "write it as https://host:port/path, and give credentials separately");
    }
    return new RegistryClient(
        CharMatcher.is('/').trimTrailingFrom(url.toString()),
        http,
        Map.of("Accept", "application/vnd.schemaregistry.v1+json, application/json"),
        List.of());
  }

  RegistryClient with(Credentials login) {
    if (!HttpSender.canCarrySecrets(URI.create(base))) {
      throw failure("credentials would cross the network in the clear", "use https");
    }
    String authorization =
        switch (login.method()) {
          case PASSWORD ->
              "Basic "
                  + Base64.getEncoder()
                      .encodeToString(
                          (login.user().orElse("") + ":" + login.secret()).getBytes(UTF_8));
          case TOKEN, OAUTH_TOKEN -> "Bearer " + login.secret().strip();
          case KEY_PAIR, OAUTH_CLIENT ->
              throw failure("a registry takes no " + login.method(), "give a password or a token");
        };
    return withHeader(
        "Authorization",
        authorization,
        List.of(login.secret(), authorization.substring(authorization.indexOf(' ') + 1)));
  }

  RegistryClient withHeader(String name, String value, List<String> hidden) {
    try {
      HttpRequest.newBuilder().header(name, value);
    } catch (IllegalArgumentException e) {
      throw RedactedCause.attach(
          e,
          failure(
              "the header " + name + " cannot be sent",
              "check its name, and its value for line breaks"));
    }
    Map<String, String> more = new LinkedHashMap<>(headers);
    more.put(name, value);
    return new RegistryClient(
        base, http, more, ImmutableList.copyOf(Iterables.concat(secrets, hidden)));
  }

  /** The JSON at a path, which must have the shape that {@code expected} tests. */
  JsonNode get(String path, Predicate<JsonNode> expected) {
    HttpSender.Answer answer = send(path);
    int status = answer.status();
    if (status == 200 && answer.body().isEmpty()) {
      throw tooLarge("the answer to " + path, "is larger than " + MOST_MEGABYTES + " MB");
    }
    if (status == 200) {
      requireFewTokens("the answer to " + path, answer.body().orElseThrow());
    }
    Optional<JsonNode> body =
        answer
            .body()
            .filter(text -> status == 200 || text.length() < MOST_TOKENS)
            .flatMap(RegistryClient::parse);
    if (status == 200) {
      return body.filter(expected)
          .orElseThrow(
              () ->
                  failure(
                      "the answer to " + path + " is not a schema registry's", "check the URL"));
    }
    throw failure(
        path
            + " gave HTTP "
            + status
            + body.map(json -> json.path("message").textValue())
                .map(message -> " (" + Redactor.redact(message, secrets) + ")")
                .orElse(""),
        status == 401 || status == 403
            ? "check the credentials, and their right to read the subject"
            : status == 429 || status >= 500
                ? "try again later"
                : "check the URL, the subject and the version");
  }

  /** Refuses JSON whose tree could exhaust the heap. */
  void requireFewTokens(String what, String json) {
    if (JsonFile.hasMoreTokens(json, MOST_TOKENS)) {
      throw tooLarge(what, "has more than a million JSON tokens");
    }
  }

  private SchemaException tooLarge(String what, String how) {
    return pastLimit(
        what + " " + how, "check the URL, or split the schema into some that refer to each other");
  }

  SchemaException pastLimit(String cause, String remedy) {
    return new SchemaException(Problem.Code.LIMIT_EXCEEDED, Location.of(base), cause, remedy);
  }

  private static Optional<JsonNode> parse(String body) {
    try {
      return Optional.of(new JsonFile("answer", body).root());
    } catch (SchemaException notJson) {
      return Optional.empty();
    }
  }

  private HttpSender.Answer send(String path) {
    HttpRequest.Builder request = HttpRequest.newBuilder(URI.create(base + path));
    headers.forEach(request::header);
    try {
      return http.send(request.build());
    } catch (HttpSender.NoAnswerException e) {
      throw RedactedCause.attach(
          e,
          switch (e.reason()) {
            case UNREACHABLE ->
                failure(
                    "the registry cannot be reached (" + e.getMessage() + ")",
                    "check the URL, the network and the certificates");
            case TIMEOUT -> failure("the registry gave " + e.getMessage(), "try again later");
            case INTERRUPTED -> failure("the request was interrupted", "try again");
          });
    }
  }

  SchemaException failure(String cause, String remedy) {
    return new SchemaException(Problem.Code.UNREADABLE_SOURCE, Location.of(base), cause, remedy);
  }

  @Override
  public String toString() {
    return base;
  }
}
