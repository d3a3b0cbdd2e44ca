package io.halite.server.postgres;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import com.google.common.primitives.Bytes;
import io.halite.access.PasswordVerifier;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.security.SecureRandom;
import java.security.cert.X509Certificate;
import java.util.Base64;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The server's side of one exchange of SCRAM-SHA-256, as in RFC 5802 and 7677. */
final class Scram {
  static final String MECHANISM = "SCRAM-SHA-256";

  /** Also proves that both ends see the same certificate, as in RFC 5929. */
  static final String BOUND_MECHANISM = MECHANISM + "-PLUS";

  private static final String BOUND_HEADER = "p=tls-server-end-point,,";
  private static final String NONCE = "[\\x21-\\x2B\\x2D-\\x7E]+";
  private static final Pattern FIRST =
      Pattern.compile("([ny],,|" + BOUND_HEADER + ")(n=[^,]*,r=(" + NONCE + ")(?:,.*)?)");
  private static final Pattern LAST =
      Pattern.compile("(c=([^,]*),r=(" + NONCE + ")(?:,.*)?),p=([A-Za-z0-9+/]{43}=)");
  private static final SecureRandom RANDOM = new SecureRandom();

  private final PasswordVerifier verifier;
  private final String clientFirst;
  private final String nonce;
  private final String binding;

  /**
   * @param certificateHash null if binding was not offered
   */
  Scram(
      PasswordVerifier verifier,
      String mechanism,
      String message,
      byte @Nullable [] certificateHash) {
    this.verifier = verifier;
    Matcher first = parse(FIRST, message);
    String header = first.group(1);
    boolean bound = header.equals(BOUND_HEADER);
    // With "y", a client says that it could bind but was offered no way to.
    if (!mechanism.equals(bound ? BOUND_MECHANISM : MECHANISM)
        || (certificateHash == null ? bound : header.startsWith("y"))) {
      throw Message.violation("The client's SASL mechanism or channel binding was not offered");
    }
    byte[] channel = bound && certificateHash != null ? certificateHash : new byte[0];
    binding = encode(Bytes.concat(header.getBytes(UTF_8), channel));
    clientFirst = first.group(2);
    byte[] own = new byte[18];
    RANDOM.nextBytes(own);
    nonce = first.group(3) + encode(own);
  }

  /** Null if the certificate's signature has no one hash, as with Ed25519. */
  static byte @Nullable [] hash(X509Certificate certificate) {
    Matcher bits = Pattern.compile("SHA(\\d+)with").matcher(certificate.getSigAlgName());
    if (!bits.lookingAt()) {
      return null;
    }
    try {
      String algorithm = "SHA-" + (bits.group(1).equals("1") ? "256" : bits.group(1));
      return MessageDigest.getInstance(algorithm).digest(certificate.getEncoded());
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException("The server's own certificate cannot be hashed", e);
    }
  }

  String challenge() {
    return "r=" + nonce + ",s=" + verifier.salt() + ",i=" + verifier.iterations();
  }

  /** The server's own proof, if the client's is right. */
  Optional<String> check(String message) {
    Matcher last = parse(LAST, message);
    if (!last.group(2).equals(binding) || !last.group(3).equals(nonce)) {
      throw Message.violation("The client's SCRAM proof is for another exchange or channel");
    }
    String transcript = clientFirst + "," + challenge() + "," + last.group(1);
    byte[] clientKey = decode(last.group(4));
    byte[] signature = sign(verifier.storedKey(), transcript);
    for (int i = 0; i < clientKey.length; i++) {
      clientKey[i] ^= signature[i];
    }
    byte[] storedKey = Hashing.sha256().hashBytes(clientKey).asBytes();
    return MessageDigest.isEqual(storedKey, decode(verifier.storedKey()))
        ? Optional.of("v=" + encode(sign(verifier.serverKey(), transcript)))
        : Optional.empty();
  }

  private static Matcher parse(Pattern form, String message) {
    Matcher parts = form.matcher(message);
    if (!parts.matches()) {
      throw Message.violation("The client's SCRAM message is malformed");
    }
    return parts;
  }

  private static byte[] sign(String key, String transcript) {
    return Hashing.hmacSha256(decode(key)).hashString(transcript, UTF_8).asBytes();
  }

  private static String encode(byte[] bytes) {
    return Base64.getEncoder().encodeToString(bytes);
  }

  private static byte[] decode(String text) {
    return Base64.getDecoder().decode(text);
  }
}
