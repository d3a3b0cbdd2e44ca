package io.halite.access;

import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * An account. A new password makes it unequal to what it was.
 *
 * @param id tells it from an earlier user of the same name
 * @param password null if only an embedding program can connect as this user
 */
public record User(String name, String id, @Nullable PasswordVerifier password) {
  public static User create(String name, @Nullable PasswordVerifier password) {
    return new User(name, UUID.randomUUID().toString(), password);
  }

  public User withPassword(@Nullable PasswordVerifier replacement) {
    return new User(name, id, replacement);
  }
}
