package dev.driftgate.deploy;

import static com.google.common.base.Preconditions.checkArgument;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Ascii;
import dev.driftgate.deploy.internal.format.DeployJson;
import dev.driftgate.model.Location;
import dev.driftgate.model.Problem;
import dev.driftgate.model.SchemaException;
import dev.driftgate.model.shared.RedactedCause;
import dev.driftgate.safety.Gate;
import dev.driftgate.safety.Policy;
import dev.driftgate.safety.shared.GatesAndCodes;
import dev.driftgate.shared.ApproverKeys;
import dev.driftgate.shared.io.FileLimit;
import dev.driftgate.shared.io.SourceFiles;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.PrivateKey;
import java.security.Signature;
import java.time.Instant;
import java.util.Base64;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Permission to deploy, or to roll back, the plan that has one digest. Immutable.
 *
 * @param who empty if only the digest was named
 * @param when an ISO 8601 instant, or empty
 * @param signature Base64 of an Ed25519 signature over the rest, or empty
 * @param rollbackGates the names of the gates that it opens beyond the plan's rollback policy. If
 *     there are any, it approves only the rollback.
 */
public record Approval(
    String digest,
    String who,
    String when,
    String why,
    String signature,
    @JsonInclude(JsonInclude.Include.NON_EMPTY) List<String> rollbackGates) {

  public Approval {
    digest = Ascii.toLowerCase(digest.strip());
    rollbackGates =
        rollbackGates.stream().map(name -> new Gate(name).name()).distinct().sorted().toList();
  }

  /** An approval that opens no gate. */
  public Approval(String digest, String who, String when, String why, String signature) {
    this(digest, who, when, why, signature, List.of());
  }

  /**
   * An unsigned approval that gives only the digest. A deploy refuses it if approvers are listed.
   */
  public static Approval of(String digest) {
    return new Approval(digest, "", "", "", "");
  }

  /** An approval record, not yet signed. */
  public static Approval of(String digest, String who, Instant when, String why) {
    checkArgument(!who.isBlank() && !why.isBlank(), "an approval says who gives it, and why");
    return new Approval(digest, who, when.toString(), why, "");
  }

  /**
   * A further approval, which lets the plan's rollback pass one more gate. It cannot approve a
   * deploy. The signature covers the gates, so sign it afterwards.
   *
   * @throws SchemaException if the gate is a typo of a built-in one, or nothing can open it. Any
   *     other name may be a plug-in's, and is checked against the plan at the rollback.
   */
  public Approval allowingInRollback(Gate gate) {
    GatesAndCodes.check(Policy.strict().declaring(List.of(Gate.ALL)).allow(gate), List.of());
    return new Approval(
        digest,
        who,
        when,
        why,
        "",
        Stream.concat(rollbackGates.stream(), Stream.of(gate.name())).toList());
  }

  /** Signs with an Ed25519 key. */
  public Approval signedWith(PrivateKey key) {
    try {
      Signature signer = Signature.getInstance(ApproverKeys.ALGORITHM);
      signer.initSign(key);
      signer.update(signed());
      return new Approval(
          digest, who, when, why, Base64.getEncoder().encodeToString(signer.sign()), rollbackGates);
    } catch (GeneralSecurityException e) {
      throw RedactedCause.attach(
          e, new IllegalArgumentException("this is not an Ed25519 private key"));
    }
  }

  /**
   * Whether this public key verifies the signature. The key is given as in {@link
   * Requirements#approvers}. False if the key or the signature is malformed.
   */
  public boolean isSignedBy(String publicKey) {
    try {
      Signature verifier = Signature.getInstance(ApproverKeys.ALGORITHM);
      verifier.initVerify(
          ApproverKeys.publicKey(publicKey).orElseThrow(GeneralSecurityException::new));
      verifier.update(signed());
      return verifier.verify(Base64.getDecoder().decode(signature));
    } catch (GeneralSecurityException | IllegalArgumentException malformed) {
      return false;
    }
  }

  /**
   * Opens an Ed25519 private key in PKCS #8 PEM, as {@code openssl genpkey} writes it.
   *
   * @throws SchemaException if the file holds anything else
   */
  public static PrivateKey privateKey(Path file) {
    return ApproverKeys.privateKey(SourceFiles.read(file, FileLimit.APPROVAL))
        .orElseThrow(
            () ->
                new SchemaException(
                    Problem.Code.INVALID_APPROVAL,
                    Location.of(file.toString()),
                    "this is not an unencrypted Ed25519 private key",
                    "make one with `openssl genpkey -algorithm ed25519`"));
  }

  private byte[] signed() {
    return ("driftgate approval " + DeployJson.hash(document(), "signature")).getBytes(UTF_8);
  }

  private ObjectNode document() {
    return DeployJson.versioned().setAll(DeployJson.MAPPER.<ObjectNode>valueToTree(this));
  }

  /** The approval record as JSON, which {@link #read} opens. */
  public String toJson() {
    return DeployJson.pretty(document());
  }

  /**
   * Opens what {@link #toJson} wrote.
   *
   * @throws SchemaException if it is missing or is not an approval record
   */
  public static Approval read(Path file) {
    ObjectNode document =
        DeployJson.open(
            file, FileLimit.APPROVAL, DeployJson.FORMAT_VERSION, Set.of(), Approval::invalid);
    document.putIfAbsent("rollbackGates", document.arrayNode());
    try {
      return DeployJson.MAPPER.treeToValue(document.without("formatVersion"), Approval.class);
    } catch (JsonProcessingException e) {
      throw RedactedCause.attach(
          e, invalid(Location.of(file.toString()), "a field is missing, unknown or malformed"));
    }
  }

  private static SchemaException invalid(Location location, String cause) {
    return new SchemaException(
        Problem.Code.INVALID_APPROVAL,
        location,
        "this is not an approval record: " + cause,
        "give the file that `approve` wrote");
  }
}
