package dev.driftgate.contracts;

import static dev.driftgate.contracts.ContractSamples.avro;
import static dev.driftgate.contracts.ContractSamples.findings;
import static dev.driftgate.contracts.ContractSamples.json;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.driftgate.live.Credentials;
import dev.driftgate.model.SchemaException;
import dev.driftgate.safety.Verdict;
import dev.driftgate.testkit.shared.TestFiles;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RegistryTest {
  @TempDir Path folder;
  private RegistryServer server;
  private SchemaRegistry registry;

  @BeforeEach
  void start() throws IOException {
    server = new RegistryServer();
    registry = SchemaRegistry.at(server.url());
  }

  @AfterEach
  void stop() {
    server.close();
  }

  @Test
  void listsSubjectsAndVersionsWhateverTheirNames() {
    String odd = ":.ctx:a/b c+d%?\u00e9";
    server.register(odd, "AVRO", avro("a:int"));
    server.register(odd, "AVRO", avro("a:long"));
    server.register("plain", "JSON", "{}");

    assertThat(registry.subjects()).containsExactly(odd, "plain");
    assertThat(registry.versions(odd)).containsExactly(1, 2);
    assertThat(ContractSamples.columns(registry.latest(odd).model().objects().get(0)))
        .containsExactly("a BIGINT NOT NULL");
    assertThat(registry.version("plain", 1).format()).isEqualTo(Contract.Format.JSON_SCHEMA);
    assertThat(server.requests).allMatch(request -> request.startsWith("GET "));
  }

  @Test
  void anAnswerPastALimitIsRefused() {
    String described = "{\"description\": \"%s\"}";
    server.register("long", "JSON", described.formatted("x".repeat(16 << 20)));
    server.register("dense", "JSON", "{\"examples\": [" + "{},".repeat(500_000) + "{}]}");
    server.register(
        "wide",
        "AVRO",
        avro(IntStream.range(0, 10_000).mapToObj(i -> "f" + i + ":int").collect(joining(","))));

    assertThatThrownBy(() -> registry.latest("long"))
        .hasMessageContaining("/subjects/long/versions/latest is larger than 16 MB; check the URL");
    assertThatThrownBy(() -> registry.latest("dense"))
        .hasMessageContaining("dense version latest has more than a million JSON tokens");
    assertThat(registry.latest("wide").model().objects().get(0).columns()).hasSize(10_000);
  }

  @Test
  void aChangeInAReferenceOfAReferenceIsFound() throws IOException {
    for (String zip : List.of("string", "int")) {
      int version = zip.equals("string") ? 1 : 2;
      server.register("place", "AVRO", avro("zip:" + zip).replace("Row", "Place"));
      server.register(
          "customer",
          "AVRO",
          avro("home:Place").replace("Row", "Customer"),
          "Place=place=" + version);
      server.register(
          "orders",
          "AVRO",
          avro("buyer:Customer,shop:Place"),
          "Customer=customer=" + version,
          "Place=place=" + version);
    }
    Contract proposal =
        registry.proposal(
            "orders", TestFiles.write(folder.resolve("new.avsc"), avro("buyer:Customer")));

    assertThat(registry.check("orders", proposal, Mode.BACKWARD).verdict()).isEqualTo(Verdict.PASS);
    assertThat(findings(registry.check("orders", proposal, Mode.BACKWARD_TRANSITIVE)))
        .containsExactly("type-mismatch@buyer.home.zip");
  }

  @Test
  void aJsonReferenceComesFromTheRegistryUnlessItsFileIsBesideTheProposal() throws IOException {
    String order =
        json(
            "{'properties':{'zip':{'$ref':'zip.json'},'n':{'$ref':'https://example.invalid/n#/$defs/n'}}}");
    server.register("zip", "JSON", json("{'type':'string'}"));
    server.register("n", "JSON", json("{'$defs':{'n':{'type':'integer'}}}"));
    server.register("orders", "JSON", order, "zip.json=zip=1", "https://example.invalid/n=n=1");
    Path file = TestFiles.write(folder.resolve("order.json"), order);

    assertThat(registry.check("orders", registry.proposal("orders", file), Mode.FULL).verdict())
        .isEqualTo(Verdict.PASS);
    TestFiles.write(folder.resolve("zip.json"), json("{'type':'integer'}"));
    assertThat(findings(registry.check("orders", registry.proposal("orders", file), Mode.BACKWARD)))
        .containsExactly("type-mismatch@zip");
  }

  @Test
  void tooManyReferencesAreRefused() throws IOException {
    server.register("zip", "JSON", "{}");
    server.register(
        "orders",
        "JSON",
        "{}",
        IntStream.rangeClosed(0, 1000).mapToObj(i -> i + ".json=zip=1").toArray(String[]::new));
    Path file = TestFiles.write(folder.resolve("order.json"), json("{'type':'object'}"));

    assertThatThrownBy(() -> registry.check("orders", registry.proposal("orders", file), Mode.FULL))
        .isInstanceOf(SchemaException.class)
        .hasMessageContaining("more than 1000 references");
  }

  @Test
  void aRefIsNeverFetched() {
    Contract contract =
        ContractSamples.jsonContract("{'items':{'$ref':'" + server.url() + "/subjects'}}");

    assertThat(contract.check(Mode.FULL, contract).verdict()).isEqualTo(Verdict.INCOMPLETE);
    assertThat(server.requests).isEmpty();
  }

  /** The refusal comes before any request. */
  @Test
  void credentialsDoNotLeaveTheMachineInTheClear() {
    assertThatThrownBy(
            () ->
                SchemaRegistry.at(URI.create("http://registry.invalid"))
                    .with(Credentials.token("t")))
        .hasMessageContaining("use https");
  }

  @Test
  void whatCannotBeCheckedIsAnErrorAndNeverAPass() {
    server.register("proto", "PROTOBUF", "syntax = \"proto3\";");
    server.register("place", "AVRO", avro("a:int").replace("Row", "Place"));
    server.register("place", "AVRO", avro("a:long").replace("Row", "Place"));
    server.register("torn", "AVRO", avro("a:Place"), "Place=place=1", "Place=place=2");
    Contract any = ContractSamples.avroContract("a:int");

    assertThatThrownBy(() -> registry.check("typo", any, Mode.FULL))
        .isInstanceOf(SchemaException.class)
        .hasMessageContaining("HTTP 404 (Subject not found)");
    assertThatThrownBy(() -> registry.check("proto", any, Mode.FULL))
        .hasMessageContaining("neither Avro nor JSON Schema");
    assertThatThrownBy(() -> registry.latest("torn"))
        .hasMessageContaining("means both place version 1 and place version 2");
  }

  @ParameterizedTest
  @ValueSource(strings = {":.eu:orders", "orders"})
  void aReferenceIsInItsSubjectsContextUnlessItNamesOne(String subject) {
    server.register("place", "AVRO", avro("zip:int").replace("Row", "Place"));
    server.register(":.eu:place", "AVRO", avro("zip:string").replace("Row", "Place"));
    server.register(":.us:place", "AVRO", avro("zip:int").replace("Row", "Place"));
    for (String context : List.of(":.eu:", ":.us:")) {
      server.register(
          context + "buyer", "AVRO", avro("home:Place").replace("Row", "Buyer"), "Place=place=1");
    }
    server.register(":.eu:orders", "AVRO", avro("by:Buyer"), "Buyer=buyer=1");
    server.register(":.eu:orders", "AVRO", avro("by:Buyer"), "Buyer=:.eu:buyer=1");
    server.register(":.eu:orders", "AVRO", avro("by:Buyer"), "Buyer=:.us:buyer=1");
    Contract first = registry.version(subject, 1);

    assertThat(findings(registry.version(subject, 2).check(Mode.FULL, first))).isEmpty();
    assertThat(findings(registry.version(subject, 3).check(Mode.BACKWARD, first)))
        .containsExactly("type-mismatch@by.home.zip");
  }
}
