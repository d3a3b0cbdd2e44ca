package io.halite.access;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import io.halite.error.ErrorCode;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.security.SecureRandom;
import java.text.Normalizer;
import java.util.Base64;
import java.util.regex.Pattern;
import javax.crypto.SecretKeyFactory;
import javax.crypto.spec.PBEKeySpec;

/**
 * What is kept of a password: the stored form of SCRAM-SHA-256 (RFC 5802 and 7677), which checks
 * both a password and a SCRAM proof. The salt and the keys are in Base64.
 */
public record PasswordVerifier(int iterations, String salt, String storedKey, String serverKey) {
  /** A SCRAM client repeats this work on each connection. */
  public static final int ITERATIONS = 100_000;

  public static final int SALT_BYTES = 16;
  private static final int MOST_CHARACTERS = 1024;
  private static final int KEY_BITS = 256;

  private static final Pattern HASHED = Pattern.compile("SCRAM-SHA-256\\$\\d+:.*|md5[0-9a-f]{32}");

  // SASLprep's two mappings, from tables C.1.2 and B.1 of RFC 3454.
  private static final Pattern SPACES =
      Pattern.compile("[\\u00A0\\u1680\\u2000-\\u200B\\u202F\\u205F\\u3000]");
  private static final Pattern IGNORED =
      Pattern.compile(
          "[\\u00AD\\u034F\\u1806\\u180B-\\u180D\\u200C\\u200D\\u2060\\uFE00-\\uFE0F\\uFEFF]");

  /** Slow, on purpose. */
  public static PasswordVerifier of(String password) {
    if (prepare(password).isEmpty() || password.length() > MOST_CHARACTERS) {
      throw ErrorCode.INVALID_ARGUMENT.error(
          "A password has from 1 to " + MOST_CHARACTERS + " characters");
    }
    if (HASHED.matcher(password).matches()) {
      // PostgreSQL's tools send these, which would themselves become the password.
      throw ErrorCode.INVALID_ARGUMENT.error("Give the password itself, not a hash of it");
    }
    byte[] salt = new byte[SALT_BYTES];
    new SecureRandom().nextBytes(salt);
    return derive(password, salt, ITERATIONS);
  }

  /** One that no password matches, and that takes as long to tell so as any other. */
  public static PasswordVerifier unmatchable() {
    String zeros = encode(new byte[KEY_BITS / Byte.SIZE]);
    return new PasswordVerifier(ITERATIONS, encode(new byte[SALT_BYTES]), zeros, zeros);
  }

  /** As slow as {@link #of}. */
  public boolean matches(String password) {
    if (password.length() > MOST_CHARACTERS) {
      return false;
    }
    PasswordVerifier given = derive(password, Base64.getDecoder().decode(salt), iterations);
    return MessageDigest.isEqual(given.storedKey.getBytes(UTF_8), storedKey.getBytes(UTF_8));
  }

  static PasswordVerifier derive(String password, byte[] salt, int iterations) {
    PBEKeySpec spec = new PBEKeySpec(prepare(password).toCharArray(), salt, iterations, KEY_BITS);
    byte[] salted;
    try {
      salted =
          SecretKeyFactory.getInstance("PBKDF2WithHmacSHA256").generateSecret(spec).getEncoded();
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException("This JVM has no PBKDF2", e);
    }
    byte[] storedKey = Hashing.sha256().hashBytes(key(salted, "Client Key")).asBytes();
    return new PasswordVerifier(
        iterations, encode(salt), encode(storedKey), encode(key(salted, "Server Key")));
  }

  private static String prepare(String password) {
    String mapped = IGNORED.matcher(SPACES.matcher(password).replaceAll(" ")).replaceAll("");
    return Normalizer.normalize(mapped, Normalizer.Form.NFKC);
  }

  private static byte[] key(byte[] saltedPassword, String purpose) {
    return Hashing.hmacSha256(saltedPassword).hashString(purpose, UTF_8).asBytes();
  }

  private static String encode(byte[] bytes) {
    return Base64.getEncoder().encodeToString(bytes);
  }

  /** Keeps the keys out of logs. */
  @Override
  public String toString() {
    return "SCRAM-SHA-256";
  }
}
