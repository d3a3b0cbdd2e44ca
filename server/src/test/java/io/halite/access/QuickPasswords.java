package io.halite.access;

/** Passwords with one round of hashing, for tests that log in many times. */
public final class QuickPasswords {
  private QuickPasswords() {}

  public static PasswordVerifier of(String password) {
    return PasswordVerifier.derive(password, new byte[PasswordVerifier.SALT_BYTES], 1);
  }
}
